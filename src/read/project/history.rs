//! The earlier versions of a file, from the `git` program.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

/// The latest so many commits to a file are looked through.
const MOST_COMMITS: &str = "--max-count=1000";

/// A file as it was before one change.
pub struct EarlierVersion {
    /// The change's short name, author's date and subject. `None` for what is not committed yet.
    pub commit: Option<String>,
    blob: String,
}

/// The latest first, through renames. Empty for a file that git does not track.
pub fn earlier_versions(file: &Path) -> io::Result<Vec<EarlierVersion>> {
    let mut log = git(file);
    log.args([
        "log",
        "--follow",
        "--raw",
        "-c",
        "--no-abbrev",
        "--no-show-signature",
        "--no-color",
    ])
    .args([
        "--encoding=UTF-8",
        "--format=>%H (%as, %s)",
        MOST_COMMITS,
        "--ignore-missing",
        "HEAD",
        "--",
    ]);
    let log = output(log.arg(file.file_name().unwrap_or_default()))?;
    let (mut versions, mut commit) = (Vec::new(), None);
    for line in String::from_utf8_lossy(&log).lines() {
        if let Some((name, about)) = line.strip_prefix('>').and_then(|rest| rest.split_once(' ')) {
            commit = Some(format!("{name:.10} {about}"));
        }
        // A colon for each parent, then the modes, then each parent's blob and the commit's own.
        let parents = line.bytes().take_while(|&byte| byte == b':').count();
        let blobs: Vec<_> = line.split(' ').skip(parents + 1).take(parents + 1).collect();
        let Some((own, before)) = blobs.split_last().filter(|_| parents > 0) else { continue };
        let latest = versions.is_empty().then_some((None, own));
        let all = latest.into_iter().chain(before.iter().map(|blob| (commit.clone(), blob)));
        let existing = all.filter(|(_, blob)| blob.contains(|digit| digit != '0'));
        versions
            .extend(existing.map(|(commit, blob)| EarlierVersion { commit, blob: (*blob).into() }));
    }
    Ok(versions)
}

impl EarlierVersion {
    pub fn bytes(&self, file: &Path) -> io::Result<Vec<u8>> {
        output(git(file).args(["cat-file", "blob", &self.blob]))
    }
}

fn git(file: &Path) -> Command {
    let mut git = Command::new("git");
    git.arg("--literal-pathspecs").stdin(Stdio::null());
    // A hook gets these for the folder that it starts in.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    git.current_dir(Path::new(".").join(file.parent().unwrap_or(file)));
    git
}

fn output(git: &mut Command) -> io::Result<Vec<u8>> {
    let done = git.output()?;
    let complaint = String::from_utf8_lossy(&done.stderr);
    let complaint = complaint.lines().next().unwrap_or_default().trim_start_matches("fatal: ");
    if done.status.success() {
        Ok(done.stdout)
    } else {
        Err(io::Error::other(complaint.to_owned()))
    }
}
