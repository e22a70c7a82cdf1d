//! The one error of this crate.

use std::{
    io,
    path::{Path, PathBuf},
};

use emberlay_assets::ErrorKind;

/// Why a Unity file cannot be converted or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct ImportError {
    /// The file at fault. Inside a package this is the asset's path there.
    pub path: PathBuf,
    /// What is wrong with the file.
    pub cause: Cause,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The file cannot be read or decoded, or is a Git LFS pointer.
    #[error("{}", .0.message())]
    Load(emberlay_assets::Error),
    /// The file cannot be written.
    #[error(transparent)]
    Write(io::Error),
    /// The conversion must be run again when more has arrived. See [`FetchedFiles`](emberlay_assets::FetchedFiles).
    #[error("the conversion waits for files that have not arrived")]
    Pending,
    /// The file needs a cargo feature that is off.
    #[error("{what} needs the cargo feature `{feature}` of emberlay-unity")]
    #[non_exhaustive]
    FeatureOff {
        /// What was to be done.
        what: &'static str,
        /// The feature's name.
        feature: &'static str,
    },
    /// Unity saved the file in its binary format.
    #[error(
        "Unity saved this file in binary form, and only the text form can be read; in Unity, set Edit > Project \
         Settings > Editor > Asset Serialization > Mode to Force Text, which saves it again"
    )]
    Binary,
    /// The file is not one of Unity's files.
    #[error("this is not a Unity prefab, scene or asset: those are UTF-8 text that starts with `%YAML`")]
    NotUnity,
    /// The file's text is damaged.
    #[error("line {line}: {message}")]
    #[non_exhaustive]
    Syntax {
        /// Counted from 1.
        line: usize,
        /// What the parser found.
        message: String,
    },
    /// Prefabs contain each other. These are their paths, from the first to its repeat.
    #[error("a prefab contains itself: {}", .0.join(" > "))]
    Cycle(Vec<String>),
    /// The file is larger than a stated limit.
    #[error("more than {limit} {what}")]
    #[non_exhaustive]
    Limit {
        /// The most that is allowed.
        limit: usize,
        /// What was counted.
        what: &'static str,
    },
    /// The file holds no game object, or its objects are each other's parents.
    #[error("it holds no game object without a parent")]
    NoRoot,
    /// The file is not a gzipped tar archive of assets.
    #[error("this is not a readable .unitypackage: {0}")]
    Package(io::Error),
    /// The package has no prefab or scene of this name.
    #[error("the package holds no prefab or scene named {name:?}; it has: {}", available.join(", "))]
    #[non_exhaustive]
    NoSuchEntry {
        /// What was asked for.
        name: String,
        /// The package's prefabs and scenes.
        available: Vec<String>,
    },
    /// The content is not what the file's kind calls for.
    #[error("{0}")]
    Invalid(String),
    /// An import would replace the file.
    #[error("it already exists, and is replaced only on request")]
    Exists,
    /// An import would replace one of the files that it was made from.
    #[error("the import was made from this file and will not replace it; choose another folder")]
    IsInput,
    /// An import would follow this link out of its folder.
    #[error("it is a link, and an import writes only inside its own folder")]
    Link,
}

impl Cause {
    pub(crate) fn invalid(why: impl ToString) -> Self {
        Self::Invalid(why.to_string())
    }

    /// A failure of one of the methods of `Files`.
    pub(crate) fn unreadable(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::WouldBlock => Self::Pending,
            // The path is added by `at`.
            _ => Self::Load(emberlay_assets::Error::io("", &error)),
        }
    }

    pub(crate) fn at(self, path: impl Into<PathBuf>) -> ImportError {
        ImportError { path: path.into(), cause: self }
    }
}

impl From<emberlay_assets::Error> for Cause {
    fn from(error: emberlay_assets::Error) -> Self {
        Self::Load(error)
    }
}

impl From<ImportError> for emberlay_assets::Error {
    fn from(ImportError { path, cause }: ImportError) -> Self {
        let kind = match &cause {
            Cause::Load(error) => error.kind(),
            Cause::Pending => ErrorKind::Pending,
            Cause::Binary | Cause::FeatureOff { .. } => ErrorKind::Unsupported,
            Cause::Limit { .. } => ErrorKind::TooLarge,
            _ => ErrorKind::Invalid,
        };
        Self::new(kind, path, cause)
    }
}

/// Runs `read` on the file at `path`, and makes an error of a decoder's panic.
pub(crate) fn guarded<T>(path: &Path, read: impl FnOnce() -> Result<T, ImportError>) -> Result<T, ImportError> {
    emberlay::guard::decoding(read).unwrap_or_else(|panic| Err(Cause::invalid(panic).at(path)))
}
