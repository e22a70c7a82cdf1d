//! What all of Emberlay's crates share. `emberlay` re-exports it.
//!
//! Colours, rectangles, curves, gradients, eases, springs and materials are plain values. [`describe`] is how they and the
//! effects, lines and scenes made of them are read, written, checked and edited.
//!
//! ```
//! use emberlay_base::{Color, Curve, Ease, Gradient, Track};
//!
//! assert_eq!(Curve::line(10.0, 20.0).at(0.25), 12.5);
//! assert_eq!(Gradient::fade([(0.0, 1.0), (1.0, 0.0)]).at(0.5), Color::WHITE.with_alpha(0.5));
//! let spin = Track::new([(0.0, 0.0), (2.0, 360.0)]).ease(Ease::QuadIn);
//! assert_eq!(spin.at(3.0), 90.0); // Half way through its second lap.
//! ```

// The derive names this crate by its path.
extern crate self as emberlay_base;

mod asset;
mod color;
mod curve;
#[doc(hidden)]
pub mod decimal;
pub mod describe;
mod ease;
mod gradient;
mod key;
mod keys;
mod material;
mod rect;
mod sides;
mod spring;
mod track;
mod track_key;
mod written_key;

pub use glam;

pub use crate::{
    asset::{AssetKind, AssetPath},
    color::{Color, ParseColorError},
    curve::Curve,
    ease::{Ease, FlightEase, TrackEase},
    gradient::Gradient,
    key::{Animatable, CurveSegment, Key},
    keys::{Keyed, Span, check_key_count},
    material::{Blend, DissolveDesc, Filter, MaterialDesc, ShaderDesc, Wrap},
    rect::Rect,
    sides::{Corners, Sides},
    spring::Spring,
    track::{Play, Track},
    track_key::TrackKey,
    written_key::WrittenKey,
};

/// A number that no other call returns, by which caches know immutable data again.
#[doc(hidden)]
pub fn unique_id() -> u64 {
    use std::sync::atomic::{AtomicU64, Ordering};
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
