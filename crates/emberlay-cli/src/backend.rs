//! The choice between the two renderers.

use anyhow::{Result, anyhow};
use emberlay::{Color, ColorSpace, DrawList, Pixmap};
use emberlay_wgpu::Offscreen;
use glam::UVec2;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Choice {
    /// A hardware GPU if there is one, or else the CPU
    #[default]
    Auto,
    /// Any wgpu adapter, also one in software
    Gpu,
    /// The CPU renderer
    Cpu,
}

pub enum Backend {
    Cpu(Box<emberlay_cpu::Renderer>),
    Gpu(Box<Offscreen>),
}

/// What a frame cost.
#[derive(Default)]
pub struct Cost {
    pub draw_calls: u32,
    pub passes: u32,
    pub uploaded_bytes: u64,
}

impl Backend {
    /// A renderer for pictures of this size.
    pub fn new(choice: Choice, size: UVec2) -> Result<Self> {
        let suits =
            |gpu: &Offscreen| gpu.is_hardware() && size.max_element() <= gpu.device().limits().max_texture_dimension_2d;
        let gpu = match choice {
            Choice::Auto => Offscreen::new().ok().filter(suits),
            Choice::Gpu => Some(Offscreen::new().map_err(|error| anyhow!("{error}; --backend cpu needs none"))?),
            Choice::Cpu => None,
        };
        Ok(gpu.map_or_else(|| Self::Cpu(Box::default()), |gpu| Self::Gpu(gpu.into())))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Cpu(_) => "cpu",
            Self::Gpu(_) => "gpu",
        }
    }

    pub fn render(&mut self, list: &DrawList, background: Color, space: ColorSpace, out: &mut Pixmap) -> Result<Cost> {
        Ok(match self {
            Self::Cpu(renderer) => {
                let stats = renderer.render(list, background, space, out)?;
                Cost { draw_calls: stats.draw_calls, passes: stats.passes, uploaded_bytes: 0 }
            }
            Self::Gpu(renderer) => {
                let stats = renderer.render(list, background, space, out)?;
                Cost { draw_calls: stats.draw_calls, passes: stats.passes, uploaded_bytes: stats.uploaded_bytes }
            }
        })
    }
}
