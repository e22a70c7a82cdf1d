//! Small widgets that several parts of the window use.

use egui::{
    Align2, Area, Button, Color32, Context, Frame, Id, Key, Label, Modifiers, Painter, Pos2, Rect, Response, RichText,
    Shape, Stroke, Ui,
    emath::Rot2,
    text::{CCursor, CCursorRange},
    vec2,
};
use emberlay_scene::desc::NodeDesc;

use super::theme;

/// The width of a small button that is only a symbol, in points.
pub const ICON: f32 = 18.0;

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
        named(ui.add(button), tip).on_hover_text(tip)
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
    let is_taken = ctx.text_edit_focused() || ctx.memory(|memory| memory.top_modal_layer().is_some());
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

/// A triangle that points down where something is unfolded.
pub fn paint_arrow(painter: &Painter, center: Pos2, is_open: bool) {
    let turn = Rot2::from_angle(if is_open { std::f32::consts::FRAC_PI_2 } else { 0.0 });
    let corners = [vec2(-2.0, -4.0), vec2(3.0, 0.0), vec2(-2.0, 4.0)].map(|corner| center + turn * corner);
    painter.add(Shape::convex_polygon(corners.into(), theme::MUTED, Stroke::NONE));
}

/// The sign of a key.
pub fn paint_diamond(painter: &Painter, center: Pos2, radius: f32, color: Color32) {
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)].map(|way| center + way * radius);
    painter.add(Shape::convex_polygon(corners.into(), color, Stroke::NONE));
}

/// The colours of the dots for a node's effect, clip and mask.
pub fn marks(node: &NodeDesc) -> impl Iterator<Item = Color32> {
    let all =
        [(node.effect.is_some(), theme::EMBER), (node.clip.is_some(), theme::CLIP), (node.mask.is_some(), theme::MASK)];
    all.into_iter().filter_map(|(has, color)| has.then_some(color))
}

/// A small button that is only a symbol, for the end of a row.
pub fn icon(ui: &mut Ui, symbol: &str, name: &str) -> Response {
    let response = named(ui.allocate_response(vec2(ICON, 22.0), egui::Sense::click()), name);
    if response.hovered() {
        ui.painter().rect_filled(response.rect, 4, theme::RAISED);
    }
    let color = if response.hovered() { theme::BRIGHT } else { theme::MUTED };
    ui.painter().text(response.rect.center(), Align2::CENTER_CENTER, symbol, egui::FontId::proportional(13.0), color);
    response.on_hover_text(name)
}

/// Tells screen readers and tests what a widget with no text of its own is called.
pub fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| {
        node.set_label(name);
        node.set_bounds(egui::accesskit::Rect::new(
            response.rect.min.x.into(),
            response.rect.min.y.into(),
            response.rect.max.x.into(),
            response.rect.max.y.into(),
        ));
    });
    response
}

/// Where a button has gone down on a widget in this frame.
pub fn new_press(response: &Response) -> Option<Pos2> {
    let is_on_it = response.is_pointer_button_down_on() || response.clicked() || response.secondary_clicked();
    let (is_new, origin) = response.ctx.input(|input| (input.pointer.any_pressed(), input.pointer.press_origin()));
    origin.or(response.interact_pointer_pos()).filter(|_| is_on_it && is_new)
}

/// Has typing replace all the text of a field.
pub fn select_all(ctx: &Context, field: Id) {
    let mut state = egui::TextEdit::load_state(ctx, field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(u32::MAX as usize))));
    state.store(ctx, field);
}

/// The entries of a menu that may be longer than the window is high.
pub fn scrolling_menu(ui: &mut Ui, show: impl FnOnce(&mut Ui)) {
    let height = 0.7 * ui.ctx().content_rect().height();
    ui.spacing_mut().item_spacing.y = 1.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, show);
}

pub fn with_doc(response: Response, doc: &str) -> Response {
    response.on_hover_ui(|ui| _ = ui.label(plain_doc(doc)))
}

/// A doc comment without the marks of Markdown's code and links.
pub fn plain_doc(doc: &str) -> String {
    let mut pieces = doc.split("`](");
    let first = pieces.next().unwrap_or_default();
    let after_links = pieces.map(|piece| piece.split_once(')').map_or(piece, |(_, rest)| rest));
    let text: String = [first].into_iter().chain(after_links).collect();
    text.replace("[`", "")
        .replace("`]", "")
        .replace('`', "")
        .replace("\n\n", "\r")
        .replace('\n', " ")
        .replace('\r', "\n")
}

/// A box to tick, with no text. The theme's round corners would make egui's own look like a radio button.
pub fn switch(ui: &mut Ui, is_on: &mut bool, name: &str) -> bool {
    let response = ui.allocate_response(vec2(ICON, 22.0), egui::Sense::click());
    *is_on ^= response.clicked();
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Checkbox, ui.is_enabled(), *is_on, name));
    let square = Rect::from_center_size(response.rect.center(), vec2(12.0, 12.0));
    if *is_on {
        ui.painter().rect_filled(square, 3, theme::EMBER.gamma_multiply(if response.hovered() { 1.0 } else { 0.85 }));
        let tick = [vec2(-3.2, 0.0), vec2(-1.0, 2.6), vec2(3.2, -2.8)].map(|offset| square.center() + offset);
        ui.painter().add(Shape::line(tick.into(), Stroke::new(1.6, Color32::BLACK)));
    } else {
        let color =
            if response.hovered() || response.has_focus() { theme::TEXT } else { theme::MUTED.gamma_multiply(0.6) };
        ui.painter().rect_stroke(square, 3, Stroke::new(1.0, color), egui::StrokeKind::Inside);
    }
    response.clicked()
}

/// The heading of a section that a click folds. Returns whether it is unfolded.
pub fn folding_section(ui: &mut Ui, title: &str) -> bool {
    ui.add_space(6.0);
    let response = named(ui.allocate_response(vec2(ui.available_width(), 18.0), egui::Sense::click()), title);
    let id = Id::new(("section", title));
    let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(true) ^ response.clicked();
    ui.data_mut(|data| data.insert_temp(id, is_open));
    let start = response.rect.left_center();
    paint_arrow(ui.painter(), start + vec2(5.0, 0.0), is_open);
    let color = if response.hovered() { theme::BRIGHT } else { theme::MUTED };
    ui.painter().text(
        start + vec2(15.0, 0.0),
        Align2::LEFT_CENTER,
        title.to_uppercase(),
        egui::FontId::proportional(11.5),
        color,
    );
    is_open
}

/// A row of controls across the `Ui`. Where that is narrower than they need, the row scrolls.
pub fn row(ui: &mut Ui, name: &str, needed: f32, show: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width().max(needed), theme::BAR_HEIGHT);
    egui::ScrollArea::horizontal()
        .id_salt(name)
        .show(ui, |ui| ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), show));
}
