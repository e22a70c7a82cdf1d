//! What views keep from one pass to the next, and how that is drawn.

use egui::load::SizedTexture;
use emberlay::{Image, Painter, Rect, effect::EffectPool};

#[cfg(feature = "scene")]
use crate::widgets::SceneState;
use crate::{
    commands::Commands,
    entries::{Drawing, Entries},
    host::Picture,
    motion::MotionState,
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

pub(crate) enum State {
    Effect(EffectState),
    Line(Box<LineState>),
    Model(Box<ModelState>),
    Canvas(CanvasState),
    Preview(Option<Box<Picture>>),
    Motion(Box<MotionState>),
    #[cfg(feature = "scene")]
    Scene(Box<SceneState>),
}

impl State {
    pub fn commands(&mut self) -> Option<&mut Commands> {
        match self {
            Self::Motion(state) => Some(&mut state.commands),
            #[cfg(feature = "scene")]
            Self::Scene(state) => Some(&mut state.commands),
            _ => None,
        }
    }

    /// Where the view may filter what lies behind it, in its `Ui`'s coordinates.
    pub fn backdrop_reach(&self) -> Option<Rect> {
        match self {
            #[cfg(feature = "scene")]
            Self::Scene(state) => state.backdrop_reach(),
            _ => None,
        }
    }

    /// Whether the view needs another pass, even if it has left no mark.
    pub fn is_moving(&self) -> bool {
        match self {
            #[cfg(feature = "scene")]
            Self::Scene(state) => state.is_moving(),
            _ => false,
        }
    }
}

/// Makes one of egui's textures ready for this pass's list.
pub(crate) type FindTexture<'a> = &'a mut dyn FnMut(SizedTexture) -> Option<Image>;

/// How a state is drawn, in its `Ui`'s coordinates.
pub(crate) trait Draw {
    /// Whether the view may draw something that the clips and masks leave, now or later.
    fn is_in_view(&mut self, painter: &Painter) -> bool;

    /// Takes the textures that the view shows, just before it is painted.
    fn set_textures(&mut self, _find: FindTexture) {}

    /// Paints the view, and returns whether it moves.
    fn paint(&mut self, painter: &mut Painter) -> bool;
}

impl States {
    /// Paints a drawing if it is in sight, after calling `begin`. Returns whether it needs another pass.
    pub fn paint(
        &mut self,
        drawing: Drawing,
        painter: &mut Painter,
        find: FindTexture,
        begin: impl FnOnce(&mut Painter),
    ) -> bool {
        let state: &mut dyn Draw = match self.entries.get_mut(drawing) {
            Some(&mut State::Effect(EffectState { effect, model, .. })) => {
                if !self.pool.look_closely_for(effect, painter) {
                    return self.pool.is_in_flight(effect);
                }
                begin(painter);
                if let Some(State::Model(model)) = model.and_then(|model| self.entries.get_mut(model)) {
                    model.share_depth(painter);
                }
                self.pool.paint(effect, painter);
                return self.pool.is_moving(effect);
            }
            Some(State::Line(state)) => &mut **state,
            Some(State::Model(state)) => &mut **state,
            Some(State::Canvas(state)) => state,
            #[cfg(feature = "scene")]
            Some(State::Scene(state)) => &mut **state,
            Some(State::Preview(_) | State::Motion(_)) | None => return false,
        };
        if !state.is_in_view(painter) {
            return false;
        }
        state.set_textures(find);
        begin(painter);
        state.paint(painter)
    }

    /// Frees the state of the views that were not shown in this pass.
    pub fn free_unshown(&mut self) {
        self.entries.remove_unshown(|state| {
            if let State::Effect(state) = state {
                self.pool.remove(state.effect);
            }
        });
    }

    pub fn forget_pictures(&mut self) {
        for state in self.entries.iter_mut() {
            if let State::Preview(picture) = state {
                *picture = None;
            }
        }
    }
}
