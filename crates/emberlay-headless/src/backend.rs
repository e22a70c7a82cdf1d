//! The choice between the two renderers.

use emberlay::{Color, ColorSpace, DrawList, Pixmap, RenderStats, Shader};
use emberlay_wgpu::Offscreen;
use glam::UVec2;

/// Which renderer to draw with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum BackendChoice {
    /// A hardware GPU if there is one, or else the CPU; any adapter for custom shaders
    #[default]
    Auto,
    /// Any wgpu adapter, also one in software
    Gpu,
    /// The CPU renderer
    Cpu,
}

/// Why a [`Backend`] cannot start or draw.
#[derive(Debug, thiserror::Error)]
pub enum BackendError {
    /// A GPU was asked for, and none starts.
    #[error(transparent)]
    NoGpu(emberlay_wgpu::Error),
    /// Custom shaders need a GPU, and none starts.
    #[error("the input has custom shaders, but {0}")]
    NoGpuForShaders(emberlay_wgpu::Error),
    /// Custom shaders need a GPU, and the picture exceeds its largest texture.
    #[error("the input has custom shaders, but is too large for the GPU")]
    TooLargeForShaders,
    /// The driver refused the custom shader of this name.
    #[error("{0} does not compile on this GPU")]
    ShaderRefused(String),
    /// The GPU renderer could not draw a frame.
    #[error(transparent)]
    Gpu(#[from] emberlay_wgpu::Error),
    /// The CPU renderer could not draw a frame.
    #[error(transparent)]
    Cpu(#[from] emberlay_cpu::Error),
}

/// Draws lists into memory, on the GPU or the CPU.
pub struct Backend {
    renderer: Renderer,
    pixmap: Pixmap,
    cost: RenderStats,
}

enum Renderer {
    Cpu(Box<emberlay_cpu::Renderer>),
    Gpu { offscreen: Box<Offscreen>, shaders: Vec<Shader> },
}

impl Backend {
    /// A renderer for pictures of this size, with these custom shaders.
    pub fn new(choice: BackendChoice, size: UVec2, shaders: Vec<Shader>) -> Result<Self, BackendError> {
        let fits = |gpu: &Offscreen| size.max_element() <= gpu.device().limits().max_texture_dimension_2d;
        let gpu = match choice {
            BackendChoice::Auto if shaders.is_empty() => Offscreen::on_hardware().filter(fits),
            BackendChoice::Auto => {
                let gpu = Offscreen::new().map_err(BackendError::NoGpuForShaders)?;
                if !fits(&gpu) {
                    return Err(BackendError::TooLargeForShaders);
                }
                Some(gpu)
            }
            BackendChoice::Gpu => Some(Offscreen::new().map_err(BackendError::NoGpu)?),
            BackendChoice::Cpu => None,
        };
        let renderer = match gpu {
            Some(gpu) => Renderer::Gpu { offscreen: gpu.into(), shaders },
            None => Renderer::Cpu(Box::default()),
        };
        Ok(Self { renderer, pixmap: Pixmap::default(), cost: RenderStats::default() })
    }

    /// `cpu` or `gpu`.
    pub fn name(&self) -> &'static str {
        match self.renderer {
            Renderer::Cpu(_) => "cpu",
            Renderer::Gpu { .. } => "gpu",
        }
    }

    /// What the last frame cost.
    pub fn cost(&self) -> RenderStats {
        self.cost
    }

    /// Draws a frame. Returns its rows as sRGB bytes with straight alpha.
    pub fn render(&mut self, list: &DrawList, background: Color, space: ColorSpace) -> Result<Vec<u8>, BackendError> {
        self.cost = match &mut self.renderer {
            Renderer::Cpu(renderer) => renderer.render(list, background, space, &mut self.pixmap)?,
            Renderer::Gpu { offscreen, shaders } => {
                let stats = offscreen.render(list, background, space, &mut self.pixmap)?;
                if let Some(shader) = shaders.iter().find(|shader| offscreen.renderer_mut().has_refused(shader)) {
                    return Err(BackendError::ShaderRefused(shader.name().into()));
                }
                stats
            }
        };
        Ok(self.pixmap.to_rgba8())
    }
}
