//! Few keys through many samples.

use emberlay_base::{Ease, Key, Span, TrackKey};
use glam::Vec4;

/// How many samples a stretch has, evenly spaced from its start to its end. Four fix a cubic, and three test it.
pub(super) const SAMPLES: usize = 7;
/// How far a fitted curve may stray, as a share of how far its value moves.
const TOLERANCE: f32 = 2e-3;
/// The least that it may stray: a colour's channel snaps to a byte from a little less than this.
const LEAST_TOLERANCE: f32 = 1e-3;

/// The values of one property over a time in which it has no key.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub times: [f32; 2],
    pub values: [Vec4; SAMPLES],
}

/// How far a curve through these values may stray from them.
pub(super) fn tolerance(values: impl Iterator<Item = Vec4>) -> f32 {
    let (low, high) = values.fold((Vec4::MAX, Vec4::MIN), |(low, high), value| (low.min(value), high.max(value)));
    (TOLERANCE * (high - low).max_element()).max(LEAST_TOLERANCE)
}

impl Stretch {
    pub fn is_cubic(&self, tolerance: f32) -> bool {
        fits(std::slice::from_ref(self), self.slopes().map(Some), tolerance)
    }

    /// At both ends, of the cubic through every second sample.
    fn slopes(&self) -> [Vec4; 2] {
        let [a, _, b, _, c, _, d] = self.values;
        let rises = [-11.0 * a + 18.0 * b - 9.0 * c + 2.0 * d, -2.0 * a + 9.0 * b - 18.0 * c + 11.0 * d];
        rises.map(|rise| rise / (2.0 * (self.times[1] - self.times[0])))
    }

    fn samples(&self) -> impl Iterator<Item = (f32, Vec4)> {
        let [from, to] = self.times;
        (0..SAMPLES).map(move |index| (from + (to - from) * index as f32 / (SAMPLES - 1) as f32, self.values[index]))
    }
}

/// The keys at the ends of a run of stretches, with these slopes between them.
fn ends(run: &[Stretch], [leaving, arriving]: [Option<Vec4>; 2]) -> [Key<Vec4>; 2] {
    let (first, last) = (run[0], run[run.len() - 1]);
    let [mut from, mut to] =
        [Key::new(first.times[0], first.values[0]), Key::new(last.times[1], last.values[SAMPLES - 1])];
    from.out_slope = leaving;
    to.in_slope = arriving;
    [from, to]
}

fn fits(run: &[Stretch], slopes: [Option<Vec4>; 2], tolerance: f32) -> bool {
    let [from, to] = &ends(run, slopes);
    let span = Span { from, to };
    run.iter()
        .flat_map(Stretch::samples)
        .all(|(time, value)| span.value(span.progress(time)).abs_diff_eq(value, tolerance))
}

/// The simplest slopes with which one segment passes through a run of stretches.
fn simplest_slopes(run: &[Stretch], tolerance: f32) -> Option<[Option<Vec4>; 2]> {
    let duration = run[run.len() - 1].times[1] - run[0].times[0];
    let without_noise =
        |slope: Vec4| Vec4::select((slope * duration).abs().cmplt(Vec4::splat(4.0 * tolerance)), Vec4::ZERO, slope);
    let fitted = [run[0].slopes()[0], run[run.len() - 1].slopes()[1]];
    let tried = [[None; 2], [Some(Vec4::ZERO); 2], fitted.map(without_noise).map(Some), fitted.map(Some)];
    tried.into_iter().find(|&slopes| fits(run, slopes, tolerance))
}

/// The keys through stretches that follow each other, and through the value at the very end.
pub(super) fn keys(stretches: &[Stretch], end: (f32, Vec4)) -> Vec<TrackKey<Vec4>> {
    /// Trying a run takes time by its length.
    const LONGEST_RUN: usize = 256;
    let tolerance = tolerance(stretches.iter().flat_map(|stretch| stretch.values));
    let mut keys = Vec::new();
    let mut rest = stretches;
    while !rest.is_empty() {
        let runs = (1..=rest.len().min(LONGEST_RUN))
            .map_while(|length| Some((length, simplest_slopes(&rest[..length], tolerance)?)));
        // What no cubic fits has a jump within it.
        let (length, slopes) = runs.last().unwrap_or((1, [Some(Vec4::INFINITY); 2]));
        ends(&rest[..length], slopes).into_iter().for_each(|key| push(&mut keys, key, tolerance));
        rest = &rest[length..];
    }
    push(&mut keys, Key::new(end.0, end.1), tolerance);
    shortened(keys)
}

/// Adds a key, or joins it to the last if that is the same point.
fn push(keys: &mut Vec<Key<Vec4>>, key: Key<Vec4>, tolerance: f32) {
    match keys.last_mut() {
        Some(last) if last.time == key.time && last.value.abs_diff_eq(key.value, tolerance) => {
            last.value = key.value;
            last.out_slope = key.out_slope;
        }
        _ => keys.push(key),
    }
}

/// The same curve as files write it most shortly: a hold is a step, and a key with one slope has both.
fn shortened(keys: Vec<Key<Vec4>>) -> Vec<TrackKey<Vec4>> {
    let straight = |from: Option<usize>| {
        let [from, to] = keys.get(from?..)?.first_chunk()?;
        (to.time > from.time).then(|| (to.value - from.value) / (to.time - from.time))
    };
    let holds = |index: usize| straight(Some(index)) == Some(Vec4::ZERO) && keys[index].out_slope.is_none();
    let is_before_jump = |index: usize| keys.get(index + 1).is_some_and(|next| next.time == keys[index].time);
    let mut short: Vec<TrackKey<Vec4>> = Vec::new();
    for (index, &key) in keys.iter().enumerate() {
        let has_held = index > 0 && holds(index - 1);
        match (short.last_mut(), key.in_slope.or(key.out_slope)) {
            (Some(last), _) if has_held && is_before_jump(index) => last.ease = Some(Ease::Step),
            (Some(_), _) if has_held && index + 1 == keys.len() => {}
            (_, Some(slope)) => {
                let arriving = key.in_slope.or(straight(index.checked_sub(1))).unwrap_or(slope);
                short.push(key.slopes(arriving, key.out_slope.or(straight(Some(index))).unwrap_or(slope)).into());
            }
            (_, None) => short.push(key.into()),
        }
    }
    short
}
