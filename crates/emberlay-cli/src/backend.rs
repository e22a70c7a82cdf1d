//! The choice between the two renderers.

use anyhow::{Result, anyhow, bail, ensure};
use emberlay::{Color, ColorSpace, DrawList, Pixmap, Shader};
use emberlay_wgpu::Offscreen;
use glam::UVec2;

const WITHOUT_SHADERS: &str = "--backend cpu draws it without its shaders";

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Choice {
    /// A hardware GPU if there is one, or else the CPU; any adapter for custom shaders
    #[default]
    Auto,
    /// Any wgpu adapter, also one in software
    Gpu,
    /// The CPU renderer
    Cpu,
}

pub enum Backend {
    Cpu(Box<emberlay_cpu::Renderer>),
    Gpu { renderer: Box<Offscreen>, shaders: Vec<Shader> },
}

/// What a frame cost.
#[derive(Default)]
pub struct Cost {
    pub draw_calls: u32,
    pub passes: u32,
    pub uploaded_bytes: u64,
}

impl Backend {
    /// A renderer for pictures of this size, with these custom shaders.
    pub fn new(choice: Choice, size: UVec2, shaders: Vec<Shader>) -> Result<Self> {
        let fits = |gpu: &Offscreen| size.max_element() <= gpu.device().limits().max_texture_dimension_2d;
        let gpu = match choice {
            Choice::Auto if shaders.is_empty() => Offscreen::on_hardware().filter(fits),
            Choice::Auto => {
                let gpu = Offscreen::new()
                    .map_err(|error| anyhow!("the input has custom shaders, but {error}; {WITHOUT_SHADERS}"))?;
                ensure!(fits(&gpu), "the input has custom shaders, but is too large for the GPU; {WITHOUT_SHADERS}");
                Some(gpu)
            }
            Choice::Gpu => Some(Offscreen::new().map_err(|error| anyhow!("{error}; --backend cpu needs none"))?),
            Choice::Cpu => None,
        };
        Ok(gpu.map_or_else(|| Self::Cpu(Box::default()), |gpu| Self::Gpu { renderer: gpu.into(), shaders }))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Cpu(_) => "cpu",
            Self::Gpu { .. } => "gpu",
        }
    }

    pub fn render(&mut self, list: &DrawList, background: Color, space: ColorSpace, out: &mut Pixmap) -> Result<Cost> {
        Ok(match self {
            Self::Cpu(renderer) => {
                let stats = renderer.render(list, background, space, out)?;
                Cost { draw_calls: stats.draw_calls, passes: stats.passes, uploaded_bytes: 0 }
            }
            Self::Gpu { renderer, shaders } => {
                let stats = renderer.render(list, background, space, out)?;
                if let Some(shader) = shaders.iter().find(|shader| renderer.renderer_mut().has_refused(shader)) {
                    bail!("{} does not compile on this GPU; {WITHOUT_SHADERS}", shader.name());
                }
                Cost { draw_calls: stats.draw_calls, passes: stats.passes, uploaded_bytes: stats.uploaded_bytes }
            }
        })
    }
}
