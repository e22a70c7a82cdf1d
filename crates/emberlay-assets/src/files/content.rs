//! The first look at a file's bytes.

use std::path::Path;

use crate::{Error, ErrorKind};

/// Refuses the few lines that a clone holds in place of a file when Git LFS is not installed.
pub fn refuse_lfs_pointer(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
        let message = "this is a Git LFS pointer, not the file itself: run `git lfs pull` in its repository";
        return Err(Error::new(ErrorKind::LfsPointer, path, message));
    }
    Ok(())
}

/// `text` with every line ending in a line feed alone.
pub(crate) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The text of a UTF-8 file, without its byte-order mark.
pub(crate) fn text<'a>(path: &Path, bytes: &'a [u8]) -> Result<&'a str, Error> {
    refuse_lfs_pointer(path, bytes)?;
    let text = str::from_utf8(bytes).map_err(|error| {
        let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        Error::invalid(
            path,
            format_args!("line {line} is not UTF-8 text: if the file is UTF-16 or ANSI, save it as UTF-8"),
        )
    })?;
    Ok(text.trim_start_matches('\u{feff}'))
}
