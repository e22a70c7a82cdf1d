use std::sync::Arc;

use glam::Vec2;
use zeno::{Command, PathData};

use crate::{Image, Rect, list::SHARED_SIDE};

/// A polygon or a path to mask with, in logical pixels. Keep it between frames, so that it is rasterised only once.
///
/// A point is inside if the outline winds around it.
#[derive(Clone, Debug)]
pub struct Outline {
    id: u64,
    commands: Arc<[Command]>,
    bounds: Rect,
}

/// Why an [`Outline`] could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutlineError {
    /// The path data is malformed from this byte on.
    #[error("the path is not valid SVG path data, at character {}", .0 + 1)]
    Syntax(usize),
    /// A coordinate is infinite or NaN.
    #[error("every coordinate of an outline must be finite")]
    NotFinite,
}

impl Outline {
    /// Straight edges between the points, and back to the first.
    pub fn polygon(points: &[Vec2]) -> Result<Self, OutlineError> {
        let points = points.iter().map(|point| zeno::Point::new(point.x, point.y));
        let edges = points.enumerate().map(|(i, to)| if i == 0 { Command::MoveTo(to) } else { Command::LineTo(to) });
        Self::new(edges.chain([Command::Close]).collect())
    }

    /// The path that SVG path data describes, such as `"M 0 0 L 40 0 Q 40 40 0 40 Z"`.
    pub fn from_svg(data: &str) -> Result<Self, OutlineError> {
        zeno::validate_svg(data).map_err(OutlineError::Syntax)?;
        Self::new(data.commands().collect())
    }

    fn new(commands: Arc<[Command]>) -> Result<Self, OutlineError> {
        let controls = commands.iter().flat_map(|command| match *command {
            Command::MoveTo(to) | Command::LineTo(to) => [Some(to), None, None],
            Command::QuadTo(control, to) => [Some(control), Some(to), None],
            Command::CurveTo(first, second, to) => [Some(first), Some(second), Some(to)],
            Command::Close => [None; 3],
        });
        let points = controls.flatten().map(|point| Vec2::new(point.x, point.y));
        if !points.clone().all(Vec2::is_finite) {
            return Err(OutlineError::NotFinite);
        }
        Ok(Self { id: crate::unique_id(), bounds: Rect::from_points(points), commands })
    }

    /// A box around the outline and its control points.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    /// The outline's coverage at about `scale` texels for each logical pixel, and the box that the image covers.
    #[inline(never)]
    pub(crate) fn rasterize(&self, scale: f32) -> Option<(Image, Rect)> {
        /// Clear texels all around, so that the filter fades to nothing within the image.
        const MARGIN: f32 = 2.0;
        let scale = scale.min((SHARED_SIDE as f32 - 4.0 * MARGIN) / self.bounds.size().max_element());
        let texels =
            Rect::new(self.bounds.min * scale, self.bounds.max * scale).round_out().expand(Vec2::splat(MARGIN));
        let size = texels.size().as_uvec2();
        if self.bounds.is_empty() || !texels.is_finite() || size.min_element() == 0 || size.max_element() > SHARED_SIDE
        {
            return None;
        }
        let placement = zeno::Transform::new(scale, 0.0, 0.0, scale, -texels.min.x, -texels.min.y);
        let (coverage, _) =
            zeno::Mask::new(&self.commands[..]).transform(Some(placement)).size(size.x, size.y).render();
        let image = Image::from_alpha8(size.x, size.y, &coverage).ok()?;
        Some((image, Rect::new(texels.min / scale, texels.max / scale)))
    }
}
