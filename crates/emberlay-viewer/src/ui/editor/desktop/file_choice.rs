//! The dialog for a file's path.

use std::path::{Path, PathBuf};

use egui::{Context, Key, RichText, TextEdit, vec2};

use crate::{
    system::{
        Dropped, Surroundings,
        desktop::dialog::{Answer, Dialog, Request},
        export, in_real_folder,
        source::name_of,
    },
    ui::{
        controls,
        editor::prompts::{buttons, card},
        theme,
    },
};

/// The choice of something to open, from the folder of the last file.
pub struct OpenDialog(FileChoice);

impl OpenDialog {
    pub fn new(ctx: &Context, surroundings: &Surroundings) -> Self {
        let start = surroundings.recent().into_iter().next().unwrap_or_else(|| in_real_folder(Path::new("any")));
        Self(FileChoice::new(ctx, Request::to_open(start), surroundings.uses_system_dialogs))
    }

    /// Takes what was chosen, and the dialog with it.
    pub fn show(dialog: &mut Option<Self>, ctx: &Context) -> Option<Dropped> {
        let choice = dialog.as_mut()?.0.show(ctx)?;
        *dialog = None;
        if let Choice::File(path) = choice { Some(vec![path]) } else { None }
    }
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
