//! What nodes share: files, fonts, small meshes, and the textures of gradients and soft edges.

use std::{collections::VecDeque, path::PathBuf};

use emberlay::{
    AssetPath, GradientFill, Image, Material, MaterialDesc, Mesh,
    effect::{EffectAsset, Preset},
    guard,
};
use emberlay_assets::{Error, Level, Loader, Note, resolve};
use emberlay_base::{AssetKind, describe::Describe};
use glam::Vec2;

use super::{BuildError, soft::SoftBox};
use crate::{
    desc::{EffectDesc, GradientDesc, GradientShape, MeshDesc, NodeDesc, TextDesc},
    text::{Text, Typesetter, has_gradient_glyphs},
};

/// The texture of a gradient, rounded up.
const GRADIENT_BYTES: usize = 4 << 10;
/// A vertex in a mesh, and in the triangles that draw it.
const MESH_VERTEX_BYTES: usize = 64;

pub(crate) struct Assets {
    pub loader: Loader,
    /// The file that paths are relative to.
    pub file: PathBuf,
    pub typesetter: Typesetter,
    font_files: Vec<AssetPath>,
    font_bytes: usize,
    /// What has been made, and not been counted yet.
    made_bytes: usize,
    gradients: RecentCache<GradientDesc, GradientFill>,
    soft_boxes: RecentCache<SoftBox, Option<Image>>,
    meshes: RecentCache<MeshDesc, Result<Mesh, String>>,
    /// The copies of effects that were compiled for some node's settings, and have been counted.
    adapted_effects: RecentCache<SameAsset, ()>,
}

/// An asset that equals only its clones.
#[derive(Clone)]
struct SameAsset(EffectAsset);

impl PartialEq for SameAsset {
    fn eq(&self, other: &Self) -> bool {
        self.0.is_same(&other.0)
    }
}

/// The last few things that were made, so that the copies of a repeat share them.
struct RecentCache<K, V>(VecDeque<(K, V)>);

impl<K: Clone + PartialEq, V: Clone> RecentCache<K, V> {
    const KEPT: usize = 64;

    fn new() -> Self {
        Self(VecDeque::new())
    }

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
        Self {
            loader,
            file,
            typesetter: Typesetter::default(),
            font_files: Vec::new(),
            font_bytes: 0,
            made_bytes: 0,
            gradients: RecentCache::new(),
            soft_boxes: RecentCache::new(),
            meshes: RecentCache::new(),
            adapted_effects: RecentCache::new(),
        }
    }

    pub fn file_bytes(&self) -> usize {
        self.loader.bytes_held() + self.font_bytes
    }

    /// Has the loader refuse files that need more than this many further bytes.
    pub fn allow(&mut self, bytes: usize) {
        self.loader.set_budget(self.loader.bytes_held() + bytes);
    }

    pub fn take_made_bytes(&mut self) -> usize {
        std::mem::take(&mut self.made_bytes)
    }

    /// Loads the file that the scene calls `written`.
    pub fn load<T>(
        &mut self,
        written: &AssetPath,
        load: impl FnOnce(&mut Loader, PathBuf) -> Result<T, Error>,
    ) -> Result<T, BuildError> {
        load(&mut self.loader, resolve(&self.file, written.as_str())).map_err(|cause| BuildError::File {
            field: Default::default(),
            written: written.clone(),
            cause,
        })
    }

    pub fn material(&mut self, desc: &MaterialDesc) -> Result<Material, BuildError> {
        // One at a time first, so that an error points at the name.
        for (kind, path) in desc.named_assets() {
            match kind {
                AssetKind::Shader => self.load(path, Loader::shader).map(drop)?,
                _ => self.load(path, Loader::image).map(drop)?,
            }
        }
        self.loader.material(&self.file, desc).map_err(|error| BuildError::value("material", error))
    }

    /// One asset for each of [`NodeDesc::effects`].
    pub fn effects(&mut self, node: &NodeDesc) -> Result<Vec<EffectAsset>, BuildError> {
        let own = node.effect.iter().map(|effect| (&**effect, "effect"));
        let on_model = node.model.iter().flat_map(|model| &model.effects).map(|effect| (effect, "model.effects"));
        own.chain(on_model).map(|(desc, field)| self.effect(desc).map_err(|error| error.within(field))).collect()
    }

    fn effect(&mut self, desc: &EffectDesc) -> Result<EffectAsset, BuildError> {
        let asset = match (&desc.path, desc.preset.as_deref()) {
            (Some(path), _) => {
                self.load(path, Loader::effect).map_err(|error| match path.as_str().parse::<Preset>() {
                    Ok(_) => BuildError::value(
                        "",
                        format_args!("names no effect file: for the preset write (preset: \"{path}\")"),
                    ),
                    Err(_) => error,
                })?
            }
            (None, name) => {
                name.unwrap_or_default().parse::<Preset>().map_err(|error| BuildError::value("preset", error))?.asset()
            }
        };
        let adapted =
            asset.adapted_to(&desc.settings()).map_err(|error| BuildError::value("attractor.flight", error))?;
        if !adapted.is_same(&asset) {
            let bytes = EffectAsset::EMITTER_BYTES * adapted.effect().emitters.len();
            self.adapted_effects.get(&SameAsset(adapted), || self.made_bytes += bytes);
        }
        Ok(asset)
    }

    pub fn gradient(&mut self, desc: &GradientDesc) -> GradientFill {
        self.gradients.get(desc, || {
            self.made_bytes += GRADIENT_BYTES;
            match desc.shape {
                GradientShape::Down => GradientFill::linear(Vec2::ZERO, Vec2::Y, &desc.stops),
                GradientShape::Across => GradientFill::linear(Vec2::ZERO, Vec2::X, &desc.stops),
                GradientShape::Outward => GradientFill::radial(Vec2::splat(0.5), Vec2::splat(0.5), &desc.stops),
                GradientShape::Linear { from, to } => GradientFill::linear(from, to, &desc.stops),
                GradientShape::Radial { center, radius } => GradientFill::radial(center, radius, &desc.stops),
            }
        })
    }

    pub fn soft_box(&mut self, shape: SoftBox) -> Option<Image> {
        self.soft_boxes.get(&shape, || shape.nine_slice().inspect(|image| self.made_bytes += image.bytes()))
    }

    /// A ring, or a mesh that is written out.
    pub fn mesh(&mut self, desc: &MeshDesc, make: impl FnOnce() -> Result<Mesh, String>) -> Result<Mesh, BuildError> {
        let weigh =
            |mesh: &Mesh| MESH_VERTEX_BYTES * mesh.data().positions.len() + 2 * size_of_val(&*mesh.data().indices);
        let mesh = self.meshes.get(desc, || make().inspect(|mesh| self.made_bytes += weigh(mesh)));
        mesh.map_err(|error| BuildError::value("", error))
    }

    pub fn add_font(&mut self, path: &AssetPath) -> Result<(), BuildError> {
        let bytes = self.load(path, |loader, path| Ok(loader.bytes(path)?.into_owned()))?;
        self.font_files.push(path.clone());
        self.font_bytes += bytes.len();
        let add = || {
            if has_gradient_glyphs(&bytes) {
                let what = "its COLRv1 glyphs are left out: use the font's COLRv0 or bitmap version";
                self.loader.note(Note::new(Level::Dropped, path.as_str(), what));
            }
            self.typesetter.fonts().add(bytes)
        };
        match guard::decoding(add) {
            Ok(true) => Ok(()),
            Ok(false) => Err(BuildError::value("", "is not a TrueType or OpenType font")),
            Err(panic) => Err(BuildError::value("", format_args!("{path}: {panic}"))),
        }
    }

    /// A font's tables are read only when a text needs them, so this is where a damaged one shows.
    pub fn text(&mut self, desc: &TextDesc) -> Result<Text, BuildError> {
        guard::decoding(|| self.shape(desc)).map_err(|panic| {
            let files: Vec<_> = self.font_files.iter().map(AssetPath::as_str).collect();
            let fonts = if files.is_empty() { "a font of the system".into() } else { files.join(" or ") };
            BuildError::value("", format_args!("{fonts}: {panic}"))
        })
    }

    fn shape(&mut self, desc: &TextDesc) -> Text {
        let fonts = self.typesetter.fonts();
        let mut missing = |what| self.loader.note(Note::new(Level::Missing, self.file.to_string_lossy(), what));
        if let Some(family) = desc.font.as_ref().filter(|family| !fonts.has_family(family)) {
            missing(format!("there is no font family {family:?}, so the default font stands in"));
        }
        let (text, complete) = self.typesetter.text(desc);
        if !complete {
            missing("no font has some of the letters in its texts: add one that does to `fonts`".into());
        }
        text
    }
}
