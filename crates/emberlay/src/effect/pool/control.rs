//! Direct control of an effect's players, for whatever has no command.

use super::{EffectId, EffectPool, group::Group};
use crate::effect::{EffectPlayer, EffectStyle};

/// When [`EffectPool::control`] was last called for a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum LastControl {
    Never,
    SinceUpdate,
    BeforeUpdate,
    /// What lasts for one frame has been undone.
    Earlier,
}

impl EffectPool {
    /// An effect's [`players`](Self::players), up to date and after the commands so far, to change them.
    ///
    /// Like a [command](Self::command), this takes the effect out of sharing until it is started or restarted.
    pub fn players_mut(&mut self, id: EffectId) -> impl Iterator<Item = &mut EffectPlayer> {
        self.own_group(id).into_iter().flat_map(Group::players_mut)
    }

    /// Like [`players_mut`](Self::players_mut), for an immediate-mode host. Call it between placing and updating.
    ///
    /// The scale, rate, time scale, colour and tint that `control` gives last for one frame, and all else for good. So
    /// from now on the players take only the colour and the tint from the effect's [style](Self::style_mut).
    pub fn control(&mut self, id: EffectId, control: impl FnMut(&mut EffectPlayer)) {
        self.controlled_group(id).into_iter().flat_map(Group::players_mut).for_each(control);
    }

    /// Like [`control`](Self::control), for an effect that plays only in bursts: its idle main run is left out.
    pub fn control_bursts(&mut self, id: EffectId, control: impl FnMut(&mut EffectPlayer)) {
        let runs = self.controlled_group(id).into_iter().flat_map(|group| &mut group.runs);
        runs.filter(|run| run.is_burst).map(|run| &mut run.player).for_each(control);
    }

    /// An effect's own group, with what the last control gave for one frame undone.
    fn controlled_group(&mut self, id: EffectId) -> Option<&mut Group> {
        let &EffectStyle { color, tint, .. } = self.style(id)?;
        let group = self.own_group(id)?;
        group.last_control = LastControl::SinceUpdate;
        group.restore_factors();
        group.set_colors(color, tint);
        Some(group)
    }

    /// An effect's group, shared with no other effect and ready to be changed.
    fn own_group(&mut self, id: EffectId) -> Option<&mut Group> {
        // A start that is still waiting would put the effect back into sharing.
        self.bind_changed();
        if self.members.get(id).is_some_and(|member| member.settings.shared > 0 && !member.is_solo) {
            self.change(id, |member| member.is_solo = true);
            self.bind_changed();
        }
        let group = self.ready_group(id)?;
        let group = &mut self.groups[group];
        group.take_style(&self.members[id].style);
        group.run_commands(&mut self.memory);
        group.needs_update = true;
        Some(group)
    }
}

impl Group {
    /// Before an update: undoes what lasts for one frame, if control has stopped.
    pub(super) fn expire_control(&mut self) {
        match self.last_control {
            LastControl::Never | LastControl::Earlier => {}
            LastControl::SinceUpdate => self.last_control = LastControl::BeforeUpdate,
            LastControl::BeforeUpdate => {
                self.last_control = LastControl::Earlier;
                self.restore_factors();
                self.needs_style = true;
            }
        }
    }

    fn restore_factors(&mut self) {
        self.runs.iter_mut().for_each(|run| run.player.take_factors(&self.request.settings));
    }
}
