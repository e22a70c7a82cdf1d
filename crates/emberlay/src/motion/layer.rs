//! One layer's way from timeline to timeline, and what it reports on the way.

use smallvec::SmallVec;

use super::{
    MIN_LOOP_SECONDS, MotionEvent,
    asset::{Edge, Machine},
    binding::{Bindings, BoundTimeline},
    event::{Happening, Log},
};
use crate::{Ease, Play};

/// The most runs that a layer remembers. Only fades that interrupt each other without end reach this.
const MAX_RUNS: usize = 16;
/// The most transitions that a layer takes in one frame, which bounds how long seeking far can take.
const MAX_STEPS: usize = 100_000;

/// What a layer needs of its player.
pub(super) struct Context<'a> {
    pub machine: &'a Machine,
    pub bindings: &'a Bindings,
    pub variables: &'a [f32],
    pub log: &'a mut Log,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layer {
    /// The timeline that plays, after those that it has taken over from.
    pub runs: SmallVec<[Run; 1]>,
    /// The triggers that the playing timeline has a transition for, which waits for something else.
    pub triggers: SmallVec<[usize; 2]>,
}

/// One playing of a timeline.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub timeline: usize,
    /// The player's time at which the run took over.
    pub entered: f64,
    pub entrance: Entrance,
    /// The player's time at which the timeline's delay is over.
    begins: f64,
    speed: f64,
    /// The elapsed seconds at `begins`.
    offset: f64,
    /// The elapsed seconds up to which cues, markers and the end have been reported.
    reported: f64,
    /// The poses that earlier timelines have left, from the oldest.
    pub kept: SmallVec<[KeptPose; 2]>,
    /// The number of the frame that first showed the run.
    pub first_frame: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entrance {
    pub fade: f64,
    pub ease: Ease,
    /// The share of a lap that is left out.
    pub offset: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct KeptPose {
    pub timeline: usize,
    pub elapsed: f64,
}

/// When a transition is taken.
#[derive(Clone, Copy)]
struct Exit {
    edge: usize,
    time: f64,
}

impl Run {
    /// Before the timeline begins, this is less than the offset.
    pub fn elapsed(&self, time: f64) -> f64 {
        (time - self.begins) * self.speed + self.offset
    }

    /// When the timeline has played for so many of its seconds.
    pub fn time_at(&self, elapsed: f64) -> f64 {
        if elapsed == self.offset { self.begins } else { self.begins + (elapsed - self.offset) / self.speed }
    }

    pub fn offset(&self) -> f64 {
        self.offset
    }

    /// The time from which the runs before this one no longer show.
    pub fn faded_in(&self) -> f64 {
        self.entered + self.entrance.fade
    }

    /// Takes the delay and the speed of another description of its timeline, and goes on from where it is.
    pub fn retime(&mut self, machine: &Machine, now: f64) {
        let speed = f64::from(machine.desc.timelines[self.timeline].speed);
        if speed != self.speed && now > self.begins {
            self.offset = self.elapsed(now);
            self.begins = now;
        }
        self.speed = speed;
    }

    /// Reports what lies between the last report and `time`. A run that `leaves` then starts no further lap.
    fn report(&mut self, time: f64, leaves: bool, context: &mut Context) {
        let BoundTimeline { timing, moments, .. } = &context.bindings.timelines[self.timeline];
        let until = self.elapsed(time) + timing.slack();
        if until <= self.reported {
            return;
        }
        let since = std::mem::replace(&mut self.reported, until);
        let last_lap = timing.lap(if leaves { until - 2.0 * timing.slack() } else { until });
        // The lap before may end with something that rounding has put on this side of `since`.
        let mut lap = (timing.lap(since) - 1.0).max(0.0);
        while lap <= last_lap && !moments.is_empty() && context.log.has_room() {
            let is_backward = timing.runs_backward(lap);
            let passed = |limit: f64| {
                moments.partition_point(|&(position, _)| (timing.elapsed_at(position, lap) <= limit) != is_backward)
            };
            // A ping-pong passes the point where it turns only once.
            let since = if timing.play == Play::PingPong && lap > 0.0 { since.max(lap * timing.length) } else { since };
            let [first, last] = if is_backward { [until, since] } else { [since, until] }.map(passed);
            for step in 0..last.saturating_sub(first) {
                let (position, happening) = &moments[if is_backward { last - 1 - step } else { first + step }];
                context.log.push(self.time_at(timing.elapsed_at(*position, lap)).min(time), happening.clone());
            }
            lap = (lap + 1.0).max(lap.next_up());
        }
        if timing.play == Play::Once && since < timing.length && timing.length <= until {
            let name = context.machine.states[self.timeline].name.clone();
            context.log.push(self.time_at(timing.length).min(time), Happening::Event(MotionEvent::Ended(name)));
        }
    }

    /// The first time from `now` on at which so many laps have played.
    fn exit_time(&self, laps: f64, now: f64, bindings: &Bindings) -> f64 {
        let timing = &bindings.timelines[self.timeline].timing;
        let mut elapsed = laps * timing.length;
        if timing.loops() && laps <= 1.0 {
            let played = self.elapsed(now).max(self.offset) - timing.slack();
            elapsed += ((played - elapsed) / timing.length).ceil().max(0.0) * timing.length;
        }
        self.time_at(elapsed.max(self.offset)).max(now)
    }
}

impl Layer {
    pub fn timeline(&self) -> Option<usize> {
        self.runs.last().map(|run| run.timeline)
    }

    /// Has a timeline take over at a time.
    pub fn enter(&mut self, timeline: usize, time: f64, entrance: Entrance, context: &mut Context) {
        let desc = &context.machine.desc.timelines[timeline];
        let mut kept = SmallVec::new();
        if let Some(before) = self.runs.last_mut() {
            before.report(time, true, context);
            if desc.keep {
                // A timeline's later pose covers all of its earlier one.
                kept.extend(before.kept.iter().copied().filter(|pose| pose.timeline != before.timeline));
                kept.push(KeptPose { timeline: before.timeline, elapsed: before.elapsed(time) });
            }
        }
        if self.runs.len() == MAX_RUNS {
            self.runs.remove(0);
        }
        let offset = entrance.offset * context.bindings.timelines[timeline].timing.length;
        self.runs.push(Run {
            timeline,
            entered: time,
            entrance,
            begins: time + f64::from(desc.delay),
            speed: desc.speed.into(),
            offset,
            reported: offset.next_down(),
            kept,
            first_frame: None,
        });
        context.log.push(time, Happening::Event(MotionEvent::Started(context.machine.states[timeline].name.clone())));
    }

    /// Plays from one time to a later one, or settles at one time. `index` is the layer's own.
    pub fn run(&mut self, index: usize, [mut now, until]: [f64; 2], context: &mut Context) {
        // Flags can make a loop that takes no time, which then waits for the next frame.
        let mut steps_in_no_time = 0;
        for _ in 0..MAX_STEPS {
            let mut exit = self.next_exit(index, now, context);
            if exit.is_none_or(|exit| exit.time > now) {
                self.drop_idle_triggers(index, context.machine);
                exit = exit.filter(|exit| self.is_due(exit.time, until, context.bindings));
            }
            let Some(Exit { edge, time }) = exit else { break };
            steps_in_no_time = if time - now < MIN_LOOP_SECONDS / 2.0 { steps_in_no_time + 1 } else { 0 };
            if steps_in_no_time > context.machine.states.len() + context.machine.triggers.len() {
                break;
            }
            now = time.min(until);
            let (desc, edge) = (&context.machine.desc.transitions[edge], &context.machine.edges[edge]);
            self.triggers.retain(|trigger| Some(*trigger) != edge.trigger);
            let entrance = Entrance { fade: desc.fade.into(), ease: desc.ease, offset: desc.offset.into() };
            self.enter(edge.to, now, entrance, context);
        }
        if let Some(run) = self.runs.last_mut() {
            run.report(until, false, context);
        }
    }

    /// Whether nothing will change from now on, unless code does something.
    pub fn is_at_rest(&self, index: usize, now: f64, context: &Context) -> bool {
        let is_still = |run: &Run| {
            let has_settled = run.elapsed(now) >= context.bindings.timelines[run.timeline].timing.settles;
            now >= run.faded_in() && (has_settled || run.speed == 0.0)
        };
        self.runs.last().is_none_or(is_still) && self.next_exit(index, now, context).is_none()
    }

    /// Whether a cue, a marker, an end or a transition is still to come.
    pub fn will_report(&self, index: usize, now: f64, context: &Context) -> bool {
        let has_more = |run: &Run| {
            let BoundTimeline { timing, moments, .. } = &context.bindings.timelines[run.timeline];
            let has_more = if timing.play == Play::Once { run.reported < timing.length } else { !moments.is_empty() };
            has_more && (run.speed > 0.0 || run.reported < run.offset)
        };
        self.runs.last().is_some_and(has_more) || self.next_exit(index, now, context).is_some()
    }

    /// Forgets the runs that had stopped showing before a time.
    pub fn forget_before(&mut self, time: f64) {
        if let Some(first) = self.runs.iter().rposition(|run| run.faded_in() < time).filter(|&first| first > 0) {
            self.runs.drain(..first);
        }
    }

    /// An exit is due together with a marker of the same time.
    fn is_due(&self, time: f64, until: f64, bindings: &Bindings) -> bool {
        let is_within_slack = |run: &Run| {
            run.speed > 0.0 && run.elapsed(time) <= run.elapsed(until) + bindings.timelines[run.timeline].timing.slack()
        };
        time <= until || self.runs.last().is_some_and(is_within_slack)
    }

    fn edges<'a>(&self, index: usize, machine: &'a Machine) -> impl Iterator<Item = (usize, &'a Edge)> + use<'a> {
        let timeline = self.timeline();
        let edges = machine.edges.iter().enumerate();
        edges.filter(move |(_, edge)| edge.leaves(timeline) && machine.states[edge.to].layer == index)
    }

    fn next_exit(&self, index: usize, now: f64, context: &Context) -> Option<Exit> {
        let is_open = |(_, edge): &(usize, &Edge)| {
            edge.trigger.is_none_or(|trigger| self.triggers.contains(&trigger))
                && edge.tests.iter().all(|test| test.holds(context.variables))
        };
        let exits = self.edges(index, context.machine).filter(is_open).map(|(edge, Edge { laps, .. })| {
            let time = laps.zip(self.runs.last()).map_or(now, |(laps, run)| run.exit_time(laps, now, context.bindings));
            Exit { edge, time }
        });
        exits.filter(|exit| exit.time.is_finite()).min_by(|a, b| a.time.total_cmp(&b.time))
    }

    /// A trigger that stayed would start something long after the click that it stood for.
    fn drop_idle_triggers(&mut self, index: usize, machine: &Machine) {
        let mut triggers = std::mem::take(&mut self.triggers);
        triggers.retain(|trigger| self.edges(index, machine).any(|(_, edge)| edge.trigger == Some(*trigger)));
        self.triggers = triggers;
    }
}
