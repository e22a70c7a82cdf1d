//! Plays an animator's clips on the conversion of their game objects, and writes down what changes as tracks.

use std::{collections::BTreeMap, rc::Rc};

use emberlay::{
    Color, Ease, TrackKey,
    describe::{FieldPath, PathStep},
    motion::{KeyValue, Motion, MotionAsset, PropertyKey, PropertyTrack},
    particles::Effect,
};
use emberlay_scene::desc::NodeDesc;
use glam::Vec4;
use indexmap::IndexMap;

use super::{
    Animator,
    binding::BoundCurve,
    differences::{Differences, Leaf, Shape},
    fitting::{self, SAMPLES, Stretch},
};
use crate::{
    effect::tidy,
    source::{EULER_ANGLES, Field, Hierarchy, NodeId, Setting},
};

/// How often a stretch may be halved until cubics fit it.
const MAX_HALVINGS: u32 = 5;
/// The most degrees that a stretch may turn, so that the angles of its samples can be told from those a turn away.
const MAX_TURN: f32 = 540.0;
/// The most stretches of one clip on one game object, which bounds the time that it takes.
const MAX_STRETCHES: usize = 2000;

/// All that one game object converts to, without what its children do.
#[derive(Default)]
pub(crate) struct Snapshot {
    /// Each has a name, as has each node in it.
    pub nodes: Vec<NodeDesc>,
    /// The effects that clips may change, by their nodes' names.
    pub effects: Vec<(String, Effect)>,
}

impl Snapshot {
    fn all_nodes(&self) -> Vec<&NodeDesc> {
        let mut all: Vec<_> = self.nodes.iter().collect();
        for index in 0.. {
            let Some(&node) = all.get(index) else { break };
            all.extend(node.mask.iter().flat_map(|mask| &mask.drawn).chain(&node.children));
        }
        all
    }
}

impl Animator {
    /// The animator as a motion. `snapshot` converts a game object as its fields are now.
    pub fn motion(&self, hierarchy: &Hierarchy, snapshot: &dyn Fn(NodeId) -> Snapshot) -> Motion {
        let component = &hierarchy.nodes[self.object].components[self.component].fields;
        let (mut motion, clips) = (self.machine.motion.clone(), &self.machine.clips);
        // Where nothing else drives a field, a curve that holds its saved value needs no track.
        let overlaps = clips.len() > 1 && motion.timelines.iter().any(|timeline| timeline.keep || timeline.layer > 0);
        for (index, clip) in clips.iter().enumerate().filter_map(|(index, clip)| Some((index, clip.as_ref()?))) {
            if let Some(first) = clips[..index].iter().position(|it| it.as_ref().is_some_and(|it| Rc::ptr_eq(it, clip)))
            {
                motion.timelines[index].tracks_of = Some(motion.timelines[first].name.clone());
                continue;
            }
            let mut by_object: BTreeMap<NodeId, Vec<&BoundCurve>> = BTreeMap::new();
            self.curves[index].iter().for_each(|curve| by_object.entry(curve.object).or_default().push(curve));
            for (object, curves) in by_object {
                let snapshot = &|| snapshot(object);
                let mut recorder =
                    Recorder { saved: snapshot(), snapshot, curves, properties: IndexMap::new(), component };
                motion.timelines[index].tracks.extend(recorder.record(clip.length, overlaps));
            }
        }
        if clips.len() == 1 {
            motion.timelines[0].keep = false;
        }
        without_faults(motion, component)
    }
}

/// Takes out what no motion may have: transitions that loop in no time, and the markers of such a lap.
fn without_faults(mut motion: Motion, component: &Field) -> Motion {
    while let Err(fault) = MotionAsset::new(motion.clone()) {
        match fault.path.steps() {
            [PathStep::Field(list), PathStep::Index(index), ..] if list == "transitions" => {
                component.dropped(format!("a transition is left out, since it {}", fault.problem));
                motion.transitions.remove(*index);
            }
            [_, PathStep::Index(index), ..] if !motion.timelines[*index].markers.is_empty() => {
                component.dropped("the events of a clip that loops in no time are left out");
                motion.timelines[*index].markers.clear();
            }
            _ => {
                component.dropped(format!("it is not played, since {fault}"));
                return Motion::new();
            }
        }
    }
    motion
}

/// The value of each property that differs from the saved one, by its index.
type Pose = BTreeMap<usize, Leaf>;

/// Plays one clip on one game object.
struct Recorder<'a> {
    saved: Snapshot,
    snapshot: &'a dyn Fn() -> Snapshot,
    curves: Vec<&'a BoundCurve>,
    /// Each property that has differed, by its node's name and its path, with its saved value.
    properties: IndexMap<(String, FieldPath), (Shape, Leaf)>,
    component: &'a Field<'a>,
}

struct SampledStretch {
    times: [f32; 2],
    poses: [Pose; SAMPLES],
}

impl Recorder<'_> {
    fn record(&mut self, length: f32, overlaps: bool) -> Vec<PropertyTrack> {
        let keys = self.curves.iter().flat_map(|bound| bound.curve().keys.times());
        let mut times: Vec<_> = keys.filter(|time| (0.0..length).contains(time)).chain([0.0, length]).collect();
        times.sort_by(f32::total_cmp);
        times.dedup();
        if times.len() > MAX_STRETCHES {
            self.component
                .approximated(format!("of a clip's keys on one game object, at most {MAX_STRETCHES} times count"));
            let stride = times.len().div_ceil(MAX_STRETCHES);
            times = times.into_iter().filter(|&time| time < length).step_by(stride).chain([length]).collect();
        }
        let mut stretches = Vec::new();
        for &[from, to] in times.array_windows() {
            let parts = (self.greatest_turn(from, to) / MAX_TURN)
                .ceil()
                .clamp(1.0, MAX_STRETCHES as f32 / times.len() as f32 + 1.0)
                .floor();
            let at = |part: f32| if part == parts { to } else { from + (to - from) * part / parts };
            (0..parts as u32)
                .for_each(|part| self.sample([part, part + 1].map(|part| at(part as f32)), 0, &mut stretches));
        }
        let last = self.pose_at(length, 0.0);
        // Any other numbers show which properties the curves drive.
        let nudged = if overlaps { [0.375, -0.375].map(|nudge| self.pose_at(0.0, nudge)) } else { Default::default() };
        self.curves.iter().for_each(|bound| bound.field.now.set(None));
        (0..self.properties.len()).flat_map(|index| self.tracks(index, &stretches, (length, &last), &nudged)).collect()
    }

    fn greatest_turn(&self, from: f32, to: f32) -> f32 {
        let angles = self.curves.iter().map(|bound| bound.curve()).filter(|it| it.attribute.starts_with(EULER_ANGLES));
        let turns = angles.map(|curve| match [from, to.next_down()].map(|time| curve.keys.at(time)) {
            [Setting::Number(from), Setting::Number(to)] => (to - from).abs(),
            _ => 0.0,
        });
        turns.fold(0.0, f32::max)
    }

    /// Adds a stretch, or its parts until cubics fit them.
    fn sample(&mut self, times @ [from, to]: [f32; 2], halvings: u32, stretches: &mut Vec<SampledStretch>) {
        // The last sample comes before any step at the stretch's end.
        let time = |index: usize| (from + (to - from) * index as f32 / (SAMPLES - 1) as f32).min(to.next_down());
        let stretch = SampledStretch { times, poses: std::array::from_fn(|index| self.pose_at(time(index), 0.0)) };
        let is_smooth = |index: usize| match self.numbers(index, std::slice::from_ref(&stretch))[..] {
            [numbers] => {
                numbers.is_cubic(fitting::tolerance(numbers.values.into_iter()) * (1 << halvings) as f32 / 2.0)
            }
            _ => stretch.poses.iter().all(|pose| pose.get(&index) == stretch.poses[0].get(&index)),
        };
        let middle = from.midpoint(to);
        let may_halve = halvings < MAX_HALVINGS && stretches.len() < MAX_STRETCHES && from < middle && middle < to;
        if !may_halve || (0..self.properties.len()).all(is_smooth) {
            return stretches.push(stretch);
        }
        [[from, middle], [middle, to]].into_iter().for_each(|half| self.sample(half, halvings + 1, stretches));
    }

    fn pose_at(&mut self, time: f32, nudge: f32) -> Pose {
        for bound in &self.curves {
            bound.field.now.set(Some(match bound.curve().keys.at(time) {
                Setting::Number(_) if bound.is_flag() && nudge != 0.0 => Setting::Number(f32::from(nudge > 0.0)),
                Setting::Number(number) => Setting::Number(number + nudge),
                reference @ Setting::Reference(_) => reference,
            }));
        }
        let now = (self.snapshot)();
        let (saved_nodes, nodes) = (self.saved.all_nodes(), now.all_nodes());
        let is_same_tree = saved_nodes.iter().map(|node| &node.name).eq(nodes.iter().map(|node| &node.name));
        let of_nodes = saved_nodes.into_iter().zip(nodes).filter(|(saved, node)| saved.name == node.name);
        let of_nodes = of_nodes.map(|(saved, node)| (&saved.name, Differences::of_nodes(saved, node)));
        let of_effects = self.saved.effects.iter().zip(&now.effects);
        let of_effects = of_effects.map(|((name, saved), (_, effect))| (name, Differences::of_effects(saved, effect)));
        let mut pose = Pose::new();
        for (node, Differences { found, lost }) in of_nodes.chain(of_effects) {
            for path in lost.iter().filter(|_| nudge == 0.0) {
                let fields = path.steps().iter().filter(|step| matches!(step, PathStep::Field(_)));
                let field: FieldPath = fields.cloned().collect();
                self.component.dropped(format!("a clip changes `{field}` in a way that no track can"));
            }
            for difference in found {
                let entry = self.properties.entry((node.clone(), difference.path));
                pose.insert(entry.index(), difference.now);
                entry.or_insert((difference.shape, difference.saved));
            }
        }
        if !is_same_tree && nudge == 0.0 {
            self.component.dropped("a clip switches a component that stays as it was saved");
        }
        pose
    }

    fn value<'a>(&'a self, index: usize, pose: &'a Pose) -> &'a Leaf {
        pose.get(&index).unwrap_or(&self.properties[index].1)
    }

    /// A property's numbers in each stretch, unless it has none. An angle goes on past a whole turn.
    fn numbers(&self, index: usize, stretches: &[SampledStretch]) -> Vec<Stretch> {
        let mut last = None;
        let mut read = |pose: &Pose| {
            let &Leaf::Numbers(numbers) = self.value(index, pose) else { return Vec4::ZERO };
            *last.insert(last.map_or(numbers, |last| self.nearest_to(last, index, numbers)))
        };
        let stretches = stretches.iter().filter(|_| matches!(self.properties[index].1, Leaf::Numbers(_)));
        stretches
            .map(|stretch| Stretch { times: stretch.times, values: stretch.poses.each_ref().map(&mut read) })
            .collect()
    }

    fn nearest_to(&self, last: Vec4, index: usize, numbers: Vec4) -> Vec4 {
        if self.properties[index].0.is_angle { numbers - ((numbers - last) / 360.0).round() * 360.0 } else { numbers }
    }

    fn tracks(
        &self,
        index: usize,
        stretches: &[SampledStretch],
        (length, last): (f32, &Pose),
        nudged: &[Pose],
    ) -> Vec<PropertyTrack> {
        let ((node, path), (shape, saved)) = self.properties.get_index(index).expect("it is one of the properties");
        let track = |path: FieldPath, keys: Vec<PropertyKey>| PropertyTrack::of(path, keys).node(node);
        let (&Leaf::Numbers(saved), &Leaf::Numbers(end)) = (saved, self.value(index, last)) else {
            let starts = stretches.iter().map(|stretch| (stretch.times[0], &stretch.poses[0])).chain([(length, last)]);
            let choice = |(time, pose)| {
                if let Leaf::Choice(value) = self.value(index, pose) {
                    Some(PropertyKey::new(time, value.clone()))
                } else {
                    None
                }
            };
            let mut keys: Vec<_> = starts.filter_map(choice).collect();
            keys.dedup_by(|key, before| key.value == before.value);
            let is_numeric = matches!(keys[0].value, KeyValue::Number(_) | KeyValue::Numbers(_));
            return vec![track(path.clone(), keys).ease(if is_numeric { Ease::Step } else { Ease::Linear })];
        };
        let numbers = self.numbers(index, stretches);
        let end = numbers.last().map_or(end, |before| self.nearest_to(before.values[SAMPLES - 1], index, end));
        let others = nudged.iter().filter_map(|pose| {
            if let Leaf::Numbers(numbers) = self.value(index, pose) { Some(*numbers) } else { None }
        });
        let all: Vec<_> = numbers.iter().flat_map(|stretch| stretch.values).chain([end]).chain(others).collect();
        let driven: Vec<_> = (0..shape.parts.len().max(1))
            .filter(|&part| all.iter().any(|it| (it[part] - saved[part]).abs() > 1e-4))
            .collect();
        let keys = |parts: &[usize]| {
            let pick =
                |all: Vec4| Vec4::from_array(std::array::from_fn(|at| parts.get(at).map_or(0.0, |&part| all[part])));
            let picked: Vec<_> = numbers.iter().map(|it| Stretch { values: it.values.map(pick), ..*it }).collect();
            let is_color = parts.len() == 4 && shape.parts[0] == "r";
            fitting::keys(&picked, (length, pick(end)))
                .into_iter()
                .map(|key| written(key, parts.len(), is_color))
                .collect()
        };
        let whole: Vec<_> = (0..shape.parts.len().max(1)).collect();
        // An effect's parameter is set whole.
        let is_parameter =
            path.to_string().starts_with("effect.emitters") || path.to_string().starts_with("effect.props");
        if driven.is_empty() {
            return Vec::new();
        }
        let together: Vec<_> = keys(&whole);
        let apart: Vec<Vec<_>> = driven.iter().map(|&part| keys(&[part])).collect();
        let are_alike = driven.len() >= whole.len().min(3) && apart.iter().all(|keys| keys.len() >= together.len());
        if are_alike || whole.len() == 1 || is_parameter {
            return vec![track(path.clone(), together)];
        }
        driven.iter().zip(apart).map(|(&part, keys)| track(path.clone().join(shape.parts[part]), keys)).collect()
    }
}

/// A key of so many numbers, as an artist would write it.
fn written(TrackKey { key, ease, .. }: TrackKey<Vec4>, count: usize, is_color: bool) -> PropertyKey {
    let value = |numbers: Vec4, digits: usize| {
        let round = |number: f32| format!("{number:.digits$e}").parse().unwrap_or(number) + 0.0;
        let numbers: Vec<_> =
            numbers.to_array()[..count].iter().map(|&number| round((number * 1e4).round() / 1e4)).collect();
        let is_uniform = !is_color && numbers.iter().all(|&number| number == numbers[0]);
        if is_uniform { numbers[0].into() } else { KeyValue::Numbers(numbers.into()) }
    };
    let color = Color::from_array(key.value.into());
    let mut written = PropertyKey::new(tidy(key.time), value(key.value, 5));
    if is_color && Color::from_rgba8(color.to_rgba8()) == color {
        let [r, g, b, a] = color.to_rgba8();
        written.value = format!("#{r:02x}{g:02x}{b:02x}{a:02x}").into();
    }
    written.ease = ease;
    let slope = |slope: Vec4| if slope == Vec4::ZERO { 0.0.into() } else { value(slope, 3) };
    [written.in_slope, written.out_slope] = [key.in_slope, key.out_slope].map(|it| it.map(slope));
    written
}
