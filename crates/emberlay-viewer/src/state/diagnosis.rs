//! Why a node cannot be seen.

use emberlay::Rect;
use emberlay_scene::{NodeClip, NodeId, NodeRef};
use glam::Vec2;

use super::{
    nodes::{ancestry, contents, label},
    session::Session,
};

/// An opacity below one level of 255 leaves no trace.
const MIN_OPACITY: f32 = 0.004;
/// From this coverage on, a node hides what is behind it.
const OPAQUE: f32 = 0.99;
/// A transform that scales areas by less than this has collapsed.
const MIN_AREA_SCALE: f32 = 1e-9;
/// Gives a point or a line an area that can overlap, in output pixels.
const HAIRLINE: f32 = 0.01;

/// What keeps a node from showing, the surest cause first. Only boxes are compared: masks are left to the overlay.
pub fn reasons(session: &mut Session, id: NodeId) -> Vec<String> {
    let Some(node) = session.scene.node(id) else { return Vec::new() };
    let who = |other: NodeRef| if other.id() == id { "It".into() } else { format!("Its ancestor {}", label(other)) };
    // Each of these is inherited, so the outermost node that has it is its origin.
    let origin = |has: &dyn Fn(NodeRef) -> bool| ancestry(node).filter(|&other| has(other)).last().map(who);
    let cause = (origin(&|other| other.desc().hidden).map(|who| format!("{who} is hidden.")))
        .or_else(|| {
            origin(&|other| other.is_turned_away()).map(|who| format!("{who} is on a side that is turned away."))
        })
        .or_else(|| origin(&|other| other.opacity() < MIN_OPACITY).map(|who| format!("{who} has no opacity.")))
        .or_else(|| {
            let is_flat = |other: NodeRef| other.target_from_local().matrix2.determinant().abs() < MIN_AREA_SCALE;
            origin(&is_flat).map(|who| format!("{who} is scaled to nothing."))
        });
    if let Some(cause) = cause {
        return vec![cause];
    }
    let mut reasons = Vec::new();
    let mut drawn = node.bounds();
    let needs_box =
        contents(node).all(|content| matches!(content, "fill" | "image")) && node.children().next().is_none();
    if needs_box && node.size().min_element() <= 0.0 {
        reasons.push("Its box has no size.".into());
    }
    if node.desc().effect.is_some() {
        let local = session.scene.particle_bounds(id);
        let particles = session.scene.node(id).map(|node| node.bounds_of(local)).filter(|bounds| bounds.is_finite());
        drawn = particles.unwrap_or(drawn);
        reasons.extend(effect_reason(session, id, particles));
    }
    reasons.extend(session.scene.node(id).and_then(|node| place_reason(session, node, drawn)));
    reasons
}

fn effect_reason(session: &mut Session, id: NodeId, particles: Option<Rect>) -> Option<String> {
    let hidden = session.hidden_emitters(id).len();
    let emitters = session.emitter_names(id).len();
    let player = session.scene.players(id).next()?;
    let reason = match particles {
        _ if emitters == 0 && player.asset().effect().props.is_empty() => "Its effect has no emitters.",
        _ if emitters > 0 && hidden == emitters => "All its emitters are hidden.",
        Some(bounds) if bounds.size().max_element() < 1.0 => "Its particles are smaller than a pixel: raise `scale`.",
        Some(_) => return None,
        None if player.is_finished() && player.time() == 0.0 => "Its effect has not been started.",
        None if player.is_finished() => "Its effect has finished.",
        None => "No particle is alive at this moment.",
    };
    Some(reason.into())
}

/// `drawn` is the box around what the node draws, in output pixels.
fn place_reason(session: &Session, node: NodeRef, drawn: Rect) -> Option<String> {
    let drawn = drawn.expand(Vec2::splat(HAIRLINE));
    let clips_away = |cover: &NodeRef| {
        cover.clip().is_some_and(|NodeClip { frame, clip }| {
            if ancestry(frame).all(|outer| outer.look().tilt.is_flat()) {
                !clip.rect().overlaps(drawn.transform(frame.target_from_local().inverse()))
            } else {
                !frame.bounds_of(clip.rect()).overlaps(drawn)
            }
        })
    };
    if let Some(cover) = node.clip_chain().find(clips_away) {
        return Some(format!("It lies outside the clip of {}.", label(cover)));
    }
    if !drawn.overlaps(Rect::from_size(session.scene.viewport().size.as_vec2())) {
        return Some("It lies outside the screen.".into());
    }
    let is_sorted = |node: NodeRef| ancestry(node).any(|outer| outer.desc().sort.is_some());
    let hits = session.nodes_at(drawn.center(), OPAQUE);
    let is_in_front = |other: NodeRef| match hits.iter().position(|&hit| hit == node.id()) {
        Some(own) => hits[..own].contains(&other.id()),
        // An effect is never hit, so the tree's order must tell.
        None if is_sorted(node) || is_sorted(other) => false,
        None => {
            session.scene.nodes().map(NodeRef::id).find(|&id| id == node.id() || id == other.id()) == Some(node.id())
        }
    };
    let covers = |other: &NodeRef| {
        let is_opaque = other.desc().fill.as_ref().is_some_and(|fill| fill.color.a * other.opacity() > OPAQUE);
        is_opaque
            && !other.look().flattens()
            && other.bounds().expand(Vec2::ONE).contains_rect(drawn)
            && ancestry(*other).all(|outer| outer.id() != node.id())
            && is_in_front(*other)
    };
    let cover = hits.iter().filter_map(|&hit| session.scene.node(hit)).find(covers)?;
    Some(format!("It is covered by {}.", label(cover)))
}
