use std::sync::Arc;

use egui::{Context, LayerId, Rect, Ui};

use crate::host::{self, Mark, Scope, Slot};

/// A run of shapes, whose cover is known only once they are laid out.
pub(crate) struct Span {
    open: Slot,
    close: Slot,
}

impl Span {
    pub fn around<R>(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui) -> R) -> (Self, R) {
        let layer = ui.layer_id();
        let open = Slot::reserve(ui.ctx(), layer);
        let inner = add_contents(ui);
        (Self { open, close: Slot::reserve(ui.ctx(), layer) }, inner)
    }

    /// All of a layer's shapes so far.
    pub fn of_layer(ctx: &Context, layer: LayerId) -> Self {
        Self { open: Slot::reserve(ctx, layer).at_start(), close: Slot::reserve(ctx, layer) }
    }

    pub fn cover(self, ctx: &Context, clip: Rect, rect: Rect, scope: Scope) {
        // It is the plugin that reads marks, and there may have been no view to add it.
        host::with_states(ctx, |_, _| ());
        self.open.set(ctx, clip, rect, Mark::Open(Arc::new(scope)));
        self.close.set(ctx, clip, rect, Mark::Close);
    }
}
