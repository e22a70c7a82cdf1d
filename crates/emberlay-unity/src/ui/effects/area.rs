//! Where UIEffect's maps and gradients lie on a node's box. Everything here has y down.

use emberlay::look::{Channel, ImageMap};
use glam::{Affine2, Mat2, Vec2, Vec3Swizzles};

use super::{rounded, rounded_pair, textures::TextureLayer};
use crate::{
    source::{Field, GameObject, NodeId},
    ui::{Screen, graphic},
};

/// TextMesh Pro's font assets are usually drawn at about this size.
const ATLAS_FONT_SIZE: f32 = 90.0;
/// A map that leans by less than this share of its scale counts as upright.
const MAX_LEAN: f32 = 0.02;
/// A slope below this, per unit of the canvas, is none.
const MIN_SLOPE: f32 = 1e-9;

/// A graphic's box, and the rectangle that its effects are laid over.
pub(super) struct Area<'a> {
    /// Of the graphic, and at least 1.
    pub size: Vec2,
    /// The graphic's pivot, in shares of its box.
    pub pivot: Vec2,
    /// The canvas units that UIEffect counts as one texel.
    pub texel: f32,
    /// The size of the graphic's sprite, in texels.
    pub sprite_size: Option<Vec2>,
    pub is_text: bool,
    /// TextMesh Pro always gets the fastest blur.
    pub is_text_mesh_pro: bool,
    /// For notes.
    pub component: Field<'a>,
    root_size: Vec2,
    /// Both from their middles.
    root_from_box: Affine2,
}

/// A number that rises evenly across a box.
#[derive(Clone, Copy)]
pub(super) struct Slope {
    /// The direction in which it rises, in degrees clockwise from the right.
    pub angle: f32,
    /// From the lowest corner to the highest.
    pub rise: f32,
    /// The number in the middle.
    pub middle: f32,
}

impl<'a> Screen<'a> {
    pub(super) fn area(
        &self,
        object: &GameObject,
        root: NodeId,
        sampling_scale: f32,
        component: Field<'a>,
    ) -> Area<'a> {
        let size_of = |id| self.size(id).abs().max(Vec2::ONE);
        let kind = graphic(object).map_or("", |(kind, _)| kind);
        let pivot = self.rects[object.id].pivot;
        let root_from_box =
            (root != object.id).then(|| self.canvas_from_box(root).inverse() * self.canvas_from_box(object.id));
        Area {
            size: size_of(object.id),
            pivot: Vec2::new(pivot.x, 1.0 - pivot.y),
            texel: sampling_scale * self.shown_texel(object),
            sprite_size: graphic(object)
                .and_then(|(_, fields)| self.sprite(object, fields))
                .map(|it| it.size.as_vec2()),
            is_text: matches!(kind, "Text" | "TextMeshProUGUI"),
            is_text_mesh_pro: kind == "TextMeshProUGUI",
            component,
            root_size: size_of(root),
            root_from_box: root_from_box.filter(|placing| placing.is_finite()).unwrap_or_default(),
        }
    }

    /// From the middle of a rectangle to its canvas, seen from the front.
    fn canvas_from_box(&self, id: NodeId) -> Affine2 {
        let from_pivot = self.canvas_from_pivot(id);
        let middle = from_pivot.transform_point3(((0.5 - self.rects[id].pivot) * self.size(id)).extend(0.0));
        Affine2::from_cols(from_pivot.x_axis.xy(), -from_pivot.y_axis.xy(), middle.xy())
    }

    /// The canvas units that a texel of a graphic's texture covers. Where it is stretched, that is a mean.
    fn shown_texel(&self, object: &GameObject) -> f32 {
        const STRETCHED_TYPES: [i64; 2] = [0, 3];
        let Some((kind, fields)) = graphic(object) else { return 1.0 };
        if kind == "TextMeshProUGUI" {
            return fields.number("m_fontSize", 36.0).max(1.0) / ATLAS_FONT_SIZE;
        }
        let Some(sprite) = self.sprite(object, fields) else { return 1.0 };
        if !STRETCHED_TYPES.contains(&fields.integer("m_Type", 0)) && sprite.border != glam::Vec4::ZERO {
            let density = sprite.pixels_per_unit * fields.number("m_PixelsPerUnitMultiplier", 1.0).max(0.01);
            return self.sprite_unit(object) / density;
        }
        let texels = sprite.size.as_vec2() * fields.rect("m_UVRect", Vec2::ONE).1.abs();
        let zooms = self.size(object.id).abs() / texels.max(Vec2::ONE);
        if fields.flag("m_PreserveAspect", false) { zooms.min_element() } else { zooms.element_product().sqrt() }
    }
}

/// Turns and scales what is measured from the middle of a rectangle, so that the corners stay within 0 and 1.
fn unit_from_middle(size: Vec2, degrees: f32, keep_aspect: bool) -> Affine2 {
    let extent = if keep_aspect { Vec2::splat(size.max_element()) } else { size };
    let turn = Vec2::from_angle(degrees.to_radians());
    let scale = (extent * turn.abs().element_sum()).recip();
    Affine2::from_mat2_translation(Mat2::from_angle(-turn.to_angle()) * Mat2::from_diagonal(scale), Vec2::splat(0.5))
}

impl Area<'_> {
    /// From the middle of the graphic's box to UIEffect's coordinates, which run from 0 to 1.
    pub fn coordinates(&self, degrees: f32, keep_aspect: bool) -> Affine2 {
        unit_from_middle(self.root_size, degrees, keep_aspect) * self.root_from_box
    }

    /// Whether UIEffect's coordinates are as dense across as down, and centred on the graphic.
    pub fn is_round(&self, keep_aspect: bool) -> bool {
        self.root_from_box == Affine2::IDENTITY && (keep_aspect || self.root_size.x == self.root_size.y)
    }

    /// UIEffect's first coordinate.
    pub fn slope(&self, degrees: f32, keep_aspect: bool) -> Slope {
        let coordinates = self.coordinates(degrees, keep_aspect);
        let gradient = coordinates.matrix2.row(0);
        // Measured from the saved angle, so that a whole turn of that is a whole turn of this.
        let beyond = Vec2::from_angle(-degrees.to_radians()).rotate(gradient).to_angle().to_degrees();
        Slope {
            angle: rounded(degrees + beyond),
            rise: gradient.abs().dot(self.size).max(MIN_SLOPE),
            middle: coordinates.translation.x,
        }
    }

    /// The tiling and the offset that put a texture where Unity has it, given how our filter has placed it so far.
    pub fn tiling_and_offset(&self, texture: &TextureLayer, coordinates: Affine2, placed: Affine2) -> [Vec2; 2] {
        let wanted = Affine2::from_scale_angle_translation(texture.tiling, 0.0, texture.offset) * coordinates;
        let rest = wanted.matrix2 * placed.matrix2.inverse();
        let tiling = Vec2::new(rest.x_axis.x, rest.y_axis.y);
        if Vec2::new(rest.y_axis.x, rest.x_axis.y).abs().cmpgt(MAX_LEAN * tiling.abs()).any() {
            self.component.approximated("a texture that is turned against its graphic lies a little otherwise");
        }
        [tiling, wanted.translation - tiling / 2.0].map(rounded_pair)
    }

    /// From the middle of the box to shares of it.
    pub fn shares(&self) -> Affine2 {
        unit_from_middle(self.size, 0.0, false)
    }

    /// A texture's alpha as a map.
    pub fn image_map(&self, texture: &TextureLayer, degrees: f32, keep_aspect: bool) -> ImageMap {
        let turn = rounded(degrees - self.root_from_box.matrix2.x_axis.to_angle().to_degrees());
        let placed = unit_from_middle(self.size, turn, keep_aspect);
        let [tiling, offset] = self.tiling_and_offset(texture, self.coordinates(degrees, keep_aspect), placed);
        let map = ImageMap::new().path(texture.path.clone()).channel(Channel::Alpha).wrap(texture.wrap);
        map.tiling(tiling).offset(offset).scroll(texture.scroll).rotation(turn).keep_aspect(keep_aspect)
    }
}
