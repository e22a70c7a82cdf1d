//! `cargo xtask art`: draws the examples' images and models, and packs the inventory for the program to embed.

mod canvas;
mod icons;
mod models;
mod textures;

use std::{fs, path::Path};

use anyhow::Result;
use emberlay_assets::{DiskFiles, Loader};
use emberlay_scene::Scene;

use crate::gallery::repository;

pub fn run() -> Result<()> {
    let examples = repository().join("examples");
    let folder = examples.join("art");
    fs::create_dir_all(&folder)?;
    for (name, canvas) in icons::all().into_iter().chain(textures::all()) {
        fs::write(folder.join(name).with_extension("png"), canvas.to_png()?)?;
    }
    fs::write(folder.join("crystal.obj"), models::crystal()?)?;
    fs::write(folder.join("tail.glb"), models::tail()?)?;
    pack_demo(&examples)
}

/// A published crate holds only what is in its own folder, so the program embeds a copy.
fn pack_demo(examples: &Path) -> Result<()> {
    let scene = Scene::load(Loader::new(DiskFiles), examples.join("inventory.scene.ron"))?;
    let mut archive = tar::Builder::new(Vec::new());
    for path in scene.loader().files_read() {
        let (bytes, mut header) = (fs::read(&path)?, tar::Header::new_ustar());
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, path.strip_prefix(examples)?, &bytes[..])?;
    }
    Ok(fs::write(repository().join("crates/emberlay-headless/demo.tar"), archive.into_inner()?)?)
}
