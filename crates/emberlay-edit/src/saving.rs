//! What saving writes, and where. The writing itself is the caller's.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    io::{self, Cursor, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use emberlay_assets::{Files, FolderEntry};

use crate::{
    Document, DocumentId, EditError, Project,
    paths::{self, Moves},
};

/// A file that saving has to write.
#[derive(Clone, Debug)]
pub struct UnsavedFile {
    /// Where.
    pub path: PathBuf,
    /// What.
    pub bytes: Arc<[u8]>,
    /// What is expected there. If the file holds anything else, someone else has written it.
    pub replaces: Option<Arc<[u8]>>,
}

impl Project {
    /// Whether the main file has a place, so that saving need not ask for one.
    pub fn is_placed(&self) -> bool {
        self.is_placed
    }

    /// Whether saving would write anything.
    pub fn is_modified(&self) -> bool {
        // Listing the named documents walks the whole scene, which is seldom needed.
        let has_any = || self.documents.iter().any(Document::is_modified) && self.unsaved_documents().next().is_some();
        !self.resources.is_empty() || self.main().is_modified() || has_any()
    }

    /// Whether closing would lose anybody's work. A preset or an import that is as it came is none.
    pub fn has_unsaved_work(&self) -> bool {
        (self.has_open_step() || !self.is_untouched) && self.is_modified()
    }

    /// The files to write as of the last commit, each before those that name it.
    pub fn unsaved_files(&self) -> Vec<UnsavedFile> {
        let resource = |(path, bytes): (&PathBuf, &Arc<[u8]>)| UnsavedFile {
            path: path.clone(),
            bytes: bytes.clone(),
            replaces: None,
        };
        let document = |Document { path, text, saved, .. }: &Document| UnsavedFile {
            path: path.clone(),
            bytes: text.clone().into(),
            replaces: saved.clone(),
        };
        self.resources.iter().map(resource).chain(self.unsaved_documents().rev().map(document)).collect()
    }

    /// A new effect that the main file no longer names is left out.
    fn unsaved_documents(&self) -> impl DoubleEndedIterator<Item = &Document> {
        self.named_documents().into_iter().map(|id| self.document(id)).filter(|document| document.is_modified())
    }

    /// Drops an unsaved image, mesh or font, so that the file beneath takes its place.
    pub fn forget_resource(&mut self, path: &Path) {
        self.resources.remove(path);
    }

    /// Notes what a file holds now, after it was written by saving or by someone else. `None` says that it is gone.
    pub fn note_saved(&mut self, path: &Path, bytes: Option<Arc<[u8]>>) {
        self.forget_resource(path);
        if let Some(document) = self.documents.iter_mut().find(|document| document.path == path) {
            document.is_gone = bytes.is_none();
            document.saved = bytes.or(document.saved.take());
            self.is_untouched = false;
        }
    }

    /// The project with its main file at another path, ready to save there in place of whatever `files` has.
    ///
    /// Resources and effects that are new or edited go along, under names that are free, so no other file is changed.
    /// The paths to files that stay are mended.
    pub fn moved_to(&self, path: &Path, files: &dyn Files) -> Result<Self, EditError> {
        let mut moved = self.clone();
        moved.commit()?;
        if moved.documents[1..].iter().any(|document| document.path == path && document.saved.is_some()) {
            return Err(EditError::Refused("the scene plays the effect in that file".into()));
        }
        let moves = moved.plan_moves(path, files);
        let new_path = |old: &PathBuf| moves.get(old).unwrap_or(old).clone();
        moved.resources = self.resources.iter().map(|(old, bytes)| (new_path(old), bytes.clone())).collect();
        for document in &mut moved.documents {
            let new = new_path(&document.path);
            let was_at = std::mem::replace(&mut document.path, new);
            if document.path != was_at {
                (document.saved, document.is_gone) = (None, false);
            }
            paths::rebase_document(document, &was_at, std::slice::from_ref(&moves))?;
        }
        moved.documents[DocumentId::MAIN.0].saved = files.read(path).ok().map(Into::into);
        moved.moves.push(moves);
        moved.is_placed = true;
        Ok(moved)
    }

    fn plan_moves(&self, main: &Path, files: &dyn Files) -> Moves {
        let [old_folder, new_folder] = [self.main().path(), main].map(|path| path.parent().unwrap_or(Path::new("")));
        let mut moves = Moves::from([(self.main().path().into(), main.into())]);
        let goes_along = |effect: &&Document| effect.is_new() || (effect.has_edits() && main != self.main().path());
        let effects = self.documents[1..].iter().filter(goes_along);
        for old in self.resources.keys().chain(effects.map(|document| &document.path)) {
            let name = Path::new(old.file_name().unwrap_or_default());
            let wanted = new_folder.join(old.strip_prefix(old_folder).unwrap_or(name));
            let is_taken = |path: &Path| {
                let is_other = |there: Cow<[u8]>| self.resources.get(old).is_none_or(|own| **own != *there);
                moves.values().any(|planned| planned == path) || files.read(path).is_ok_and(is_other)
            };
            let new = paths::free_name(&wanted, is_taken);
            moves.insert(old.clone(), new);
        }
        moves
    }

    /// The files as they would be after saving now, over those that `beneath` has.
    pub fn files(&self, beneath: Arc<dyn Files>) -> impl Files + use<> {
        let texts = self.documents.iter().map(|document| (document.path.clone(), document.text.clone().into()));
        ProjectFiles { own: self.resources.clone().into_iter().chain(texts).collect(), beneath }
    }

    /// The paths of the images, meshes and fonts that have not been saved yet.
    pub fn unsaved_resources(&self) -> impl Iterator<Item = &Path> {
        self.resources.keys().map(PathBuf::as_path)
    }
}

struct ProjectFiles {
    own: BTreeMap<PathBuf, Arc<[u8]>>,
    beneath: Arc<dyn Files>,
}

impl Files for ProjectFiles {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        self.own.get(path).map_or_else(|| self.beneath.read(path), |bytes| Ok(Cow::Borrowed(bytes)))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.own.get(path).map_or_else(|| self.beneath.open(path), |bytes| Ok(Box::new(Cursor::new(bytes))))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        self.beneath.list(folder)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        if self.own.contains_key(path) { Ok(path.into()) } else { self.beneath.real_path(path) }
    }
}
