//! What the Add menu and a dropped file put into a project, and the files that a new project starts from.

use std::path::Path;

use emberlay::{
    AssetPath, Color,
    describe::FieldPath,
    effect::Preset,
    particles::{Effect, Emitter, Prop, ShapeKind},
};
use emberlay_assets::{Files, MODEL_EXTENSIONS, extension, is_named_as, is_unity_file};
use emberlay_edit::{DocumentId, Edit, Place, names, walk};
use emberlay_scene::{
    ScenePreset,
    desc::{Anchor, EffectDesc, FillDesc, Fit, ImageDesc, LineDesc, ModelDesc, NestedDesc, NodeDesc, TextDesc},
};
use glam::{Vec2, vec2};

use super::Editor;

pub const BLANK_EFFECT: &str =
    "Effect(\n    version: 1,\n    emitters: [\n        Emitter(name: \"sparks\", shape: (kind: Cone)),\n    ],\n)\n";
pub const BLANK_SCENE: &str = "Scene(\n    version: 1,\n    size: (480, 360),\n)\n";

pub const IMAGE_EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "tga", "psd", "tif", "tiff", "bmp"];

#[derive(Clone)]
pub enum NewNode {
    Group,
    Panel,
    Text,
    Image(AssetPath),
    Line,
    Model(AssetPath),
    Effect(AssetPath),
    /// A node that is about to get a new effect file.
    EffectHolder,
    ReadyEffect(Preset),
    Scene(AssetPath),
    ReadyScene(ScenePreset),
}

impl NewNode {
    fn description(self) -> NodeDesc {
        let stem = |path: &AssetPath| {
            let name = path.as_str().rsplit(['/', ':']).next().unwrap_or_default();
            name.split('.').next().unwrap_or_default().to_owned()
        };
        let boxed = |name: &str, size: Vec2| NodeDesc::new().name(name).size(size);
        match self {
            Self::Group => boxed("group", Vec2::splat(200.0)),
            Self::Panel => {
                boxed("panel", vec2(240.0, 160.0)).fill(FillDesc::new().color(Color::hex(0x3a3470)).radius(16.0))
            }
            Self::Text => NodeDesc::new().name("text").text(TextDesc::new().content("Text").size(24.0)),
            Self::Image(path) => {
                boxed(&stem(&path), Vec2::splat(64.0)).image(ImageDesc::new().path(path).fit(Fit::Contain))
            }
            Self::Line => {
                let points = [vec2(0.0, 60.0), vec2(60.0, 0.0), vec2(120.0, 60.0)];
                boxed("line", vec2(120.0, 60.0)).line(LineDesc::new(points).with_width(4.0))
            }
            Self::Model(path) => boxed(&stem(&path), Vec2::splat(120.0)).model(ModelDesc::new().path(path)),
            Self::Effect(path) => boxed(&stem(&path), Vec2::splat(100.0)).effect(EffectDesc::new().path(path)),
            Self::EffectHolder => boxed("effect", Vec2::splat(100.0)),
            Self::ReadyEffect(preset) => {
                boxed(preset.name(), Vec2::splat(100.0)).effect(EffectDesc::new().preset(preset.name()))
            }
            Self::Scene(path) => NodeDesc::new().name(stem(&path)).scene(NestedDesc::new().path(path)),
            Self::ReadyScene(preset) => {
                NodeDesc::new().name(preset.name()).scene(NestedDesc::new().preset(preset.name()))
            }
        }
    }
}

impl Editor {
    /// Adds a node inside the selected one, or after it if that is a text, an image or the like.
    pub fn add_node(&mut self, new: NewNode) {
        let main = self.main();
        let holds_others =
            |node: &NodeDesc| !node.children.is_empty() || names::contents(node).all(|content| content == "fill");
        let (list, index) = match self.selected_node() {
            Some((path, node)) if holds_others(node) => (path.clone().join("children"), node.children.len()),
            Some((path, _)) => walk::split_entry(path).map(|(list, index)| (list, index + 1)).unwrap_or_default(),
            None => ("children".into(), main.as_scene().map_or(0, |scene| scene.children.len())),
        };
        let layout = list.prefix(list.steps().len() - 1).join("layout");
        let is_laid_out = main.root().at(&layout).is_ok_and(|layout| layout.present().is_some());
        let mut node = new.description();
        node.anchor = (!is_laid_out).then_some(Anchor::Center);
        self.apply_and_select(DocumentId::MAIN, Edit::insert(list.join(index), node));
    }

    /// The effect that is selected, that holds what is, or that the selected node plays.
    pub fn effect_at_hand(&self) -> Option<DocumentId> {
        let document = self.selected().document;
        let played = self.selected_node().and_then(|(_, node)| self.project.effect_of(node));
        self.project.description(document).as_effect().map(|_| document).or(played)
    }

    pub fn add_emitter(&mut self) {
        self.add_to_effect(|effect| Edit::Insert(FieldPath::from("emitters").join(effect.emitters.len()), None));
    }

    pub fn add_prop(&mut self) {
        self.add_to_effect(|effect| Edit::insert(FieldPath::from("props").join(effect.props.len()), Prop::new()));
    }

    fn add_to_effect(&mut self, edit: impl FnOnce(&Effect) -> Edit) {
        let Some(document) = self.effect_at_hand() else { return };
        if let Some(edit) = self.project.description(document).as_effect().map(edit) {
            self.apply_and_select(document, edit);
        }
    }

    /// Gives the selected node an effect file of its own, with its ready effect or else one emitter, and selects that.
    pub fn give_effect_file(&mut self, files: &dyn Files) {
        let Some((path, node)) = self.selected_node() else { return };
        let preset = node.effect.as_ref().and_then(|effect| effect.preset.as_deref()?.parse::<Preset>().ok());
        let effect = preset.map_or_else(|| Emitter::named("sparks").shape(ShapeKind::Cone).into(), Preset::effect);
        let (path, stem) = (path.clone(), names::label(node));
        let given = self.project.give_new_effect(&path, &stem, effect, files);
        if let Some(document) = self.accept(given) {
            self.select(Place::new(document, "emitters[0]"));
        }
    }

    /// Has the field at a place name a file.
    pub fn set_file(&mut self, field: Place, file: &Path) {
        let written = self.project.path_from(field.document, file);
        self.change(field, Box::new(written));
    }

    /// Puts a dropped file to use where it suits the selection. Returns whether it has a use there.
    pub fn take_file(&mut self, file: &Path) -> bool {
        let Place { document, path } = self.selected().clone();
        let is_image = IMAGE_EXTENSIONS.contains(&&*extension(file));
        let field = match self.selected_node() {
            Some((_, node)) => node.image.as_ref().map(|_| "image.path"),
            None => (!path.steps().is_empty()).then_some("material.texture"),
        };
        if let Some(field) = field.filter(|_| is_image) {
            self.set_file(Place::new(document, path.join(field)), file);
            return true;
        }
        // A scene that is dropped is most often meant to be opened.
        !is_named_as(file, "scene") && !is_unity_file(file) && self.add_file(file)
    }

    /// Adds a node that shows a file. Returns whether any can.
    pub fn add_file(&mut self, file: &Path) -> bool {
        let written = self.project.path_from(DocumentId::MAIN, file);
        let new = match &*extension(file) {
            _ if self.main().as_scene().is_none() => return false,
            image if IMAGE_EXTENSIONS.contains(&image) => NewNode::Image(written),
            "ron" if is_named_as(file, "scene") => NewNode::Scene(written),
            "ron" if is_named_as(file, "effect") => NewNode::Effect(written),
            "prefab" => NewNode::Effect(written),
            model if MODEL_EXTENSIONS.contains(&model) => NewNode::Model(written),
            _ => return false,
        };
        self.add_node(new);
        true
    }
}
