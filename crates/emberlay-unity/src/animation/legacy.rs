//! The legacy `Animation` component, whose clips a script plays by name.

use std::rc::Rc;

use emberlay::{
    Play,
    motion::{MAX_TIMELINES, Timeline},
};

use super::{Machine, library::Library};
use crate::source::Field;

// A `WrapMode`.
const DEFAULT: i64 = 0;
const LOOP: i64 = 2;
const PING_PONG: i64 = 4;

pub(super) fn read(component: &Field, library: &mut Library) -> Machine {
    let mut machine = Machine::new();
    let own = library.own.clone();
    let listed = [component.get("m_Animation")].into_iter().chain(component.get("m_Animations").items());
    for (place, field) in listed.enumerate().take(MAX_TIMELINES) {
        let found = library.find(&own, &field, "it is not played");
        let Some(clip) = found.and_then(|found| library.clip(&found, &field)) else { continue };
        if machine.clips.iter().flatten().any(|known| Rc::ptr_eq(known, &clip)) {
            continue;
        }
        let play =
            match if clip.wrap_mode == DEFAULT { component.integer("m_WrapMode", DEFAULT) } else { clip.wrap_mode } {
                LOOP => Play::Loop,
                PING_PONG => Play::PingPong,
                _ => Play::Once,
            };
        let starts = place > 0 || component.flag("m_PlayAutomatically", true);
        let autoplay = starts && (place == 0 || !machine.clips.is_empty());
        // The component leaves each field as the last clip left it.
        machine.add(Timeline::named(&clip.name).play(play).autoplay(autoplay).keep(true), Some(clip));
    }
    machine
}
