//! The page that edits an effect or a scene.

mod assets;
#[cfg(target_family = "wasm")]
mod browser;
mod commands;
#[cfg(not(target_family = "wasm"))]
mod desktop;
pub mod gallery;
mod inspector;
pub mod offers;
mod outline;
mod panels;
mod prompts;
mod stage_tools;
#[cfg(test)]
mod tests;
mod timeline;
mod widgets;

use egui::{Align, Align2, Area, CentralPanel, Context, Frame, Id, Layout, Margin, Order, Panel, RichText, Ui};
use egui_dock::DockState;
use emberlay::describe::FieldPath;
use emberlay_edit::{DocumentId, Edit, Place, walk};
use emberlay_headless::input::Opener;

#[cfg(target_family = "wasm")]
use self::browser as platform;
#[cfg(not(target_family = "wasm"))]
use self::desktop as platform;
use self::{
    assets::Assets,
    commands::Command,
    panels::{Panels, Tab},
    platform::Storage,
};
use super::{controls, display, export_dialog::ExportDialog, notice::Notice, stage::Stage, theme};
use crate::{
    state::{
        appearance::Appearance,
        editor::{Editor, handles::rebased_pos, new_items::NewNode},
        screen::Device,
    },
    system::{
        Dropped, IN_BROWSER, Surroundings,
        opening::{self, Opened},
        recovery::Slot,
        source::{Source, name_of},
    },
};

/// Where the artist goes from the editor.
#[derive(Clone)]
pub enum Destination {
    Quit,
    Gallery,
    Edit(Source),
    Open(Dropped),
}

pub struct EditorPage {
    panels: Panels,
    dock: DockState<Tab>,
    /// The same panels, for a window that is too narrow to have them side by side.
    narrow_dock: DockState<Tab>,
    storage: Storage,
    surroundings: Surroundings,
    notice: Notice,
    shows_panels: bool,
}

impl EditorPage {
    /// `slot` holds the copy that the project was recovered from.
    pub fn new(ctx: &Context, opened: Opened, slot: Option<Slot>, opener: Opener, surroundings: Surroundings) -> Self {
        let mut stage = Stage::default();
        stage.screen.device = Device::Design;
        let mut panels = Panels {
            export: ExportDialog::new(Source::File(opened.project.main().path().into()).stem()),
            editor: Editor::new(opened.project),
            preview: Default::default(),
            playback: Default::default(),
            appearance: Appearance::default(),
            stage,
            tools: Default::default(),
            outline: Default::default(),
            inspector: Default::default(),
            timeline: Default::default(),
            assets: Assets::new(ctx, surroundings.files()),
            opener,
            commands: Default::default(),
            import_notes: opened.notes,
        };
        Self {
            storage: Storage::new(ctx, surroundings.clone(), &mut panels, slot),
            panels,
            dock: panels::first_layout(),
            narrow_dock: panels::narrow_layout(),
            surroundings,
            notice: Notice::default(),
            shows_panels: true,
        }
    }

    pub fn title(&self) -> String {
        let project = &self.panels.editor.project;
        format!("{}{}", name_of(project.main().path()), if project.is_modified() { "*" } else { "" })
    }

    /// Asks first if work would be lost. [`show`](Self::show) gives the destination back when it is time to go.
    pub fn leave(&mut self, destination: Destination) {
        self.panels.commands.give(Command::Leave(destination));
    }

    /// An image or the like is put to use. An effect, a scene or a folder is opened.
    pub fn take_dropped(&mut self, dropped: Dropped) {
        self.panels.editor.commit();
        self.storage.take_dropped(&mut self.panels, dropped);
    }

    pub fn show(&mut self, ui: &mut Ui, appearance: &mut Appearance) -> Option<Destination> {
        let ctx = &ui.ctx().clone();
        self.begin_frame(ctx);
        let bar = theme::bar().inner_margin(Margin::symmetric(10, 5));
        Panel::top("menus").frame(bar).show(ui, |ui| self.bar(ui, appearance));
        self.panels.appearance = *appearance;
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| match self.shows_panels {
            true if theme::is_narrow(ctx) => self.panels.show_docked(ui, &mut self.narrow_dock),
            true => self.panels.show_docked(ui, &mut self.dock),
            false => self.panels.show_stage(ui),
        });
        self.show_news(ctx);
        self.storage.show_questions(ctx, &mut self.panels);
        self.end_frame(ctx);
        self.storage.leaving.take()
    }

    fn begin_frame(&mut self, ctx: &Context) {
        self.panels.commands.read_shortcuts(ctx);
        self.panels.assets.begin_frame();
        let editor = &mut self.panels.editor;
        if ctx.input(|input| input.key_pressed(egui::Key::Escape) && input.pointer.primary_down()) {
            editor.project.cancel();
        } else if ctx.input(|input| input.pointer.any_pressed()) {
            editor.commit();
        }
        self.storage.follow_files(ctx, &mut self.panels);
        self.update_preview();
    }

    fn update_preview(&mut self) {
        let Panels { editor, preview, playback, export, timeline, assets, opener, .. } = &mut self.panels;
        // A recording is of one scene from end to end.
        if export.is_recording() {
            return;
        }
        let is_built =
            preview.follow(editor, playback, || opening::loader(&editor.project, assets.files().clone(), opener));
        preview.session.iter_mut().for_each(|session| timeline.follow(editor, playback, session));
        if is_built {
            editor.project.open_named_effects(assets.files());
            self.storage.note_files_read(&self.panels);
        }
    }

    fn end_frame(&mut self, ctx: &Context) {
        let commands = self.panels.commands.take();
        let is_under_way = ctx.input(|input| input.pointer.any_down()) || ctx.text_edit_focused();
        if !is_under_way || !commands.is_empty() {
            self.panels.editor.commit();
        }
        for command in commands {
            self.carry_out(ctx, command);
            self.panels.editor.commit();
            ctx.request_repaint();
        }
        self.storage.choose_for_field(ctx, &mut self.panels);
        self.storage.keep_copy(&self.panels.editor.project);
        let editor = &mut self.panels.editor;
        if let Some(refusal) = editor.refusal.take_if(|refusal| refusal.place.is_none()) {
            self.notice.set(ctx, refusal.message, theme::ERROR);
        } else if let Some(news) = self.storage.notice.take().or(editor.news.take()) {
            self.notice.set(ctx, news, theme::TEXT);
        }
        if self.panels.preview.is_behind(editor) {
            ctx.request_repaint();
        }
    }

    fn bar(&mut self, ui: &mut Ui, appearance: &mut Appearance) {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.set_height(theme::BAR_HEIGHT);
            ui.spacing_mut().button_padding = egui::vec2(9.0, 4.0);
            commands::menu_bar(ui, &self.panels.editor, &self.panels.commands, || self.surroundings.recent());
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.save_buttons(ui);
                let own_space = self.panels.preview.session.as_ref().map(|session| session.scene.color_space());
                display::beside_or_folded(
                    ui,
                    &mut [&mut |ui| display::appearance_controls(ui, appearance, own_space), &mut |ui| {
                        display::screen_controls(ui, &mut self.panels.stage.screen)
                    }],
                );
            });
        });
    }

    fn save_buttons(&self, ui: &mut Ui) {
        let save = match IN_BROWSER || self.panels.editor.project.is_modified() {
            true => ui.add(controls::primary(Command::Save.label())),
            false => ui.add_enabled(false, egui::Button::new("Saved")),
        };
        if controls::named(save, "Save now").clicked() {
            self.panels.commands.give(Command::Save);
        }
        if IN_BROWSER && !theme::is_narrow(ui.ctx()) && ui.button("Share").clicked() {
            self.panels.commands.give(Command::Share);
        }
    }

    /// Over the panels, since the bar of a narrow window has no room for a sentence.
    fn show_news(&mut self, ctx: &Context) {
        let warning = self.storage.warning().map(|warning| RichText::new(warning).color(theme::WARNING));
        let Some(text) = self.notice.text(ctx).or(warning) else { return };
        let area = Area::new(Id::new("news")).anchor(Align2::CENTER_BOTTOM, [0.0, -12.0]).order(Order::Foreground);
        area.interactable(false).show(ctx, |ui| {
            ui.set_max_width(0.7 * ctx.content_rect().width());
            Frame::popup(ui.style()).show(ui, |ui| ui.label(text));
        });
    }

    fn carry_out(&mut self, ctx: &Context, command: Command) {
        let Panels { editor, assets, .. } = &mut self.panels;
        match command {
            Command::Leave(destination) => self.storage.leave(&editor.project, destination),
            Command::Open
            | Command::Save
            | Command::SaveAs
            | Command::Share
            | Command::Reload
            | Command::Paste
            | Command::AddFromFile => self.storage.carry_out(ctx, &mut self.panels, command),
            Command::Export => self.panels.export.open(),
            Command::Undo => editor.undo(),
            Command::Redo => editor.redo(),
            Command::Cut => editor.cut().into_iter().for_each(|text| ctx.copy_text(text)),
            Command::Copy => editor.project.copy(&editor.target()).into_iter().for_each(|text| ctx.copy_text(text)),
            Command::PasteText(text) => editor.paste(&editor.target(), &text),
            Command::Duplicate => editor.duplicate(),
            Command::Delete => editor.delete(),
            Command::Rename => self.panels.inspector.wants_rename = true,
            Command::MoveUp => editor.reorder(true),
            Command::MoveDown => editor.reorder(false),
            Command::Solo => editor.toggle_solo(editor.selected().clone()),
            Command::SoloOf(place) => editor.toggle_solo(place),
            Command::Mute(place) => _ = editor.muted.remove(&place) || editor.muted.insert(place),
            Command::Select(place) => editor.select(place),
            Command::Move(source, to) => _ = self.move_row(source, to),
            Command::AddNode(node) => editor.add_node(node),
            Command::AddEffectFile => {
                editor.add_node(NewNode::EffectHolder);
                editor.give_effect_file(assets.files());
            }
            Command::AddEmitter => editor.add_emitter(),
            Command::AddProp => editor.add_prop(),
            Command::TogglePanels => self.shows_panels ^= true,
            Command::ResetPanels => (self.dock, self.narrow_dock) = (panels::first_layout(), panels::narrow_layout()),
        }
    }

    /// A node that gets another parent stays where it is seen, unless a layout or a track places it.
    fn move_row(&mut self, source: Place, to: FieldPath) -> Option<()> {
        let changes_parent = walk::split_entry(&source.path)?.0 != walk::split_entry(&to)?.0;
        let live = |panels: &Panels, path: &FieldPath| {
            panels.preview.session.as_ref()?.scene.described_at(path).first().copied()
        };
        let center = live(&self.panels, &source.path)
            .and_then(|id| Some(self.panels.preview.session.as_ref()?.scene.node(id)?.bounds().center()));
        self.panels.editor.apply_and_select(source.document, Edit::Move { from: source.path, to });
        let center = center.filter(|_| changes_parent)?;
        self.update_preview();

        let (path, node) = self.panels.editor.selected_node()?;
        let id = live(&self.panels, path).filter(|_| self.panels.preview.problem.is_none())?;
        let scene = &mut self.panels.preview.session.as_mut()?.scene;
        scene.lay_out();
        let moved = scene.node(id)?;
        let is_free =
            moved.desc().pos == node.pos && (node.anchor.is_some() || moved.parent()?.desc().layout.is_none());
        let edit = Edit::set(path.clone().join("pos"), rebased_pos(moved, node.pos, center).filter(|_| is_free)?);
        self.panels.editor.apply(DocumentId::MAIN, edit).map(drop)
    }
}
