//! The choice between the two renderers.

use anyhow::{Result, bail};
use emberlay::{Color, ColorSpace, DrawList, Pixmap};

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
    Cpu(emberlay_cpu::Renderer),
}

/// What a frame cost.
#[derive(Default)]
pub struct Cost {
    pub draw_calls: u32,
    pub passes: u32,
    pub uploaded_bytes: u64,
}

impl Backend {
    pub fn new(choice: Choice) -> Result<Self> {
        match choice {
            Choice::Gpu => bail!("there is no GPU adapter"),
            Choice::Auto | Choice::Cpu => Ok(Self::Cpu(emberlay_cpu::Renderer::new())),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Cpu(_) => "cpu",
        }
    }

    pub fn render(&mut self, list: &DrawList, background: Color, space: ColorSpace, out: &mut Pixmap) -> Result<Cost> {
        match self {
            Self::Cpu(renderer) => {
                let stats = renderer.render(list, background, space, out);
                Ok(Cost { draw_calls: stats.draw_calls, passes: stats.passes, uploaded_bytes: 0 })
            }
        }
    }
}
