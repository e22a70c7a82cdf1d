//! An animator's controller: its parameters, layers and states.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use emberlay::{
    Play,
    motion::{MAX_TIMELINES, Timeline},
};

use super::{
    Machine,
    clip::Clip,
    library::{File, Found, Library},
    transitions,
};
use crate::source::{Field, FileId, Reference};

// A parameter's `m_Type`.
const FLOAT: i64 = 1;
const INTEGER: i64 = 3;
const FLAG: i64 = 4;
/// How deep override controllers, state machines and blend trees may nest.
const MAX_DEPTH: usize = 16;

/// The states of one layer, and the machines that group them.
#[derive(Default)]
pub(super) struct Layer {
    /// From the outermost, each with the index of the one around it.
    pub machines: Vec<(Found, Option<usize>)>,
    pub states: Vec<State>,
}

pub(super) struct State {
    pub found: Found,
    /// The index of the machine that it is in.
    pub machine: usize,
    pub timeline: usize,
    /// The share of a lap by which its clip is shifted.
    pub cycle_offset: f32,
}

struct Reader<'a, 'b> {
    library: &'a mut Library<'b>,
    animator: &'a Field<'a>,
    /// The fields of an override controller that replace each clip, with their file.
    overrides: HashMap<Reference, Option<Found>>,
    machine: Machine,
}

pub(super) fn read<'a>(animator: &'a Field<'a>, library: &'a mut Library) -> Machine {
    let mut reader = Reader { library, animator, overrides: HashMap::new(), machine: Machine::new() };
    if let Some(controller) = reader.controller() {
        reader.read(&controller);
    }
    reader.machine
}

impl Reader<'_, '_> {
    /// The controller beneath any override controllers, of which the outermost has the last word.
    fn controller(&mut self) -> Option<Found> {
        const INSTEAD: &str = "nothing is animated";
        let mut found = self.library.find(&self.library.own.clone(), &self.animator.get("m_Controller"), INSTEAD)?;
        for _ in 0..MAX_DEPTH {
            if found.class() != "AnimatorOverrideController" {
                break;
            }
            let fields = found.fields(self.animator);
            for pair in fields.get("m_Clips").items().filter(|pair| pair.reference("m_OverrideClip").is_some()) {
                let clip = self.library.find(&found.file, &pair.get("m_OverrideClip"), "its state changes nothing");
                pair.reference("m_OriginalClip")
                    .into_iter()
                    .for_each(|old| _ = self.overrides.entry(old).or_insert(clip.clone()));
            }
            found = self.library.find(&found.file, &fields.get("m_Controller"), INSTEAD)?;
        }
        Some(found)
    }

    fn read(&mut self, found: &Found) {
        let controller = found.fields(self.animator);
        for parameter in controller.get("m_AnimatorParameters").items() {
            let (name, motion) = (parameter.text("m_Name").to_owned(), &mut self.machine.motion);
            match parameter.integer("m_Type", 0) {
                FLOAT => _ = motion.values.insert(name, parameter.number("m_DefaultFloat", 0.0)),
                INTEGER => _ = motion.values.insert(name, parameter.number("m_DefaultInt", 0.0)),
                FLAG => _ = motion.flags.insert(name, parameter.flag("m_DefaultBool", false)),
                _ => {}
            }
        }
        for (index, fields) in
            controller.get("m_AnimatorLayers").items().enumerate().filter(|(index, it)| plays(*index, it))
        {
            let mut layer = Layer::default();
            if let Some(root) = self.library.find(&found.file, &fields.get("m_StateMachine"), "the layer is left out") {
                self.add_machine(root, None, index as u32, &mut layer, &mut HashSet::new());
            }
            transitions::add(&layer, &mut self.machine.motion, self.library, self.animator);
        }
    }

    fn add_machine(
        &mut self,
        found: Found,
        outer: Option<usize>,
        number: u32,
        layer: &mut Layer,
        seen: &mut HashSet<FileId>,
    ) {
        let depth = std::iter::successors(outer, |&outer| layer.machines[outer].1).count();
        if depth > MAX_DEPTH || !seen.insert(found.id) {
            return;
        }
        let machine = layer.machines.len();
        layer.machines.push((found.clone(), outer));
        let fields = found.fields(self.animator);
        // A layer starts with its first timeline.
        let listed = fields.get("m_ChildStates").items().map(|child| child.get("m_State"));
        for field in [fields.get("m_DefaultState")].into_iter().chain(listed) {
            let Some(state) = self.library.find(&found.file, &field, "the state is left out") else { continue };
            if self.machine.clips.len() == MAX_TIMELINES {
                return fields.dropped(format!("an animator has at most {MAX_TIMELINES} states"));
            }
            if seen.insert(state.id) {
                layer.states.push(self.add_state(state, machine, number));
            } else if field.value != fields.value.get("m_DefaultState") {
                // The default state of an outer machine may lie in this one.
                layer.states.iter_mut().filter(|known| known.found.id == state.id).for_each(|it| it.machine = machine);
            }
        }
        for child in fields.get("m_ChildStateMachines").items() {
            if let Some(inner) = self.library.find(&found.file, &child.get("m_StateMachine"), "its states are left out")
            {
                self.add_machine(inner, Some(machine), number, layer, seen);
            }
        }
    }

    fn add_state(&mut self, found: Found, machine: usize, layer: u32) -> State {
        /// The most that a timeline's speed may be.
        const MAX_SPEED: f32 = 1000.0;
        let state = found.fields(self.animator);
        let clip = self.clip(&found.file, &state.get("m_Motion"), 0);
        let mut speed = state.number("m_Speed", 1.0);
        if state.flag("m_SpeedParameterActive", false) {
            speed *= self.first_value(state.text("m_SpeedParameter"));
            state.get("m_SpeedParameter").approximated("the speed is that of the parameter's first value");
        }
        state.dropped_if_set("m_TimeParameterActive", "the clip plays by itself, and not by a parameter");
        let timeline = Timeline::named(state.text("m_Name"))
            .play(if clip.as_ref().is_some_and(|clip| clip.loops) { Play::Loop } else { Play::Once })
            .speed(speed.abs().min(MAX_SPEED))
            .reverse(speed < 0.0)
            .layer(layer)
            .keep(!state.flag("m_WriteDefaultValues", true));
        let cycle_offset = state.number("m_CycleOffset", 0.0).rem_euclid(1.0);
        State { machine, timeline: self.machine.add(timeline, clip), cycle_offset, found }
    }

    fn first_value(&self, parameter: &str) -> f32 {
        self.machine.motion.values.get(parameter).copied().unwrap_or(0.0)
    }

    /// The clip of a state, or that of its blend tree's child which lies nearest to the parameters' first values.
    fn clip(&mut self, file: &Rc<File>, field: &Field, depth: usize) -> Option<Rc<Clip>> {
        let found = match self.overrides.get(&field.value.reference()?) {
            Some(replacement) => replacement.clone()?,
            None => self.library.find(file, field, "its state changes nothing")?,
        };
        if found.class() != "BlendTree" || depth == MAX_DEPTH {
            return self.library.clip(&found, field);
        }
        let tree = found.fields(self.animator);
        tree.approximated("of a blend tree, only the clip nearest to its parameters' first values plays");
        let [x, y] = ["m_BlendParameter", "m_BlendParameterY"].map(|key| self.first_value(tree.text(key)));
        let distance = |child: &Field| match tree.integer("m_BlendType", 0) {
            0 => (child.number("m_Threshold", 0.0) - x).abs(),
            _ => child.vec2("m_Position", glam::Vec2::ZERO).distance(glam::vec2(x, y)),
        };
        let nearest = tree.get("m_Childs").items().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        self.clip(&found.file, &nearest.get("m_Motion"), depth + 1)
    }
}

/// Whether a layer plays. The first does in full, whatever weight it saves.
fn plays(index: usize, layer: &Field) -> bool {
    let weight = if index == 0 { 1.0 } else { layer.number("m_DefaultWeight", 1.0) };
    if weight <= 0.0 {
        layer.get("m_DefaultWeight").dropped("the layer has no weight until a script gives it one");
    } else if layer.integer("m_SyncedLayerIndex", -1) >= 0 {
        layer.get("m_SyncedLayerIndex").dropped("a layer that follows another is not played");
    } else {
        if weight < 1.0 || (index > 0 && layer.flag("m_BlendingMode", false)) || layer.reference("m_Mask").is_some() {
            layer.approximated("the layer replaces all that it animates, whatever its weight, blending and mask");
        }
        return true;
    }
    false
}
