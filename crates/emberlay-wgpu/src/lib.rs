//! Draws Emberlay's draw lists with wgpu, in the host's own render pass.
//!
//! [`Renderer::prepare`] uploads a list and draws what it needs beforehand; [`Frame::paint`] then draws it. It needs no
//! more of a device than WebGL2 has. The target's format decides whether colours blend in gamma or linear space.
//!
//! ```
//! use emberlay::DrawList;
//! use emberlay_wgpu::{Error, Frame, Renderer, Target};
//!
//! /// Keep the renderer and the frame: they hold the textures and the pipelines.
//! fn draw_ui(
//!     renderer: &mut Renderer,
//!     frame: &mut Frame,
//!     list: &DrawList,
//!     encoder: &mut wgpu::CommandEncoder,
//!     view: &wgpu::TextureView,
//! ) -> Result<(), Error> {
//!     renderer.prepare(encoder, list, Target::new(view.texture().format()), frame)?;
//!     let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
//!     let attachment = wgpu::RenderPassColorAttachment { view, ops, depth_slice: None, resolve_target: None };
//!     let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
//!     frame.paint(&mut encoder.begin_render_pass(&pass));
//!     Ok(())
//! }
//! ```

// A new kind of anything in the draw list must not pass unnoticed.
#![deny(clippy::wildcard_enum_match_arm)]

mod atlas;
mod background;
mod custom;
mod data;
mod encode;
mod error;
mod frame;
mod gpu;
mod images;
mod layout;
#[cfg(feature = "offscreen")]
mod offscreen;
mod pipelines;
mod pool;
mod quads;
mod renderer;
mod shaders;
mod target;
mod uniforms;
mod variant;

pub use emberlay;
pub use wgpu;

#[cfg(feature = "offscreen")]
pub use crate::offscreen::Offscreen;
pub use crate::{
    background::Background,
    custom::{ShaderError, SourcePosition, validate, validate_for_webgl2},
    error::Error,
    frame::Frame,
    renderer::Renderer,
    target::{Target, color_space_of},
};
