//! What a simulation holds, and when it gives it back.
//!
//! The limits on particles, points and vertices are for the whole effect, and bound what it needs at one time. Beyond
//! that it keeps memory to use again: little while it rests, and more while it plays.

use super::Simulation;
use crate::{
    compile::CompiledEmitter,
    copies::MeshCopy,
    draw::{MAX_VERTICES, PartBuffer},
    geometry::{Sprite, Vertex},
    inputs::INDICES_PER_VERTEX,
    modules::Emitter,
    part::PartSource,
    section::Section,
    simulate::EmitterState,
};

/// So many bytes are kept while it rests, so that a small effect comes and goes without allocating.
const KEPT_AT_REST: usize = 32 << 10;
/// Above so many bytes, of state or of geometry, each emitter keeps only about what it needs now.
const KEPT_AT_PLAY: usize = 64 << 20;
/// About what a renderer with no GPU holds for each face of each copy of a mesh. Counting it keeps a small file with many
/// copies of a large mesh within a host's budget.
const BYTES_PER_FACE: usize = 16;

impl Simulation {
    /// The bytes that the simulation takes: its [state](Self::state_bytes), and the [geometry](Self::geometry_bytes) that it has or
    /// that drawing it will make. A host that plays many keeps this within its budget.
    pub fn bytes(&self) -> usize {
        const MOST: usize = MAX_VERTICES * (size_of::<Vertex>() + INDICES_PER_VERTEX * size_of::<u32>())
            + Simulation::MAX_PARTICLES * size_of::<MeshCopy>();
        let to_draw = self.program.0.sources.iter().map(|&source| self.bytes_to_draw(source));
        let to_draw = if self.asleep { 0 } else { to_draw.fold(0, usize::saturating_add).min(MOST) };
        // A simulation with parameters has a program of its own.
        let emitter_bytes = size_of::<Emitter>() + size_of::<CompiledEmitter>();
        let own_program = if self.parameters.is_some() { self.states.len() * emitter_bytes } else { 0 };
        own_program + self.state_bytes() + to_draw.max(self.geometry_bytes())
    }

    /// The bytes that the simulation has allocated for particles and trails, without their geometry.
    pub fn state_bytes(&self) -> usize {
        self.states.iter().map(EmitterState::bytes).sum()
    }

    /// The bytes that the simulation has allocated for geometry. That of props belongs to the program.
    pub fn geometry_bytes(&self) -> usize {
        let drawn = self.parts.iter().filter(|part| !matches!(part.source, PartSource::Prop(_)));
        drawn.map(|part| part.geometry.bytes()).sum::<usize>()
            + self.buffers.iter().map(PartBuffer::bytes).sum::<usize>()
    }

    /// Frees what it has no use for while it sleeps, or once it has finished.
    pub(super) fn rest(&mut self) {
        self.free_beyond(KEPT_AT_REST);
    }

    /// While it sleeps or once it has finished, frees even the little that it keeps in order to start again quickly.
    pub fn shrink(&mut self) {
        if self.asleep || self.finish_reported {
            self.free_beyond(0);
        }
    }

    fn free_beyond(&mut self, kept_bytes: usize) {
        if self.geometry_bytes() > kept_bytes {
            self.parts.clear();
            self.buffers.iter_mut().for_each(PartBuffer::free);
            self.drawn = false;
        }
        let outlived = self.asleep && self.backlog > f64::from(self.program.0.bounds.longest_lifetime);
        if (self.finish_reported || outlived) && self.state_bytes() > kept_bytes {
            for state in &mut self.states {
                state.clear();
                state.trim();
            }
        }
    }

    /// Call it before a step. Emitters that peak in turn would otherwise each keep the memory of their peak.
    #[inline]
    pub(super) fn trim_state(&mut self) {
        if self.states.len() > 1 && self.state_bytes() > KEPT_AT_PLAY {
            self.states.iter_mut().for_each(EmitterState::trim);
        }
    }

    /// The same for geometry, before it is drawn again.
    #[inline]
    pub(super) fn trim_geometry(&mut self) {
        if self.states.len() > 1 && self.geometry_bytes() > KEPT_AT_PLAY {
            self.return_parts();
            for index in 0..self.buffers.len() {
                let needed = self.bytes_to_draw(self.program.0.sources[index]);
                self.buffers[index].trim(2 * needed + KEPT_AT_REST);
            }
        }
    }

    /// What a part takes with its true outline.
    fn bytes_to_draw(&self, source: PartSource) -> usize {
        match source {
            PartSource::Particles(index) => {
                let live = self.states[index].pool.live;
                match self.program.0.emitters[index].draw.as_ref().and_then(|draw| draw.instanced.as_ref()) {
                    Some(set) => {
                        let faces = live.min(MAX_VERTICES / set.weight) * set.most_faces as usize;
                        live * size_of::<MeshCopy>() + faces * BYTES_PER_FACE
                    }
                    None => live * size_of::<Sprite>(),
                }
            }
            PartSource::Trails(index) => {
                let state = &self.states[index];
                let points = state.trails.as_ref().map_or(state.pool.live, |trails| trails.point_count());
                points.min(MAX_VERTICES / 2) * size_of::<Section>()
            }
            PartSource::Prop(_) => 0,
        }
    }
}
