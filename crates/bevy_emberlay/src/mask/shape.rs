//! The shapes that a mask is made of.

use bevy::{ecs::entity::MapEntities, prelude::*};
use emberlay::Wipe;
use serde::{Deserialize, Serialize};

/// One part of a [`UiMask`](super::UiMask). Its coverage is 0 outside its box, which is the node's unless it is moved.
///
/// Lengths are logical pixels.
#[derive(Clone, Debug, PartialEq, Reflect, MapEntities)]
#[reflect(Clone, PartialEq)]
#[non_exhaustive]
pub struct UiMaskShape {
    /// What kind of shape this is.
    pub form: MaskForm,
    /// Another node, whose box, corners and transform the shape takes, and whose ancestors' clips and masks cut it.
    ///
    /// While that node is scrolled away, hidden or gone, the shape is empty.
    #[entities]
    pub node: Option<Entity>,
    /// A box from the node's top left, in place of the node's own.
    pub rect: Option<Rect>,
    /// Moves the edges inward, or outward for a negative length.
    pub padding: f32,
    /// Sharpens the coverage: 0 up to the first value, and 1 from the second.
    pub threshold: Option<(f32, f32)>,
    /// Whether the shape is a hole in the shapes before it.
    pub subtract: bool,
}

/// What a [`UiMaskShape`] is.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, PartialEq)]
#[non_exhaustive]
pub enum MaskForm {
    /// The box.
    #[non_exhaustive]
    Box {
        /// The radii of its corners, clockwise from the top left; or else the node's border radius less the padding.
        radius: Option<[f32; 4]>,
        /// How far inside each edge it fades; 0 is a hard edge.
        softness: BorderRect,
    },
    /// The ellipse that fills the box.
    #[non_exhaustive]
    Ellipse {
        /// How far inside its edge it fades.
        softness: f32,
    },
    /// An image's alpha, stretched over the box. The shape is empty until the image has loaded.
    #[non_exhaustive]
    Image {
        /// The image.
        image: Handle<Image>,
        /// The section of a texture atlas that stands for the whole image, as for an `ImageNode`.
        atlas: Option<TextureAtlas>,
        /// The part of the image, or of the atlas's section, in texels from its top left.
        region: Option<Rect>,
        /// Nine-slice borders, in texels, which keep their size.
        border: BorderRect,
    },
    /// Whatever the shape's [`node`](UiMaskShape::node) and its descendants draw within the box: text, images, effects.
    ///
    /// Coverage is their alpha, or their brightest channel where they add light. They are not shown themselves, but
    /// by [`UiMask::show`](super::UiMask::show), and pointers pass through them. For pointers, the shape counts as its
    /// whole box. The node needs a box with an area, and a descendant with a `GlobalZIndex` does not count.
    Drawn,
    /// Coverage that changes along a line. Points are shares of the box: (1, 1) is its bottom right.
    #[non_exhaustive]
    LinearGradient {
        /// Where position 0 is.
        from: Vec2,
        /// Where position 1 is.
        to: Vec2,
        /// Positions with their coverage.
        stops: Vec<(f32, f32)>,
    },
    /// Coverage that changes outward from a point, in shares of the box.
    #[non_exhaustive]
    RadialGradient {
        /// Where position 0 is.
        center: Vec2,
        /// How far from there position 1 is.
        radius: Vec2,
        /// Positions with their coverage.
        stops: Vec<(f32, f32)>,
    },
    /// Straight edges between points, in logical pixels from the box's top left.
    Polygon(Vec<Vec2>),
    /// SVG path data, from the box's top left.
    Path(String),
    /// The part of the box that a hand or an edge has swept. It is a few numbers, so changing it costs nothing.
    Wipe(WipeStyle),
}

/// The core's description of a wipe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WipeStyle(pub Wipe);

impl From<MaskForm> for UiMaskShape {
    fn from(form: MaskForm) -> Self {
        Self { form, node: None, rect: None, padding: 0.0, threshold: None, subtract: false }
    }
}

impl UiMaskShape {
    /// The node's box, with its border radius.
    pub fn rounded() -> Self {
        Self::soft(Vec2::ZERO)
    }

    /// The same, fading over `x` inside the left and right edges, and `y` inside the top and bottom ones.
    pub fn soft(softness: Vec2) -> Self {
        Self::rounded_box(None, BorderRect { min_inset: softness, max_inset: softness })
    }

    /// See [`MaskForm::Box`].
    pub fn rounded_box(radius: Option<[f32; 4]>, softness: BorderRect) -> Self {
        MaskForm::Box { radius, softness }.into()
    }

    /// The ellipse that fills the box, fading over `softness` inside its edge.
    pub fn ellipse(softness: f32) -> Self {
        MaskForm::Ellipse { softness }.into()
    }

    /// An image's alpha, stretched over the box.
    pub fn image(image: Handle<Image>) -> Self {
        Self::sliced_image(image, BorderRect::ZERO)
    }

    /// The same as a nine-slice, whose borders, in texels, keep their size.
    pub fn sliced_image(image: Handle<Image>, border: BorderRect) -> Self {
        MaskForm::Image { image, atlas: None, region: None, border }.into()
    }

    /// The alpha of one section of a texture atlas, stretched over the box.
    pub fn atlas_image(image: Handle<Image>, atlas: TextureAtlas) -> Self {
        MaskForm::Image { image, atlas: Some(atlas), region: None, border: BorderRect::ZERO }.into()
    }

    /// See [`MaskForm::Drawn`].
    pub fn drawn(source: Entity) -> Self {
        Self::from(MaskForm::Drawn).of(source)
    }

    /// See [`MaskForm::LinearGradient`].
    pub fn linear_gradient(from: Vec2, to: Vec2, stops: impl Into<Vec<(f32, f32)>>) -> Self {
        MaskForm::LinearGradient { from, to, stops: stops.into() }.into()
    }

    /// A [`MaskForm::RadialGradient`] from the middle of the box to its edges.
    pub fn radial_gradient(stops: impl Into<Vec<(f32, f32)>>) -> Self {
        Self::radial_gradient_at(Vec2::splat(0.5), Vec2::splat(0.5), stops)
    }

    /// See [`MaskForm::RadialGradient`].
    pub fn radial_gradient_at(center: Vec2, radius: Vec2, stops: impl Into<Vec<(f32, f32)>>) -> Self {
        MaskForm::RadialGradient { center, radius, stops: stops.into() }.into()
    }

    /// Straight edges between points, in logical pixels from the box's top left.
    pub fn polygon(points: impl Into<Vec<Vec2>>) -> Self {
        MaskForm::Polygon(points.into()).into()
    }

    /// SVG path data such as `"M 0 0 L 40 0 Q 40 40 0 40 Z"`, from the box's top left.
    pub fn path(data: impl Into<String>) -> Self {
        MaskForm::Path(data.into()).into()
    }

    /// See [`MaskForm::Wipe`].
    pub fn wipe(wipe: Wipe) -> Self {
        MaskForm::Wipe(WipeStyle(wipe)).into()
    }

    /// Sets [`node`](Self::node).
    pub fn of(self, node: Entity) -> Self {
        Self { node: Some(node), ..self }
    }

    /// Sets [`rect`](Self::rect).
    pub fn in_rect(self, rect: Rect) -> Self {
        Self { rect: Some(rect), ..self }
    }

    /// Sets [`padding`](Self::padding).
    pub fn with_padding(self, padding: f32) -> Self {
        Self { padding, ..self }
    }

    /// Takes only this part of the shape's image, in texels. A shape that has no image stays as it is.
    pub fn with_region(mut self, texels: Rect) -> Self {
        if let MaskForm::Image { region, .. } = &mut self.form {
            *region = Some(texels);
        }
        self
    }

    /// Makes the shape's image a nine-slice with these borders, in texels. A shape that has no image stays as it is.
    pub fn with_border(mut self, texels: BorderRect) -> Self {
        if let MaskForm::Image { border, .. } = &mut self.form {
            *border = texels;
        }
        self
    }

    /// Sets [`threshold`](Self::threshold).
    pub fn with_threshold(self, low: f32, high: f32) -> Self {
        Self { threshold: Some((low, high)), ..self }
    }

    /// Makes the coverage 1 at or above this value and 0 below, like a stencil.
    pub fn with_cutoff(self, cutoff: f32) -> Self {
        self.with_threshold(cutoff, cutoff)
    }
}
