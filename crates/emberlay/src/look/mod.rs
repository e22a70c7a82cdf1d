//! Looks: filters, a frosted backdrop and a tilt, on any part of a UI.
//!
//! A [`Look`] is a plain description. [`Painter::look`](crate::Painter::look) reads it anew in each frame, so any of its
//! numbers can be animated.
//!
//! ```
//! use emberlay::{Color, DrawList, Look, Painter, Rect, Resources, Viewport, glam::vec2, look::Shadow};
//!
//! let look = Look::from(Shadow::new().offset(vec2(0.0, 10.0)).blur(0.0).color(Color::BLACK));
//! let card = Rect::xywh(20.0, 20.0, 60.0, 40.0);
//! let mut list = DrawList::default();
//! Painter::new(&mut list, Viewport::new(100, 100)).scoped(|painter| {
//!     painter.look(&look, card, &Resources::default());
//!     painter.fill(card, Color::WHITE);
//! });
//! assert_eq!(list.alpha_at(vec2(50.5, 65.5)), 1.0); // Below the card.
//! ```
//!
//! Lengths are in the node's units, and turn and scale with it. Angles are degrees, clockwise from the right.

mod filter;
mod halos;
mod map;
mod overlays;
mod tilt;
mod transition;
mod warps;

use glam::Vec2;

pub(crate) use self::tilt::projected;
pub use self::{
    filter::Filter,
    halos::{Bloom, EdgeShine, Glow, Outline, Shadow},
    map::{Channel, ImageMap, Map, Noise},
    overlays::{Detail, Fill, Mix, Shine},
    tilt::{Face, Tilt},
    transition::{Transition, TransitionStyle},
    warps::{Custom, Edges, Haze, Reflection},
};
use crate::{Blend, Clip, Rect, RoundedRect, describe::Describe};

/// The most filters in one list.
pub const MAX_FILTERS: usize = 32;
/// The greatest deviation of a blur, and the greatest distance by which a filter moves anything.
pub const MAX_LENGTH: f32 = 1000.0;
/// The greatest width of an outline or an edge.
pub const MAX_WIDTH: f32 = 250.0;
/// The greatest factor of a colour function, a glow or a bloom.
pub const MAX_GAIN: f32 = 100.0;

/// How a node and all below it are shown.
#[derive(Clone, Debug, PartialEq, Describe)]
pub struct Look {
    /// Act on the node's content and children as one picture, in order.
    #[describe(max_length = MAX_FILTERS)]
    pub filters: Vec<Filter>,
    /// Act on what has been drawn behind the node, which is then shown in the node's box.
    #[describe(max_length = MAX_FILTERS)]
    pub backdrop: Vec<Filter>,
    /// Turns the node in depth about its centre, as CSS's `rotateX(x) rotateY(y)` does.
    #[describe(unit = Degrees)]
    pub tilt: Vec2,
    /// The distance of the eye from a tilted node. Nearer is more dramatic.
    #[describe(default = Tilt::DEFAULT_PERSPECTIVE, range = Tilt::MIN_PERSPECTIVE..=Tilt::MAX_PERSPECTIVE, unit = Pixels)]
    pub perspective: f32,
    /// Whether a tilted node is hidden while its back is seen.
    pub hide_back: bool,
    /// Which side of the nearest tilted ancestor the node is on.
    pub face: Face,
    /// How the filtered picture combines with what lies beneath.
    pub blend: Blend,
}

impl Look {
    /// Adds a filter after the others.
    #[must_use]
    pub fn with(mut self, filter: impl Into<Filter>) -> Self {
        self.filters.push(filter.into());
        self
    }

    /// The look as the painter takes it, which also says how far it reaches and whether it moves.
    pub fn view(&self) -> LookView<'_> {
        let Self { ref filters, ref backdrop, tilt, perspective, hide_back, face, blend } = *self;
        LookView {
            filters,
            backdrop,
            tilt: Tilt { angles: tilt, perspective, hide_back, ..Tilt::default() },
            face,
            blend,
        }
    }
}

impl<T: Into<Filter>> From<T> for Look {
    fn from(filter: T) -> Self {
        Self::new().with(filter)
    }
}

/// A [`Look`] whose parts are borrowed, for a host that keeps them apart. The fields mean the same.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LookView<'a> {
    /// See [`Look::filters`].
    pub filters: &'a [Filter],
    /// See [`Look::backdrop`].
    pub backdrop: &'a [Filter],
    /// See [`Look::tilt`].
    pub tilt: Tilt,
    /// See [`Look::face`].
    pub face: Face,
    /// See [`Look::blend`].
    pub blend: Blend,
}

impl<'a> From<&'a Look> for LookView<'a> {
    fn from(look: &'a Look) -> Self {
        look.view()
    }
}

impl LookView<'_> {
    /// Whether painting with the look is the same as painting without it.
    pub fn is_neutral(&self) -> bool {
        !self.flattens() && !self.has_backdrop() && self.face == Face::Both
    }

    /// Whether the node's content and children become one picture.
    pub fn flattens(&self) -> bool {
        has_effect(self.filters) || !self.tilt.is_flat() || self.blends()
    }

    /// Whether the node shows a filtered picture of what is behind it.
    pub fn has_backdrop(&self) -> bool {
        has_effect(self.backdrop)
    }

    /// Whether the look changes with [`Viewport::time`](crate::Viewport::time), so that a host must keep painting.
    pub fn is_animated(&self) -> bool {
        self.filters.iter().chain(self.backdrop).any(Filter::is_animated)
    }

    /// What the look may draw on, given the node's box and the bounds of its content. All three are in the node's units.
    ///
    /// It is [`Rect::EVERYTHING`] where a tilt brings the content past the eye.
    pub fn bounds(&self, node: Rect, content: Rect) -> Rect {
        let content = if self.has_backdrop() { content.union(node) } else { content };
        let mut flat = effective(self.filters).fold(content, |bounds, filter| filter.bounds(node, bounds));
        if self.tilt.shows_back() {
            // What is on the back face is mirrored.
            flat = flat.union(flat.transform(self.tilt.back_mirror(node.center())));
        }
        self.tilt.bounds(self.tilt.pivot(node), flat)
    }

    /// The part of what is behind the node that its backdrop reads, in the node's units.
    pub fn backdrop_source(&self, node: Rect) -> Rect {
        if !self.has_backdrop() {
            return Rect::NOTHING;
        }
        self.tilt.bounds(self.tilt.pivot(node), node).expand(reach_of(self.backdrop, node))
    }

    pub(crate) fn blends(&self) -> bool {
        !matches!(self.blend, Blend::Alpha | Blend::Premultiplied)
    }
}

/// The node that has a look.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LookBox {
    /// Gradients, shines and transitions lie over this box, a tilt turns about a point of it, and a backdrop fills it.
    pub shape: RoundedRect,
    /// The host's name for the node, which is the same in each frame. With one, the filtered picture is also kept while
    /// the node moves by fractions of a pixel.
    pub id: Option<u64>,
}

impl LookBox {
    /// A box with no id.
    pub fn new(shape: impl Into<RoundedRect>) -> Self {
        Self { shape: shape.into(), id: None }
    }

    /// Sets [`id`](Self::id).
    pub fn with_id(self, id: u64) -> Self {
        Self { id: Some(id), ..self }
    }

    pub(crate) fn outline(&self) -> Clip {
        Clip::new(self.shape)
    }
}

impl<T: Into<RoundedRect>> From<T> for LookBox {
    fn from(shape: T) -> Self {
        Self::new(shape)
    }
}

/// The filters of a list that change anything.
pub(crate) fn effective(filters: &[Filter]) -> impl Iterator<Item = &Filter> + Clone {
    filters.iter().take(MAX_FILTERS).filter(|filter| !filter.is_neutral())
}

pub(crate) fn has_effect(filters: &[Filter]) -> bool {
    effective(filters).next().is_some()
}

/// How far from a point a list of filters reads, across and down.
pub(crate) fn reach_of(filters: &[Filter], node: Rect) -> Vec2 {
    effective(filters).map(|filter| filter.reach(node)).sum()
}

/// A number from code, brought into its range. NaN gives the lower end.
pub(crate) fn limited(value: f32, least: f32, most: f32) -> f32 {
    if value > least { value.min(most) } else { least }
}

/// A number from code that may have either sign, brought into its range. NaN gives 0.
pub(crate) fn signed(value: f32, most: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-most, most) }
}
