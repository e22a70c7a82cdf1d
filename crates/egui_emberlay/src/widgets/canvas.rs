use egui::{Response, Ui, Vec2, Widget};
use emberlay::{Painter, Rect};

use super::{DEFAULT_SIZE, with_area};
use crate::{
    ToEmberlay, host,
    spot::{Show, Spot},
    state::{Draw, State},
};

type Paint = Box<dyn FnMut(&mut Painter, Rect) + Send + Sync>;

/// Anything that a [`Painter`] can draw: a widget, or something to [`Attach`](crate::Attach) to a widget.
#[must_use = "add it to a Ui, or attach it to a widget"]
pub struct Canvas {
    paint: Paint,
    size: Vec2,
    animated: bool,
}

impl Canvas {
    /// Calls `paint` with the canvas's box at the end of the pass, if any of that box is in sight.
    ///
    /// The painter has the `Ui`'s coordinates, clip, masks and opacity. The closure must not call into this crate.
    pub fn new(paint: impl FnMut(&mut Painter, Rect) + Send + Sync + 'static) -> Self {
        Self { paint: Box::new(paint), size: DEFAULT_SIZE, animated: false }
    }

    /// The space that the canvas takes as a widget. The default is 100 by 100 points.
    pub fn size(self, size: impl Into<Vec2>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// Requests repaints while the canvas is in view.
    pub fn animated(self) -> Self {
        Self { animated: true, ..self }
    }
}

pub(crate) struct CanvasState {
    canvas: Canvas,
    rect: Rect,
}

impl Show for Canvas {
    type Output = ();

    fn show(self, spot: &Spot) {
        let state = State::Canvas(CanvasState { canvas: self, rect: spot.rect.to_emberlay() });
        host::with_states(spot.ctx, |states, _| spot.mark(states.entries.claim(spot.id, |_| false, || state).0));
    }
}

impl Widget for Canvas {
    fn ui(self, ui: &mut Ui) -> Response {
        Spot::add(ui, self.size, self)
    }
}

impl Draw for CanvasState {
    fn is_in_view(&mut self, painter: &Painter) -> bool {
        painter.is_visible(with_area(self.rect))
    }

    fn paint(&mut self, painter: &mut Painter) -> bool {
        (self.canvas.paint)(painter, self.rect);
        self.canvas.animated
    }
}
