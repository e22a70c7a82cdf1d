//! The triggers, timelines, flags and values that a scene offers, as orders to give.

use std::collections::HashSet;

use emberlay_headless::motion::{Order, Script};
use emberlay_scene::{NodeRef, Scene};

/// What can be told to the scene's own motions, or to those of the scenes that nodes of one name hold.
#[derive(Default)]
pub struct Offer {
    /// What names start with to reach a held scene, as in `"card 2/"`. It is empty for the scene's own.
    pub prefix: String,
    /// Each name once. Flags and values are as the script has left them.
    pub orders: Vec<Order>,
    /// The names of the timelines that play, or have ended last.
    pub playing: HashSet<String>,
}

pub fn offers(scene: &Scene, script: &Script) -> Vec<Offer> {
    let mut offers: Vec<Offer> = Vec::new();
    for node in scene.nodes().filter(|node| node.desc().motion.is_some()) {
        let Some((player, prefix)) = scene.motion(node.id()).zip(prefix(node)) else { continue };
        let full = |name: &str| format!("{prefix}{name}");
        let motion = player.asset().description();
        let timelines = motion.timelines.iter().filter(|timeline| !timeline.name.is_empty());
        let orders = (player.asset().triggers().map(|name| Order::Trigger(full(name))))
            .chain(timelines.map(|timeline| Order::Play(full(&timeline.name))))
            .chain(motion.flags.iter().map(|(name, &flag)| Order::Flag(full(name), flag)))
            .chain(motion.values.iter().map(|(name, &value)| Order::Value(full(name), value)));
        let index = offers.iter().position(|offer| offer.prefix == prefix).unwrap_or_else(|| {
            offers.push(Offer { prefix: prefix.clone(), ..Offer::default() });
            offers.len() - 1
        });
        let offer = &mut offers[index];
        offer.playing.extend(player.timelines().map(full));
        for order in orders {
            if !offer.orders.iter().any(|known| is_about_the_same(known, &order)) {
                let last = script.given().iter().rfind(|(_, given)| is_about_the_same(given, &order));
                offer.orders.push(last.map_or(order, |(_, given)| given.clone()));
            }
        }
    }
    offers.retain(|offer| !offer.orders.is_empty());
    offers
}

fn is_about_the_same(a: &Order, b: &Order) -> bool {
    std::mem::discriminant(a) == std::mem::discriminant(b) && a.name() == b.name()
}

/// The names of the nodes that hold a node's scene, from the outside in. `None` if one has no name to reach it by.
pub fn prefix(node: NodeRef) -> Option<String> {
    let holders = std::iter::successors(node.parent(), |node| node.parent()).filter(|node| node.desc().scene.is_some());
    holders
        .map(|holder| &holder.desc().name)
        .try_fold(String::new(), |inner, name| (!name.is_empty()).then(|| format!("{name}/{inner}")))
}
