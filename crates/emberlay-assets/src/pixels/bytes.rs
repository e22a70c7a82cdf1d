//! Reading an image file from front to back.

use std::path::Path;

use super::damaged;
use crate::Error;

/// What is left of a file.
pub(super) struct Bytes<'a> {
    pub path: &'a Path,
    pub rest: &'a [u8],
}

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.rest.split_off(..count).ok_or_else(|| cut_short(self.path))
    }

    pub fn byte(&mut self) -> Result<u8, Error> {
        Ok(self.take(1)?[0])
    }

    pub fn big_endian(&mut self, bytes: usize) -> Result<usize, Error> {
        Ok(whole_number(self.take(bytes)?.iter()))
    }

    pub fn little_endian(&mut self, bytes: usize) -> Result<usize, Error> {
        Ok(whole_number(self.take(bytes)?.iter().rev()))
    }

    /// At least `length` bytes from PackBits runs.
    pub fn unpack_bits(&mut self, length: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        while bytes.len() < length {
            match usize::from(self.byte()?) {
                128 => {}
                count @ ..128 => bytes.extend(self.take(count + 1)?),
                count => bytes.resize(bytes.len() + 257 - count, self.byte()?),
            }
        }
        Ok(bytes)
    }
}

/// The number whose most significant byte comes first.
pub(super) fn whole_number<'a>(bytes: impl Iterator<Item = &'a u8>) -> usize {
    bytes.fold(0, |number, &byte| number << 8 | usize::from(byte))
}

pub(super) fn cut_short(path: &Path) -> Error {
    damaged(path, "the file is cut short")
}
