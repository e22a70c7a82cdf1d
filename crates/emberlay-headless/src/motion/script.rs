//! Orders at set times, which can be played any number of times.

use emberlay::motion::UnknownName;
use emberlay_scene::{NodeId, NodeRef, Scene};

/// A scene's clock adds up `f32` frames, so an order counts as due this many seconds early.
const ROUNDING: f64 = 1e-5;

/// What a game tells a scene's timelines. Names are found as by [`Scene::trigger`].
#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    /// Gives a trigger.
    Trigger(String),
    /// Plays a timeline from its start. If all the nodes with it are hidden, as dialogs are saved, the first is shown.
    Play(String),
    /// Sets a flag.
    Flag(String, bool),
    /// Sets a value.
    Value(String, f32),
}

impl Order {
    /// The name of the trigger, timeline, flag or value.
    pub fn name(&self) -> &str {
        let (Self::Trigger(name) | Self::Play(name) | Self::Flag(name, _) | Self::Value(name, _)) = self;
        name
    }

    fn give(&self, scene: &mut Scene) -> Result<(), UnknownName> {
        match self {
            Self::Trigger(name) => scene.trigger(name),
            Self::Play(name) => scene.play(name),
            Self::Flag(name, flag) => scene.set_flag(name, *flag),
            Self::Value(name, value) => scene.set_value(name, *value),
        }
    }
}

/// The hidden nodes at and above the first node with a timeline of this name, unless another with one shows.
fn nodes_that_hide(scene: &Scene, timeline: &str) -> Vec<NodeId> {
    let has_it = |node: &NodeRef| scene.motion(node.id()).is_some_and(|it| it.asset().check_timeline(timeline).is_ok());
    let first = scene.nodes().find(has_it).filter(|_| !scene.nodes().filter(has_it).any(NodeRef::is_shown));
    std::iter::successors(first, |node| node.parent()).filter(|node| node.desc().hidden).map(NodeRef::id).collect()
}

/// Orders for one scene, each at a time of the scene's clock.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// In order of time.
    orders: Vec<(f64, Order)>,
    /// How many of them the scene has been given.
    given: usize,
    /// The hidden nodes that the orders have shown.
    shown: Vec<NodeId>,
}

impl Script {
    /// A script for a scene at time 0. Orders of the same time keep their sequence.
    pub fn new(orders: impl IntoIterator<Item = (f64, Order)>) -> Self {
        let mut orders: Vec<_> = orders.into_iter().collect();
        orders.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { orders, given: 0, shown: Vec::new() }
    }

    /// Every order, from the earliest.
    pub fn orders(&self) -> &[(f64, Order)] {
        &self.orders
    }

    /// The orders that the scene has been given.
    pub fn given(&self) -> &[(f64, Order)] {
        &self.orders[..self.given]
    }

    /// The time of the last order, if there is any.
    pub fn last_time(&self) -> Option<f64> {
        self.orders.last().map(|(time, _)| *time)
    }

    /// Adds an order in place of all that come after its time.
    pub fn record(&mut self, time: f64, order: Order) {
        self.orders.retain(|(earlier, _)| *earlier <= time + ROUNDING);
        self.given = self.given.min(self.orders.len());
        self.orders.push((time, order));
    }

    /// Refuses the first name that the scene does not have, and [rewinds](Self::rewind).
    pub fn check(&mut self, scene: &mut Scene) -> Result<(), UnknownName> {
        let checked = self.orders.iter().try_for_each(|(_, order)| order.give(scene));
        self.rewind(scene);
        checked
    }

    /// Takes the scene back to time 0, with the flags and values of its file and no order given.
    pub fn rewind(&mut self, scene: &mut Scene) {
        self.shown.drain(..).for_each(|id| scene.set_hidden(id, true));
        scene.reset_flags_and_values();
        scene.restart();
        self.given = 0;
    }

    /// Plays for some seconds, in stretches that end at the orders. `advance` moves the scene on by one stretch.
    ///
    /// An order with a name that the scene does not have is passed over.
    pub fn play(&mut self, scene: &mut Scene, mut seconds: f64, mut advance: impl FnMut(&mut Scene, f64)) {
        while let Some((time, order)) = self.orders.get(self.given) {
            let wait = time - scene.time();
            if wait > seconds + ROUNDING {
                break;
            }
            if wait > ROUNDING {
                advance(scene, wait);
                seconds -= wait;
            }
            if let Order::Play(name) = order {
                let hiding = nodes_that_hide(scene, name);
                hiding.iter().for_each(|&id| scene.set_hidden(id, false));
                self.shown.extend(hiding);
            }
            _ = order.give(scene);
            self.given += 1;
        }
        if seconds > ROUNDING {
            advance(scene, seconds);
        }
    }
}
