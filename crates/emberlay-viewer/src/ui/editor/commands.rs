//! What menus and shortcuts ask for. A command is carried out at the end of the frame, after a field has taken what was typed.

use std::{cell::RefCell, path::PathBuf};

use egui::{Button, Context, Event, Key, KeyboardShortcut, Modifiers, Popup, Ui};
use emberlay::{describe::FieldPath, effect::Preset};
use emberlay_edit::{Place, walk};
use emberlay_scene::ScenePreset;

use super::Destination;
use crate::{
    state::editor::{Editor, new_items::NewNode},
    system::{
        IN_BROWSER,
        source::{Source, name_of},
    },
    ui::controls,
};

#[derive(Clone)]
pub enum Command {
    Leave(Destination),
    Open,
    Save,
    SaveAs,
    Share,
    Export,
    Reload,
    Undo,
    Redo,
    Cut,
    Copy,
    /// Asks the system for the clipboard's text, which comes as a [`Command::PasteText`].
    Paste,
    PasteText(String),
    Duplicate,
    Delete,
    Rename,
    MoveUp,
    MoveDown,
    Solo,
    TogglePanels,
    ResetPanels,
    Select(Place),
    SoloOf(Place),
    Mute(Place),
    Move(Place, FieldPath),
    AddNode(NewNode),
    AddEffectFile,
    AddFromFile,
    AddEmitter,
    AddProp,
}

const SHIFT_COMMAND: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// The shortcuts that work in a text field too. One with Shift comes before its twin without, which would take it as well.
const FILE_SHORTCUTS: [(Modifiers, Key, Command); 7] = [
    (Modifiers::COMMAND, Key::N, Command::Leave(Destination::Gallery)),
    (Modifiers::COMMAND, Key::O, Command::Open),
    (SHIFT_COMMAND, Key::S, Command::SaveAs),
    (Modifiers::COMMAND, Key::K, Command::Share),
    (Modifiers::COMMAND, Key::S, Command::Save),
    (Modifiers::COMMAND, Key::E, Command::Export),
    (Modifiers::COMMAND, Key::Q, Command::Leave(Destination::Quit)),
];
const EDIT_SHORTCUTS: [(Modifiers, Key, Command); 15] = [
    (SHIFT_COMMAND, Key::Z, Command::Redo),
    (Modifiers::COMMAND, Key::Y, Command::Redo),
    (Modifiers::COMMAND, Key::Z, Command::Undo),
    (Modifiers::COMMAND, Key::X, Command::Cut),
    (Modifiers::COMMAND, Key::C, Command::Copy),
    (Modifiers::COMMAND, Key::V, Command::Paste),
    (Modifiers::COMMAND, Key::D, Command::Duplicate),
    (Modifiers::NONE, Key::Delete, Command::Delete),
    (Modifiers::NONE, Key::Backspace, Command::Delete),
    (Modifiers::NONE, Key::F2, Command::Rename),
    (Modifiers::NONE, Key::F5, Command::Reload),
    (Modifiers::ALT, Key::ArrowUp, Command::MoveUp),
    (Modifiers::ALT, Key::ArrowDown, Command::MoveDown),
    (Modifiers::NONE, Key::S, Command::Solo),
    (Modifiers::NONE, Key::P, Command::TogglePanels),
];

impl Command {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Leave(Destination::Gallery) => "New…",
            Self::Leave(Destination::Quit) => "Quit",
            Self::Open => "Open…",
            Self::Save if IN_BROWSER => "Download",
            Self::Save => "Save",
            Self::Share => "Share as a link…",
            Self::SaveAs => "Save as…",
            Self::Export => "Export a PNG or GIF…",
            Self::Reload => "Read textures and models again",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::Cut => "Cut",
            Self::Copy => "Copy",
            Self::Paste => "Paste",
            Self::Duplicate => "Duplicate",
            Self::Delete => "Delete",
            Self::Rename => "Rename",
            Self::MoveUp => "Move up",
            Self::MoveDown => "Move down",
            Self::Solo => "Solo",
            Self::TogglePanels => "Show or hide the panels",
            Self::ResetPanels => "Put the panels back",
            _ => "",
        }
    }

    fn is_offered(&self) -> bool {
        match self {
            Self::Share => IN_BROWSER,
            Self::SaveAs | Self::Reload | Self::Leave(Destination::Quit) => !IN_BROWSER,
            _ => true,
        }
    }

    /// A browser keeps Ctrl+N for a new window.
    fn has_keys(&self) -> bool {
        self.is_offered() && !(IN_BROWSER && matches!(self, Self::Leave(_)))
    }

    fn shortcut(&self) -> Option<KeyboardShortcut> {
        let mut all = FILE_SHORTCUTS.into_iter().chain(EDIT_SHORTCUTS).filter(|(.., command)| command.has_keys());
        all.find(|(.., command)| command.label() == self.label())
            .map(|(modifiers, key, _)| KeyboardShortcut::new(modifiers, key))
    }
}

/// This frame's commands. Rows of a tree give them while the editor is borrowed.
#[derive(Default)]
pub struct Commands(RefCell<Vec<Command>>);

impl Commands {
    pub fn give(&self, command: Command) {
        self.0.borrow_mut().push(command);
    }

    pub fn take(&self) -> Vec<Command> {
        self.0.take()
    }

    pub fn read_shortcuts(&self, ctx: &Context) {
        if ctx.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        let is_pressed = |(modifiers, key, command): &(Modifiers, Key, Command)| {
            command.has_keys() && ctx.input_mut(|input| input.consume_key(*modifiers, *key))
        };
        for (.., command) in FILE_SHORTCUTS.into_iter().filter(is_pressed) {
            ctx.memory_mut(|memory| memory.stop_text_input());
            self.give(command);
        }
        // A step that is under way cannot be undone or have its subject deleted.
        if ctx.text_edit_focused() || ctx.dragged_id().is_some() {
            return;
        }
        // An open curve or gradient has the keys, so that Delete takes one of its points and not the selected row.
        let has_popup = Popup::is_any_open(ctx);
        let applies = |(.., command): &(_, _, Command)| !has_popup || matches!(command, Command::Undo | Command::Redo);
        // A browser sends the clipboard's keys as well as its events, which are taken below.
        let is_twin = |(.., command): &(_, _, Command)| {
            IN_BROWSER && matches!(command, Command::Cut | Command::Copy | Command::Paste)
        };
        let shortcuts = EDIT_SHORTCUTS.into_iter().filter(|shortcut| applies(shortcut) && !is_twin(shortcut));
        shortcuts.filter(is_pressed).for_each(|(.., command)| self.give(command));
        if has_popup {
            return;
        }
        ctx.input(|input| {
            for event in &input.events {
                match event {
                    Event::Cut => self.give(Command::Cut),
                    Event::Copy => self.give(Command::Copy),
                    Event::Paste(text) => self.give(Command::PasteText(text.clone())),
                    _ => {}
                }
            }
        });
    }

    fn item(&self, ui: &mut Ui, command: Command, is_enabled: bool) {
        if command.is_offered() {
            self.named_item(ui, command.label(), command, is_enabled);
        }
    }

    fn named_item(&self, ui: &mut Ui, label: &str, command: Command, is_enabled: bool) {
        let shortcut = command.shortcut().map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
        if controls::named(ui.add_enabled(is_enabled, Button::new(label).shortcut_text(shortcut)), label).clicked() {
            self.give(command);
        }
    }
}

pub fn menu_bar(ui: &mut Ui, editor: &Editor, commands: &Commands, recent: impl FnOnce() -> Vec<PathBuf>) {
    ui.menu_button("File", |ui| {
        commands.item(ui, Command::Leave(Destination::Gallery), true);
        commands.item(ui, Command::Open, true);
        if !IN_BROWSER {
            ui.menu_button("Open recent", |ui| recent_menu(ui, commands, recent()));
        }
        ui.separator();
        [Command::Save, Command::SaveAs, Command::Share, Command::Export]
            .into_iter()
            .for_each(|command| commands.item(ui, command, true));
        if !IN_BROWSER {
            ui.separator();
            commands.item(ui, Command::Leave(Destination::Quit), true);
        }
    });
    ui.menu_button("Edit", |ui| {
        for (command, step) in
            [(Command::Undo, editor.project.undo_label()), (Command::Redo, editor.project.redo_label())]
        {
            let label = format!("{} {}", command.label(), step.unwrap_or_default().to_lowercase());
            commands.named_item(ui, label.trim(), command, step.is_some());
        }
        ui.separator();
        item_menu(ui, editor, commands);
    });
    ui.menu_button("View", |ui| {
        [Command::TogglePanels, Command::ResetPanels, Command::Reload]
            .into_iter()
            .for_each(|command| commands.item(ui, command, true));
    });
}

fn recent_menu(ui: &mut Ui, commands: &Commands, files: Vec<PathBuf>) {
    if files.is_empty() {
        ui.weak("No file has been edited yet.");
    }
    for file in files {
        if ui.button(name_of(&file)).on_hover_text(file.to_string_lossy()).clicked() {
            commands.give(Command::Leave(Destination::Edit(Source::File(file))));
        }
    }
}

/// What can be done with the selection.
pub fn item_menu(ui: &mut Ui, editor: &Editor, commands: &Commands) {
    let can_copy = editor.project.can_copy(&editor.target());
    let is_entry = walk::split_entry(&editor.target().path).is_some();
    let is_row = is_entry && editor.detail.is_none();
    for (command, is_enabled) in [
        (Command::Cut, can_copy),
        (Command::Copy, can_copy),
        (Command::Paste, true),
        (Command::Duplicate, is_entry),
        (Command::Delete, is_entry),
        (Command::Rename, is_entry),
        (Command::MoveUp, is_row),
        (Command::MoveDown, is_row),
        (Command::Solo, is_row),
    ] {
        commands.item(ui, command, is_enabled);
    }
}

pub fn add_menu(ui: &mut Ui, editor: &Editor, commands: &Commands) {
    let add = |ui: &mut Ui, name: &str, command| commands.named_item(ui, name, command, true);
    if editor.effect_at_hand().is_some() {
        add(ui, "Emitter", Command::AddEmitter);
        add(ui, "Prop", Command::AddProp);
    }
    if editor.main().as_scene().is_none() {
        return;
    }
    for (name, node) in [
        ("Panel", NewNode::Panel),
        ("Text", NewNode::Text),
        ("Image", NewNode::Image("builtin:gold-star".into())),
        ("Line", NewNode::Line),
        ("Model", NewNode::Model("builtin:cube".into())),
        ("Group", NewNode::Group),
    ] {
        add(ui, name, Command::AddNode(node));
    }
    add(ui, "New effect", Command::AddEffectFile);
    add(ui, "From a file…", Command::AddFromFile);
    ui.menu_button("Ready effect", |ui| {
        Preset::ALL.iter().for_each(|&preset| add(ui, preset.name(), Command::AddNode(NewNode::ReadyEffect(preset))));
    });
    ui.menu_button("Ready scene", |ui| {
        ScenePreset::ALL
            .iter()
            .for_each(|&preset| add(ui, preset.name(), Command::AddNode(NewNode::ReadyScene(preset))));
    });
}
