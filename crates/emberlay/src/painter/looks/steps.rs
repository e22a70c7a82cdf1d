//! Carries out actions, as layers of steps.

use std::ops::Range;

use glam::{Affine2, Mat3, UVec2, Vec2};

use super::actions::{Action, Operation};
use crate::{
    Filter, Rect,
    list::{
        Beyond, DrawCommand, Extras, Join, Kernel, Layer, LayerContent, LayerKind, PixelOps, Source, Step, StepInput,
        Texture, texels_in,
    },
    look::{projected, signed},
    painter::{Painter, fills::share_of},
};

/// Texels in a look's space. Those of a blurred picture are larger than its pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub origin: Vec2,
    /// The size of each, in pixels.
    pub texel: Vec2,
    pub size: UVec2,
}

impl Grid {
    pub fn bounds(self) -> Rect {
        Rect::new(self.origin, self.origin + self.texel * self.size.as_vec2())
    }

    /// The texels of this size that cover an area, and of which one has its corner at `anchor`.
    pub fn covering(area: Rect, anchor: Vec2, texel: Vec2) -> Option<Self> {
        /// An edge that is this near to a texel's, in texels, takes no further one.
        const ROUNDING: f32 = 1e-3;
        let first = ((area.min - anchor) / texel + ROUNDING).floor();
        let size = (((area.max - anchor) / texel - ROUNDING).ceil() - first).as_uvec2();
        (!area.is_empty() && area.is_finite() && size.min_element() > 0).then(|| Self {
            origin: anchor + first * texel,
            texel,
            size,
        })
    }

    fn pixel_from_texel(self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.texel, 0.0, self.origin)
    }
}

/// A layer, and where it lies in a look's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Picture {
    layer: u32,
    pub grid: Grid,
}

impl Picture {
    pub fn of_pixels(layer: u32, bounds: Rect) -> Self {
        Self { layer, grid: Grid { origin: bounds.min, texel: Vec2::ONE, size: bounds.size().as_uvec2() } }
    }

    pub fn bounds(self) -> Rect {
        self.grid.bounds()
    }

    pub fn moved(self, offset: Vec2) -> Self {
        Self { grid: Grid { origin: self.grid.origin + offset, ..self.grid }, ..self }
    }

    /// The picture as a step on another grid reads it.
    fn input(self, reader: Grid, beyond: Beyond) -> StepInput {
        let Grid { origin, texel, .. } = self.grid;
        // All places beyond a layer read the same, and renderers count texels in integers.
        let offset = ((reader.origin - origin) / texel).map(|side| signed(side, StepInput::FAR));
        let texel_from_pixel = Affine2::from_scale_angle_translation(reader.texel / texel, 0.0, offset);
        StepInput { layer: self.layer, texel_from_pixel, beyond }
    }
}

/// A picture on its way through a list of actions.
pub(super) struct Chain {
    /// `None` once nothing is left of it.
    pub picture: Option<Picture>,
    /// The operations that have yet to be applied to it.
    pending: Range<u32>,
    kind: LayerKind,
    /// No step reaches beyond this.
    pub room: Rect,
    beyond: Beyond,
    share_from_pixel: Affine2,
}

/// What the last step of an action does after its kernel.
#[derive(Clone)]
pub(super) struct Ending {
    ops: Range<u32>,
    base: Option<(Picture, Join)>,
}

impl Ending {
    pub const NONE: Self = Self { ops: 0..0, base: None };

    pub fn is_none(&self) -> bool {
        self.ops.is_empty() && self.base.is_none()
    }
}

impl Chain {
    pub fn new(picture: Picture, kind: LayerKind, room: Rect, beyond: Beyond, share_from_pixel: Affine2) -> Self {
        Self { picture: Some(picture), pending: 0..0, kind, room, beyond, share_from_pixel }
    }

    /// The operations that are left for the picture's draw, whose pixels lead to the look's by this transform.
    pub fn pending_ops(&self, look_from_pixel: Affine2) -> Option<PixelOps> {
        let share_from_pixel = self.share_from_pixel * look_from_pixel;
        (!self.pending.is_empty()).then(|| PixelOps { ops: self.pending.clone(), share_from_pixel })
    }

    /// The pixels of an action's last step, whose kernel gives nothing outside `area`.
    pub fn last_grid(&self, area: Rect, ending: &Ending) -> Option<Grid> {
        let area = match ending.base {
            None => area,
            Some((base, Join::Under | Join::Over)) => area.union(base.bounds()),
            Some((base, Join::Onto(_))) => base.bounds(),
        };
        Grid::covering(area.intersect(self.room), Vec2::ZERO, Vec2::ONE)
    }
}

impl Painter<'_> {
    pub(super) fn run_actions(&mut self, chain: &mut Chain, actions: Range<usize>) {
        for index in actions {
            let Action { ops_before, operation, ops, join, has_moving_ops } =
                self.list.scratch.looks.actions[index].clone();
            let Some(operation) = operation else {
                // The operations of one list of filters follow each other.
                chain.pending = if chain.pending.is_empty() { ops } else { chain.pending.start..ops.end };
                continue;
            };
            let Some(base) = self.flush(chain) else { return };
            let ending = Ending { ops, base: join.map(|join| (base, join)) };
            let result = self.with_ops(chain, base, ops_before).and_then(|source| {
                if !has_moving_ops {
                    return self.operate(chain, source, operation, &ending);
                }
                let still = self.operate(chain, source, operation, &Ending::NONE).map(|still| self.keep(still))?;
                self.copy(chain, still, &ending)
            });
            chain.picture = result.map(|result| self.keep(result));
        }
    }

    fn operate(&mut self, chain: &Chain, source: Picture, operation: Operation, ending: &Ending) -> Option<Picture> {
        match operation {
            Operation::Blur { deviation, offset } => self.blur(chain, source, deviation, offset, ending),
            Operation::Spread { radius, inward } => self.spread(chain, source, radius, inward, ending),
            Operation::Mirror { part, transform } => {
                let grid = chain.last_grid(source.bounds().intersect(part).transform(transform), ending)?;
                let mirrored = Grid {
                    origin: transform.transform_point2(source.grid.origin),
                    texel: transform.matrix2 * source.grid.texel,
                    ..source.grid
                };
                let source = Picture { grid: mirrored, ..source };
                Some(self.push_step(chain, source, Kernel::COPY, grid, ending))
            }
            Operation::Kernel(mut kernel, reach) => {
                let grid = chain.last_grid(source.bounds().expand(reach), ending)?;
                if let Kernel::Pixelate { origin, .. } = &mut kernel {
                    *origin -= grid.origin;
                }
                Some(self.push_step(chain, source, kernel, grid, ending))
            }
        }
    }

    /// Takes the picture through a projection, into pixels of which only the `visible` ones are needed.
    pub(super) fn project(&mut self, chain: &mut Chain, projection: Mat3, visible: Rect) {
        let Some(source) = self.flush(chain) else { return };
        let seen = projected(source.bounds(), projection).expand(Vec2::ONE);
        // A small picture is made whole, so that it stays the same while it scrolls.
        let is_small = seen.size().cmple(self.viewport.size.as_vec2()).all();
        let grid = Grid::covering(if is_small { seen } else { seen.intersect(visible) }, Vec2::ZERO, Vec2::ONE);
        chain.picture = grid.map(|grid| {
            let pixel_from_texel =
                Mat3::from_translation(-grid.origin) * projection * Mat3::from(source.grid.pixel_from_texel());
            // The matrix leads to the texels itself, so the input is placed on the step's own pixels.
            let source = Picture { grid: Grid { size: source.grid.size, ..grid }, ..source };
            // No filter follows, and the box's place on the target would keep the picture from being known again.
            chain.share_from_pixel = grid.pixel_from_texel().inverse();
            let kernel = Kernel::Project(pixel_from_texel.inverse());
            let picture = self.push_step(chain, source, kernel, grid, &Ending::NONE);
            self.keep(picture)
        });
    }

    /// Applies the pending operations.
    fn flush(&mut self, chain: &mut Chain) -> Option<Picture> {
        let pending = std::mem::take(&mut chain.pending);
        chain.picture = self.with_ops(chain, chain.picture?, pending);
        chain.picture
    }

    fn with_ops(&mut self, chain: &Chain, picture: Picture, ops: Range<u32>) -> Option<Picture> {
        if ops.is_empty() { Some(picture) } else { self.copy(chain, picture, &Ending { ops, base: None }) }
    }

    pub(super) fn copy(&mut self, chain: &Chain, source: Picture, ending: &Ending) -> Option<Picture> {
        let grid = chain.last_grid(source.bounds(), ending)?;
        Some(self.push_step(chain, source, Kernel::COPY, grid, ending))
    }

    fn keep(&mut self, picture: Picture) -> Picture {
        self.list.layers[picture.layer as usize].is_kept = true;
        picture
    }

    pub(super) fn push_step(
        &mut self,
        chain: &Chain,
        source: Picture,
        kernel: Kernel,
        grid: Grid,
        ending: &Ending,
    ) -> Picture {
        let list = &mut *self.list;
        list.filter_work += texels_in(grid.size) * kernel.work();
        list.steps.push(Step {
            input: source.input(grid, chain.beyond),
            kernel,
            ops: PixelOps {
                ops: ending.ops.clone(),
                share_from_pixel: chain.share_from_pixel * grid.pixel_from_texel(),
            },
            base: ending.base.map(|(base, join)| (base.input(grid, chain.beyond), join)),
        });
        let content = LayerContent::Step(list.steps.len() as u32 - 1);
        let layer = Layer::new(Rect::from_size(grid.size.as_vec2()), chain.kind, content, 0..0);
        list.scratch.layer_texels += layer.texels();
        list.layers.push(layer);
        Picture { layer: list.layers.len() as u32 - 1, grid }
    }

    /// Makes a draw show a picture within its bounds.
    pub(super) fn show_picture(&mut self, draw: &mut DrawCommand, picture: Picture, ops: Option<PixelOps>) {
        let Grid { origin, texel, size } = picture.grid;
        let is_on_pixels = texel == Vec2::ONE && origin == origin.round();
        let filter = if is_on_pixels { Filter::Nearest } else { Filter::Smooth };
        draw.primitives = self.push_box_sprite(draw.bounds);
        draw.uv_transform = share_of(picture.bounds(), draw.bounds);
        draw.texture =
            Some(self.push_texture(Texture { filter, ..Texture::whole(Source::Layer(picture.layer), size) }));
        draw.has_no_overlaps = true;
        if ops.is_some() {
            draw.extras = Some(self.list.extras.len() as u32);
            self.list.extras.push(Extras { ops, ..Extras::default() });
        }
    }
}
