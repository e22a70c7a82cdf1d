//! A layer's transitions. Those through the entry or exit of a state machine are joined into direct ones.

use emberlay::motion::{Condition, MAX_TRANSITIONS, Motion, Transition};

use super::{
    controller::{Layer, State},
    library::{Found, Library},
};
use crate::{effect::tidy, source::Field};

// A condition's `m_ConditionMode`.
const IF: i64 = 1;
const IF_NOT: i64 = 2;
const GREATER: i64 = 3;
const LESS: i64 = 4;
const EQUAL: i64 = 6;
/// How many entries and exits one transition may pass, with all of its branches.
const MAX_JUNCTIONS: usize = 64;

struct Reader<'a, 'b> {
    layer: &'a Layer,
    motion: &'a mut Motion,
    library: &'a mut Library<'b>,
    animator: &'a Field<'a>,
    junctions: usize,
}

/// Adds the layer's transitions, of which those from any state come first, as in Unity.
pub(super) fn add<'a>(layer: &'a Layer, motion: &'a mut Motion, library: &'a mut Library, animator: &'a Field<'a>) {
    let mut reader = Reader { layer, motion, library, animator, junctions: 0 };
    for (index, (machine, _)) in layer.machines.iter().enumerate() {
        for found in reader.listed(machine, &machine.fields(animator).get("m_AnyStateTransitions")) {
            reader.add(&found, None, index);
        }
    }
    for state in &layer.states {
        for found in reader.listed(&state.found, &state.found.fields(animator).get("m_Transitions")) {
            reader.add(&found, Some(state), state.machine);
        }
    }
    if let Some((root, _)) = layer.machines.first()
        && let Some(entry) = root.fields(animator).get("m_EntryTransitions").items().next()
    {
        entry.approximated("the layer starts in its default state, whatever the transitions from its entry say");
    }
    if let Some(first) = layer.states.first().filter(|first| first.cycle_offset > 0.0) {
        first.found.fields(animator).get("m_CycleOffset").dropped("the default state starts at the start of its clip");
    }
}

impl Reader<'_, '_> {
    /// The transitions in a list that are not muted, by themselves or by another's solo.
    fn listed(&mut self, holder: &Found, list: &Field) -> Vec<Found> {
        let all = list.items().filter_map(|item| self.library.find(&holder.file, &item, "the transition is left out"));
        let mut all: Vec<_> = all.collect();
        let is_set = |found: &Found, key| found.fields(self.animator).flag(key, false);
        let has_solo = all.iter().any(|found| is_set(found, "m_Solo"));
        all.retain(|found| !is_set(found, "m_Mute") && (!has_solo || is_set(found, "m_Solo")));
        all
    }

    fn add(&mut self, found: &Found, from: Option<&State>, machine: usize) {
        let saved = found.fields(self.animator);
        let source = from.map(|from| &self.motion.timelines[from.timeline]);
        let lap = source.and_then(|it| Some(it.duration? / it.speed)).filter(|lap| lap.is_finite()).unwrap_or(1.0);
        let unit = if saved.flag("m_HasFixedDuration", false) { 1.0 } else { lap };
        let mut transition = Transition::new()
            .fade(tidy(((saved.number("m_TransitionDuration", 0.0) * unit).clamp(0.0, 1e6) * 1e4).round() / 1e4))
            .offset(saved.fraction("m_TransitionOffset", 0.0));
        transition.from = source.map(|source| source.name.clone());
        transition.exit_time = saved.flag("m_HasExitTime", false).then(|| saved.number("m_ExitTime", 1.0).max(0.0));
        // With neither, Unity never takes it.
        if transition.exit_time.is_none() && saved.get("m_Conditions").items().next().is_none() {
            return;
        }
        let first = self.motion.transitions.len();
        self.junctions = 0;
        self.follow(found, transition, machine);
        if from.is_none() {
            self.spell_out_sources(first, saved.flag("m_CanTransitionToSelf", true));
        }
        if self.motion.transitions.len() > MAX_TRANSITIONS {
            self.motion.transitions.truncate(MAX_TRANSITIONS);
            self.animator.dropped(format!("an animator has at most {MAX_TRANSITIONS} transitions"));
        }
    }

    /// Gives each transition from any state, from the one at `first`, a copy for each source if it must have a `from`.
    fn spell_out_sources(&mut self, first: usize, restarts: bool) {
        for transition in self.motion.transitions.split_off(first) {
            if if transition.trigger.is_some() { restarts } else { !transition.when.is_empty() } {
                self.motion.transitions.push(transition);
                continue;
            }
            let names = self.layer.states.iter().map(|state| &self.motion.timelines[state.timeline].name);
            let sources = names.filter(|name| restarts || **name != transition.to);
            self.motion.transitions.extend(sources.map(|name| transition.clone().from(name)));
        }
    }

    /// Adds a saved transition's conditions to one on its way, which is in the machine at this index, and goes on to its end.
    fn follow(&mut self, found: &Found, mut transition: Transition, machine: usize) {
        let saved = found.fields(self.animator);
        saved.get("m_Conditions").items().for_each(|condition| self.add_condition(&condition, &mut transition));
        let inner = saved.value.get("m_DstStateMachine").local_id();
        if saved.flag("m_IsExit", false) {
            self.exit(machine, transition);
        } else if saved.reference("m_DstState").is_some() {
            self.arrive(&saved.get("m_DstState"), transition);
        } else if let Some(inner) = self.layer.machines.iter().position(|(machine, _)| Some(machine.id) == inner) {
            self.enter(inner, transition);
        }
    }

    fn arrive(&mut self, state: &Field, transition: Transition) {
        let Some(to) = self.layer.states.iter().find(|known| Some(known.found.id) == state.value.local_id()) else {
            return;
        };
        let offset = transition.offset + to.cycle_offset;
        let name = &self.motion.timelines[to.timeline].name;
        self.motion.transitions.push(transition.to(name).offset(if offset > 1.0 { offset - 1.0 } else { offset }));
    }

    fn enter(&mut self, machine: usize, transition: Transition) {
        let found = &self.layer.machines[machine].0;
        let fields = found.fields(self.animator);
        self.branch(found, &fields.get("m_EntryTransitions"), &transition, machine);
        self.arrive(&fields.get("m_DefaultState"), transition);
    }

    /// An inner machine's exit leads where the one around it says, or else to that one's entry.
    fn exit(&mut self, machine: usize, transition: Transition) {
        let (inner, outer) = &self.layer.machines[machine];
        let Some(outer) = *outer else { return self.enter(machine, transition) };
        let found = &self.layer.machines[outer].0;
        let mut lists = found.fields(self.animator).get("m_StateMachineTransitions").items();
        if let Some(list) = lists.find(|list| list.value.get("first").local_id() == Some(inner.id)) {
            self.branch(found, &list.get("second"), &transition, outer);
        }
        self.enter(outer, transition);
    }

    fn branch(&mut self, holder: &Found, list: &Field, transition: &Transition, machine: usize) {
        for next in self.listed(holder, list) {
            self.junctions += 1;
            if self.junctions > MAX_JUNCTIONS {
                return list.dropped("its transitions lead round in a circle, or branch too often");
            }
            self.follow(&next, transition.clone(), machine);
        }
    }

    fn add_condition(&self, condition: &Field, transition: &mut Transition) {
        let name = condition.text("m_ConditionEvent").to_owned();
        let number = condition.number("m_EventTreshold", 0.0);
        let mode = condition.integer("m_ConditionMode", IF);
        if self.motion.flags.contains_key(&name) {
            transition.when.push(if mode == IF_NOT { Condition::Not(name) } else { Condition::Is(name) });
        } else if self.motion.values.contains_key(&name) {
            transition.when.push(match mode {
                GREATER => Condition::Above(name, number),
                LESS => Condition::Below(name, number),
                EQUAL => Condition::Equal(name, number),
                _ => Condition::Unequal(name, number),
            });
        } else if *transition.trigger.get_or_insert(name.clone()) != name {
            condition.approximated("a transition waits for only the first of its triggers");
        }
    }
}
