//! `mojiscope.toml`: what a project says about its own files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

use crate::read::error::{ReadCause, ReadError};
use crate::read::source::Origin;

const FILE_NAME: &str = "mojiscope.toml";
const VERSION: u32 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ProjectRules {
    #[serde(rename = "version")]
    _version: Option<u32>,
    /// As in `.gitignore`.
    exclude: Vec<String>,
    /// Kinds of issue.
    pub skip: Vec<String>,
    #[serde(alias = "require_utf8")]
    pub require_utf8: bool,
    #[serde(skip)]
    excluded: Option<Gitignore>,
}

type RulesOrFault = Result<Arc<ProjectRules>, ReadError>;

impl ProjectRules {
    /// `None` if the folder has no such file.
    fn read(folder: &Path, kinds: &[&str]) -> Result<Option<Self>, ReadError> {
        let path = folder.join(FILE_NAME);
        let fault = |cause: ReadCause| ReadError::new(&Origin::File(path.clone()), cause);
        let mistake = |words: String| fault(io::Error::other(words).into());
        let text = match path.is_file().then(|| fs::read_to_string(&path)) {
            Some(read) => read.map_err(|error| fault(error.into()))?,
            None => return Ok(None),
        };
        let parsed = |error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            mistake(format!("line {}: {}", before.matches('\n').count() + 1, error.message()))
        };
        let version = toml::from_str::<toml::Table>(&text).map_err(parsed)?.get("version").cloned();
        if version.and_then(|own| own.as_integer()).is_some_and(|own| own > VERSION.into()) {
            return Err(mistake("written for a newer Mojiscope".into()));
        }
        let rules: Self = toml::from_str(&text).map_err(parsed)?;
        if let Some(unknown) = rules.skip.iter().find(|kind| !kinds.contains(&kind.as_str())) {
            return Err(mistake(format!(
                "unknown kind `{unknown}`, expected one of {}",
                kinds.join(", ")
            )));
        }
        let mut patterns = GitignoreBuilder::new(folder);
        let added =
            rules.exclude.iter().try_for_each(|line| patterns.add_line(None, line).map(drop));
        let excluded =
            added.and_then(|()| patterns.build()).map_err(|error| mistake(error.to_string()))?;
        Ok(Some(Self { excluded: Some(excluded), ..rules }))
    }

    pub fn skips(&self, kind: &str) -> bool {
        self.skip.iter().any(|own| own == kind)
    }
}

/// The rules of each folder, read once.
pub struct RuleBook {
    /// The kinds of issue that there are.
    kinds: &'static [&'static str],
    /// By the folder as it was named: where it really is, and its rules.
    by_folder: Mutex<HashMap<PathBuf, (PathBuf, RulesOrFault)>>,
}

impl RuleBook {
    pub fn new(kinds: &'static [&'static str]) -> Self {
        Self { kinds, by_folder: Mutex::default() }
    }

    /// `None` if they exclude it.
    pub fn for_path(
        &self,
        path: &Path,
        is_folder: bool,
    ) -> Result<Option<Arc<ProjectRules>>, ReadError> {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Ok(Some(Arc::default()));
        };
        let (folder, rules) = self.for_folder(folder);
        let rules = rules?;
        let is_excluded = rules.excluded.as_ref().is_some_and(|patterns| {
            patterns.matched_path_or_any_parents(folder.join(name), is_folder).is_ignore()
        });
        Ok((!is_excluded).then_some(rules))
    }

    /// The nearest file counts, and none above the root of a repository.
    fn for_folder(&self, named: &Path) -> (PathBuf, RulesOrFault) {
        let known = || self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = known().get(named) {
            return known.clone();
        }
        let Ok(folder) = Path::new(".").join(named).canonicalize() else {
            return (named.into(), Ok(Arc::default()));
        };
        let above = || folder.parent().filter(|_| !folder.join(".git").exists());
        let rules = match ProjectRules::read(&folder, self.kinds) {
            Ok(None) => above().map_or(Ok(Arc::default()), |above| self.for_folder(above).1),
            own => own.map(|own| Arc::new(own.unwrap_or_default())),
        };
        known().insert(named.into(), (folder.clone(), rules.clone()));
        (folder, rules)
    }
}
