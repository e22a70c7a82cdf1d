//! The buttons that tell the scene's timelines what a game would, and the markers that come back.

use egui::{Button, CollapsingHeader, DragValue, RichText, Ui, vec2};
use emberlay_headless::motion::Order;
use emberlay_scene::Scene;

use crate::{
    state::{
        orders::{Offer, offers},
        playback::Playback,
    },
    ui::{controls, theme},
};

/// How many of the latest markers are listed.
const LISTED_MARKERS: usize = 4;
/// The seconds of the scene for which a marker that has just passed stands out.
const FRESH_SECONDS: f64 = 0.6;

/// The [`controls`] under a heading.
pub fn show(ui: &mut Ui, playback: &mut Playback, scene: &mut Scene) {
    if !offers(scene, playback.script()).is_empty() {
        controls::section(ui, "Motion");
        controls(ui, playback, scene);
    }
}

pub fn controls(ui: &mut Ui, playback: &mut Playback, scene: &mut Scene) {
    let offers = offers(scene, playback.script());
    if offers.is_empty() {
        return;
    }
    let mut pressed = None;
    for offer in &offers {
        let mut show = |ui: &mut Ui| pressed = buttons(ui, offer).or(pressed.take());
        match offer.prefix.strip_suffix('/') {
            Some(holder) => _ = CollapsingHeader::new(holder).default_open(offers.len() == 1).show(ui, show),
            None => show(ui),
        }
    }
    if let Some(order) = pressed {
        playback.give(scene, order);
    }
    let forget = ui.add_enabled(!playback.script().orders().is_empty(), Button::new("Forget the presses"));
    if forget.on_hover_text("Seeking and reloading replay them. This plays the scene without.").clicked() {
        playback.forget_orders(scene);
    }
    markers(ui, playback, scene);
}

/// One row for each kind of order. Returns the one that was pressed.
fn buttons(ui: &mut Ui, offer: &Offer) -> Option<Order> {
    let mut pressed = None;
    for kind in ["Triggers", "Timelines", "Flags and values"] {
        let mut orders = offer.orders.iter().filter(|order| kind_of(order) == kind).peekable();
        if orders.peek().is_some() {
            ui.label(RichText::new(kind).small().weak());
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
                orders.for_each(|order| pressed = control(ui, offer, order.clone()).or(pressed.take()));
            });
        }
    }
    pressed
}

fn kind_of(order: &Order) -> &'static str {
    match order {
        Order::Trigger(_) => "Triggers",
        Order::Play(_) => "Timelines",
        Order::Flag(..) | Order::Value(..) => "Flags and values",
    }
}

fn control(ui: &mut Ui, offer: &Offer, mut order: Order) -> Option<Order> {
    let label = order.name()[offer.prefix.len()..].to_owned();
    let is_pressed = match &mut order {
        Order::Trigger(_) => ui.button(label).clicked(),
        Order::Play(name) => ui.add(Button::new(label).selected(offer.playing.contains(name))).clicked(),
        Order::Flag(_, flag) => ui.checkbox(flag, label).changed(),
        Order::Value(_, value) => {
            // Most values choose among a few whole numbers, so a drag goes by those. Any other can be typed.
            let field = DragValue::new(value)
                .speed(0.05)
                .custom_formatter(|value, _| (value as f32).to_string())
                .update_while_editing(false);
            let response = ui.add(field.prefix(label + " "));
            if response.dragged() {
                *value = value.round();
            }
            response.changed() && value.is_finite()
        }
    };
    let is_news = matches!(order, Order::Trigger(_) | Order::Play(_)) || !offer.orders.contains(&order);
    (is_pressed && is_news).then_some(order)
}

fn markers(ui: &mut Ui, playback: &Playback, scene: &Scene) {
    if !playback.markers().is_empty() {
        ui.label(RichText::new("Markers").small().weak());
    }
    for marker in playback.markers().iter().rev().take(LISTED_MARKERS) {
        let color = if scene.time() - marker.time < FRESH_SECONDS { theme::GOOD } else { theme::MUTED };
        controls::one_line(ui, RichText::new(format!("{:.2} s   {}", marker.time, marker.name)).color(color));
    }
}
