//! What a [`SceneView`](super::SceneView) keeps between passes.

use egui::{Id, Pos2, emath::GuiRounding, load::SizedTexture};
use emberlay::{Painter, Rect};
use emberlay_scene::{SceneAsset, SceneEvent, SceneHit, SceneWidget};
use glam::{Affine2, Vec2};

use super::scene::{Request, Setting};
use crate::{
    ToEmberlay,
    commands::{Command, Commands, Orders},
    entries::Drawing,
    source::Loaded,
    spot::Spot,
    state::{Draw, FindTexture, State, States},
};

#[derive(Default)]
pub(crate) struct SceneState {
    id: Option<Id>,
    widget: SceneWidget,
    pub commands: Commands,
    /// The flags and values of the last pass.
    orders: Orders,
    /// The box's top left, in the `Ui`'s coordinates.
    origin: Vec2,
    /// By node, from the oldest. The list can name a texture only once the pass that may make it is over.
    textures: Vec<(String, SizedTexture)>,
}

#[derive(Default)]
pub(super) struct Shown {
    pub drawing: Option<Drawing>,
    pub events: Vec<SceneEvent>,
    pub hit: Option<SceneHit>,
}

impl SceneState {
    pub(super) fn show(
        states: &mut States,
        spot: &Spot,
        loaded: &Loaded<SceneAsset>,
        mut request: Request,
        pointer: Option<Pos2>,
    ) -> Shown {
        request.orders.commands.extend(states.cues_for(spot.ui).iter().filter_map(|cue| Command::of_cue(&cue.action)));
        let fits = |state: &State| matches!(state, State::Scene(own) if loaded.continues(own.id, own.widget.asset()));
        let new = || State::Scene(Box::new(Self { id: loaded.id, ..Self::default() }));
        let (drawing, State::Scene(state)) = states.entries.claim(spot.id, fits, new) else { return Shown::default() };
        state.place(spot);
        loaded.asset.iter().for_each(|asset| state.widget.set_asset(asset));
        let events = state.update(spot, request);
        spot.mark(drawing);
        let hit = pointer.and_then(|pointer| state.widget.hit(pointer.to_emberlay() - state.origin));
        Shown { drawing: Some(drawing), events, hit }
    }

    /// The box begins on a whole pixel, as egui's frames do. So the scene is as sharp as it is by itself.
    fn place(&mut self, spot: &Spot) {
        let on_pixel = (spot.to_global * spot.rect.min).round_to_pixels(spot.ctx.pixels_per_point());
        self.origin = (spot.to_global.inverse() * on_pixel).to_emberlay();
        self.widget.set_size(spot.rect.size().to_emberlay());
    }

    /// The time since the last pass goes by before this pass's orders, so that what they start loses none of it.
    fn update(&mut self, spot: &Spot, Request { settings, mut orders, control }: Request) -> Vec<SceneEvent> {
        settings.into_iter().for_each(|(node, setting)| self.set(node, setting));
        if let Some(control) = control {
            control(&mut self.widget);
        }
        let now = spot.ctx.input(|input| input.time);
        self.widget.update_to(now);
        let mut events = self.widget.events().to_vec();

        orders.commands.drain(..).for_each(|command| self.commands.push(spot.ctx, command));
        if orders != self.orders || !self.commands.is_empty() {
            self.orders = orders;
            self.give_orders();
            self.widget.update_to(now);
            events.extend_from_slice(self.widget.events());
        }
        events
    }

    fn give_orders(&mut self) {
        self.orders.flags.iter().for_each(|(flag, on)| self.widget.set_flag(flag, *on));
        self.orders.values.iter().for_each(|(name, value)| self.widget.set_value(name, *value));
        for command in self.commands.take() {
            match command {
                Command::Trigger(trigger) => self.widget.trigger(&trigger),
                Command::Play(timeline) => self.widget.play(&timeline),
                Command::Restart => self.widget.restart(),
            }
        }
    }

    fn set(&mut self, name: &str, setting: Setting) {
        match setting {
            Setting::Text(text) => self.widget.set_text(name, &text),
            Setting::Number(number) => self.widget.set_number(name, number),
            Setting::Color(color) => self.widget.set_color(name, color),
            Setting::Image(image) => {
                self.textures.retain(|(node, _)| node != name);
                self.widget.set_image(name, image);
            }
            Setting::Texture(texture) => match self.textures.iter_mut().find(|(node, _)| node == name) {
                Some((_, known)) => *known = texture,
                None => self.textures.push((name.into(), texture)),
            },
            Setting::Hidden(hidden) => self.widget.set_hidden(name, hidden),
            Setting::Property(property, value) => self.widget.set(name, property, value),
        }
    }

    /// Where the scene may show a backdrop, in the `Ui`'s coordinates.
    pub fn backdrop_reach(&self) -> Option<Rect> {
        self.widget.has_backdrop().then(|| self.reach())
    }

    /// Whether the scene needs another pass, as of its last update and painting.
    pub fn is_moving(&self) -> bool {
        self.widget.is_moving()
    }

    fn reach(&self) -> Rect {
        self.widget.reach().transform(Affine2::from_translation(self.origin))
    }
}

impl Draw for SceneState {
    fn is_in_view(&mut self, painter: &Painter) -> bool {
        painter.is_visible(self.reach())
    }

    fn set_textures(&mut self, find: FindTexture) {
        for (node, texture) in &self.textures {
            if let Some(image) = find(*texture) {
                self.widget.set_image(node, &image);
            }
        }
    }

    fn paint(&mut self, painter: &mut Painter) -> bool {
        painter.translate(self.origin);
        self.widget.paint(painter);
        self.is_moving()
    }
}
