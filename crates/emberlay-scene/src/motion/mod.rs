//! The scene's timelines. Each node with a `motion` or an `animate` has a player, which writes into nodes' descriptions.
//!
//! Where several players drive one property, the value of the innermost is the next one's value at rest.

mod binding;
mod clips;
mod playing;
mod properties;
mod showing;

use emberlay::motion::{MotionEvent, MotionPlayer};

pub use self::clips::AnimationEnded;
use self::clips::Clips;
pub(crate) use self::{playing::Jump, properties::StaleParts};
use crate::{NodeId, tree::Tree};

/// Something that a timeline of a node did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeMotionEvent {
    /// The node with the `motion`. The scene's own is the root's.
    pub node: NodeId,
    /// What happened.
    pub event: MotionEvent,
}

pub(crate) struct NodeMotion {
    pub player: MotionPlayer,
    is_bound: bool,
    is_awake: bool,
}

/// One player's hold on one property of a node.
#[derive(Clone, Copy)]
pub(crate) struct Driver {
    owner: NodeId,
    /// Which of the player's properties it is.
    index: usize,
}

#[derive(Default)]
pub(crate) struct Motions {
    /// The players that have something to play or to apply. The others cost nothing.
    awake: Vec<Awake>,
    /// Whether `awake` runs from the outside in.
    is_sorted: bool,
    /// The players whose nodes have changed.
    unbound: Vec<NodeId>,
    /// The nodes whose content lags behind what tracks have written.
    stale: Vec<NodeId>,
    pub events: Vec<NodeMotionEvent>,
    pub clips: Clips,
    /// The scene's time at which the last frame began, and the present one.
    frame_start: f64,
    now: f64,
    /// Whether the players' values of the present time are in the nodes.
    is_applied: bool,
    has_warned: bool,
    /// Whether any node has had `restart_on_show`.
    pub has_restarts: bool,
    /// The nodes with `restart_on_show` that may have been hidden or shown.
    switched: Vec<NodeId>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Awake {
    depth: usize,
    node: NodeId,
}

impl Motions {
    /// A fault that shows only while the scene plays would else be logged in each frame.
    fn warn_once(&mut self, fault: impl std::fmt::Debug) {
        if !std::mem::replace(&mut self.has_warned, true) {
            log::warn!("a timeline no longer fits its nodes, so a part of it is left out: {fault:?}");
        }
    }
}

impl Tree {
    /// A node's player, brought up to the present time to be told something.
    pub fn player_mut(&mut self, id: NodeId) -> Option<&mut MotionPlayer> {
        self.wake(id, self.motions.now)
    }

    /// All players that are not at rest, and some that have just come to it.
    pub fn awake_players(&self) -> impl Iterator<Item = &MotionPlayer> {
        self.motions.awake.iter().filter_map(|awake| Some(&self.nodes.get(awake.node)?.motion.as_ref()?.player))
    }

    /// Whether a node's `motion` plays, or has just come to rest. Keyframes do not count.
    pub fn plays_a_motion(&self) -> bool {
        self.motions.awake.iter().any(|awake| self.nodes.get(awake.node).is_some_and(|node| node.desc.motion.is_some()))
    }

    /// Has a player take part in frames again. One that was asleep begins a frame at `since`.
    fn wake(&mut self, id: NodeId, since: f64) -> Option<&mut MotionPlayer> {
        self.motions.is_applied = false;
        if !self.nodes.get(id)?.motion.as_ref()?.is_awake {
            self.motions.awake.push(Awake { depth: self.ancestry(id).count(), node: id });
            self.motions.is_sorted = false;
        }
        let motion = self[id].motion.as_mut()?;
        if !std::mem::replace(&mut motion.is_awake, true) && motion.player.is_at_rest() {
            motion.player.advance_to(since);
            motion.player.begin_frame();
        }
        Some(&mut motion.player)
    }

    /// Runs `action` on a node's player, which is out of the node meanwhile so that it can change any node.
    fn with_player<R>(&mut self, id: NodeId, action: impl FnOnce(&mut Self, &mut MotionPlayer) -> R) -> Option<R> {
        let mut motion = self.nodes.get_mut(id)?.motion.take()?;
        let result = action(self, &mut motion.player);
        self[id].motion = Some(motion);
        Some(result)
    }
}
