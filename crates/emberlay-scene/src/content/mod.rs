//! What a node draws and masks with, loaded and ready.

mod assets;
mod image;
mod mesh;
mod model;
mod soft;

use std::fmt::Display;

use emberlay::{AssetPath, Gradient, Image, Outline, Rect, effect::EffectAsset, line::Line};
use emberlay_assets::Error;
use emberlay_base::describe::FieldPath;

use self::soft::SoftBox;
pub(crate) use self::{
    assets::{Assets, FontRole, NestedScene, from_outermost},
    image::NodeImage,
    mesh::FlatMesh,
    model::{NodeModel, check_clip},
};
use crate::{
    budget::{Budget, shaped_text, stroked_line},
    desc::{self, FillDesc, InvalidValue, LineDesc, MaskDesc, NodeDesc},
    text::Text,
    tree::Node,
};

/// Why a description cannot be played.
#[derive(Debug)]
pub(crate) enum BuildError {
    Value(InvalidValue),
    /// The scene would be past a limit.
    TooLarge(InvalidValue),
    File {
        field: FieldPath,
        written: AssetPath,
        cause: Error,
    },
}

impl BuildError {
    pub fn value(field: &str, problem: impl Display) -> Self {
        Self::Value(InvalidValue::at(field, problem))
    }

    pub fn within(self, outer: &str) -> Self {
        match self {
            Self::Value(value) => Self::Value(value.within(outer)),
            Self::TooLarge(value) => Self::TooLarge(value.within(outer)),
            Self::File { field, written, cause } => {
                Self::File { field: FieldPath::from(outer).join(field), written, cause }
            }
        }
    }
}

/// Something that is made from a part of a node's description.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Fill,
    Image,
    Mesh,
    Line,
    Model,
    Text,
    Mask,
    Filters,
    Effects,
}

impl Part {
    pub const ALL: [Self; 9] = [
        Self::Fill,
        Self::Image,
        Self::Mesh,
        Self::Line,
        Self::Model,
        Self::Text,
        Self::Mask,
        Self::Filters,
        Self::Effects,
    ];

    pub fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// Each part is there if the description has the field of its name.
#[derive(Default)]
pub(crate) struct Content {
    pub fill: Option<Box<Fill>>,
    pub image: Option<Box<NodeImage>>,
    pub mesh: Option<Box<FlatMesh>>,
    pub line: Option<Box<Line>>,
    pub model: Option<Box<NodeModel>>,
    pub text: Option<Box<Text>>,
    pub mask: Option<Box<MaskSources>>,
    /// One for each of [`NodeDesc::effects`].
    pub effects: Vec<EffectAsset>,
    /// The bytes that the node's line needs to be painted.
    pub stroked_bytes: usize,
    /// The bytes of the textures, meshes and effects that were made for the node, and that later nodes may share.
    made_bytes: usize,
}

pub(crate) struct Fill {
    pub gradient: Option<Gradient>,
    pub soft_edges: Option<Image>,
}

pub(crate) struct MaskSources {
    pub image: Option<NodeImage>,
    pub gradient: Option<Gradient>,
    /// One for each shape: its outline, if it is a polygon or a path.
    pub outlines: Vec<Option<Outline>>,
}

impl Content {
    /// Loads the parts in which `new` differs from `old`. After an error nothing has changed.
    pub fn update(
        &mut self,
        old: &NodeDesc,
        new: &NodeDesc,
        assets: &mut Assets,
        budget: &mut Budget,
    ) -> Result<(), BuildError> {
        let differs = |part| match part {
            Part::Fill => old.fill != new.fill,
            Part::Image => old.image != new.image,
            Part::Mesh => old.mesh != new.mesh,
            Part::Line => old.line != new.line,
            Part::Model => old.model != new.model,
            Part::Text => old.text != new.text,
            Part::Mask => old.mask != new.mask,
            Part::Filters | Part::Effects => true,
        };
        self.load_within(differs, new, assets, budget)
    }

    /// Makes one part again. After an error nothing has changed.
    pub fn reload(
        &mut self,
        part: Part,
        desc: &NodeDesc,
        assets: &mut Assets,
        budget: &mut Budget,
    ) -> Result<(), BuildError> {
        self.load_within(|other| other == part, desc, assets, budget)
    }

    /// Has a part follow a description in which only plain numbers have changed. Returns whether it could.
    pub fn take_numbers(&mut self, part: Part, desc: &NodeDesc, assets: &mut Assets) -> bool {
        let taken = match part {
            Part::Fill => self.fill.as_deref_mut().zip(desc.fill.as_deref()).map(|(own, desc)| {
                let is_plain = desc.gradient.is_none() && desc.softness == 0.0;
                is_plain && fill(desc, assets).map(|plain| *own = plain).is_ok()
            }),
            Part::Image => self.image.as_mut().zip(desc.image.as_ref()).map(|(image, desc)| image.take_numbers(desc)),
            Part::Mesh => self.mesh.as_mut().zip(desc.mesh.as_ref()).map(|(mesh, desc)| mesh.take_numbers(desc)),
            Part::Line => self.line.as_mut().zip(desc.line.as_ref()).map(|(line, desc)| {
                line.set_visible(desc.visible.0, desc.visible.1);
                line.set_width(desc.width);
                line.set_dash_offset(desc.dash_offset);
                true
            }),
            Part::Model => self.model.as_mut().zip(desc.model.as_ref()).map(|(model, desc)| {
                model.take_view(desc);
                true
            }),
            Part::Text | Part::Mask | Part::Filters | Part::Effects => None,
        };
        taken == Some(true)
    }

    fn load_within(
        &mut self,
        is_wanted: impl Fn(Part) -> bool,
        new: &NodeDesc,
        assets: &mut Assets,
        budget: &mut Budget,
    ) -> Result<(), BuildError> {
        if let Some(text) = new.text.as_ref().filter(|_| is_wanted(Part::Text)) {
            budget.check(shaped_text(text)).map_err(|error| error.within("text"))?;
        }
        let stroked_bytes = new.line.as_deref().map_or(0, stroked_line);
        budget.check(stroked_bytes).map_err(|error| error.within("line"))?;
        assets.allow(budget.room());
        let loaded = self.load(is_wanted, new, assets).map(|()| self.stroked_bytes = stroked_bytes);
        budget.files = assets.file_bytes();
        // What an edit makes takes the place of what was made before.
        self.made_bytes = self.made_bytes.max(assets.take_made_bytes());
        loaded
    }

    /// The bytes that the content takes beyond what its description tells. Shared effects are counted as they start.
    pub fn bytes(&self, desc: &NodeDesc) -> usize {
        let own = desc.effects().zip(&self.effects).filter(|(desc, _)| desc.share == 0);
        self.made_bytes + own.map(|(_, asset)| asset.idle_bytes()).sum::<usize>()
    }

    fn load(
        &mut self,
        is_wanted: impl Fn(Part) -> bool,
        new: &NodeDesc,
        assets: &mut Assets,
    ) -> Result<(), BuildError> {
        macro_rules! reload {
            ($($part:ident, $kind:ident: $load:expr;)*) => {
                $(let $part = match &new.$part {
                    _ if !is_wanted(Part::$kind) => None,
                    Some(desc) => Some(Some($load(desc, assets).map_err(|error| error.within(stringify!($part)))?)),
                    None => Some(None),
                };)*
                $(if let Some(changed) = $part {
                    self.$part = changed.map(Box::new);
                })*
            };
        }
        let effects = is_wanted(Part::Effects).then(|| assets.effects(new)).transpose()?;
        let model = new.model.as_ref().filter(|_| is_wanted(Part::Model)).map(|desc| NodeModel::load(desc, assets));
        let model = model.transpose().map_err(|error| error.within("model"))?;
        if is_wanted(Part::Filters) {
            assets.load_filters(new.look_view())?;
        }
        reload! {
            fill, Fill: fill;
            image, Image: NodeImage::load;
            mesh, Mesh: FlatMesh::load;
            line, Line: line;
            text, Text: text;
            mask, Mask: mask;
        }
        match (&mut self.model, model.zip(new.model.as_ref())) {
            (Some(own), Some((edited, desc))) => own.replace(edited, desc),
            (own, model) if is_wanted(Part::Model) => *own = model.map(|(model, _)| model.into()),
            _ => {}
        }
        effects.into_iter().for_each(|effects| self.effects = effects);
        Ok(())
    }
}

fn fill(desc: &FillDesc, assets: &mut Assets) -> Result<Fill, BuildError> {
    let soft = (desc.softness > 0.0).then_some(SoftBox { radius: desc.radius.to_array(), softness: desc.softness });
    Ok(Fill {
        gradient: desc.gradient.as_ref().map(|gradient| assets.gradient(gradient)),
        soft_edges: soft.and_then(|soft| assets.soft_box(soft)),
    })
}

fn text(desc: &desc::TextDesc, assets: &mut Assets) -> Result<Text, BuildError> {
    assets.text(desc)
}

fn line(desc: &LineDesc, assets: &mut Assets) -> Result<Line, BuildError> {
    let material = assets.material(&desc.material_with_wraps())?;
    Line::with_material(desc.clone(), material).map_err(|error| BuildError::value("", error))
}

fn mask(desc: &MaskDesc, assets: &mut Assets) -> Result<MaskSources, BuildError> {
    let outlines = desc.shapes.iter().enumerate().map(|(index, shape)| {
        let outline = match &shape.shape {
            desc::ShapeOutline::Polygon(corners) => Some(Outline::polygon(corners)),
            desc::ShapeOutline::Path(data) => Some(Outline::from_svg(data)),
            desc::ShapeOutline::Rect | desc::ShapeOutline::Ellipse | desc::ShapeOutline::Wipe(_) => None,
        };
        outline.transpose().map_err(|error| BuildError::value(&format!("shapes[{index}].shape"), error))
    });
    let image = desc.image.as_ref().map(|image| NodeImage::load(image, assets).map_err(|error| error.within("image")));
    Ok(MaskSources {
        image: image.transpose()?,
        gradient: desc.gradient.as_ref().map(|gradient| assets.gradient(gradient)),
        outlines: outlines.collect::<Result<_, _>>()?,
    })
}

impl Node {
    /// A box around what the node itself draws beyond its own box.
    pub fn content_bounds(&self) -> Rect {
        let Content { mesh, line, model, text, .. } = &*self.content;
        if self.desc.mask.as_ref().is_some_and(|mask| mask.show) {
            return Rect::EVERYTHING;
        }
        let parts = [
            mesh.as_ref().zip(self.desc.mesh.as_ref()).map(|(mesh, desc)| mesh.bounds(desc, self.rect())),
            line.as_ref().map(|line| line.bounds()),
            model.as_ref().map(|model| model.instance.reach(self.rect())),
            text.as_ref().map(|text| text.reach()),
        ];
        parts.into_iter().flatten().fold(Rect::NOTHING, Rect::union)
    }
}
