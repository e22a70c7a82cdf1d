//! What code sets by name. It is kept for an asset that comes later, and to tell that a value is the same as before.

use std::{borrow::Cow, mem};

use emberlay::{AssetPath, Color, Image, motion::KeyValue};
use emberlay_assets::Error;

use super::{SceneWidget, mistakes::mistake};
use crate::{NodeId, Scene, SceneAsset, desc::NodeDesc};

#[derive(Default)]
pub(super) struct Settings {
    /// In the order in which they last changed.
    all: Vec<Setting>,
    /// How many images have been given, so that each has a path of its own.
    images_given: u64,
}

struct Setting {
    /// Of the nodes, or of the flag or value.
    name: String,
    value: Value<'static>,
    /// The nodes that it was written to.
    nodes: Vec<NodeId>,
    /// Whether something else may have written over it, so that the same value again must be written too.
    is_overwritten: bool,
    /// A value that is out of range may be another in each frame, and must be reported once all the same.
    has_failed: bool,
    /// The path by which the nodes know its image.
    image_path: Option<AssetPath>,
}

enum Value<'a> {
    Text(Cow<'a, str>),
    Number(f64),
    Color(Color),
    Image(Cow<'a, Image>),
    ImagePath(Cow<'a, str>),
    Property(Cow<'a, str>, KeyValue),
    Flag(bool),
    Variable(f32),
}

/// What a value sets. Of those with the same name, only the last for each field is kept.
#[derive(Clone, Copy, PartialEq)]
enum Field<'a> {
    Property(&'a str),
    Color,
    Flag,
    Variable,
}

impl SceneWidget {
    /// Sets a property by its path, on each node of a name, as [`Scene::set`] does.
    ///
    /// All setters take such a name: `"title"`, `"card *"` or `"holder/inner"`. They cost next to nothing while the value
    /// stays the same.
    pub fn set(&mut self, node: &str, property: &str, value: impl Into<KeyValue>) {
        self.keep(node, Value::Property(property.into(), value.into()));
    }

    /// Sets all of a node's text, in the place of its content and spans. The string is never read as markup.
    pub fn set_text(&mut self, node: &str, text: &str) {
        self.keep(node, Value::Text(text.into()));
    }

    /// Sets the number that takes the place of `{}` in a node's text, and that a track may count up to.
    pub fn set_number(&mut self, node: &str, number: f64) {
        self.keep(node, Value::Number(number));
    }

    /// Colours what a node draws: its text, image, mesh, line and model, or else its fill. An effect is recoloured.
    pub fn set_color(&mut self, node: &str, color: Color) {
        self.keep(node, Value::Color(color));
    }

    /// Shows an image in a node, which may be a host's texture. The node's `region` goes, and its other fields stay.
    pub fn set_image(&mut self, node: &str, image: &Image) {
        self.keep(node, Value::Image(Cow::Borrowed(image)));
    }

    /// Like [`set_image`](Self::set_image), with a path relative to the scene's file. All copies share the image.
    ///
    /// The file is read at once. Where files arrive later, that works only for those which the scene names.
    pub fn set_image_path(&mut self, node: &str, path: &str) {
        self.keep(node, Value::ImagePath(path.into()));
    }

    /// Takes a node and all below it out of the layout and the picture, or brings it back.
    pub fn set_hidden(&mut self, node: &str, hidden: bool) {
        self.set(node, "hidden", hidden);
    }

    /// Sets the motions' flags of a name, as [`Scene::set_flag`] does.
    pub fn set_flag(&mut self, name: &str, flag: bool) {
        self.keep(name, Value::Flag(flag));
    }

    /// The same for the motions' `values`.
    pub fn set_value(&mut self, name: &str, value: f32) {
        self.keep(name, Value::Variable(value));
    }

    fn keep(&mut self, name: &str, value: Value) {
        let all = &mut self.settings.all;
        let setting = match all.iter().position(|known| known.name == name && known.value.field() == value.field()) {
            Some(index) if !all[index].is_overwritten && all[index].value.is_same(&value) => return,
            Some(index) => Setting { value: value.into_owned(), ..all.remove(index) },
            None => Setting::new(name, value),
        };
        self.apply(setting);
    }

    /// Gives a new scene all that has been set.
    pub(super) fn apply_settings(&mut self) {
        for setting in mem::take(&mut self.settings.all) {
            self.apply(Setting { has_failed: false, ..setting });
        }
    }

    fn apply(&mut self, mut setting: Setting) {
        setting.is_overwritten = false;
        if let Some((scene, asset)) = self.scene.as_mut().zip(self.asset.as_ref()) {
            match setting.write(scene, asset, &mut self.settings.images_given) {
                Ok(()) => self.playing.note_change(),
                Err(error) if !mem::replace(&mut setting.has_failed, true) => self.mistakes.report(error),
                Err(_) => {}
            }
        }
        for other in self.settings.all.iter_mut().filter(|other| setting.overlaps(other)) {
            other.is_overwritten = true;
        }
        self.settings.all.push(setting);
    }
}

impl Settings {
    /// Says that the scene may no longer hold what was set.
    pub fn distrust(&mut self) {
        self.all.iter_mut().for_each(|setting| setting.is_overwritten = true);
    }
}

impl Setting {
    fn new(name: &str, value: Value) -> Self {
        Self {
            name: name.into(),
            value: value.into_owned(),
            nodes: Vec::new(),
            is_overwritten: false,
            has_failed: false,
            image_path: None,
        }
    }

    /// Whether the two may set the same thing, as `"card *"` and `"card 2"` do.
    fn overlaps(&self, other: &Self) -> bool {
        let shares_a_node = || self.nodes.iter().any(|node| other.nodes.contains(node));
        match (self.value.field(), other.value.field()) {
            (Field::Flag, Field::Flag) | (Field::Variable, Field::Variable) => {
                self.name.rsplit('/').next() == other.name.rsplit('/').next()
            }
            (Field::Property(a), Field::Property(b)) => (a.starts_with(b) || b.starts_with(a)) && shares_a_node(),
            (Field::Color, Field::Property(path)) | (Field::Property(path), Field::Color) => {
                (path.contains(".color") || path.starts_with("image.tint")) && shares_a_node()
            }
            (Field::Color, Field::Color) => shares_a_node(),
            _ => false,
        }
    }

    fn write(&mut self, scene: &mut Scene, asset: &SceneAsset, images_given: &mut u64) -> Result<(), Error> {
        if let Field::Property(_) | Field::Color = self.value.field() {
            self.nodes = scene.find_all(&self.name).map_err(|unknown| mistake(scene, unknown))?;
        }
        match &self.value {
            Value::Text(text) => self.edit(scene, |node| node.text.get_or_insert_default().set_content(&**text)),
            Value::Number(number) => self.edit(scene, |node| {
                node.text.get_or_insert_default().number.get_or_insert_default().value = *number;
            }),
            Value::Color(color) => self.edit(scene, |node| paint_in(node, *color)),
            Value::Image(image) => self.write_image(scene, Image::clone(image), images_given),
            Value::ImagePath(path) => self.write_image(scene, asset.image(path)?, images_given),
            Value::Property(path, key) => {
                scene.set(&self.name, path, key.clone()).map_err(|error| mistake(scene, error))
            }
            Value::Flag(flag) => scene.set_flag(&self.name, *flag).map_err(|unknown| mistake(scene, unknown)),
            Value::Variable(value) => scene.set_value(&self.name, *value).map_err(|unknown| mistake(scene, unknown)),
        }
    }

    /// A node loads its image again only if the path differs, so each image gets a new one.
    fn write_image(&mut self, scene: &mut Scene, image: Image, images_given: &mut u64) -> Result<(), Error> {
        *images_given += 1;
        let path = AssetPath::from(format!("given:{images_given}"));
        scene.give_image(&path, Some(image));
        let edited = self.edit(scene, |node| {
            let image = node.image.get_or_insert_default();
            image.path = path.clone();
            image.region = None;
        });
        let unused = if edited.is_ok() { self.image_path.replace(path) } else { Some(path) };
        unused.iter().for_each(|path| scene.give_image(path, None));
        edited
    }

    fn edit(&self, scene: &mut Scene, change: impl Fn(&mut NodeDesc)) -> Result<(), Error> {
        self.nodes.iter().try_for_each(|&id| scene.edit(id, &change)).map_err(|error| mistake(scene, error))
    }
}

fn paint_in(node: &mut NodeDesc, color: Color) {
    let NodeDesc { text, image, mesh, line, model, effect, fill, .. } = node;
    let colors = [
        text.as_mut().map(|text| &mut text.color),
        image.as_mut().map(|image| &mut image.tint),
        mesh.as_mut().map(|mesh| &mut mesh.color),
        line.as_mut().map(|line| &mut line.color),
        model.as_mut().map(|model| &mut model.color),
        effect.as_mut().map(|effect| effect.color.get_or_insert(color)),
    ];
    if colors.iter().all(Option::is_none) {
        fill.get_or_insert_default().color = color;
    }
    colors.into_iter().flatten().for_each(|own| *own = color);
}

impl Value<'_> {
    fn field(&self) -> Field<'_> {
        match self {
            Self::Text(_) => Field::Property("text.content"),
            Self::Number(_) => Field::Property("text.number.value"),
            Self::Color(_) => Field::Color,
            Self::Image(_) | Self::ImagePath(_) => Field::Property("image.path"),
            Self::Property(path, _) => Field::Property(path),
            Self::Flag(_) => Field::Flag,
            Self::Variable(_) => Field::Variable,
        }
    }

    /// For two values of the same [`field`](Self::field).
    fn is_same(&self, other: &Value) -> bool {
        match (self, other) {
            (Self::Text(own), Value::Text(other)) | (Self::ImagePath(own), Value::ImagePath(other)) => own == other,
            (Self::Number(own), Value::Number(other)) => own == other,
            (Self::Color(own), Value::Color(other)) => own == other,
            (Self::Image(own), Value::Image(other)) => own.is_same(other),
            (Self::Property(_, own), Value::Property(_, other)) => own == other,
            (Self::Flag(own), Value::Flag(other)) => own == other,
            (Self::Variable(own), Value::Variable(other)) => own.to_bits() == other.to_bits(),
            _ => false,
        }
    }

    fn into_owned(self) -> Value<'static> {
        match self {
            Self::Text(text) => Value::Text(text.into_owned().into()),
            Self::Number(number) => Value::Number(number),
            Self::Color(color) => Value::Color(color),
            Self::Image(image) => Value::Image(Cow::Owned(image.into_owned())),
            Self::ImagePath(path) => Value::ImagePath(path.into_owned().into()),
            Self::Property(path, key) => Value::Property(path.into_owned().into(), key),
            Self::Flag(flag) => Value::Flag(flag),
            Self::Variable(value) => Value::Variable(value),
        }
    }
}
