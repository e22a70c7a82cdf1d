//! What nodes share: files, fonts, and the small textures of gradients and soft edges.

use std::{collections::VecDeque, path::PathBuf};

use emberlay::{AssetPath, Gradient, Image, Material, MaterialDesc};
use emberlay_assets::{Error, Level, Loader, Note, resolve};
use glam::Vec2;

use super::{Fault, soft::SoftBox};
use crate::{
    desc::{GradientDesc, GradientShape, TextDesc},
    text::{Fonts, GlyphCache, Text},
};

pub(crate) struct Assets {
    pub loader: Loader,
    /// The file that paths are relative to.
    pub file: PathBuf,
    pub glyphs: GlyphCache,
    fonts: Option<Fonts>,
    gradients: Recent<GradientDesc, Gradient>,
    soft_boxes: Recent<SoftBox, Option<Image>>,
}

/// The last few things that were made, so that the copies of a repeat share them.
struct Recent<K, V>(VecDeque<(K, V)>);

impl<K: Clone + PartialEq, V: Clone> Recent<K, V> {
    const KEPT: usize = 64;

    fn get(&mut self, key: &K, make: impl FnOnce() -> V) -> V {
        if let Some((_, known)) = self.0.iter().find(|entry| entry.0 == *key) {
            return known.clone();
        }
        let made = make();
        self.0.truncate(Self::KEPT - 1);
        self.0.push_front((key.clone(), made.clone()));
        made
    }
}

impl Assets {
    pub fn new(loader: Loader, file: PathBuf) -> Self {
        let (gradients, soft_boxes) = (Recent(VecDeque::new()), Recent(VecDeque::new()));
        Self { loader, file, glyphs: GlyphCache::default(), fonts: None, gradients, soft_boxes }
    }

    /// Loads the file that the scene calls `written`.
    pub fn load<T>(
        &mut self,
        written: &AssetPath,
        load: impl FnOnce(&mut Loader, PathBuf) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        load(&mut self.loader, resolve(&self.file, written.as_str()))
            .map_err(|cause| Fault::File { written: written.clone(), cause })
    }

    pub fn material(&mut self, desc: &MaterialDesc) -> Result<Material, Fault> {
        // One at a time first, so that an error points at the name.
        for image in desc.images() {
            self.load(image, Loader::image)?;
        }
        if let Some(shader) = &desc.shader {
            self.load(&shader.path, Loader::shader)?;
        }
        self.loader.material(&self.file, desc).map_err(|error| Fault::value("material", error))
    }

    pub fn gradient(&mut self, desc: &GradientDesc) -> Gradient {
        self.gradients.get(desc, || match desc.shape {
            GradientShape::Down => Gradient::linear(Vec2::ZERO, Vec2::Y, &desc.stops),
            GradientShape::Across => Gradient::linear(Vec2::ZERO, Vec2::X, &desc.stops),
            GradientShape::Outward => Gradient::radial(Vec2::splat(0.5), Vec2::splat(0.5), &desc.stops),
            GradientShape::Linear { from, to } => Gradient::linear(from, to, &desc.stops),
            GradientShape::Radial { center, radius } => Gradient::radial(center, radius, &desc.stops),
        })
    }

    pub fn soft_box(&mut self, shape: SoftBox) -> Option<Image> {
        self.soft_boxes.get(&shape, || shape.nine_slice())
    }

    pub fn add_font(&mut self, path: &AssetPath) -> Result<(), Fault> {
        let bytes = self.load(path, |loader, path| Ok(loader.bytes(path)?.into_owned()))?;
        match self.fonts.get_or_insert_with(Fonts::new).add(bytes) {
            true => Ok(()),
            false => Err(Fault::value("", "is not a TrueType or OpenType font")),
        }
    }

    pub fn text(&mut self, desc: &TextDesc) -> Text {
        let fonts = self.fonts.get_or_insert_with(Fonts::new);
        let mut missing = |what| self.loader.note(Note::new(Level::Missing, self.file.to_string_lossy(), what));
        if let Some(family) = desc.font.as_ref().filter(|family| !fonts.has_family(family)) {
            missing(format!("there is no font family {family:?}, so the default font stands in"));
        }
        let (layout, complete) = fonts.shape(desc);
        if !complete {
            missing("no font has some of the letters in its texts: add one that does to `fonts`".into());
        }
        Text::new(layout)
    }
}
