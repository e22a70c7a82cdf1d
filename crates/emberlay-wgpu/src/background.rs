use emberlay::Color;
use glam::UVec2;

/// What lies under a list when it is painted, which a backdrop filters along with the list's own draws.
#[derive(Clone, Debug, Default)]
pub enum Background {
    /// The host's own picture, which a backdrop does not see.
    #[default]
    Unknown,
    /// The colour that the pass is cleared to.
    Color(Color),
    /// The host's own picture, such as its 3D view, which is taken to be opaque.
    Texture {
        /// A filterable texture with one sample, whose numbers mean what the target's do. It is read by the passes that
        /// [`prepare_over`](crate::Renderer::prepare_over) records, so it may be the target itself.
        view: wgpu::TextureView,
        /// The texel that lies under the list's top left pixel.
        origin: UVec2,
    },
}

impl Background {
    /// What a backdrop sees of it, unless that may change unseen.
    pub(crate) fn steady_color(&self) -> Option<Color> {
        match *self {
            Self::Unknown => Some(Color::TRANSPARENT),
            Self::Color(color) => Some(color),
            Self::Texture { .. } => None,
        }
    }

    pub(crate) fn is_opaque(&self) -> bool {
        !matches!(self, Self::Color(color) if color.a < 1.0)
    }
}
