use emberlay::list::OverBudget;
use glam::UVec2;

/// Why a frame could not be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The list is wider or taller than the device's largest texture.
    #[error("the picture is {}x{}, but this GPU draws at most {most} pixels on a side", size.x, size.y)]
    TooLarge {
        /// The list's size.
        size: UVec2,
        /// The device's limit.
        most: u32,
    },
    /// The frame's sprites and triangles do not fit in the device's largest texture, or make too many vertices.
    #[error("the frame has more particles and triangles than this GPU can hold at once")]
    TooMuchGeometry,
    /// The list's layers are too many, or need too much memory at once.
    #[error(transparent)]
    OverBudget(#[from] OverBudget),
    /// There is no adapter to draw with.
    #[error("no GPU was found: {0}")]
    NoAdapter(String),
    /// The device failed or was lost. A new renderer on a new device can draw the same lists.
    #[error("the GPU failed: {0}")]
    Device(String),
}
