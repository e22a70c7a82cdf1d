//! What views keep from one pass to the next, by their widget's `Id`.

use egui::{Context, Id, IdMap};
use emberlay::{Painter, Rect, effect::EffectPool};

use crate::{
    host::Picture,
    widgets::{Burst, CanvasState, EffectState, LineState, ModelState},
};

/// The state of one viewport's views.
#[derive(Default)]
pub(crate) struct States {
    pub entries: Entries,
    /// Plays the effects of [`State::Effect`].
    pub pool: EffectPool,
    pub bursts: Vec<Burst>,
}

#[derive(Default)]
pub(crate) struct Entries(IdMap<Vec<Entry>>);

struct Entry {
    state: State,
    is_shown: bool,
}

pub(crate) enum State {
    Effect(EffectState),
    Line(Box<LineState>),
    Model(Box<ModelState>),
    Canvas(CanvasState),
    Preview(Option<Box<Picture>>),
}

/// Names a state until the end of the pass.
#[derive(Clone, Copy)]
pub(crate) struct Drawing {
    widget: Id,
    index: usize,
}

/// How a state is drawn, in its `Ui`'s coordinates.
pub(crate) trait Draw {
    /// Whether the view may draw something that the clips and masks leave, now or later.
    fn is_in_view(&mut self, painter: &Painter) -> bool;

    /// Paints the view, and returns whether it moves.
    fn paint(&mut self, painter: &mut Painter) -> bool;
}

impl Entries {
    /// The first state of this widget that `fits` and that no view has had in this pass, or else a new one.
    ///
    /// So a widget can have any number of views, and one of them can come and go without disturbing the others.
    pub fn claim(
        &mut self,
        widget: Id,
        fits: impl Fn(&State) -> bool,
        new: impl FnOnce() -> State,
    ) -> (Drawing, &mut State) {
        let entries = self.0.entry(widget).or_default();
        let index = entries.iter().position(|entry| !entry.is_shown && fits(&entry.state)).unwrap_or_else(|| {
            entries.push(Entry { state: new(), is_shown: false });
            entries.len() - 1
        });
        entries[index].is_shown = true;
        (Drawing { widget, index }, &mut entries[index].state)
    }

    fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.0.values().flatten()
    }
}

impl States {
    /// Paints a drawing if it is in sight, after calling `begin`. Returns whether it needs another pass.
    pub fn paint(&mut self, drawing: Drawing, painter: &mut Painter, begin: impl FnOnce(&mut Painter)) -> bool {
        let entry = self.entries.0.get_mut(&drawing.widget).and_then(|entries| entries.get_mut(drawing.index));
        let state: &mut dyn Draw = match entry.map(|entry| &mut entry.state) {
            Some(&mut State::Effect(EffectState { effect, .. })) => {
                if !self.pool.look_closely_for(effect, painter) {
                    return self.pool.is_in_flight(effect);
                }
                begin(painter);
                self.pool.paint(effect, painter);
                return self.pool.is_moving(effect);
            }
            Some(State::Line(state)) => &mut **state,
            Some(State::Model(state)) => &mut **state,
            Some(State::Canvas(state)) => state,
            Some(State::Preview(_)) | None => return false,
        };
        if !state.is_in_view(painter) {
            return false;
        }
        begin(painter);
        state.paint(painter)
    }

    /// Whether any view has been shown in this pass.
    pub fn any_shown(&self) -> bool {
        self.entries.iter().any(|entry| entry.is_shown)
    }

    /// Frees the state of the views that were not shown in this pass.
    pub fn free_unshown(&mut self) {
        self.entries.0.retain(|_, entries| {
            for entry in entries.extract_if(.., |entry| !entry.is_shown) {
                if let State::Effect(state) = entry.state {
                    self.pool.remove(state.effect);
                }
            }
            !entries.is_empty()
        });
    }

    pub fn end_pass(&mut self) {
        self.entries.0.values_mut().flatten().for_each(|entry| entry.is_shown = false);
    }

    pub fn forget_pictures(&mut self) {
        for entry in self.entries.0.values_mut().flatten() {
            if let State::Preview(picture) = &mut entry.state {
                *picture = None;
            }
        }
    }

    pub fn len(&self) -> usize {
        self.entries.0.values().map(Vec::len).sum()
    }
}

/// A view's own time. egui may run several passes for one frame, and none at all for a long while.
#[derive(Default)]
pub(crate) struct Clock(Option<f64>);

impl Clock {
    /// The seconds since the last call, or 0 at the first.
    pub fn tick(&mut self, ctx: &Context) -> f32 {
        let now = ctx.input(|input| input.time);
        self.0.replace(now).map_or(0.0, |before| (now - before).max(0.0) as f32)
    }
}

/// A box that covers at least a little, so that it can overlap another.
pub(crate) fn with_area(rect: Rect) -> Rect {
    rect.expand(glam::Vec2::splat(0.5))
}
