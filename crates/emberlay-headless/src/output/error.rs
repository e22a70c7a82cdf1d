use std::{io, path::PathBuf};

/// Why frames did not reach their files.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// The output is a folder.
    #[error("cannot write {}: it is a folder", .0.display())]
    IsFolder(PathBuf),
    /// The output would replace a file that the scene was loaded from.
    #[error("cannot write {}: the input is made from it, so choose another name", .0.display())]
    IsInput(PathBuf),
    /// Two outputs are the same file.
    #[error("cannot write {}: it is named for two outputs", .0.display())]
    NamedTwice(PathBuf),
    /// The system refused to write the output.
    #[error("cannot write {}", .0.display())]
    Write(PathBuf, #[source] io::Error),
    /// The system refused to remove a frame of an earlier render.
    #[error("cannot remove {}", .0.display())]
    Remove(PathBuf, #[source] io::Error),
    /// The temporary file that holds the outputs meanwhile cannot be made or written.
    #[error("cannot write a temporary file")]
    Temporary(#[from] io::Error),
    /// The picture is wider or taller than a GIF can be.
    #[error("a GIF has at most {} pixels on a side", u16::MAX)]
    TooLargeForGif,
    /// The GIF encoder failed.
    #[error(transparent)]
    Gif(#[from] gif::EncodingError),
    /// The PNG encoder failed.
    #[error(transparent)]
    Png(#[from] png::EncodingError),
}
