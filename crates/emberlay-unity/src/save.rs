//! How a conversion gets to the disk, beside the files of other effects.

use std::{
    cell::OnceCell,
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use emberlay_assets::{to_ron, write_beside};
use walkdir::WalkDir;

use crate::{Cause, Conversion, ImportError};

/// What [`Conversion::save`] does about an effect or scene of the same name that is there already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Existing {
    /// Saving fails, and writes nothing.
    Refuse,
    /// Saving replaces the file, and those files that nothing else in the folder names, but none of the sources.
    Replace,
}

/// A file on its way to the disk.
struct OutputFile {
    /// Below the folder, with `/` between its steps.
    name: String,
    bytes: Vec<u8>,
}

/// Whether a file is one that a user asks for, and not a texture, mesh, font or effect that such a file names.
fn is_entry(name: &str) -> bool {
    !name.contains('/')
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

impl Conversion {
    /// Writes the [files](Self::to_files) into `folder`, which is made if need be, and returns their paths. Needs the
    /// `fs` feature.
    ///
    /// Other effects there stay as they are: a texture, mesh, font or inner effect whose name is taken by a different file
    /// gets a number. No link below `folder` is followed, and nothing is replaced before every file is written in full.
    pub fn save(&self, folder: impl AsRef<Path>, existing: Existing) -> Result<Vec<PathBuf>, ImportError> {
        let mut files: Vec<_> = self
            .to_files()?
            .iter()
            .map(|(name, bytes)| OutputFile { name: slashed(name), bytes: bytes.into() })
            .collect();
        // Each file comes before those that name it.
        files.sort_by_key(|file| (file.name.ends_with(".ron"), is_entry(&file.name)));
        let mut target = TargetFolder {
            folder: folder.as_ref(),
            existing,
            main: slashed(&self.main),
            sources: self.sources.iter().flat_map(fs::canonicalize).collect(),
            names: files.iter().map(|file| file.name.to_lowercase()).collect(),
            entries: (files.iter().filter(|file| is_entry(&file.name)))
                .flat_map(|file| fs::canonicalize(folder.as_ref().join(&file.name)))
                .collect(),
            documents: OnceCell::new(),
        };
        let mut changed = Vec::new();
        for index in 0..files.len() {
            let (name, needs_writing) = target.place(&files[index])?;
            let old = std::mem::replace(&mut files[index].name, name.clone());
            if old != name {
                for user in files[index + 1..].iter_mut().filter(|file| file.name.ends_with(".ron")) {
                    user.rename_reference(&old, &name).map_err(|cause| cause.at(&user.name))?;
                }
            }
            changed.extend(needs_writing.then_some(index));
        }

        let paths: Vec<_> = files.iter().map(|file| target.folder.join(&file.name)).collect();
        let stage = |&index: &usize| {
            write_beside(&paths[index], files[index].bytes.as_slice())
                .map_err(|error| Cause::Write(error).at(&paths[index]))
        };
        let staged: Vec<_> = changed.iter().map(stage).collect::<Result<_, _>>()?;
        for (temporary, index) in staged.into_iter().zip(changed) {
            temporary.persist(&paths[index]).map_err(|failure| Cause::Write(failure.error).at(&paths[index]))?;
        }
        Ok(paths)
    }
}

impl OutputFile {
    fn rename_reference(&mut self, old: &str, new: &str) -> Result<(), Cause> {
        let up = if is_entry(&self.name) { "" } else { "../" };
        let quoted = |name| to_ron(&format!("{up}{name}")).map_err(Cause::invalid);
        self.bytes = String::from_utf8_lossy(&self.bytes).replace(quoted(old)?.trim(), quoted(new)?.trim()).into();
        Ok(())
    }
}

/// The folder that is written into.
struct TargetFolder<'a> {
    folder: &'a Path,
    existing: Existing,
    main: String,
    sources: HashSet<PathBuf>,
    /// The names that the conversion's files have or have had, in lower case.
    names: HashSet<String>,
    /// The files that the conversion's entries take the place of.
    entries: HashSet<PathBuf>,
    /// The effects and scenes that are there already.
    documents: OnceCell<Vec<ExistingDocument>>,
}

struct ExistingDocument {
    name: String,
    /// In lower case, since some file systems tell no difference.
    text: String,
}

impl TargetFolder<'_> {
    /// The name that a file gets, and whether it must be written there.
    fn place(&mut self, file: &OutputFile) -> Result<(String, bool), ImportError> {
        let (stem, extension) = file.name.split_once('.').unwrap_or((&file.name, ""));
        let mut numbered = (2_u32..).map(|number| format!("{stem}-{number}.{extension}"));
        let mut name = file.name.clone();
        loop {
            let steps = Path::new(&name).ancestors().filter(|step| !step.as_os_str().is_empty());
            if let Some(link) = steps.map(|step| self.folder.join(step)).find(|step| step.is_symlink()) {
                return Err(Cause::Link.at(link));
            }
            let path = self.folder.join(&name);
            let Ok(real) = fs::canonicalize(&path) else { return Ok((name, true)) };
            if name != self.main && fs::read(&real).is_ok_and(|old| old == file.bytes) {
                return Ok((name, false));
            } else if self.sources.contains(&real) {
                return Err(Cause::IsInput.at(path));
            } else if self.existing == Existing::Replace && self.is_ours(&name) {
                return Ok((name, true));
            } else if is_entry(&name) {
                return Err(Cause::Exists.at(path));
            }
            name = numbered.find(|name| !self.names.contains(&name.to_lowercase())).unwrap_or_default();
            self.names.insert(name.to_lowercase());
        }
    }

    /// Whether the file of this name serves only the entries that are being replaced.
    fn is_ours(&self, name: &str) -> bool {
        if is_entry(name) {
            return fs::canonicalize(self.folder.join(name)).is_ok_and(|real| self.entries.contains(&real));
        }
        let name = &name.to_lowercase();
        let file_name = name.rsplit('/').next().unwrap_or(name);
        let documents = self.documents.get_or_init(|| documents_in(self.folder));
        let users: Vec<_> = documents.iter().filter(|document| mentions(&document.text, file_name)).collect();
        // An inner effect names textures and meshes, and only an entry names an inner effect.
        let is_own_user =
            |user: &&ExistingDocument| (is_entry(&user.name) || !name.ends_with(".ron")) && self.is_ours(&user.name);
        users.iter().any(|user| mentions(&user.text, name)) && users.iter().all(is_own_user)
    }
}

/// Whether a path in this text ends in these steps, written plainly or with RON's escapes.
fn mentions(text: &str, steps: &str) -> bool {
    let escaped: String = steps.chars().flat_map(char::escape_debug).collect();
    let mut found = text.match_indices(steps).chain(text.match_indices(&escaped));
    found.any(|(start, _)| text[..start].ends_with(['"', '/', '\\']))
}

fn documents_in(folder: &Path) -> Vec<ExistingDocument> {
    let read = |entry: walkdir::DirEntry| {
        let name = slashed(entry.path().strip_prefix(folder).ok()?);
        let bytes =
            (name.to_lowercase().ends_with(".ron") && entry.path().is_file()).then(|| fs::read(entry.path()))?.ok()?;
        Some(ExistingDocument { name, text: String::from_utf8_lossy(&bytes).to_lowercase() })
    };
    WalkDir::new(folder).into_iter().flatten().filter_map(read).collect()
}
