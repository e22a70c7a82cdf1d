//! The editor's dealings with files in a browser.

mod dropping;
mod storage;

use egui::Context;

pub use self::storage::Storage;
use crate::system::{Dropped, Surroundings, browser::Picker};

/// The choice of something to open.
pub struct OpenDialog(Picker);

impl OpenDialog {
    pub fn new(ctx: &Context, _: &Surroundings) -> Self {
        Self(Picker::open(ctx, &[]))
    }

    /// Takes what was chosen, and the dialog with it.
    pub fn show(dialog: &mut Option<Self>, _: &Context) -> Option<Dropped> {
        dialog.as_ref()?.0.answer().inspect(|_| *dialog = None)
    }
}
