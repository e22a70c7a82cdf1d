//! Fields that a clip changes.

use std::cell::Cell;

use super::{Reference, Value};

/// A field that reads as it was saved, unless a clip has set it. All code that converts fields thus converts poses too.
#[derive(Debug, PartialEq)]
pub(crate) struct Live {
    pub saved: Value,
    pub now: Cell<Option<Setting>>,
}

/// What a curve gives a field.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "screens"), expect(dead_code, reason = "only a scene plays clips"))]
pub(crate) enum Setting {
    Number(f32),
    Reference(Reference),
}

impl Value {
    /// Whether a clip can change the field, or one inside it.
    pub fn is_animated(&self) -> bool {
        matches!(self, Self::Live(_))
            || self.entries().iter().map(|entry| &entry.1).chain(self.items()).any(Self::is_animated)
    }

    /// The number that a clip has set the field to, if one has.
    pub fn live_number(&self) -> Option<f32> {
        match self.setting()? {
            Setting::Number(number) => Some(number),
            Setting::Reference(_) => None,
        }
    }

    pub(super) fn setting(&self) -> Option<Setting> {
        if let Self::Live(live) = self { live.now.get() } else { None }
    }

    /// The field as the file has it.
    pub fn saved(&self) -> &Self {
        if let Self::Live(live) = self { &live.saved } else { self }
    }

    /// Lets clips change the field at a path such as `m_Color.a`. `None` if the path is bad.
    #[cfg(feature = "screens")]
    pub fn make_live(&mut self, path: &str) -> Option<std::rc::Rc<Live>> {
        let mut made = None;
        self.replace(path, |old| {
            let live = match old {
                Self::Live(live) => live.clone(),
                saved => Live { saved: saved.clone(), now: Cell::new(None) }.into(),
            };
            Self::Live(made.insert(live).clone())
        })?;
        made
    }
}
