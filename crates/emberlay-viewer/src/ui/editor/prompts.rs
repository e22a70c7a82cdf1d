//! The questions that stand between an artist and lost work, and the dialog for a file's path.

use std::path::{Path, PathBuf};

use egui::{Align, Context, Id, Key, Layout, Modal, RichText, TextEdit, Ui, vec2};

use crate::{
    system::{
        editing::dialog::{Answer, Dialog, Request},
        export,
        source::name_of,
    },
    ui::{controls, theme},
};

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

fn card<R>(ctx: &Context, title: &str, show: impl FnOnce(&mut Ui) -> R) -> egui::ModalResponse<R> {
    Modal::new(Id::new(title)).frame(theme::card().inner_margin(20)).show(ctx, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 12.0;
        ui.label(RichText::new(title).heading().color(theme::BRIGHT));
        show(ui)
    })
}

fn buttons<T: Copy>(ui: &mut Ui, answers: &[(&str, T)]) -> Option<T> {
    let row = |ui: &mut Ui| {
        let button = |(index, &(name, answer)): (usize, &(&str, T))| {
            let response = if index == 0 { ui.add(controls::primary(name)) } else { ui.button(name) };
            response.clicked().then_some(answer)
        };
        answers.iter().enumerate().map(button).fold(None, Option::or)
    };
    ui.allocate_ui_with_layout(vec2(WIDTH, theme::BAR_HEIGHT), Layout::right_to_left(Align::Center), row).inner
}

/// The choice of a file: in the system's dialog, or where there is none by typing its path.
pub struct FileChoice {
    request: Request,
    dialog: Option<Dialog>,
    typed: String,
}

pub enum Choice {
    File(PathBuf),
    Cancelled,
}

impl FileChoice {
    pub fn new(ctx: &Context, request: Request, uses_system_dialogs: bool) -> Self {
        let start = if request.saves { request.start.clone() } else { request.start.with_file_name("") };
        Self {
            dialog: uses_system_dialogs.then(|| Dialog::open(ctx, &request)),
            typed: start.to_string_lossy().into(),
            request,
        }
    }

    pub fn show(&mut self, ctx: &Context) -> Option<Choice> {
        let Some(dialog) = &mut self.dialog else { return self.show_typed(ctx) };
        match dialog.finish() {
            Some(Answer::Chosen(path)) if self.completed(&path) == path => return Some(Choice::File(path)),
            // The system's dialog has asked about replacing another name than this.
            Some(Answer::Chosen(path)) if export::would_replace(&self.completed(&path)) => {
                self.typed = path.to_string_lossy().into();
                self.dialog = None;
            }
            Some(Answer::Chosen(path)) => return Some(Choice::File(self.completed(&path))),
            Some(Answer::Cancelled) => return Some(Choice::Cancelled),
            Some(Answer::Unavailable) => self.dialog = None,
            None => {}
        }
        let waiting =
            card(ctx, "Choose a file in the system's dialog", |ui| ui.button("Type its path instead").clicked());
        self.dialog.take_if(|_| waiting.inner);
        None
    }

    /// A name to save under, with the extension that such files need.
    fn completed(&self, path: &Path) -> PathBuf {
        let (name, extension) = (name_of(path), self.request.extensions[0]);
        if !self.request.saves || name.to_lowercase().ends_with(&format!(".{extension}")) {
            return path.into();
        }
        let stem =
            [".ron", ".effect", ".scene"].iter().fold(&*name, |stem, end| stem.strip_suffix(end).unwrap_or(stem));
        path.with_file_name(format!("{stem}.{extension}"))
    }

    fn show_typed(&mut self, ctx: &Context) -> Option<Choice> {
        let dialog = card(ctx, self.request.title, |ui| {
            let field = TextEdit::singleline(&mut self.typed).margin(vec2(8.0, 6.0)).desired_width(f32::INFINITY);
            let field = controls::named(ui.add(field), "Path");
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
                self.request.saves.then(|| controls::select_all(ui.ctx(), field.id));
            }
            let path = self.completed(&self.request.start.with_file_name("").join(self.typed.trim()));
            let (is_there, saves) = (export::would_replace(&path), self.request.saves);
            let (remark, color) = match (saves, is_there) {
                (true, true) => (format!("{} is there already", path.display()), theme::WARNING),
                (false, false) => (format!("There is no {}", path.display()), theme::WARNING),
                _ => (path.to_string_lossy().into(), theme::MUTED),
            };
            ui.label(RichText::new(remark).small().color(color));
            let verb = if !saves {
                "Open"
            } else if is_there {
                "Replace"
            } else {
                "Save"
            };
            // Enter alone never replaces a file.
            match buttons(ui, &[(verb, true), ("Cancel", false)])
                .or((is_entered && saves != is_there).then_some(true))?
            {
                true => (!self.typed.trim().is_empty() && (saves || is_there)).then_some(Choice::File(path)),
                false => Some(Choice::Cancelled),
            }
        });
        dialog.should_close().then_some(Choice::Cancelled).or(dialog.inner)
    }
}
