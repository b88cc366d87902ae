//! The way to a value through the objects, arrays or elements around it.

use std::sync::Arc;

/// What lies deeper has the path of what is at this depth.
pub const DEEPEST: usize = 512;
/// In bytes. A longer name is cut in a path.
pub(super) const LONGEST_NAME: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathStep {
    Key(Box<str>),
    /// From 0.
    Index(u64),
    /// Which of its parent's elements of that name it is, from 1.
    Element(Arc<str>, u64),
    Attribute(Box<str>),
}

/// Paths share their starts, so one costs the same at any depth.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path(Option<Arc<(Path, PathStep)>>);

impl Path {
    /// As a JSON Pointer, or as in XPath.
    pub fn pointer(&self) -> String {
        self.steps().into_iter().map(PathStep::pointer).collect()
    }

    /// That of the object or element whose field it is. An item of a list stands for itself.
    pub fn record(&self) -> Self {
        match self.0.as_deref() {
            Some((parent, PathStep::Key(_) | PathStep::Attribute(_) | PathStep::Element(_, 1))) => {
                parent.clone()
            }
            _ => self.clone(),
        }
    }

    pub(super) fn then(&self, step: PathStep) -> Self {
        Self(Some(Arc::new((self.clone(), step))))
    }

    /// From the root.
    pub fn steps(&self) -> Vec<&PathStep> {
        let nodes = std::iter::successors(self.0.as_ref(), |node| node.0.0.as_ref());
        let mut steps: Vec<_> = nodes.map(|node| &node.1).collect();
        steps.reverse();
        steps
    }
}

pub(super) fn short_name(name: &str) -> &str {
    &name[..name.floor_char_boundary(LONGEST_NAME)]
}

impl PathStep {
    pub fn pointer(&self) -> String {
        match self {
            Self::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
            Self::Index(index) => format!("/{index}"),
            Self::Element(name, 1) => format!("/{name}"),
            Self::Element(name, number) => format!("/{name}[{number}]"),
            Self::Attribute(name) => format!("/@{name}"),
        }
    }
}
