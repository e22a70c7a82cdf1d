//! Files that were dropped, chosen, or sent as a link.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
};

use anyhow::{Context as _, Result, ensure};
use egui::Context;
use emberlay_assets::{MemoryFiles, extension, is_unity_file};
use emberlay_edit::bundle::Bundle;
use emberlay_headless::input::{is_motion_file, is_named_as};
use wasm_bindgen::closure::Closure;

use super::page::{self, GivenFile};

/// At least one file.
#[derive(Clone)]
pub struct Dropped(Bundle);

impl Dropped {
    /// An archive that comes alone is unpacked.
    pub fn read(given: Vec<GivenFile>) -> Result<Self> {
        let bundle = match &given[..] {
            [file] if extension(file.path()) == "zip" => {
                Bundle::from_zip(&file.bytes()).with_context(|| format!("{} cannot be unpacked", file.path()))?
            }
            _ => Bundle { files: given.iter().map(|file| (file.path(), file.bytes())).collect(), main: None },
        };
        ensure!(bundle.files.iter().next().is_some(), "there is no file in that");
        Ok(Self(bundle))
    }

    pub fn from_link(letters: &str) -> Result<Self> {
        Ok(Self(Bundle::from_link(letters)?))
    }

    pub fn files(&self) -> &MemoryFiles {
        &self.0.files
    }

    pub fn into_files(self) -> MemoryFiles {
        self.0.files
    }

    /// Those that are not hidden, as the `._` twins in an archive from macOS are.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        self.0.files.iter().map(|(path, _)| path).filter(move |path| !is_hidden(path))
    }

    /// Whether the files were packed by the editor, as one project.
    pub fn is_project(&self) -> bool {
        self.0.main.is_some()
    }

    /// The files that could be opened. Beside a single scene, the others are taken for its parts.
    pub fn starts(&self) -> Vec<PathBuf> {
        let scenes: Vec<_> = self.paths().filter(|path| is_named_as(path, "scene")).collect();
        let can_open = |path: &&Path| (extension(path) == "ron" && !is_motion_file(path)) || is_unity_file(path);
        match (&self.0.main, &scenes[..]) {
            (Some(main), _) => vec![main.clone()],
            (None, [scene]) => vec![scene.into()],
            (None, _) => self.paths().filter(can_open).map(Into::into).collect(),
        }
    }
}

/// The browser's dialog for files. The editor plays on while it is open.
pub struct Picker(Receiver<Dropped>);

impl Picker {
    /// With no extensions it takes any files, so that an effect's textures can come along.
    pub fn open(ctx: &Context, extensions: &[&str]) -> Self {
        let (ctx, (sender, receiver)) = (ctx.clone(), mpsc::channel());
        let done = Closure::once_into_js(move |given: Vec<GivenFile>| {
            match Dropped::read(given) {
                Ok(dropped) => _ = sender.send(dropped),
                Err(error) => page::complain(&format!("{error:#}")),
            }
            ctx.request_repaint();
        });
        // Browsers go by the last extension alone.
        let last = |extension: &&str| extension.rsplit('.').next().unwrap_or_default().to_owned();
        page::pick(extensions.iter().map(last).collect(), extensions.is_empty(), done);
        Self(receiver)
    }

    /// A dialog that is cancelled never has an answer.
    pub fn answer(&self) -> Option<Dropped> {
        self.0.try_recv().ok()
    }
}
