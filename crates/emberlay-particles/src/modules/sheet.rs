//! Texture sheets: which frame a particle shows.

use emberlay_base::{
    Curve,
    describe::{Describe, InvalidValue},
};
use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{
    Purpose,
    interface::{Compiler, Module, Sample},
    reach::EmitterReach,
};
use crate::{
    geometry::{FrameBlend, Sprite},
    lanes::{F, Simd},
    step::Needs,
    values::{CompiledValue, Region, SpeedRange, Value},
};

/// Cuts the texture into frames, and shows one at a time.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(check = Self::check_frames)]
#[non_exhaustive]
pub struct Sheet {
    /// Columns and rows. Frame 0 is at the top left. There may be 4096 frames at most.
    #[describe(default = UVec2::ONE, range = 1..=4096)]
    pub grid: UVec2,
    /// A list of frames, instead of the grid.
    pub sprites: Vec<Region>,
    /// Which of the grid's frames a particle uses.
    pub row: SheetRow,
    /// What moves a particle through the frames.
    pub timing: SheetTiming,
    /// With `Life` timing: how far through its frames a particle is, from 0 to 1. `(0, 1)` holds a random frame.
    #[describe(default = Value::Curve(Curve::line(0.0, 1.0)), even_keys = Numbers)]
    pub progress: Value,
    /// How many frames in a particle starts.
    pub start_frame: Value,
    /// How often `Life` or `Speed` timing runs through.
    #[describe(default = 1.0, range = 0..)]
    pub cycles: f32,
    /// Whether each frame fades into the next, so that few frames play smoothly.
    pub blend_frames: bool,
}

impl Sheet {
    /// How many frames the texture is cut into.
    pub fn frame_count(&self) -> usize {
        if self.sprites.is_empty() { self.grid.x as usize * self.grid.y as usize } else { self.sprites.len() }
    }

    /// How particles name a mix of two frames. `None` if frames do not blend, or are too many to leave room for a mix.
    pub fn frame_blend(&self) -> Option<FrameBlend> {
        let frames = u32::try_from(self.frame_count()).ok().filter(|_| self.blend_frames)?;
        let is_by_row = self.sprites.is_empty() && self.row != SheetRow::All;
        FrameBlend::new(frames, if is_by_row { self.grid.x } else { frames })
    }

    fn check_frames(&self) -> Result<(), InvalidValue> {
        if self.frame_count() > Sprite::FRAMES as usize {
            let found = format_args!("{} frames", self.frame_count());
            return Err(InvalidValue::new(found, format_args!("at most {}", Sprite::FRAMES)));
        }
        match self.row {
            SheetRow::Only(row) if row >= self.grid.y => {
                Err(InvalidValue::new(row, format_args!("below {}, the number of rows", self.grid.y)).within("row"))
            }
            _ => Ok(()),
        }
    }
}

/// Which of a grid's frames a particle uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum SheetRow {
    /// All of them, row by row.
    #[default]
    All,
    /// This row, from 0 at the top.
    Only(u32),
    /// A row of its own.
    Random,
}

/// What moves a particle through a sheet's frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum SheetTiming {
    /// The particle's life, by the sheet's `progress`.
    #[default]
    Life,
    /// The particle's speed: the first frame at the first speed, and the last at the second.
    Speed(#[describe(unit = UnitsPerSecond)] f32, #[describe(default = 100.0, unit = UnitsPerSecond)] f32),
    /// The particle's age, at this many frames a second.
    Fps(#[describe(default = 30.0, unit = PerSecond)] f32),
}

/// The compiled form of [`Sheet`].
#[derive(Clone, Debug)]
pub struct CompiledSheet {
    sheet: Sheet,
    /// How many frames one particle runs through.
    count: f32,
    row: SheetRow,
    progress: CompiledValue,
    speeds: SpeedRange,
    start: Option<CompiledValue>,
    blend: Option<FrameBlend>,
}

impl Module for CompiledSheet {
    type Description = Sheet;

    fn compile(sheet: &Sheet, _: &mut Compiler) -> Option<Self> {
        let row = if sheet.sprites.is_empty() { sheet.row } else { SheetRow::All };
        let speeds = if let SheetTiming::Speed(slow, fast) = sheet.timing { Vec2::new(slow, fast) } else { Vec2::Y };
        Some(Self {
            sheet: sheet.clone(),
            count: if row == SheetRow::All { sheet.frame_count() as f32 } else { sheet.grid.x as f32 },
            row,
            progress: CompiledValue::new(&sheet.progress, Purpose::Sheet.axis(0)),
            speeds: SpeedRange::new(speeds),
            start: CompiledValue::unless_zero(&sheet.start_frame, Purpose::Sheet.axis(1)),
            blend: sheet.frame_blend(),
        })
    }

    fn needs(&self, needs: &mut Needs) {
        needs.full_draw = true;
        needs.reads_speed |= matches!(self.sheet.timing, SheetTiming::Speed(..));
    }

    fn reach(&self, _: &Sheet, _: &mut EmitterReach) {}
}

impl CompiledSheet {
    /// The frame, as a whole number. If frames blend, the number also holds the mix; see [`FrameBlend`].
    #[inline(always)]
    pub fn at<S: Simd>(&self, age: F<S>, Sample { id, life, speed }: Sample<S>) -> F<S> {
        /// The end of a run shows its last frame, and not the first of the next.
        const ALMAX_ONE: f32 = 0.999_999;
        /// Frames before the end of a run, with some room for rounding.
        const LAST_FRAME_FROM: f32 = 1.001;
        let run = self.count * self.sheet.cycles;
        let zero = F::splat(age.simd(), 0.0);
        let played = match self.sheet.timing {
            SheetTiming::Life => self.progress.at(life, id).min(ALMAX_ONE) * run,
            SheetTiming::Speed(..) => self.speeds.time(speed).min(ALMAX_ONE) * run,
            SheetTiming::Fps(rate) => age * rate,
        };
        let mut position = played;
        if let Some(start) = &self.start {
            position = position + start.at(zero, id);
        }
        let whole = position.floor();
        let mut frame =
            (whole - ((whole + 0.5) * (1.0 / self.count)).floor() * self.count).clamp(0.0, self.count - 1.0);
        if let Some(blend) = self.blend {
            let mut share = position - whole;
            if !matches!(self.sheet.timing, SheetTiming::Fps(_)) {
                // The last frame that a particle reaches stays, where it would fade into the first again.
                share = (played - share).lt(run - LAST_FRAME_FROM).select(share, 0.0);
            }
            let steps = blend.steps() as f32;
            frame = frame + (share * steps).floor().clamp(0.0, steps - 1.0) * blend.frames() as f32;
        }
        match self.row {
            SheetRow::All => frame,
            SheetRow::Only(row) => frame + row as f32 * self.count,
            SheetRow::Random => {
                frame + (const { Purpose::Sheet.axis(2) }.lanes(id) * self.sheet.grid.y as f32).floor() * self.count
            }
        }
    }
}
