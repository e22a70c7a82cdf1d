//! The memory that a scene may take: one count of bytes for all that can grow.
//!
//! Descriptions and files are counted when they are added, and refused if they do not fit. What effects, texts, lines, models
//! and the draw list take is counted as it grows, and what does not fit is left out and reported.

mod forecast;
mod sizes;

pub(crate) use self::{
    forecast::{Cost, check_nested_room, check_room, copies},
    sizes::{DRAW, LINK_LEVEL, filters_bytes, painted_look, shaped_text, stroked_line},
};
use crate::{
    content::BuildError,
    desc::{InvalidValue, MAX_BYTES},
};

/// How much may be added to [`Budget::live`] before what is out of view gives its memory back.
const TRIM_THRESHOLD: usize = 32 << 20;

#[derive(Default)]
pub(crate) struct Budget {
    /// The sum of each node's `bytes`.
    pub nodes: usize,
    /// Images, meshes, models, effects and fonts.
    pub files: usize,
    /// Particles, trails, shaped texts, glyphs, and the triangles of lines and models.
    live: usize,
    /// The part of `live` that is pictures of glyphs.
    #[cfg(feature = "text")]
    glyphs: usize,
    /// The least that `live` has been since memory was last given back.
    min_live: usize,
    /// The draw list of the present or the last painting.
    draws: usize,
    /// Whether the budget has run out in this frame. Nothing more grows then, even if stopping an effect has made room.
    ran_out_this_frame: bool,
    has_run_out: bool,
}

impl Budget {
    /// What the nodes take, and all that they have made.
    pub fn for_nodes(&self) -> usize {
        self.nodes + self.live
    }

    pub fn used(&self) -> usize {
        self.for_nodes() + self.files + self.draws
    }

    pub fn room(&self) -> usize {
        MAX_BYTES.saturating_sub(self.used())
    }

    /// The room for what grows while the scene plays, which is none once the budget has run out in this frame.
    pub fn room_to_grow(&self) -> usize {
        if self.ran_out_this_frame { 0 } else { self.room() }
    }

    /// Refuses a description that needs this many more bytes than there is room for.
    pub fn check(&self, bytes: usize) -> Result<(), BuildError> {
        if self.used().saturating_add(bytes) <= MAX_BYTES { Ok(()) } else { Err(too_large("")) }
    }

    pub fn begin_frame(&mut self) {
        self.ran_out_this_frame = false;
    }

    pub fn begin_painting(&mut self) {
        self.draws = 0;
        self.ran_out_this_frame = false;
    }

    /// Changes what one holder has to `bytes`, and says whether the scene still fits.
    pub fn hold(&mut self, held: &mut usize, bytes: usize) -> bool {
        let before = std::mem::replace(held, bytes);
        self.live = self.live - before + bytes;
        self.min_live = self.min_live.min(self.live);
        bytes <= before || self.allows(0)
    }

    /// Counts the pictures of glyphs, which other copies of the scene add to as well.
    #[cfg(feature = "text")]
    pub fn hold_glyphs(&mut self, bytes: usize) {
        let mut held = std::mem::replace(&mut self.glyphs, bytes);
        self.hold(&mut held, bytes);
    }

    /// Counts something that goes into the draw list, if it fits.
    pub fn draw(&mut self, bytes: usize) -> bool {
        let fits = self.allows(bytes);
        self.draws += if fits { bytes } else { 0 };
        fits
    }

    /// Whether this many more bytes fit. If not, the caller leaves something out.
    pub fn allows(&mut self, bytes: usize) -> bool {
        if self.used().saturating_add(bytes) > MAX_BYTES {
            self.run_out();
        }
        !self.ran_out_this_frame
    }

    pub fn run_out(&mut self) {
        self.ran_out_this_frame = true;
        if !std::mem::replace(&mut self.has_run_out, true) {
            log::warn!("the scene {}, so some of it is left out", Self::shortage());
        }
    }

    pub fn has_run_out(&self) -> bool {
        self.has_run_out
    }

    pub fn forget_shortage(&mut self) {
        self.has_run_out = false;
    }

    /// Whether it is time for what is out of view to give its memory back. Call [`Self::mark_trimmed`] afterwards.
    pub fn needs_trim(&self) -> bool {
        self.live > self.min_live + TRIM_THRESHOLD
    }

    pub fn mark_trimmed(&mut self) {
        self.min_live = self.live;
    }

    pub fn shortage() -> String {
        format!(
            "needs more than {} MiB for its nodes, files, particles, glyphs and triangles, which is its budget",
            MAX_BYTES >> 20
        )
    }
}

fn too_large(field: impl Into<emberlay_base::describe::FieldPath>) -> BuildError {
    let problem = format!("would make the scene need more than {} MiB, which is its budget", MAX_BYTES >> 20);
    BuildError::TooLarge(InvalidValue::at(field, problem))
}
