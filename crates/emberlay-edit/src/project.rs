//! A file, the effects that it names, and the one history of all their edits.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use emberlay::{
    AssetKind, AssetPath,
    describe::{Describe, FieldPath},
    particles::Effect,
};
use emberlay_assets::{Error, ErrorKind, Files, MemoryFiles, extension, resolve};
use emberlay_scene::desc::{EffectDesc, NodeDesc};

use crate::{
    Description, Document, DocumentId, Edit, EditError, Place,
    clipboard::Cut,
    history::{History, Step},
    paths::{self, Moves},
};

/// Files that are edited together. Cloning one shares their texts and descriptions.
#[derive(Clone, Debug)]
pub struct Project {
    pub(crate) documents: Vec<Document>,
    /// The images, meshes and fonts of an import, until they are saved.
    pub(crate) resources: BTreeMap<PathBuf, Arc<[u8]>>,
    /// Whether someone has chosen where the main file goes.
    pub(crate) is_placed: bool,
    /// Whether the project is a blank, a preset or an import that nobody has changed.
    pub(crate) is_untouched: bool,
    /// Each time that the project was saved elsewhere, which files went where.
    pub(crate) moves: Vec<Moves>,
    pub(crate) last_cut: Option<Cut>,
    history: History,
    /// The step that edits are going into.
    open_step: Option<Step>,
}

impl Project {
    /// Opens the file at `path`, which has these bytes.
    pub fn open(path: impl Into<PathBuf>, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::of(vec![Document::read(path.into(), bytes)?], true))
    }

    /// A new file that will be at `path`.
    pub fn create(path: impl Into<PathBuf>, text: &str) -> Result<Self, Error> {
        Ok(Self::of(vec![Document::unsaved(path.into(), text)?], true))
    }

    /// New files that have no place yet, such as those of an import. Until they have one, they seem to lie in `folder`.
    pub fn untitled(folder: &Path, main: &Path, files: &MemoryFiles) -> Result<Self, Error> {
        let document = |name: &Path| {
            let bytes =
                files.get(name).ok_or_else(|| Error::new(ErrorKind::NotFound, name, "there is no such file"))?;
            Document::unsaved(folder.join(name), &String::from_utf8_lossy(bytes))
        };
        let mut project = Self::of(vec![document(main)?], false);
        for (name, bytes) in files.iter().filter(|(name, _)| *name != main) {
            match extension(name) == "ron" {
                true => project.documents.push(document(name)?),
                false => _ = project.resources.insert(folder.join(name), bytes.into()),
            }
        }
        Ok(project)
    }

    pub(crate) fn of(documents: Vec<Document>, is_placed: bool) -> Self {
        Self {
            is_untouched: documents.iter().all(|document| document.saved.is_none()),
            documents,
            resources: BTreeMap::new(),
            is_placed,
            moves: Vec::new(),
            last_cut: None,
            history: History::default(),
            open_step: None,
        }
    }

    /// The file that was opened.
    pub fn main(&self) -> &Document {
        self.document(DocumentId::MAIN)
    }

    /// One of the documents.
    pub fn document(&self, id: DocumentId) -> &Document {
        &self.documents[id.0]
    }

    /// Every document, from the main one.
    pub fn documents(&self) -> impl Iterator<Item = (DocumentId, &Document)> {
        self.documents.iter().enumerate().map(|(index, document)| (DocumentId(index), document))
    }

    /// The description of one of the documents.
    pub fn description(&self, id: DocumentId) -> &Description {
        self.document(id).description()
    }

    /// The document that a path in the main file names.
    pub fn named(&self, written: &AssetPath) -> Option<DocumentId> {
        let path = resolve(self.main().path(), written.as_str());
        self.documents().find(|(_, document)| document.path == path).map(|(id, _)| id)
    }

    /// The document of the effect that a node of the main file plays.
    pub fn effect_of(&self, node: &NodeDesc) -> Option<DocumentId> {
        self.named(node.effect.as_ref()?.path.as_ref()?).filter(|&id| self.description(id).as_effect().is_some())
    }

    /// How a document would name a file.
    pub fn path_from(&self, document: DocumentId, file: &Path) -> AssetPath {
        paths::relative(self.document(document).path(), file)
    }

    /// Opens the effect files that the main file names and that are not open yet. One that does not parse stays closed.
    pub fn open_named_effects(&mut self, files: &dyn Files) {
        for path in self.named_effects() {
            if self.documents.iter().all(|document| document.path != path)
                && let Ok(bytes) = files.read(&path)
                && let Ok(document) = Document::read(path, &bytes)
            {
                self.documents.push(document);
            }
        }
    }

    /// The main document, and those that it names or that have edits to save.
    pub fn named_documents(&self) -> Vec<DocumentId> {
        let named = self.named_effects();
        let is_listed = |(id, document): &(DocumentId, &Document)| {
            *id == DocumentId::MAIN
                || named.contains(&document.path)
                || (document.is_modified() && document.saved.is_some())
        };
        self.documents().filter(is_listed).map(|(id, _)| id).collect()
    }

    fn named_effects(&self) -> Vec<PathBuf> {
        let Some(scene) = self.main().description().as_scene() else { return Vec::new() };
        let effects = scene.named_assets().into_iter().filter(|(kind, _)| *kind == AssetKind::Effect);
        effects
            .map(|(_, path)| resolve(self.main().path(), path.as_str()))
            .filter(|path| extension(path) == "ron")
            .collect()
    }

    /// Has a node of the main file play a new effect file, which is named after `stem` and lies beside the main file.
    pub fn give_new_effect(
        &mut self,
        node: &FieldPath,
        stem: &str,
        effect: Effect,
        files: &dyn Files,
    ) -> Result<DocumentId, EditError> {
        let wanted = self.main().path().with_file_name(format!("{}.effect.ron", paths::file_stem(stem)));
        let path = paths::free_name(&wanted, |path| self.holds(path) || files.open(path).is_ok());
        let document = Document::unsaved(path, &Description::from(effect).to_ron()?)?;
        let place = node.clone().join("effect");
        let mut played = self.main().description().get::<EffectDesc>(&place).cloned().unwrap_or_default();
        played.path = Some(self.path_from(DocumentId::MAIN, document.path()));
        played.preset = None;
        self.apply(DocumentId::MAIN, Edit::set(place, played))?;
        self.documents.push(document);
        Ok(DocumentId(self.documents.len() - 1))
    }

    /// Whether one of the project's own files is at a path.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.resources.contains_key(path) || self.documents.iter().any(|document| document.path == path)
    }

    /// Makes an edit, and returns where the value that it was about is now. After an error, that edit has not been made.
    pub fn apply(&mut self, id: DocumentId, edit: Edit) -> Result<FieldPath, EditError> {
        if self.open_step.as_ref().is_some_and(|step| step.place.document != id) {
            self.commit()?;
        }
        let step = self.step(edit.label(), Place::new(id, FieldPath::default()));
        // Entries are followed through the text by being equal, so one that moves must not change on the way.
        let moves_entries = edit.moves_entries();
        let document = &mut self.documents[id.0];
        if moves_entries {
            document.write_draft()?;
        }
        let before = document.clone();
        let outcome = edit.apply_to(document.description_mut()).and_then(|path| match moves_entries {
            true => document.write_draft().map(|()| path),
            false => Ok(path),
        });
        let path = outcome.inspect_err(|_| *document = before)?;
        self.open_step.get_or_insert(Step { place: Place::new(id, path.clone()), ..step });
        Ok(path)
    }

    /// Makes an edit that moves entries to another text than the document has, and takes the outcome in its place.
    pub(crate) fn apply_to_text(&mut self, id: DocumentId, text: Arc<str>, edit: Edit) -> Result<FieldPath, EditError> {
        let step = self.step(edit.label(), Place::new(id, FieldPath::default()));
        let mut document = self.document(id).clone();
        document.set_text(text)?;
        let path = edit.apply_to(document.description_mut())?;
        document.write_draft()?;
        self.documents[id.0] = document;
        self.open_step.get_or_insert(Step { place: Place::new(id, path.clone()), ..step });
        Ok(path)
    }

    /// Whether there are edits since the last commit.
    pub fn has_open_step(&self) -> bool {
        self.open_step.is_some()
    }

    /// Writes the edits since the last commit into the text, as one step to undo. After an error they are dropped.
    pub fn commit(&mut self) -> Result<(), EditError> {
        let Some(step) = self.open_step.take() else { return Ok(()) };
        let document = &mut self.documents[step.place.document.0];
        let written = document.write_draft();
        if document.text != step.text {
            self.is_untouched = false;
            self.history.record(step);
        }
        written
    }

    /// Drops the edits since the last commit.
    pub fn cancel(&mut self) {
        if let Some(step) = self.open_step.take() {
            self.restore(step);
        }
    }

    /// What [`undo`](Self::undo) would take back.
    pub fn undo_label(&self) -> Option<&str> {
        self.open_step.as_ref().or(self.history.done.back()).map(|step| &*step.label)
    }

    /// What [`redo`](Self::redo) would do.
    pub fn redo_label(&self) -> Option<&str> {
        self.history.undone.last().map(|step| &*step.label)
    }

    /// Takes back the last step, if there is one, and returns what that had changed.
    pub fn undo(&mut self) -> Option<Place> {
        self.commit().ok()?;
        let step = self.history.done.pop_back()?;
        let undone = self.restore(step);
        Some(self.history.undone.push_mut(undone).place.clone())
    }

    /// Takes the last step that was undone again.
    pub fn redo(&mut self) -> Option<Place> {
        self.commit().ok()?;
        let step = self.history.undone.pop()?;
        let redone = self.restore(step);
        Some(self.history.done.push_back_mut(redone).place.clone())
    }

    /// Takes what a document's file holds now in place of its text. That is a step to undo, so no edit is lost.
    pub fn reload(&mut self, id: DocumentId, bytes: &[u8]) -> Result<(), Error> {
        let read = Document::read(self.document(id).path.clone(), bytes)?;
        _ = self.commit();
        if read.text != self.document(id).text {
            self.history.record(self.step("Reload".into(), Place::new(id, FieldPath::default())));
        }
        self.documents[id.0] = read;
        Ok(())
    }

    /// A step back to a document as it is now.
    fn step(&self, label: String, place: Place) -> Step {
        let Document { text, path, .. } = self.document(place.document);
        Step { label, place, text: text.clone(), file: path.clone(), moves: self.moves.len() }
    }

    /// Gives a document a step's text, and returns the step that leads back.
    fn restore(&mut self, Step { label, place, text, file, moves }: Step) -> Step {
        let document = place.document;
        let back = self.step(label, place);
        let document = &mut self.documents[document.0];
        document.set_text(text).expect("a step's text has been parsed before");
        // The text is right as it stands if it names no file, which is all that can be done if this fails.
        _ = paths::rebase_document(document, &file, &self.moves[moves..]);
        back
    }
}
