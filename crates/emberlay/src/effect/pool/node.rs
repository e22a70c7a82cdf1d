//! What a host tells of an effect's node besides its place: whether it is hidden, its line and its model.

use glam::Vec2;

use super::{EffectId, EffectPool, Member};
use crate::{ModelInstance, Rect, line::Line, model::BonePlace};

/// What a node has for an effect that emits from its line.
#[derive(Clone, Copy, Debug)]
pub enum LineSource<'a> {
    /// Particles are born on the visible range of this line.
    Ready(&'a Line),
    /// The line cannot be drawn now, as when a node at its end has gone. The effect plays on, and is not drawn either.
    Unavailable,
    /// The node has no line. Particles are born at its centre.
    None,
}

#[derive(Debug, Default)]
pub(super) struct NodeState {
    pub is_hidden: bool,
    /// Whether the node has ever been placed while it was not hidden.
    pub was_shown: bool,
    /// Whether the node has been hidden since it was last placed, and so may have gone anywhere.
    pub has_jumped: bool,
    /// Whether the effect emits from a line that is [unavailable](LineSource::Unavailable).
    pub lacks_line: bool,
    /// The logical pixels in one unit of the model, for an effect that measures in those.
    pub model_unit: Option<f32>,
    /// Where on the model the effect is.
    pub on_model: BonePlace,
    /// How far from the centre of the box a bone can take the effect, in logical pixels.
    pub bone_range: f32,
    has_warned_of_bone: bool,
    model_cuts: u32,
}

impl NodeState {
    /// Puts the effect back at the centre until it is next given its model. Changing bones is a jump.
    pub fn leave_model(&mut self) {
        self.on_model = BonePlace::default();
        self.bone_range = 0.0;
        self.has_warned_of_bone = false;
        self.has_jumped = true;
    }
}

impl EffectPool {
    /// Says whether an effect's node is left out of the layout. Call it before [`place`](Self::place).
    ///
    /// Such a node has no place to go by, so its effect plays on where the node last showed, and jumps to where it shows
    /// again. If the node has never shown, only an effect with a target takes its placement, to fly from.
    pub fn set_hidden(&mut self, id: EffectId, is_hidden: bool) {
        if let Some(node) = self.members.get_mut(id).map(|member| &mut member.node_state) {
            node.is_hidden = is_hidden;
            node.has_jumped |= is_hidden;
        }
    }

    /// Gives an effect its node's line, in case it emits from that. Call it after each placing.
    pub fn set_line(&mut self, id: EffectId, line: LineSource) {
        let Some(member) = self.members.get_mut(id) else { return };
        let Some(group) = member.group.map(|group| &mut self.groups[group]) else { return };
        member.node_state.lacks_line = matches!(line, LineSource::Unavailable) && group.request.asset.emits_from_line();
        // No shared effect emits from a line.
        if group.is_shared() {
            return;
        }
        for player in group.players_mut().filter(|player| player.asset().emits_from_line()) {
            match line {
                LineSource::Ready(line) => player.set_line(line),
                LineSource::Unavailable => {}
                LineSource::None => player.clear_line(),
            }
        }
    }

    /// Gives an effect the model that its node shows in a box of this size. Call it before [`place`](Self::place).
    ///
    /// Only an effect that is [in the model's units](crate::effect::EffectSettings::in_model_units) or
    /// [on a bone](crate::effect::EffectSettings::bone) needs that. A bone that the model lacks is logged once.
    pub fn set_model(&mut self, id: EffectId, model: &ModelInstance, box_size: Vec2) {
        let Some(Member { settings, node_state: node, .. }) = self.members.get_mut(id) else { return };
        let on_bone = settings.bone.as_ref().map(|bone| model.bone_place(bone, box_size));
        if let Some(Err(error)) = &on_bone
            && !std::mem::replace(&mut node.has_warned_of_bone, true)
        {
            log::warn!("an effect stays at the centre of its model: {error}");
        }
        let on_bone = on_bone.and_then(Result::ok);
        node.has_jumped |= std::mem::replace(&mut node.model_cuts, model.cuts()) != model.cuts() && on_bone.is_some();
        let at_center = || settings.in_model_units.then(|| model.center_place(box_size));
        node.on_model = on_bone.or_else(at_center).unwrap_or_default();
        let model_range = on_bone.map_or(0.0, |_| model.reach(Rect::from_center_size(Vec2::ZERO, box_size)).max.x);
        node.bone_range = model_range.max(node.on_model.offset.abs().max_element());
        if !settings.in_model_units {
            return;
        }
        let unit = model.pixels_per_unit(box_size);
        // A model that is fitted to an empty box has no size to go by.
        if unit.is_normal() && node.model_unit != Some(unit) {
            self.change(id, |member| member.node_state.model_unit = Some(unit));
        }
    }
}
