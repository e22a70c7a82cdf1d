use std::{io, path::PathBuf};

use emberlay_assets::ErrorKind;

/// Why a Unity file cannot be converted or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct Error {
    /// The file at fault. Inside a package it is the asset's path there.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: Cause,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// It cannot be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Unity saved it in its binary format.
    #[error(
        "Unity saved this file in binary form, and only the text form can be read; in Unity, set Edit > Project \
         Settings > Editor > Asset Serialization > Mode to Force Text, which saves it again"
    )]
    Binary,
    /// It is Git LFS's placeholder for the real file.
    #[error("this is a Git LFS pointer, not the file itself; run `git lfs pull` in its repository")]
    LfsPointer,
    /// It is not one of Unity's files.
    #[error("this is not a Unity prefab, scene or asset: those are UTF-8 text that starts with `%YAML`")]
    NotUnity,
    /// Its text is damaged.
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
    /// It is larger than a stated limit.
    #[error("more than {limit} {what}")]
    #[non_exhaustive]
    Limit {
        /// The most that is allowed.
        limit: usize,
        /// What was counted.
        what: &'static str,
    },
    /// It holds no game object, or its objects are each other's parents.
    #[error("it holds no game object without a parent")]
    NoRoot,
    /// It is not a gzipped tar archive of assets.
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
    /// Its content is not what its kind calls for.
    #[error("{0}")]
    Invalid(String),
    /// An import would replace it.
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

    pub(crate) fn at(self, path: impl Into<PathBuf>) -> Error {
        Error { path: path.into(), cause: self }
    }
}

impl From<Error> for emberlay_assets::Error {
    fn from(Error { path, cause }: Error) -> Self {
        let kind = match &cause {
            Cause::Io(error) => return Self::io(path, error),
            Cause::Binary => ErrorKind::Unsupported,
            Cause::LfsPointer => ErrorKind::LfsPointer,
            Cause::Limit { .. } => ErrorKind::TooLarge,
            _ => ErrorKind::Invalid,
        };
        Self::new(kind, path, cause)
    }
}
