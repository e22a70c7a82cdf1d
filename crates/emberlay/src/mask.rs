use glam::Affine2;
use smallvec::SmallVec;

use crate::{Clip, Gradient, Image, Outline, RecordingId, Rect, RoundedRect, Wipe, list::Combine};

/// Coverage from 0 to 1 that scales whatever is drawn under it: one shape, or several added and subtracted.
///
/// ```
/// # use emberlay::{Mask, MaskShape, Rect, RoundedRect};
/// # let (screen, button, avatar) = (Rect::UNIT, Rect::UNIT, Rect::UNIT);
/// let dimmer = Mask::new(screen).without(RoundedRect::new(button, 12.0)).without(MaskShape::ellipse(avatar, 8.0));
/// ```
#[derive(Clone, Debug)]
pub struct Mask {
    pub(crate) shapes: SmallVec<[(Combine, MaskShape); 1]>,
    pub(crate) inverted: bool,
}

impl Mask {
    /// Shows what lies in the shape.
    pub fn new(shape: impl Into<MaskShape>) -> Self {
        Self { shapes: SmallVec::from_buf([(Combine::Add, shape.into())]), inverted: false }
    }

    /// Shows as much as the image's alpha does, stretched over the box.
    pub fn image(rect: Rect, image: &Image) -> Self {
        Self::new(MaskShape::image(rect, image))
    }

    /// Adds and subtracts shapes in order. With none, or a hole first, the mask starts from full coverage everywhere.
    pub fn from_shapes(shapes: impl IntoIterator<Item = (Combine, MaskShape)>) -> Self {
        let mut shapes: SmallVec<_> = shapes.into_iter().collect();
        if !matches!(shapes.first(), Some((Combine::Add, _))) {
            shapes.insert(0, (Combine::Add, Rect::EVERYTHING.into()));
        }
        Self { shapes, inverted: false }
    }

    /// Also shows what lies in another shape. Where shapes overlap, the greater coverage counts.
    pub fn with(mut self, shape: impl Into<MaskShape>) -> Self {
        self.shapes.push((Combine::Add, shape.into()));
        self
    }

    /// Cuts a hole in the shapes so far.
    pub fn without(mut self, shape: impl Into<MaskShape>) -> Self {
        self.shapes.push((Combine::Subtract, shape.into()));
        self
    }

    /// Moves, turns or scales all the shapes.
    pub fn transformed(mut self, transform: Affine2) -> Self {
        self.shapes.iter_mut().for_each(|(_, shape)| shape.transform = transform * shape.transform);
        self
    }

    /// Shows what the mask would hide, and hides what it would show.
    pub fn inverted(mut self) -> Self {
        self.inverted = !self.inverted;
        self
    }
}

/// One part of a [`Mask`]. Its coverage is 0 outside its box.
#[derive(Clone, Debug)]
pub struct MaskShape {
    pub(crate) kind: ShapeKind,
    pub(crate) transform: Affine2,
    pub(crate) threshold: Threshold,
}

#[derive(Clone, Debug)]
pub(crate) enum ShapeKind {
    Box(Clip),
    Ellipse { rect: Rect, softness: f32 },
    Wipe { rect: Rect, wipe: Wipe },
    Image { rect: Rect, image: Image },
    Gradient { rect: Rect, gradient: Gradient },
    Outline(Outline),
    Intersection(Vec<Mask>),
    Recorded { rect: Rect, id: RecordingId },
}

impl MaskShape {
    fn new(kind: ShapeKind) -> Self {
        Self { kind, transform: Affine2::IDENTITY, threshold: Threshold::NONE }
    }

    /// The alpha of an image, a region or a nine-slice, stretched over the box.
    pub fn image(rect: Rect, image: &Image) -> Self {
        Self::new(ShapeKind::Image { rect, image: image.clone() })
    }

    /// The alpha of a gradient over the box.
    pub fn gradient(rect: Rect, gradient: &Gradient) -> Self {
        Self::new(ShapeKind::Gradient { rect, gradient: gradient.clone() })
    }

    /// The ellipse that fills the box, fading over `softness` inside its edge.
    pub fn ellipse(rect: Rect, softness: f32) -> Self {
        Self::new(ShapeKind::Ellipse { rect, softness })
    }

    /// The part of the box that a radial or linear wipe has swept, as for a cooldown.
    pub fn wipe(rect: Rect, wipe: Wipe) -> Self {
        Self::new(ShapeKind::Wipe { rect, wipe })
    }

    /// A polygon or a path.
    pub fn outline(outline: &Outline) -> Self {
        Self::new(ShapeKind::Outline(outline.clone()))
    }

    /// What all of the masks leave: the product of their coverages. It costs a render pass.
    pub fn intersection(masks: impl IntoIterator<Item = Mask>) -> Self {
        Self::new(ShapeKind::Intersection(masks.into_iter().collect()))
    }

    /// What [`Painter::record_mask`](crate::Painter::record_mask) has kept of the pixels around the box.
    ///
    /// A painter that has no such recording takes the whole box, which suits one that only tests hits.
    pub fn recorded(rect: Rect, id: RecordingId) -> Self {
        Self::new(ShapeKind::Recorded { rect, id })
    }

    /// Sharpens the shape's coverage.
    pub fn with_threshold(self, threshold: Threshold) -> Self {
        Self { threshold, ..self }
    }

    /// Moves, turns or scales the shape within the mask.
    pub fn transformed(self, transform: Affine2) -> Self {
        Self { transform: transform * self.transform, ..self }
    }
}

impl From<Clip> for MaskShape {
    fn from(clip: Clip) -> Self {
        Self::new(ShapeKind::Box(clip))
    }
}

impl From<Rect> for MaskShape {
    fn from(rect: Rect) -> Self {
        Clip::new(rect).into()
    }
}

impl From<RoundedRect> for MaskShape {
    fn from(shape: RoundedRect) -> Self {
        Clip::new(shape).into()
    }
}

/// How the alpha of a drawing becomes the coverage of a [drawn mask](crate::Painter::mask_by_drawing).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DrawnCoverage {
    /// Sharpens the coverage.
    pub threshold: Threshold,
    /// Whether the mask hides what lies under the drawing, and shows the rest. This follows the threshold.
    pub inverted: bool,
}

impl From<Threshold> for DrawnCoverage {
    fn from(threshold: Threshold) -> Self {
        Self { threshold, inverted: false }
    }
}

/// Maps a mask's alpha to coverage: `alpha * scale + bias`, clamped to 0..1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Threshold {
    /// Multiplies alpha. It is positive.
    pub scale: f32,
    /// Is then added.
    pub bias: f32,
}

impl Threshold {
    /// Coverage is alpha.
    pub const NONE: Self = Self { scale: 1.0, bias: 0.0 };

    /// 1 at or above this alpha and 0 below, like a stencil.
    pub fn cutoff(alpha: f32) -> Self {
        // Steep rather than a step, so that it is one formula.
        const STEEP: f32 = 65_536.0;
        // The ramp starts this many of its widths early, so that an alpha equal to the cutoff passes despite rounding.
        const SLACK: f32 = 2.0;
        // Any cutoff above 1 hides everything. The limit keeps the bias finite.
        const MAX_CUTOFF: f32 = 2.0;
        let bias = if alpha > 0.0 { -(alpha.min(MAX_CUTOFF) * STEEP - SLACK).max(0.0) } else { 1.0 };
        Self { scale: STEEP, bias }
    }

    /// 0 up to `low`, rising to 1 at `high`.
    pub fn range(low: f32, high: f32) -> Self {
        let scale = (high - low).recip();
        if scale.is_normal() && scale > 0.0 { Self { scale, bias: -low * scale } } else { Self::cutoff(low) }
    }

    /// The coverage for this alpha.
    #[inline]
    pub fn apply(self, alpha: f32) -> f32 {
        (alpha * self.scale + self.bias).clamp(0.0, 1.0)
    }
}

impl Default for Threshold {
    fn default() -> Self {
        Self::NONE
    }
}
