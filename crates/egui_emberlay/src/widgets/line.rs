use egui::{Pos2, Response, Ui, Vec2, Widget};
use emberlay::{
    Painter, Resources,
    line::{Line, LineDesc, LineSlot},
};

use super::{DEFAULT_SIZE, with_area};
use crate::{
    ToEmberlay, host,
    spot::{Show, Spot, global_rect},
    state::{Draw, State},
};

/// A line: a widget, or something to [`Attach`](crate::Attach) to a widget. Its points count from the box's top left.
///
/// Its triangles are made again only when the description or the scale changes. A description that is not valid draws
/// nothing, and is logged once.
#[must_use = "add it to a Ui, or attach it to a widget"]
pub struct LineView<'a> {
    desc: LineDesc,
    resources: Option<&'a Resources>,
    size: Vec2,
    /// In the viewport's coordinates.
    ends: [Option<Pos2>; 2],
}

impl<'a> LineView<'a> {
    /// A view of this line.
    pub fn new(desc: LineDesc) -> Self {
        Self { desc, resources: None, size: DEFAULT_SIZE, ends: [None; 2] }
    }

    /// The space that the view takes as a widget. The default is 100 by 100 points.
    pub fn size(self, size: impl Into<Vec2>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// Where its material's images come from. Built-in ones need none. An image that is replaced needs a new name.
    pub fn resources(self, resources: &'a Resources) -> Self {
        Self { resources: Some(resources), ..self }
    }

    /// Makes it begin at one widget's centre and end at another's. Of its own points, the first and last move there.
    pub fn between(self, from: &Response, to: &Response) -> Self {
        Self { ends: [from, to].map(|widget| Some(global_rect(widget).center())), ..self }
    }
}

#[derive(Default)]
pub(crate) struct LineState {
    line: LineSlot,
    origin: glam::Vec2,
}

impl Show for LineView<'_> {
    type Output = ();

    fn show(self, spot: &Spot) {
        host::with_states(spot.ctx, |states, _| {
            let fits = |state: &State| matches!(state, State::Line(_));
            let (drawing, State::Line(state)) = states.entries.claim(spot.id, fits, || State::Line(Box::default()))
            else {
                return;
            };
            // A line that failed is tried again: it may have lacked an image that has loaded since.
            let updated = state.line.update(|line| match line.filter(|line| *line.desc() == self.desc) {
                Some(line) => Ok(line),
                None => Line::new(self.desc, self.resources.unwrap_or(&Resources::default())),
            });
            if let Err(error) = updated {
                log::warn!("a line is not drawn: {error}");
            }
            if let Some(line) = state.line.get_mut() {
                let to_own = |end: Pos2| (spot.to_global.inverse() * end - spot.rect.min).to_emberlay();
                let [from, to] = self.ends.map(|end| end.map(to_own));
                line.set_size(spot.rect.size().to_emberlay());
                line.set_ends(from, to);
                state.origin = spot.rect.min.to_emberlay();
                spot.mark(drawing);
            }
        });
    }
}

impl Widget for LineView<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        Spot::add(ui, self.size, self)
    }
}

impl Draw for LineState {
    fn is_in_view(&mut self, painter: &Painter) -> bool {
        let placed = |line: &Line| line.bounds().transform(glam::Affine2::from_translation(self.origin));
        self.line.get().is_some_and(|line| painter.is_visible(with_area(placed(line))))
    }

    fn paint(&mut self, painter: &mut Painter) -> bool {
        let Some(line) = self.line.get_mut() else { return false };
        painter.translate(self.origin);
        line.paint(painter);
        line.is_animated()
    }
}
