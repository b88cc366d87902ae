//! Making files and folders that are no more open than their sources. The umask applies, as for `cp`.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::read::source::Access;

/// Its owner can always write it, so that an export can be run again.
#[cfg(unix)]
pub(super) fn create_file(path: &Path, access: Access) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    let file = File::options().write(true).create_new(true).mode(access.mode | 0o600).open(path)?;
    keep_group(path, access)?;
    Ok(file)
}

#[cfg(unix)]
pub(super) fn create_folder(path: &Path, access: Access) -> io::Result<()> {
    use std::os::unix::fs::DirBuilderExt;
    fs::DirBuilder::new().mode(access.mode | 0o700).create(path)?;
    keep_group(path, access)
}

/// What only the source's group may do, no other group may do with the copy.
#[cfg(unix)]
fn keep_group(path: &Path, access: Access) -> io::Result<()> {
    use std::os::unix::fs::{PermissionsExt, lchown};
    let narrowed = access.without_group().mode;
    // Only reading matters here, and the usual 664 would otherwise override a folder's own group.
    if (access.mode ^ narrowed) & 0o040 == 0 || lchown(path, None, access.group).is_ok() {
        return Ok(());
    }
    let mode = fs::metadata(path)?.permissions().mode();
    // Some file systems have no modes to set.
    let _ = fs::set_permissions(path, fs::Permissions::from_mode(mode & (narrowed | !0o070)));
    Ok(())
}

/// For an earlier export, whose mode the next one takes over: it runs if its source does, and is as private.
#[cfg(unix)]
pub(super) fn follow(path: &Path, access: Access) {
    use std::os::unix::fs::PermissionsExt;
    let Ok(old) = fs::metadata(path).map(|old| Access::of(&old)) else { return };
    let allowed = if old.group == access.group { access } else { access.without_group() };
    let mode = old.mode & (allowed.mode | 0o722);
    let mode = mode | (mode >> 2) & access.mode & 0o111;
    if mode != old.mode {
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(mode));
    }
}

#[cfg(not(unix))]
pub(super) fn create_file(path: &Path, _: Access) -> io::Result<File> {
    File::create_new(path)
}

#[cfg(not(unix))]
pub(super) fn create_folder(path: &Path, _: Access) -> io::Result<()> {
    fs::create_dir(path)
}

#[cfg(not(unix))]
pub(super) fn follow(_: &Path, _: Access) {}
