//! The questions that stand between an artist and lost work.

use egui::{Align, Context, Id, Key, Layout, Modal, RichText, Ui, vec2};

use crate::ui::{controls, theme};

const WIDTH: f32 = 440.0;

/// Returns the answer that was given. Enter gives the first and Escape the last, so neither may lose work.
pub fn ask<T: Copy>(ctx: &Context, title: &str, text: &str, answers: &[(&str, T)]) -> Option<T> {
    let dialog = card(ctx, title, |ui| {
        ui.add(egui::Label::new(text).selectable(true));
        let entered = ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|memory| memory.focused().is_none());
        buttons(ui, answers).or(entered.then(|| answers[0].1))
    });
    dialog.inner.or_else(|| {
        ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Escape))
            .then(|| answers[answers.len() - 1].1)
    })
}

pub fn card<R>(ctx: &Context, title: &str, show: impl FnOnce(&mut Ui) -> R) -> egui::ModalResponse<R> {
    Modal::new(Id::new(title)).frame(theme::card().inner_margin(20)).show(ctx, |ui| {
        ui.set_width(theme::dialog_width(ctx, WIDTH));
        ui.spacing_mut().item_spacing.y = 12.0;
        ui.label(RichText::new(title).heading().color(theme::BRIGHT));
        show(ui)
    })
}

pub fn buttons<T: Copy>(ui: &mut Ui, answers: &[(&str, T)]) -> Option<T> {
    let row = |ui: &mut Ui| {
        let button = |(index, &(name, answer)): (usize, &(&str, T))| {
            let response = if index == 0 { ui.add(controls::primary(name)) } else { ui.button(name) };
            response.clicked().then_some(answer)
        };
        answers.iter().enumerate().map(button).fold(None, Option::or)
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), theme::BAR_HEIGHT), Layout::right_to_left(Align::Center), row)
        .inner
}
