//! Effects that behave like widgets.
//!
//! Particles, trails, meshes, models and lines are ordered, clipped, masked, faded and scaled exactly as images and
//! text are, because one [`Painter`] takes them all. A host walks its own tree and paints; the result is a
//! [`DrawList`], plain data that `emberlay-wgpu` or `emberlay-cpu` turns into pixels.
//!
//! ```
//! use emberlay::{Clip, Color, DrawList, Painter, Rect, Viewport, glam::vec2};
//!
//! let mut list = DrawList::default(); // Keep it: the next frame reuses its memory.
//! let mut painter = Painter::new(&mut list, Viewport::new(320, 240));
//! painter.save();
//! painter.clip(Clip::new(Rect::xywh(20.0, 20.0, 200.0, 100.0)).with_radius(16.0));
//! painter.fill(Rect::xywh(0.0, 0.0, 320.0, 240.0), Color::hex(0xffcc66));
//! painter.restore();
//! painter.finish();
//!
//! assert_eq!(list.alpha_at(vec2(100.0, 60.0)), 1.0);
//! assert_eq!(list.alpha_at(vec2(21.0, 21.0)), 0.0); // Outside the rounded corner.
//! ```
//!
//! # Conventions
//!
//! - **UI space** is in logical pixels, with the origin at the top left and y down.
//! - **Effect space**, which models and meshes share, has x right, y up and z into the screen.
//! - **Target space** is in the output's own pixels. Pixel (0, 0) has its centre at (0.5, 0.5).
//! - **Colours** are sRGB with straight alpha. The renderer's target decides whether they blend in gamma or linear
//!   space.

mod batcher;
pub mod builtin;
mod clip;
mod color_space;
pub mod effect;
mod gradient;
#[doc(hidden)]
pub mod guard;
mod image;
pub mod line;
pub mod list;
pub mod look;
mod mask;
mod material;
mod mesh;
pub mod model;
pub mod motion;
mod outline;
mod paint;
mod painter;
mod pixmap;
mod resources;
mod scale_steps;
mod shader;
mod slicing;
mod viewport;
mod wipe;

use emberlay_base::unique_id;
pub use emberlay_base::{
    AssetKind, AssetPath, Blend, Color, Corners, Curve, Ease, Filter, Key, MaterialDesc, ParseColorError, Play, Rect,
    Sides, Spring, Track, TrackKey, Wrap, describe,
};
pub use emberlay_particles as particles;
pub use emberlay_particles::{Geometry, Section, Sprite, Vertex};
pub use glam;

pub use crate::{
    batcher::{BatchState, Batcher},
    clip::{Clip, RoundedRect},
    color_space::ColorSpace,
    gradient::Gradient,
    image::{Image, ImageError},
    list::{DrawList, HitId, RenderStats, Segment},
    look::Look,
    mask::{DrawnCoverage, Mask, MaskShape, Threshold},
    material::{Dissolve, Material, Overrides},
    mesh::{Mesh, MeshData, MeshError},
    model::{Model, ModelInstance},
    outline::{Outline, OutlineError},
    paint::{Paint, SheetLayout},
    painter::{Embedded, Glyph, Overlaps, OwnCoverage, Painter, RecordingId, Sort},
    pixmap::Pixmap,
    resources::{MissingResource, Resources},
    scale_steps::raster_scale,
    shader::{CustomShading, Shader},
    viewport::{Scaling, Viewport},
    wipe::{Wipe, WipeKind},
};
