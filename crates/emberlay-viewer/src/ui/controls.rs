//! Small widgets that several parts of the window use.

use egui::{
    Align2, Area, Button, Color32, Context, Frame, Id, Key, Label, Modifiers, Painter, Pos2, Rect, Response, RichText,
    Shape, Stroke, Ui, vec2,
};

use super::theme;

/// One of a few choices, side by side. Returns the one that was clicked.
pub fn segments<T: Copy + PartialEq>(ui: &mut Ui, chosen: T, choices: &[(T, &str, &str)]) -> Option<T> {
    let mut clicked = None;
    let mut choices: Vec<_> = choices.iter().collect();
    if ui.layout().prefer_right_to_left() {
        choices.reverse();
    }
    Frame::new().fill(theme::STAGE).corner_radius(8).inner_margin(2).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for &(choice, name, tip) in choices {
            let (color, fill) =
                if choice == chosen { (theme::BRIGHT, theme::RAISED) } else { (theme::MUTED, Color32::TRANSPARENT) };
            if ui.add(Button::new(RichText::new(name).color(color)).fill(fill)).on_hover_text(tip).clicked() {
                clicked = Some(choice);
            }
        }
    });
    clicked
}

/// A button that is only a symbol.
pub fn symbol(ui: &mut Ui, symbol: &str, tip: &str) -> Response {
    let button = Button::new(RichText::new(symbol).size(15.0))
        .frame_when_inactive(false)
        .min_size(vec2(30.0, theme::BAR_HEIGHT));
    ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.add(button).on_hover_text(tip)
    })
    .inner
}

/// The button that a bar or a dialog is mainly for.
pub fn primary(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).color(Color32::BLACK)).fill(theme::EMBER).min_size(vec2(30.0, theme::BAR_HEIGHT))
}

pub fn play_button(ui: &mut Ui, playing: &mut bool) {
    let (symbol, tip) = if *playing { ("⏸", "Pause (Space)") } else { ("▶", "Play (Space)") };
    let button = primary(symbol).corner_radius(14).min_size(vec2(44.0, theme::BAR_HEIGHT));
    *playing ^= ui.add(button).on_hover_text(tip).clicked() | pressed(ui.ctx(), Key::Space);
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(10.0);
    ui.label(RichText::new(title.to_uppercase()).small().extra_letter_spacing(1.0).color(theme::MUTED));
}

/// Text that is cut short where it does not fit.
pub fn one_line(ui: &mut Ui, text: RichText) -> Response {
    ui.add(Label::new(text).truncate())
}

/// Says that something is being loaded.
pub fn loading(ui: &Ui, area: Rect, name: &str) {
    let card = Area::new(Id::new("loading")).pivot(Align2::CENTER_CENTER).fixed_pos(area.center());
    card.interactable(false).show(ui.ctx(), |ui| {
        ui.horizontal(|ui| {
            ui.spinner();
            ui.add(Label::new(RichText::new(format!("Loading {name}")).color(theme::MUTED)).extend());
        });
    });
}

/// Whether a plain key was pressed for the window as a whole, and not for a text field or a dialog.
pub fn pressed(ctx: &Context, key: Key) -> bool {
    let is_taken = ctx.egui_wants_keyboard_input() || ctx.memory(|memory| memory.top_modal_layer().is_some());
    !is_taken && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

/// An eye, struck through for what is hidden.
pub fn paint_eye(painter: &Painter, center: Pos2, is_shown: bool, is_hovered: bool) {
    let stroke = Stroke::new(1.2, if is_hovered { theme::BRIGHT } else { theme::MUTED });
    painter.add(Shape::ellipse_stroke(center, vec2(6.0, 3.6), stroke));
    if is_shown {
        painter.circle_filled(center, 2.0, stroke.color);
    } else {
        painter.line_segment([center + vec2(-6.0, 5.0), center + vec2(6.0, -5.0)], stroke);
    }
}
