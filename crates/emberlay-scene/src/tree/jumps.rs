//! Nodes that keyframes move in no time.

use super::{NodeId, Tree};

/// The scene's times between which a node's keyframes jump in one frame: just before the first jump, and after the last.
#[derive(Clone, Copy)]
pub(crate) struct Jump {
    pub node: NodeId,
    pub leaves: f64,
    pub lands: f64,
}

impl Tree {
    /// The jumps, from one time to a later one, of the tracks that can move a node or what is in it or beside it.
    pub fn jumps(&self, from: f64, to: f64) -> Vec<Jump> {
        let jump = |&id: &NodeId| {
            let tracks = self[id].desc.animate.as_ref()?;
            let start = self[id].start + f64::from(tracks.delay);
            let pairs = [&tracks.pos, &tracks.size, &tracks.scale, &tracks.scroll].into_iter().flatten();
            let numbers = [&tracks.rotation, &tracks.along].into_iter().flatten();
            let times = (pairs.flat_map(|track| track.jumps(from - start, to - start)))
                .chain(numbers.flat_map(|track| track.jumps(from - start, to - start)));
            let (leaves, lands) =
                times.map(|times| (times.start, times.end)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
            Some(Jump { node: id, leaves: (start + leaves).clamp(from, to), lands: (start + lands).clamp(from, to) })
        };
        self.animated.iter().filter_map(jump).collect()
    }
}
