//! A bundle as a ZIP archive, whose comment names the main file, and that archive as the letters of a link.

use std::{
    io::{self, Cursor, Read, Write},
    path::{Component, PathBuf},
};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use emberlay_assets::{MemoryFiles, limits::FILE_BYTES, resolve};
use zip::{CompressionMethod, ZipArchive, ZipWriter, result::ZipError, write::SimpleFileOptions};

use super::Bundle;
use crate::paths::slashed;

/// The most bytes in all the files of an archive.
pub const MAX_BUNDLE_BYTES: u64 = FILE_BYTES;
/// The most files in an archive.
pub const MAX_BUNDLE_FILES: usize = 20_000;
/// The most letters in a link. Browsers take more, but mail and chat programs hardly this.
pub const MAX_LINK_LETTERS: usize = 16_000;
/// The most bytes in all the files of a link, which a browser opens without being asked.
const MAX_LINK_BYTES: u64 = 1 << 20;

/// Why a bundle cannot be packed or unpacked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BundleError {
    /// The bytes are no ZIP archive that can be read.
    #[error(transparent)]
    Archive(#[from] ZipError),
    /// A file in the archive is damaged.
    #[error(transparent)]
    File(#[from] io::Error),
    /// The files have more than this many bytes.
    #[error("the files have more than {} MiB", .0 >> 20)]
    TooLarge(u64),
    /// The archive has more than [`MAX_BUNDLE_FILES`].
    #[error("there are more than {MAX_BUNDLE_FILES} files")]
    TooMany,
    /// The link has or would have this many letters.
    #[error("the link takes {0} letters, but the limit is {MAX_LINK_LETTERS}")]
    LinkTooLong(usize),
    /// The letters are not those of a link.
    #[error("the link is cut short or changed")]
    LinkDamaged,
}

/// What an archive is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// The files are compressed.
    Small,
    /// The files are only stored.
    Fast,
}

impl Bundle {
    /// The bundle as a ZIP archive.
    pub fn to_zip(&self, packing: Packing) -> Result<Vec<u8>, BundleError> {
        self.check_size(MAX_BUNDLE_BYTES)?;
        let method = if packing == Packing::Small { CompressionMethod::Deflated } else { CompressionMethod::Stored };
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in self.files.iter() {
            archive.start_file(slashed(path).as_str(), SimpleFileOptions::default().compression_method(method))?;
            archive.write_all(bytes)?;
        }
        archive.set_comment(self.main.as_deref().map(|main| slashed(main).to_string()).unwrap_or_default())?;
        Ok(archive.finish()?.into_inner())
    }

    /// The files of any ZIP archive, less those whose paths lead out of it.
    pub fn from_zip(bytes: &[u8]) -> Result<Self, BundleError> {
        Self::unpack(bytes, MAX_BUNDLE_BYTES)
    }

    /// The bundle in letters that a URL's fragment can hold as they are.
    pub fn to_link(&self) -> Result<String, BundleError> {
        self.check_size(MAX_LINK_BYTES)?;
        let letters = BASE64_URL_SAFE_NO_PAD.encode(self.to_zip(Packing::Small)?);
        check_length(&letters)?;
        Ok(letters)
    }

    /// The bundle that [`to_link`](Self::to_link) has written.
    pub fn from_link(letters: &str) -> Result<Self, BundleError> {
        check_length(letters)?;
        let archive = BASE64_URL_SAFE_NO_PAD.decode(letters).map_err(|_| BundleError::LinkDamaged)?;
        match Self::unpack(&archive, MAX_LINK_BYTES) {
            Ok(Self { main: None, .. }) | Err(BundleError::Archive(_) | BundleError::File(_)) => {
                Err(BundleError::LinkDamaged)
            }
            outcome => outcome,
        }
    }

    fn check_size(&self, max_bytes: u64) -> Result<(), BundleError> {
        let bytes: u64 = self.files.iter().map(|(_, bytes)| bytes.len() as u64).sum();
        if bytes > max_bytes { Err(BundleError::TooLarge(max_bytes)) } else { Ok(()) }
    }

    fn unpack(bytes: &[u8], max_bytes: u64) -> Result<Self, BundleError> {
        let mut archive = ZipArchive::new(Cursor::new(bytes))?;
        if archive.len() > MAX_BUNDLE_FILES {
            return Err(BundleError::TooMany);
        } else if archive.decompressed_size().is_some_and(|stated| stated > max_bytes.into()) {
            return Err(BundleError::TooLarge(max_bytes));
        }
        let (mut files, mut room) = (MemoryFiles::new(), max_bytes);
        for index in 0..archive.len() {
            let entry = archive.by_index(index)?;
            let Some(path) = enclosed(&entry.name()?).filter(|_| entry.is_file()) else { continue };
            // The stated sizes may be false.
            let mut bytes = Vec::new();
            entry.take(room + 1).read_to_end(&mut bytes)?;
            room = room.checked_sub(bytes.len() as u64).ok_or(BundleError::TooLarge(max_bytes))?;
            files.insert(path, bytes);
        }
        let main = str::from_utf8(archive.comment()).ok().and_then(enclosed).filter(|main| files.get(main).is_some());
        Ok(Self { files, main })
    }
}

/// A name in an archive as a path, unless it leads out. Some programs on Windows write backslashes.
fn enclosed(name: &str) -> Option<PathBuf> {
    let path = resolve("", name);
    (path.file_name().is_some() && path.components().all(|part| matches!(part, Component::Normal(_)))).then_some(path)
}

fn check_length(letters: &str) -> Result<(), BundleError> {
    if letters.len() > MAX_LINK_LETTERS { Err(BundleError::LinkTooLong(letters.len())) } else { Ok(()) }
}
