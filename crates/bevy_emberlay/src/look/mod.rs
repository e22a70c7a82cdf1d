//! Filters, a frosted backdrop and a tilt, on a node and all below it.

mod placed;
mod prepared;

use std::ops::{Deref, DerefMut};

use bevy::prelude::*;
use emberlay::{
    Blend, Look,
    look::{Face, Filter},
};
use serde::{Deserialize, Serialize};

pub(crate) use self::{
    placed::{LookId, LookPart, LookTimes, Looks, PlacedLook},
    prepared::{PreparedLook, prepare_looks},
};
use crate::{Clock, UiResources};

/// Filters, frosts or tilts a node and all below it: Bevy's own text, images and materials, and effects, lines and models.
///
/// It dereferences to the core's [`Look`], any of whose numbers can change in each frame. While the look changes
/// nothing, it costs nothing. Lengths are logical pixels, and angles are degrees.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_emberlay::prelude::*;
/// use look::{Filter, Glow, Shine};
///
/// let locked = UiLook::new(Filter::Grayscale(1.0));
/// let rare = UiLook::new(Shine::new()).with(Glow::new().color(Color::srgb(0.7, 0.4, 1.0).to_emberlay()));
/// let dialog = UiLook::backdrop(Filter::Blur(12.0));
///
/// let mut card = UiLook::default();
/// card.tilt.y = 40.0;
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone, PartialEq)]
#[require(Node, PreparedLook)]
#[non_exhaustive]
pub struct UiLook {
    /// The filters, the backdrop, the tilt, the face and the blending.
    pub style: LookStyle,
    /// Images and shaders by the names that the filters give them. Any other name is loaded as an asset path.
    pub resources: UiResources,
    /// The time that filters which play by themselves run by.
    pub clock: Clock,
}

/// The core's description of a look.
#[derive(Clone, Debug, Default, PartialEq, Deref, DerefMut, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LookStyle(pub Look);

impl From<Look> for UiLook {
    fn from(look: Look) -> Self {
        Self { style: LookStyle(look), ..default() }
    }
}

impl Deref for UiLook {
    type Target = Look;

    fn deref(&self) -> &Look {
        &self.style
    }
}

impl DerefMut for UiLook {
    fn deref_mut(&mut self) -> &mut Look {
        &mut self.style
    }
}

impl UiLook {
    /// One filter on the node and its descendants.
    pub fn new(filter: impl Into<Filter>) -> Self {
        Self::default().with(filter)
    }

    /// One filter on what lies behind the node, shown in its rounded box.
    pub fn backdrop(filter: impl Into<Filter>) -> Self {
        Self::default().with_backdrop(filter)
    }

    /// Turns the node in depth, by degrees about its x and its y axis.
    pub fn tilted(degrees: Vec2) -> Self {
        Self::default().with_tilt(degrees)
    }

    /// Puts the node on one side of the nearest tilted ancestor.
    pub fn face(face: Face) -> Self {
        Self::default().with_face(face)
    }

    /// Adds a filter after the others.
    pub fn with(mut self, filter: impl Into<Filter>) -> Self {
        self.filters.push(filter.into());
        self
    }

    /// Adds a filter to the backdrop, after its others.
    pub fn with_backdrop(mut self, filter: impl Into<Filter>) -> Self {
        self.backdrop.push(filter.into());
        self
    }

    /// Sets [`Look::tilt`](Look#structfield.tilt).
    pub fn with_tilt(mut self, degrees: Vec2) -> Self {
        self.tilt = degrees;
        self
    }

    /// Sets [`Look::perspective`](Look#structfield.perspective).
    pub fn with_perspective(mut self, distance: f32) -> Self {
        self.perspective = distance;
        self
    }

    /// Sets [`Look::hide_back`](Look#structfield.hide_back).
    pub fn hiding_back(mut self) -> Self {
        self.hide_back = true;
        self
    }

    /// Sets [`Look::face`](Look#structfield.face).
    pub fn with_face(mut self, face: Face) -> Self {
        self.face = face;
        self
    }

    /// Sets [`Look::blend`](Look#structfield.blend).
    pub fn with_blend(mut self, blend: Blend) -> Self {
        self.blend = blend;
        self
    }

    /// Sets [`resources`](Self::resources).
    pub fn with_resources(self, resources: UiResources) -> Self {
        Self { resources, ..self }
    }

    /// Sets [`clock`](Self::clock).
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }
}
