//! Images and raw images.

use std::f32::consts::TAU;

use emberlay::particles::{Color, MaterialDesc};
use emberlay_scene::desc::{FillDesc, Fit, ImageDesc, MaskDesc, NodeDesc, ShapeDesc, ShapeOutline, Sides, Wipe};
use glam::{Vec2, Vec4};

use super::{
    Screen, default_with, graphic,
    node::filling,
    shadows::{GraphicCopy, graphic_copies},
};
use crate::{
    assets::{Sprite, Surface},
    effect::tidy,
    source::{Field, GameObject},
};

// An image's `m_Type`.
const SLICED: i64 = 1;
const TILED: i64 = 2;
pub(super) const FILLED: i64 = 3;
/// Where Unity starts an image's tiles.
const BOTTOM_LEFT: Vec2 = Vec2::Y;
// An image's `m_FillMethod`.
const FILL_HORIZONTAL: i64 = 0;
const FILL_VERTICAL: i64 = 1;
const FILL_RADIAL_90: i64 = 2;
const FILL_RADIAL_180: i64 = 3;
const FILL_RADIAL_360: i64 = 4;
/// Of the rectangle that stands in for a missing picture.
const STAND_IN_OPACITY: f32 = 0.25;
/// A fan's five corners, this many radii out, cover the rectangle however wide the fan is: 2 would only touch it.
const FAN_RADII: f32 = 2.1;

impl Screen<'_> {
    /// A node that covers a game object and shows its graphic.
    pub(super) fn drawing(&self, object: &GameObject) -> Option<NodeDesc> {
        let (kind, fields) = graphic(object)?;
        let color = graphic_color(fields);
        let draw = |copy: GraphicCopy| {
            let mut node = filling();
            let color = self.tinted(object, copy.color);
            node.pos = copy.offset.map(tidy);
            match kind {
                "Image" | "RawImage" => self.add_image(object, fields, color, &mut node),
                _ => node.line = Some(self.line(object, fields, color)?.into()),
            }
            Some(node)
        };
        let mut node = filling();
        if matches!(kind, "Text" | "TextMeshProUGUI") {
            self.add_text(object, color, &mut node);
            return Some(node);
        }
        // Copies of a faint stand-in would add up and hide what lies behind it.
        if self.lacks_its_picture(object, fields) {
            return draw(GraphicCopy { offset: Vec2::ZERO, color });
        }
        node.children = graphic_copies(object, color).into_iter().map(draw).collect::<Option<_>>()?;
        if node.children.len() == 1 { node.children.pop() } else { Some(node) }
    }

    /// A colour of a game object's graphic, under the tint that a control gives it.
    pub(super) fn tinted(&self, object: &GameObject, color: Color) -> Color {
        Field::snapped_to_bytes(color * self.driven[object.id].tint.unwrap_or(Color::WHITE))
    }

    /// A graphic's material, with this sprite or else its own texture.
    pub(super) fn graphic_material(&self, fields: &Field, sprite: Option<&Sprite>) -> MaterialDesc {
        let surface = if sprite.is_some() { Surface::Sprite } else { Surface::Mesh };
        let mut desc = self.assets.material(&fields.get("m_Material"), self.hierarchy.objects, surface).desc;
        desc.texture.take_if(|path| path.as_str() == "builtin:white");
        if let Some(sprite) = sprite {
            if fields.get("m_UVRect").exists() {
                let (corner, size) = fields.rect("m_UVRect", Vec2::ONE);
                desc.tiling = size;
                desc.offset = Vec2::new(corner.x, 1.0 - size.y - corner.y);
            }
            self.assets.apply_texture(&mut desc, &sprite.texture, surface);
        }
        desc
    }

    pub(super) fn sprite(&self, object: &GameObject, fields: &Field) -> Option<Sprite> {
        const INSTEAD: &str = "a faint rectangle stands in";
        let whole = || self.assets.texture(&fields.get("m_Texture"), INSTEAD).map(Sprite::whole);
        let saved = fields.get("m_Sprite");
        let swapped = self.driven[object.id].sprite.as_ref().filter(|_| saved.exists());
        self.assets.sprite(swapped.unwrap_or(&saved), INSTEAD).or_else(whole)
    }

    fn lacks_its_picture(&self, object: &GameObject, fields: &Field) -> bool {
        fields.reference("m_Sprite").or(fields.reference("m_Texture")).is_some()
            && self.sprite(object, fields).is_none()
    }

    /// The canvas units that one texel of a sprite covers.
    fn texel_size(&self, object: &GameObject, sprite: &Sprite) -> f32 {
        self.sprite_unit(object) / sprite.pixels_per_unit
    }

    pub(super) fn natural_image_size(&self, object: &GameObject, image: &Field) -> Vec2 {
        let Some(sprite) = self.sprite(object, image) else { return Vec2::ZERO };
        let borders = Vec2::new(sprite.border.x + sprite.border.z, sprite.border.y + sprite.border.w);
        let is_sliced = [SLICED, TILED].contains(&image.integer("m_Type", 0));
        self.texel_size(object, &sprite) * if is_sliced { borders } else { sprite.size.as_vec2() }
    }

    fn add_image(&self, object: &GameObject, fields: &Field, color: Color, node: &mut NodeDesc) {
        let sprite = self.sprite(object, fields);
        // An opaque stand-in would hide what shows around the real picture.
        let color =
            if self.lacks_its_picture(object, fields) { color.with_alpha(color.a * STAND_IN_OPACITY) } else { color };
        let mut material = self.graphic_material(fields, sprite.as_ref());
        let path = material.texture.take();
        let material = Some(material).filter(|material| *material != MaterialDesc::new());
        // A track can change one image for another, but not a fill.
        let is_swapped = ["m_Sprite", "m_Texture"].iter().any(|key| fields.value.get(key).is_animated());
        if path.is_none() && material.is_none() && !is_swapped {
            node.fill = Some(default_with(|fill: &mut FillDesc| fill.color = color).into());
            return;
        }
        let mut image = ImageDesc::default();
        image.path = path.unwrap_or("builtin:white".into());
        image.tint = color;
        image.material = material.or(is_swapped.then(MaterialDesc::new));
        image.region = is_swapped.then_some([0, 0, 1, 1]);
        if let Some(sprite) = sprite {
            let kind = fields.integer("m_Type", 0);
            image.region = (is_swapped || sprite.size != sprite.texture.size).then_some([
                sprite.corner.x,
                sprite.corner.y,
                sprite.size.x,
                sprite.size.y,
            ]);
            if kind == TILED || (kind == SLICED && sprite.border != Vec4::ZERO) {
                let [left, top, right, bottom] = sprite.border.into();
                image.border = Sides::new(left, top, right, bottom);
                image.texel_size =
                    tidy(self.texel_size(object, &sprite) / fields.number("m_PixelsPerUnitMultiplier", 1.0).max(0.01))
                        .clamp(1e-4, 1e6);
                image.hollow = !fields.flag("m_FillCenter", true);
                // Without a border, the middle is all that there is.
                if image.hollow && sprite.border == Vec4::ZERO {
                    return;
                }
                if kind == TILED {
                    image.fit = Fit::Tile;
                    image.align = Some(BOTTOM_LEFT);
                }
            } else if kind != SLICED && fields.flag("m_PreserveAspect", false) {
                let pivot = self.rects[object.id].pivot;
                let align = Vec2::new(pivot.x, 1.0 - pivot.y).clamp(Vec2::ZERO, Vec2::ONE).map(tidy);
                image.fit = Fit::Contain;
                image.align = Some(align).filter(|&align| align != Vec2::splat(0.5));
                if pivot != pivot.clamp(Vec2::ZERO, Vec2::ONE) {
                    object.transform.get("m_Pivot").approximated("an image that keeps its aspect stays inside its box");
                }
            }
            let amount = self.driven[object.id].fill.unwrap_or(fields.fraction("m_FillAmount", 1.0));
            let is_filling = fields.value.get("m_FillAmount").is_animated();
            if kind == FILLED && (amount < 1.0 || is_filling) {
                let (corner, size) = covered_part(&image, sprite.size.as_vec2(), self.size(object.id));
                let in_box = |point: Vec2| ((corner + point * size) * 1e4).round() / 1e4;
                let corners = filled_part(fields, amount).into_iter().map(in_box).collect();
                let wipe = wipe(fields, amount, self.size(object.id)).filter(|_| is_filling && size == Vec2::ONE);
                let shape = ShapeDesc::new().shape(wipe.map_or(ShapeOutline::Polygon(corners), ShapeOutline::Wipe));
                node.mask = Some(default_with(|mask: &mut MaskDesc| mask.shapes = vec![shape]).into());
            }
        }
        node.image = Some(image.into());
    }
}

pub(super) fn graphic_color(fields: &Field) -> Color {
    fields.get("m_fontColor").or(fields.get("m_Color")).as_color(Color::WHITE)
}

/// The corner and the size of an image in a box of size `room`, as shares of that.
fn covered_part(image: &ImageDesc, texels: Vec2, room: Vec2) -> (Vec2, Vec2) {
    let zooms = room.abs().max(Vec2::splat(1e-6)) / texels;
    let size = if image.fit == Fit::Contain { zooms.min_element() / zooms } else { Vec2::ONE };
    ((1.0 - size) * image.align.unwrap_or(Vec2::splat(0.5)), size)
}

/// What a filled image of this size shows as a wipe, which takes one track where corners take several.
fn wipe(image: &Field, amount: f32, size: Vec2) -> Option<Wipe> {
    let origin = image.count("m_FillOrigin", 0) as usize % 4;
    match image.integer("m_FillMethod", FILL_RADIAL_360) {
        FILL_HORIZONTAL => Some(Wipe::linear(amount).reverse(origin == 1)),
        FILL_VERTICAL => Some(Wipe::linear(amount).angle(90.0).reverse(origin != 1)),
        // Unity's hand turns in shares of the box.
        FILL_RADIAL_360 if size.x == size.y => Some(
            Wipe::radial(amount).angle([180.0, 90.0, 0.0, 270.0][origin]).reverse(!image.flag("m_FillClockwise", true)),
        ),
        _ => None,
    }
}

/// The corners of what a filled image shows, from (0, 0) at its top left to (1, 1).
fn filled_part(image: &Field, amount: f32) -> Vec<Vec2> {
    let origin = image.count("m_FillOrigin", 0) as usize % 4;
    let bar = |from: f32| [[from, 0.0], [from + amount, 0.0], [from + amount, 1.0], [from, 1.0]].map(Vec2::from);
    // The centre of the fan, and where it starts: in turns clockwise from the right.
    let (center, start, turns, radii) = match image.integer("m_FillMethod", FILL_RADIAL_360) {
        FILL_HORIZONTAL => return bar(if origin == 1 { 1.0 - amount } else { 0.0 }).into(),
        FILL_VERTICAL => {
            return bar(if origin == 1 { 0.0 } else { 1.0 - amount })
                .map(|corner| Vec2::new(corner.y, corner.x))
                .into();
        }
        FILL_RADIAL_90 => {
            ([[0.0, 1.0], [0.0, 0.0], [1.0, 0.0], [1.0, 1.0]][origin], [0.75, 0.0, 0.25, 0.5][origin], 0.25, Vec2::ONE)
        }
        FILL_RADIAL_180 => {
            let radii = if origin.is_multiple_of(2) { Vec2::new(0.5, 1.0) } else { Vec2::new(1.0, 0.5) };
            ([[0.5, 1.0], [0.0, 0.5], [0.5, 0.0], [1.0, 0.5]][origin], [0.5, 0.75, 0.0, 0.25][origin], 0.5, radii)
        }
        _ => ([0.5, 0.5], [0.25, 0.0, 0.75, 0.5][origin], 1.0, Vec2::splat(0.5)),
    };
    let start = if image.flag("m_FillClockwise", true) { start } else { start + turns * (1.0 - amount) };
    let rim =
        (0..=4).map(|step| Vec2::from_angle(TAU * (start + turns * amount * step as f32 / 4.0)) * radii * FAN_RADII);
    [Vec2::ZERO].into_iter().chain(rim).map(|offset| offset + Vec2::from(center)).collect()
}
