//! Refuses timelines and states that loop in no time.

use super::{
    MIN_LOOP_SECONDS,
    asset::{Machine, Test},
};
use crate::{Play, describe::InvalidValue};

pub(super) fn check(machine: &Machine) -> Result<(), InvalidValue> {
    // A stagger counts as if it had two nodes.
    let lap_seconds =
        |index: usize| machine.timing(index, |_| 2).length / f64::from(machine.desc.timelines[index].speed);
    let laps: Vec<_> =
        (0..machine.states.len()).map(lap_seconds).map(|lap| if lap > 0.0 { lap } else { 0.0 }).collect();
    for (index, timeline) in machine.desc.timelines.iter().enumerate() {
        let reports = !(timeline.cues.is_empty() && timeline.markers.is_empty());
        if reports && timeline.play != Play::Once && laps[index] < MIN_LOOP_SECONDS {
            let problem = "repeats the timeline's cues and markers in no time: give the timeline a `duration`";
            return Err(InvalidValue::at("play", problem).within(index).within("timelines"));
        }
    }
    let mut checked = Vec::new();
    for tests in machine.edges.iter().filter(|edge| edge.trigger.is_none()).map(|edge| &edge.tests) {
        if !checked.contains(&tests) {
            checked.push(tests);
            Walk::new(machine, &laps, tests).check()?;
        }
    }
    Ok(())
}

/// Follows the transitions that need no trigger and no time, while some tests hold.
struct Walk<'a> {
    machine: &'a Machine,
    /// The transitions that the tests allow.
    open: Vec<usize>,
    laps: &'a [f64],
    /// The timelines on the way so far.
    way: Vec<usize>,
    is_cleared: Vec<bool>,
}

impl<'a> Walk<'a> {
    fn new(machine: &'a Machine, laps: &'a [f64], holding: &[Test]) -> Self {
        let is_open = |&index: &usize| {
            let edge = &machine.edges[index];
            edge.trigger.is_none() && edge.tests.iter().all(|test| holding.contains(test))
        };
        let open = (0..machine.edges.len()).filter(is_open).collect();
        Self { machine, open, laps, way: Vec::new(), is_cleared: vec![false; laps.len()] }
    }

    fn check(mut self) -> Result<(), InvalidValue> {
        (0..self.laps.len()).try_for_each(|timeline| self.visit(timeline))
    }

    fn visit(&mut self, from: usize) -> Result<(), InvalidValue> {
        if self.is_cleared[from] {
            return Ok(());
        }
        self.way.push(from);
        let Machine { edges, states, desc, .. } = self.machine;
        for place in 0..self.open.len() {
            let index = self.open[place];
            let edge = &edges[index];
            let wait = edge.laps.map_or(0.0, |laps| f64::from(desc.timelines[from].delay) + laps * self.laps[from]);
            if states[edge.to].layer != states[from].layer || !edge.leaves(Some(from)) || wait >= MIN_LOOP_SECONDS {
                continue;
            }
            if let Some(start) = self.way.iter().position(|&passed| passed == edge.to) {
                let names =
                    self.way[start..].iter().chain([&edge.to]).map(|&state| format!("{:?}", states[state].name));
                let way = names.collect::<Vec<_>>().join(" to ");
                return Err(InvalidValue::at(index, format_args!("closes a loop that takes no time: {way}"))
                    .within("transitions"));
            }
            self.visit(edge.to)?;
        }
        self.way.pop();
        self.is_cleared[from] = true;
        Ok(())
    }
}
