//! Taking an edited description while playing.

use std::sync::Arc;

use super::Simulation;
use crate::{
    draw::PartBuffer,
    modules::Emitter,
    part::{Event, PartSource},
    program::Program,
    simulate::{EmitterEdit, EmitterState},
};

impl Simulation {
    /// Plays an edited effect from now on, without starting again. The same description changes nothing.
    ///
    /// The clock, the seed, the node's place and the live particles carry on. What acts over a particle's life, such as
    /// forces, curves and drawing, changes at once. Start values, such as `size` and `lifetime`, are those of a
    /// particle's birth: [`seek`](Self::seek) to the present [`time`](Self::time) to see the edit on all particles.
    ///
    /// - An emitter is recognised by its description, or else by its name, or else by its place among the rest.
    /// - An emitter that has begun keeps its place in its loop when its timing changes.
    /// - An added emitter joins at the present time. A removed one takes its particles with it.
    /// - Lowering `max_particles` removes the youngest particles beyond the new number, with no event.
    /// - An effect that has finished plays on if the edit gives it more to emit.
    /// - [Parameters](Self::set_parameter) keep their values.
    /// - After a [`restart`](Self::restart), the particles are those of a new simulation of `program`.
    pub fn set_program(&mut self, program: &Program) {
        if Arc::ptr_eq(&self.given_program().0, &program.0) {
            return;
        }
        let old_indices = match_emitters(&self.given_program().effect().emitters, &program.effect().emitters);
        let program = self.parameters.as_mut().map_or_else(|| program.clone(), |live| live.rebind_to(program));
        self.replace_program(program, &old_indices);
    }

    /// `old_indices` says which of the old emitters each new one continues.
    pub(super) fn replace_program(&mut self, program: Program, old_indices: &[Option<usize>]) {
        let awaits_first_step = self.awaits_first_step();
        let old = std::mem::replace(&mut self.program, program);
        self.keep_states(&old, old_indices);
        self.keep_buffers(&old, old_indices);
        self.events.retain_mut(|event| match event {
            Event::Arrived { emitter } => {
                old_indices.iter().position(|&old| old == Some(*emitter)).map(|index| *emitter = index).is_some()
            }
            Event::Finished => true,
        });
        self.finish_edit(awaits_first_step);
    }

    pub(super) fn awaits_first_step(&self) -> bool {
        self.time() == 0.0
            && self.backlog == f64::from(self.program.0.warm_up)
            && !self.stopped
            && self.states.iter().all(EmitterState::is_empty)
    }

    /// Brings the clock, the target and sleep into line with a program that has changed.
    pub(super) fn finish_edit(&mut self, awaited_first_step: bool) {
        if awaited_first_step {
            self.backlog = self.program.0.warm_up.into();
            self.time = 0.0 - self.backlog;
        }
        self.update_emission_end();
        self.finish_reported &= !self.is_emitting();
        if !self.program.0.attracts {
            self.target = None;
            self.last_target = None;
        }
        if self.asleep && self.program.0.bounds.reach.is_none() {
            self.wake();
        }
    }

    /// Gives each emitter the state that it had in `old`, or a new one.
    fn keep_states(&mut self, old: &Program, old_indices: &[Option<usize>]) {
        let time = self.time();
        let mut keys_in_use: Vec<u32> = self.states.iter().map(|state| state.key).collect();
        let mut old_states: Vec<_> = self.states.drain(..).map(Some).collect();
        let new = &*self.program.0;
        for (index, (description, emitter)) in new.effect.emitters.iter().zip(&new.emitters).enumerate() {
            // Keys follow from indices, and a moved emitter keeps its key. No other emitter may repeat its particles.
            let mut unused_key = || {
                let mut keys = (index..).map(|index| EmitterState::key_of(description, self.seed, index));
                let key = keys.find(|key| description.seed.is_some() || !keys_in_use.contains(key)).unwrap_or_default();
                keys_in_use.push(key);
                key
            };
            let kept = old_indices[index].and_then(|old_index| Some((old_index, old_states[old_index].take()?)));
            self.states.push(match kept {
                Some((old_index, mut state)) => {
                    let old_description = &old.effect().emitters[old_index];
                    if description.seed != old_description.seed {
                        state.key = unused_key();
                    }
                    let old_emitter = &old.0.emitters[old_index];
                    state.apply_edit(&EmitterEdit {
                        old_description,
                        old_emitter,
                        description,
                        emitter,
                        time,
                        pose: &self.pose,
                    });
                    state
                }
                None => {
                    let mut state = EmitterState::new(emitter, self.level);
                    state.key = unused_key();
                    state.rewind(description, emitter);
                    state
                }
            });
        }
    }

    /// Gives each part the buffer that it had in `old`, with its memory and the scale that it was last painted at.
    fn keep_buffers(&mut self, old: &Program, old_indices: &[Option<usize>]) {
        self.return_parts();
        let mut old_buffers = std::mem::take(&mut self.buffers);
        let kept = |source: &PartSource| {
            let old_source = match *source {
                PartSource::Particles(index) => PartSource::Particles(old_indices[index]?),
                PartSource::Trails(index) => PartSource::Trails(old_indices[index]?),
                PartSource::Prop(_) => return None,
            };
            let index = old.0.sources.iter().position(|&source| source == old_source)?;
            Some(std::mem::take(&mut old_buffers[index]))
        };
        self.buffers = self.program.0.sources.iter().map(kept).map(Option::unwrap_or_default).collect();
        self.buffers.iter_mut().for_each(PartBuffer::clear);
        self.drawn = false;
    }
}

/// For each of the `new` emitters, the index of the `old` one that it continues.
fn match_emitters(old: &[Emitter], new: &[Emitter]) -> Vec<Option<usize>> {
    let mut matching = Matching { old_indices: vec![None; new.len()], unmatched: (0..old.len()).collect() };
    matching.pair(|from, to| from == to && old[from] == new[to]);
    matching.pair(|from, to| old[from] == new[to]);
    matching.pair(|from, to| !new[to].name.is_empty() && old[from].name == new[to].name);
    matching.pair(|from, to| old[from].clone().name(new[to].name.as_str()) == new[to]);
    // As many came as went, so each was probably renamed and edited at once. Otherwise only the nameless are paired.
    let same_count = old.len() == new.len();
    matching.pair(|from, to| same_count || old[from].name == new[to].name);
    matching.old_indices
}

/// Old and new emitters, as far as they have been paired.
struct Matching {
    old_indices: Vec<Option<usize>>,
    /// The old emitters that are left, in order.
    unmatched: Vec<usize>,
}

impl Matching {
    /// Gives each new emitter that is left the first old one for which `is_match(old index, new index)` holds.
    fn pair(&mut self, is_match: impl Fn(usize, usize) -> bool) {
        for (new_index, old_index) in self.old_indices.iter_mut().enumerate().filter(|(_, old)| old.is_none()) {
            let found = self.unmatched.iter().position(|&candidate| is_match(candidate, new_index));
            *old_index = found.map(|position| self.unmatched.remove(position));
        }
    }
}
