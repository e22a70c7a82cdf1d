//! Files that were dropped or chosen.

use std::sync::mpsc::{self, Receiver};

use anyhow::{Context as _, Result, ensure};
use egui::Context;
use emberlay_assets::extension;
use emberlay_edit::bundle::Bundle;
use wasm_bindgen::closure::Closure;

use super::page::{self, GivenFile};

/// At least one file that is not hidden.
pub type Dropped = Bundle;

/// An archive that comes alone is unpacked.
pub fn read(given: Vec<GivenFile>) -> Result<Dropped> {
    let bundle = match &given[..] {
        [file] if extension(file.path()) == "zip" => {
            Bundle::from_zip(&file.bytes()).with_context(|| format!("{} cannot be unpacked", file.path()))?
        }
        _ => Bundle { files: given.iter().map(|file| (file.path(), file.bytes())).collect(), main: None },
    };
    ensure!(bundle.paths().next().is_some(), "there is no file in that");
    Ok(bundle)
}

/// The browser's dialog for files. The editor plays on while it is open.
pub struct Picker(Receiver<Dropped>);

impl Picker {
    /// With no extensions it takes any files, so that an effect's textures can come along.
    pub fn open(ctx: &Context, extensions: &[&str]) -> Self {
        let (ctx, (sender, receiver)) = (ctx.clone(), mpsc::channel());
        let done = Closure::once_into_js(move |given: Vec<GivenFile>| {
            match read(given) {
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
