//! A particle's present size, colour, frame and custom data. None is stored: they follow from its age and speed.

use std::ops::Deref;

use fearless_simd::Level;
use glam::{UVec2, Vec2, Vec3A};

use crate::{
    CustomData, Emitter, Rect, Sheet, SheetRow, SheetTiming,
    compile::{
        Plan, Rows,
        values::{Number, SpeedRange, Tint, Triple},
    },
    lanes::{Bits, F, Rgba, Simd, V3, dispatch},
    pool::{Block, Pool, blocks, row},
    random::Purpose,
};

/// An emitter's modules that change size and colour.
#[derive(Clone, Debug)]
pub struct Look {
    pub size: Option<Triple>,
    pub color: Option<Tint>,
    size_by_speed: Option<Box<(SpeedRange, Triple)>>,
    color_by_speed: Option<Box<(SpeedRange, Tint)>>,
}

impl Look {
    pub fn new(emitter: &Emitter) -> Self {
        Self {
            size: emitter.size_over_life.as_ref().map(|size| Triple::size(size, Purpose::SizeOverLife.channel())),
            color: (emitter.color_over_life.as_ref())
                .and_then(|it| Tint::unless_white(it, Purpose::ColorOverLife.channel())),
            size_by_speed: (emitter.size_by_speed.as_ref())
                .map(|by| Box::new((SpeedRange::new(by.range), Triple::size(&by.size, Purpose::BySpeed.axis(1))))),
            color_by_speed: (emitter.color_by_speed.as_ref())
                .map(|by| Box::new((SpeedRange::new(by.range), Tint::new(&by.color, Purpose::BySpeed.axis(2))))),
        }
    }

    pub fn changes_size(&self) -> bool {
        self.size.is_some() || self.size_by_speed.is_some()
    }

    pub fn needs_speed(&self) -> bool {
        self.size_by_speed.is_some() || self.color_by_speed.is_some()
    }

    #[inline(always)]
    pub fn size<S: Simd>(
        &self,
        rows: &Rows,
        block: &Block<S, impl Deref<Target = [f32]>>,
        life: F<S>,
        id: Bits<S>,
        speed: F<S>,
    ) -> V3<S> {
        let mut size = V3::all(block.get(row::SIZE));
        if let Some(row) = rows.size {
            (size.y, size.z) = (block.get(row), block.get(row + 1));
        }
        if let Some(factor) = &self.size {
            size = size * factor.at(life, id);
        }
        if let Some((range, factor)) = self.size_by_speed.as_deref() {
            size = size * factor.at(range.time(speed), id);
        }
        match rows.growth {
            Some(row) => size.times(block.get(row)),
            None => size,
        }
    }

    /// Four bytes. `speed` may be left out if no module needs it.
    #[inline(always)]
    pub fn color<S: Simd>(&self, start: Bits<S>, life: F<S>, id: Bits<S>, speed: Option<F<S>>) -> Bits<S> {
        let mut color = start;
        if let Some(tint) = &self.color {
            color = Rgba::unpack(color).times(tint.at(life, id)).pack();
        }
        if let (Some(speed), Some((range, tint))) = (speed, self.color_by_speed.as_deref()) {
            color = Rgba::unpack(color).times(tint.at(range.time(speed), id)).pack();
        }
        color
    }
}

/// Every slot's size and colour, for the passes that go one particle at a time.
#[derive(Clone, Debug)]
pub struct Looks {
    values: Pool,
    fresh: bool,
}

impl Looks {
    const SIZE: usize = 0;
    const COLOR: usize = 3;

    pub fn new(level: Level) -> Self {
        Self { values: Pool::new(level, 4), fresh: false }
    }

    pub fn expire(&mut self) {
        self.fresh = false;
    }

    pub fn bytes(&self) -> usize {
        self.values.bytes()
    }

    #[inline]
    pub fn refresh(&mut self, plan: &Plan, pool: &Pool) {
        if !std::mem::replace(&mut self.fresh, true) {
            self.work_out(plan, pool);
        }
    }

    fn work_out(&mut self, plan: &Plan, pool: &Pool) {
        #[inline(always)]
        fn fill<S: Simd>(simd: S, plan: &Plan, pool: &Pool, values: &mut Pool) {
            let rows = values.rows();
            for (block, mut out) in blocks(simd, pool.data(), pool.rows()).zip(blocks(simd, values.data_mut(), rows)) {
                let (life, id) = (block.progress().share(), block.bits(row::ID));
                let speed = if plan.look.needs_speed() { plan.rows.velocity_of(&block).length() } else { life };
                out.set_vector(Looks::SIZE, plan.look.size(&plan.rows, &block, life, id, speed));
                out.set(Looks::COLOR, plan.look.color(block.bits(row::COLOR), life, id, Some(speed)).reinterpret());
            }
        }
        self.values.mirror(pool);
        dispatch!(pool.level, simd => fill(simd, plan, pool, &mut self.values));
    }

    /// One particle's width and colour at another moment, when it had this share of its life and this speed.
    pub fn of_one(plan: &Plan, pool: &Pool, slot: usize, life: f32, speed: f32) -> (f32, [u8; 4]) {
        let first = pool.block_start(slot);
        let [sizes, colors] = dispatch!(pool.level, simd => {
            let (block, life, speed) = (pool.block(simd, first), F::splat(simd, life), F::splat(simd, speed));
            let id = block.bits(row::ID);
            let color = plan.look.color(block.bits(row::COLOR), life, id, Some(speed));
            [plan.look.size(&plan.rows, &block, life, id, speed).x.to_array(), color.reinterpret().to_array()]
        });
        (sizes[slot - first], colors[slot - first].to_le_bytes())
    }

    #[inline]
    pub fn size(&self, slot: usize) -> Vec3A {
        self.values.vector(slot, Self::SIZE)
    }

    #[inline]
    pub fn color(&self, slot: usize) -> [u8; 4] {
        self.values.bits(slot, Self::COLOR).to_le_bytes()
    }
}

/// A [`Sheet`].
#[derive(Clone, Debug)]
pub struct Frames {
    sheet: Sheet,
    /// How many frames one particle runs through.
    count: f32,
    row: SheetRow,
    progress: Number,
    speeds: SpeedRange,
    start: Option<Number>,
}

impl Frames {
    pub fn new(sheet: &Sheet) -> Self {
        let row = if sheet.sprites.is_empty() { sheet.row } else { SheetRow::All };
        let speeds = if let SheetTiming::Speed(slow, fast) = sheet.timing { Vec2::new(slow, fast) } else { Vec2::Y };
        Self {
            sheet: sheet.clone(),
            count: if row == SheetRow::All { sheet.frame_count() as f32 } else { sheet.grid.x as f32 },
            row,
            progress: Number::new(&sheet.progress, Purpose::Sheet.axis(0)),
            speeds: SpeedRange::new(speeds),
            start: Number::unless_zero(&sheet.start_frame, Purpose::Sheet.axis(1)),
        }
    }

    pub fn needs_speed(&self) -> bool {
        matches!(self.sheet.timing, SheetTiming::Speed(..))
    }

    /// A whole number.
    #[inline(always)]
    pub fn at<S: Simd>(&self, age: F<S>, life: F<S>, id: Bits<S>, speed: F<S>) -> F<S> {
        // The end of a run shows its last frame, and not the first of the next.
        const ALMOST: f32 = 0.999_999;
        let (run, zero) = (self.count * self.sheet.cycles, F::splat(age.simd(), 0.0));
        let mut frame = match self.sheet.timing {
            SheetTiming::Life => self.progress.at(life, id).min(ALMOST) * run,
            SheetTiming::Speed(..) => self.speeds.time(speed).min(ALMOST) * run,
            SheetTiming::Fps(rate) => age * rate,
        };
        if let Some(start) = &self.start {
            frame = frame + start.at(zero, id);
        }
        let frame = frame.floor();
        let frame = (frame - ((frame + 0.5) * (1.0 / self.count)).floor() * self.count).clamp(0.0, self.count - 1.0);
        match self.row {
            SheetRow::All => frame,
            SheetRow::Only(row) => frame + row as f32 * self.count,
            SheetRow::Random => {
                frame + (const { Purpose::Sheet.axis(2) }.lanes(id) * self.sheet.grid.y as f32).floor() * self.count
            }
        }
    }

    /// The texture coordinates of a frame.
    pub fn region(&self, frame: u32) -> Rect {
        let Sheet { grid, sprites, .. } = &self.sheet;
        let corner = UVec2::new(frame % grid.x, frame / grid.x).as_vec2();
        let cell = Rect::new(corner / grid.as_vec2(), (corner + 1.0) / grid.as_vec2());
        sprites.get(frame as usize).map_or(cell, |region| region.to_rect())
    }

    /// The same, as shares of the frame's own cell of the texture.
    pub fn within_cell(&self, frame: u32) -> Rect {
        self.sheet.sprites.get(frame as usize).map_or(Rect::UNIT, |region| region.within_cell())
    }
}

/// [`CustomData`].
#[derive(Clone, Debug)]
pub enum Custom {
    Numbers(Box<[Number; 4]>),
    Color(Box<Tint>),
}

impl Custom {
    pub fn new(data: &CustomData) -> Self {
        let number = |axis: usize| Number::new([&data.x, &data.y, &data.z, &data.w][axis], Purpose::Custom.axis(axis));
        match &data.color {
            Some(color) => Self::Color(Box::new(Tint::new(color, Purpose::Custom.channel()))),
            None => Self::Numbers(Box::new(std::array::from_fn(number))),
        }
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, life: F<S>, id: Bits<S>) -> [F<S>; 4] {
        match self {
            Self::Color(tint) => tint.at(life, id).0,
            Self::Numbers(numbers) => {
                let mut values = [life; 4];
                for (value, number) in values.iter_mut().zip(numbers.iter()) {
                    *value = number.at(life, id);
                }
                values
            }
        }
    }
}
