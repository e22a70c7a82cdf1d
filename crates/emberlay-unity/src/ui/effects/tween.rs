//! `UIEffectTweener`, and the players of version 4, as timelines.

use emberlay::{
    Play,
    look::{Filter, Map},
    motion::{KeyValue, Motion, PropertyKey, PropertyTrack, Timeline},
    particles::{Curve, Key},
};
use emberlay_scene::desc::NodeDesc;
use glam::Vec4;

use super::{rounded, settings::Settings};
use crate::source::{Field, GameObject};

/// Into how many parts a run is cut, where a number does not follow the rate in a straight line.
const SAMPLES: usize = 24;
/// A number that is nearer to a straight line than this share of its whole change lies on it.
const STRAIGHT_TOLERANCE: f32 = 2e-3;
const MIN_DURATION: f32 = 1e-3;

/// The bits of `m_CullingMask`: the settings that a tweener drives.
#[derive(Clone, Copy)]
pub(super) struct Driven(i64);

impl Driven {
    pub const TONE: Self = Self(1);
    pub const COLOR: Self = Self(2);
    pub const SAMPLING: Self = Self(4);
    pub const TRANSITION: Self = Self(8);
    pub const GRADATION_OFFSET: Self = Self(32);
    pub const GRADATION_ROTATION: Self = Self(64);
    pub const EDGE_SHINE: Self = Self(256);
    const DEFAULT: Self = Self(367);

    pub fn has(self, bit: Self) -> bool {
        self.0 & bit.0 != 0
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Reverse,
}

/// A rate that runs from 0 to 1 along a curve.
pub(super) struct Tween {
    pub driven: Driven,
    curve: Curve,
    /// For the way back, which also runs from its end.
    reverse_curve: Option<Curve>,
    /// Seconds, as the next two.
    delay: f32,
    duration: f32,
    /// The rest after each run.
    interval: f32,
    loops: bool,
    comes_back: bool,
    /// `None` if it waits for a script.
    autoplay: Option<Direction>,
}

impl Tween {
    pub fn of_tweener(fields: &Field) -> Self {
        use Direction::*;
        const MANUAL: i64 = 2;
        let curve =
            |key| Some(fields.get(key)).filter(Field::exists).map_or(Curve::line(0.0, 1.0), |it| it.as_curve(1.0));
        let saved = fields.choice("m_Direction", &[Forward, Reverse]);
        let autoplay = match fields.integer("m_PlayOnEnable", fields.integer("m_RestartOnEnable", 1)) {
            _ if fields.integer("m_UpdateMode", 0) == MANUAL => None,
            0 => None,
            1 if fields.get("m_PlayOnEnable").exists() => Some(Forward),
            2 => Some(Reverse),
            _ => Some(saved),
        };
        for key in ["m_OnComplete", "m_OnChangedRate"] {
            if fields.get(key).get("m_PersistentCalls").get("m_Calls").items().next().is_some() {
                fields.get(key).dropped("its calls are not made");
            }
        }
        let wrap = fields.integer("m_WrapMode", 1);
        Self {
            driven: Driven(fields.integer("m_CullingMask", Driven::DEFAULT.0)),
            curve: curve("m_Curve"),
            reverse_curve: fields.flag("m_SeparateReverseCurve", false).then(|| curve("m_ReverseCurve")),
            delay: fields.number("m_Delay", 0.0).max(0.0),
            duration: fields.number("m_Duration", 1.0).max(MIN_DURATION),
            interval: fields.number("m_Interval", 0.0).max(0.0),
            loops: wrap & 1 != 0,
            comes_back: wrap & 2 != 0,
            autoplay,
        }
    }

    /// Reports what the tweener cannot drive.
    pub fn checked(self, settings: &Settings, tweener: &Field) -> Self {
        let arcs = settings.edge.and_then(|edge| edge.shine);
        if self.driven.has(Driven::EDGE_SHINE) && arcs.is_some_and(|arcs| arcs.speed != 0.0) {
            tweener.get("m_CullingMask").approximated("arcs that run by themselves are not moved further");
        }
        self
    }

    /// An `m_Player`. Between two loops it rests at its start.
    pub fn of_player(player: &Field, runs_back: bool) -> Self {
        let loops = player.flag("loop", false);
        let run = player.number("duration", 1.0).max(MIN_DURATION);
        let rest = if loops { player.number("loopDelay", 0.0).max(0.0) } else { 0.0 };
        let [from, to] = if runs_back { [1.0, 0.0] } else { [0.0, 1.0] };
        let end = run / (run + rest);
        let keys = [(0.0, from), (end, to), (end, from), (1.0, from)];
        Self {
            driven: Driven::TRANSITION,
            curve: Curve::new(keys.into_iter().take(if rest > 0.0 { 4 } else { 2 })),
            reverse_curve: None,
            delay: player.number("initialPlayDelay", 0.0).max(0.0),
            duration: run + rest,
            interval: 0.0,
            loops,
            comes_back: false,
            autoplay: player.flag("play", false).then_some(Direction::Forward),
        }
    }

    /// The timelines `forward` and `reverse`, given the graphic's nodes at any rate. `None` if nothing changes.
    pub fn motion(&self, at_rate: impl Fn(f32) -> NodeDesc) -> Option<Motion> {
        let numbers_at = |rate: f32| tweenable(&at_rate(rate.clamp(0.0, 1.0)));
        let even = Vec::from_iter((0..=SAMPLES).map(|step| numbers_at(step as f32 / SAMPLES as f32)));
        let changes = |&index: &usize| even.iter().any(|sample| sample[index].value != even[0][index].value);
        let changing = Vec::from_iter((0..even[0].len()).filter(changes));
        if changing.is_empty() {
            return None;
        }
        let runs_along = |curve: &Curve| {
            let eased = Vec::from_iter((0..=SAMPLES).map(|step| numbers_at(curve.at(step as f32 / SAMPLES as f32))));
            let values =
                |samples: &[Vec<Tweenable>], index: usize| Vec::from_iter(samples.iter().map(|it| it[index].value));
            Vec::from_iter(changing.iter().map(|&index| run(curve, &values(&even, index), &values(&eased, index))))
        };
        let out = runs_along(&self.curve);
        let back = self.reverse_curve.as_ref().map_or_else(|| out.clone(), runs_along);
        let tracks = |first: &[Vec<Key<Vec4>>]| {
            let laps = changing.iter().zip(first.iter().zip(&back));
            Vec::from_iter(laps.map(|(&index, (first, back))| even[0][index].track(self.lap(first, back))))
        };
        let mut forward = self.timeline(Direction::Forward).tracks(tracks(&out)).delay(self.delay);
        let mut reverse = self.timeline(Direction::Reverse).reverse(true);
        match self.reverse_curve {
            Some(_) if !self.comes_back => reverse.tracks = tracks(&back),
            _ => reverse.tracks_of = Some(forward.name.clone()),
        }
        if self.autoplay == Some(Direction::Reverse) {
            std::mem::swap(&mut forward, &mut reverse);
        }
        Some(Motion::new().timelines([forward.autoplay(self.autoplay.is_some()), reverse]))
    }

    fn timeline(&self, direction: Direction) -> Timeline {
        let timeline = Timeline::named(if direction == Direction::Forward { "forward" } else { "reverse" });
        let runs = if self.comes_back { 2.0 } else { 1.0 };
        let rests = if self.loops { runs } else { runs - 1.0 };
        let duration = rounded(runs * self.duration + rests * self.interval);
        timeline.duration(duration).play(if self.loops { Play::Loop } else { Play::Once })
    }

    /// The keys of one lap in seconds, from those of the runs out and back.
    fn lap(&self, out: &[Key<Vec4>], back: &[Key<Vec4>]) -> Vec<Key<Vec4>> {
        let timed = |key: &Key<Vec4>, start: f32, length: f32| {
            let mut key = *key;
            key.time = rounded(start + key.time * length);
            key.in_slope = key.in_slope.map(|slope| slope / length);
            key.out_slope = key.out_slope.map(|slope| slope / length);
            if length < 0.0 {
                std::mem::swap(&mut key.in_slope, &mut key.out_slope);
                std::mem::swap(&mut key.in_weight, &mut key.out_weight);
            }
            key
        };
        let mut keys = Vec::from_iter(out.iter().map(|key| timed(key, 0.0, self.duration)));
        if self.comes_back {
            let end = 2.0 * self.duration + self.interval;
            keys.extend(back.iter().rev().map(|key| timed(key, end, -self.duration)));
        }
        keys
    }
}

/// Whether a game object has a tween that starts again each time that the object is switched on.
pub(in crate::ui) fn restarts_tween(object: &GameObject) -> bool {
    let resets = |tweener: &Field| tweener.flag("m_ResetTimeOnEnable", tweener.flag("m_RestartOnEnable", true));
    object.enabled("UIEffectTweener").is_some_and(resets)
        || object.components.iter().any(|component| component.fields.get("m_Player").flag("play", false))
}

/// The keys of one number over a run from 0 to 1, given its values at even rates and at even times.
fn run(curve: &Curve, by_rate: &[Vec4], by_time: &[Vec4]) -> Vec<Key<Vec4>> {
    let [first, last] = [by_rate[0], by_rate[SAMPLES]];
    let change = last - first;
    let tolerance = STRAIGHT_TOLERANCE * change.abs().max_element();
    let share = |step: usize| step as f32 / SAMPLES as f32;
    let is_straight = (0..SAMPLES).all(|step| by_rate[step].abs_diff_eq(first + change * share(step), tolerance));
    let (least, most) = curve.limits();
    let fits = least > -STRAIGHT_TOLERANCE && most < 1.0 + STRAIGHT_TOLERANCE;
    let spans_run = matches!(curve.keys[..], [start, .., end] if start.time == 0.0 && end.time == 1.0);
    if !(is_straight && fits && spans_run) {
        let is_bend = |&step: &usize| {
            step % SAMPLES == 0 || !by_time[step].abs_diff_eq(by_time[step - 1].midpoint(by_time[step + 1]), 1e-4)
        };
        return (0..=SAMPLES).filter(is_bend).map(|step| Key::new(share(step), by_time[step])).collect();
    }
    let slope = |slope: f32| if slope.is_finite() { change * slope } else { Vec4::INFINITY };
    let keys = curve.keys.iter().map(|eased| {
        let mut key = Key::new(eased.time, first + change * eased.value.clamp(0.0, 1.0));
        // A slope at either end would bend the rest between two runs.
        key.in_slope = eased.in_slope.filter(|_| eased.time > 0.0).map(slope);
        key.out_slope = eased.out_slope.filter(|_| eased.time < 1.0).map(slope);
        key.in_weight = eased.in_weight.filter(|_| eased.time > 0.0);
        key.out_weight = eased.out_weight.filter(|_| eased.time < 1.0);
        key
    });
    keys.collect()
}

/// A property of a filter that a rate can reach.
struct Tweenable {
    node: String,
    property: String,
    value: Vec4,
    /// How many numbers of `value` it has.
    count: usize,
}

impl Tweenable {
    fn track(&self, keys: Vec<Key<Vec4>>) -> PropertyTrack {
        let value = |numbers: Vec4| match self.count {
            1 => KeyValue::from(rounded(numbers.x)),
            count => KeyValue::Numbers(numbers.map(rounded).to_array()[..count].into()),
        };
        let keys = keys.into_iter().map(|key| {
            let mut written = PropertyKey::new(key.time, value(key.value));
            written.in_slope = key.in_slope.map(value);
            written.out_slope = key.out_slope.map(value);
            written.in_weight = key.in_weight;
            written.out_weight = key.out_weight;
            written
        });
        PropertyTrack::of(&*self.property, keys).node(&self.node)
    }
}

/// Those of a graphic's node and its layers, which are always the same ones in the same order.
fn tweenable(node: &NodeDesc) -> Vec<Tweenable> {
    let layers = [node].into_iter().chain(node.children.iter().filter(|layer| !layer.name.is_empty()));
    let mut found = Vec::new();
    for (layer, (index, filter)) in layers.flat_map(|layer| layer.filters.iter().enumerate().map(move |it| (layer, it)))
    {
        visit_tweenable(filter, |path, numbers| {
            let mut value = Vec4::ZERO;
            value.as_mut()[..numbers.len()].copy_from_slice(numbers);
            let property = format!("filters[{index}]{path}");
            found.push(Tweenable { node: layer.name.clone(), property, value, count: numbers.len() });
        });
    }
    found
}

fn visit_tweenable(filter: &Filter, mut visit: impl FnMut(&str, &[f32])) {
    match *filter {
        Filter::Blur(amount)
        | Filter::Grayscale(amount)
        | Filter::Saturate(amount)
        | Filter::HueRotate(amount)
        | Filter::Invert(amount)
        | Filter::Brightness(amount)
        | Filter::Contrast(amount)
        | Filter::Posterize(amount)
        | Filter::Light(amount)
        | Filter::Pixelate(amount)
        | Filter::RgbShift(amount) => visit("", &[amount]),
        Filter::Fill(ref fill) => {
            for (path, number) in [
                (".amount", fill.amount),
                (".color.a", fill.color.a),
                (".tiling", fill.tiling),
                (".offset", fill.offset),
            ] {
                visit(path, &[number]);
            }
            if let Map::Angle(degrees) = fill.by {
                visit(".by", &[degrees]);
            }
            for (index, color) in fill.corners.iter().flatten().enumerate() {
                visit(&format!(".corners[{index}]"), &color.to_array());
            }
        }
        Filter::Transition(ref transition) => {
            visit(".amount", &[transition.amount]);
            if let Some(Map::Image(map)) = &transition.by {
                visit(".by.offset.x", &[map.offset.x]);
            }
        }
        Filter::EdgeShine(ref shine) => shine.position.into_iter().for_each(|turns| visit(".position", &[turns])),
        _ => {}
    }
}
