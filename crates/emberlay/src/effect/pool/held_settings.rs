//! A member's settings, which its group and runs hold too.

use std::{ops::Deref, sync::Arc};

use crate::effect::EffectSettings;

/// Keeps the settings before the last change, to fill in at the next. So a change in each frame allocates nothing.
#[derive(Debug)]
pub(super) struct HeldSettings {
    pub current: Arc<EffectSettings>,
    spare: Option<Arc<EffectSettings>>,
}

impl HeldSettings {
    pub fn new(settings: EffectSettings) -> Self {
        Self { current: Arc::new(settings), spare: None }
    }

    pub fn set(&mut self, settings: EffectSettings) {
        if *self.current == settings {
            return;
        }
        match self.spare.as_mut().and_then(Arc::get_mut) {
            Some(spare) => *spare = settings,
            None => self.spare = Some(Arc::new(settings)),
        }
        self.spare.iter_mut().for_each(|spare| std::mem::swap(spare, &mut self.current));
    }
}

impl Deref for HeldSettings {
    type Target = EffectSettings;

    fn deref(&self) -> &EffectSettings {
        &self.current
    }
}
