//! A member's settings, which its group and runs hold too.

use std::{ops::Deref, sync::Arc};

use crate::effect::EffectSettings;

/// Keeps earlier settings, to fill in again once nothing else holds them. So steady changes allocate nothing.
#[derive(Debug)]
pub(super) struct HeldSettings {
    pub current: Arc<EffectSettings>,
    spares: Vec<Arc<EffectSettings>>,
}

impl HeldSettings {
    pub fn new(settings: EffectSettings) -> Self {
        Self { current: Arc::new(settings), spares: Vec::new() }
    }

    pub fn set(&mut self, settings: EffectSettings) {
        if *self.current == settings {
            return;
        }
        let is_free = |held: &Arc<EffectSettings>| Arc::strong_count(held) == 1;
        if !is_free(&self.current) {
            match self.spares.iter_mut().find(|spare| is_free(spare)) {
                Some(spare) => std::mem::swap(spare, &mut self.current),
                None => self.spares.push(self.current.clone()),
            }
        }
        *Arc::make_mut(&mut self.current) = settings;
    }
}

impl Deref for HeldSettings {
    type Target = EffectSettings;

    fn deref(&self) -> &EffectSettings {
        &self.current
    }
}
