//! A `.unitypackage`: a gzipped tar with one folder per asset, named by its GUID.

use std::{
    collections::HashMap,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use emberlay_assets::{Files, limits::FILE_BYTES, refuse_lfs_pointer};
use flate2::bufread::MultiGzDecoder;

use super::{Asset, Guid, asset::Packed, project::Index};
use crate::Cause;

/// A package is unpacked into memory, and a small one can unpack to any size.
const MAX_MEBIBYTES: usize = 2048;

#[derive(Default)]
struct Parts {
    path: Option<String>,
    content: Option<Vec<u8>>,
    meta: Vec<u8>,
}

/// The package's files, without its folders.
pub(super) fn read_package(files: &dyn Files, path: &Path) -> Result<Index, Cause> {
    let mut file = BufReader::new(files.open(path).map_err(Cause::unreadable)?);
    refuse_lfs_pointer(path, file.fill_buf().map_err(Cause::unreadable)?)?;
    let mut archive = tar::Archive::new(MultiGzDecoder::new(file));
    let mut found: HashMap<Guid, Parts> = HashMap::new();
    let mut total = 0_u64;
    for entry in archive.entries().map_err(Cause::Package)? {
        let mut entry = entry.map_err(Cause::Package)?;
        total = total.saturating_add(entry.size());
        if total >> 20 >= MAX_MEBIBYTES as u64 {
            return Err(Cause::Limit { limit: MAX_MEBIBYTES, what: "MiB when unpacked" });
        }
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let mut steps = name.rsplit(['/', '\\']);
        let Some((part, guid)) = steps.next().zip(steps.next().and_then(Guid::parse)) else { continue };
        // The limit on any one file holds here too. A larger asset, such as a video, counts as absent.
        if part == "preview.png" || entry.size() > FILE_BYTES {
            continue;
        }
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).map_err(Cause::Package)?;
        let parts = found.entry(guid).or_default();
        match part {
            "asset" => parts.content = Some(bytes),
            "asset.meta" => parts.meta = bytes,
            "pathname" => parts.path = String::from_utf8_lossy(&bytes).lines().next().map(|p| p.replace('\\', "/")),
            _ => {}
        }
    }
    if found.is_empty() {
        return Err(Cause::Package(io::Error::other("it holds no assets")));
    }
    let asset = |(guid, Parts { path, content, meta })| {
        Some((guid, Asset { path: path?.into(), packed: Some(Packed { content: content?, meta }) }))
    };
    Ok(found.into_iter().filter_map(asset).collect())
}
