//! The panels, and the dock that the artist arranges them in.

use egui::{RichText, Ui, WidgetText};
use egui_dock::{DockArea, DockState, NodeIndex, TabViewer};
use emberlay_assets::Note;
use emberlay_headless::input::Opener;

use super::{
    assets::Assets,
    commands::Commands,
    inspector::InspectorPanel,
    outline::OutlinePanel,
    stage_tools::{self, StageTools},
    timeline::TimelinePanel,
};
use crate::{
    state::{
        appearance::Appearance,
        editor::{Editor, preview::Preview},
        playback::Playback,
        problem::Problem,
    },
    ui::{controls, details, export_dialog::ExportDialog, problem_card, stage::Stage, theme},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tab {
    Outline,
    Stage,
    Timeline,
    Inspector,
    Details,
}

/// All that the panels show and change. None of them touches the disk.
pub struct Panels {
    pub editor: Editor,
    pub preview: Preview,
    pub playback: Playback,
    pub appearance: Appearance,
    pub stage: Stage,
    pub tools: StageTools,
    pub outline: OutlinePanel,
    pub inspector: InspectorPanel,
    pub timeline: TimelinePanel,
    pub assets: Assets,
    pub opener: Opener,
    pub export: ExportDialog,
    pub commands: Commands,
    /// What an import could not carry over.
    pub import_notes: Vec<Note>,
}

pub fn first_layout() -> DockState<Tab> {
    let mut dock = DockState::new(vec![Tab::Stage]);
    let tree = dock.main_surface_mut();
    let [rest, _] = tree.split_right(NodeIndex::root(), 0.73, vec![Tab::Inspector, Tab::Details]);
    let [above, _] = tree.split_below(rest, 0.68, vec![Tab::Timeline]);
    tree.split_left(above, 0.22, vec![Tab::Outline]);
    dock
}

pub fn narrow_layout() -> DockState<Tab> {
    let mut dock = DockState::new(vec![Tab::Stage]);
    let below = vec![Tab::Inspector, Tab::Outline, Tab::Timeline, Tab::Details];
    dock.main_surface_mut().split_below(NodeIndex::root(), 0.55, below);
    dock
}

impl Panels {
    pub fn show_docked(&mut self, ui: &mut Ui, dock: &mut DockState<Tab>) {
        let area = DockArea::new(dock).style(dock_style(ui)).show_close_buttons(false).tab_context_menus(false);
        area.show_leaf_close_all_buttons(false).show_leaf_collapse_buttons(false).show_inside(ui, self);
    }

    pub fn show_stage(&mut self, ui: &mut Ui) {
        let area = ui.max_rect();
        ui.painter().rect_filled(area, 0, theme::STAGE);
        if self.editor.main().as_effect().is_some() {
            ui.add_space(6.0);
            controls::row(ui, "stand", 0.0, |ui| {
                ui.add_space(14.0);
                stage_tools::stand_controls(ui, &mut self.editor.stand);
            });
            ui.add_space(-8.0);
        }
        if let Some(session) = &mut self.preview.session {
            let picture = self.stage.show(ui, session, &mut self.playback, self.appearance, &mut self.export);
            self.tools.show(ui, &picture, &mut self.editor, session);
            if self.editor.is_recording {
                ui.painter().rect_stroke(area, 0, (2.0, theme::ERROR), egui::StrokeKind::Inside);
            }
        }
        let over_budget =
            self.preview.session.as_ref().and_then(|session| session.scene.check_budget().err()).map(Problem::new);
        match (&self.preview.problem, over_budget) {
            (Some(problem), _) => {
                problem_card::show(ui, area, problem, "A game would not load the file like this. Mend it, or undo.")
            }
            (None, Some(problem)) => problem_card::show(ui, area, &problem, "What does not fit is left out."),
            (None, None) => {}
        }
    }

    fn notes(&self) -> impl Iterator<Item = &Note> {
        let loaded = self.preview.session.iter().flat_map(|session| session.scene.loader().notes());
        self.import_notes.iter().chain(&self.preview.notes).chain(loaded)
    }

    fn show_details(&mut self, ui: &mut Ui) {
        match self.preview.session.as_mut().and_then(|session| Some((session.selected?, session))) {
            Some((id, session)) => {
                let path = details::node(ui, session, id).and_then(|id| session.scene.node(id)?.description_path());
                if let Some(path) = path.filter(|_| self.editor.main().as_scene().is_some()) {
                    self.editor.select(emberlay_edit::Place { path, ..Default::default() });
                }
            }
            None => _ = ui.weak("Select a node to see its bounds, what clips it, and why it may not show."),
        }
        details::report(ui, "Notes", &self.notes().collect::<Vec<_>>());
    }
}

impl TabViewer for Panels {
    type Tab = Tab;

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        match (*tab, self.notes().count()) {
            (Tab::Details, notes @ 1..) => RichText::new(format!("Details ({notes})")).color(theme::WARNING).into(),
            _ => format!("{tab:?}").into(),
        }
    }

    fn id(&mut self, tab: &mut Tab) -> egui::Id {
        egui::Id::new(("tab", *tab as u8))
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        let Self { editor, preview, .. } = self;
        match (tab, &mut preview.session) {
            (Tab::Outline, session) => self.outline.show(ui, editor, session.as_ref(), &self.commands),
            (Tab::Inspector, session) => {
                self.inspector.show(ui, editor, session.as_ref(), &mut self.assets, preview.problem.is_some())
            }
            (Tab::Timeline, Some(session)) => self.timeline.show(ui, editor, &mut self.playback, session),
            (Tab::Timeline, None) => _ = ui.weak("The file must load before it can play."),
            (Tab::Stage, _) => self.show_stage(ui),
            (Tab::Details, _) => self.show_details(ui),
        }
    }

    fn on_tab_button(&mut self, tab: &mut Tab, button: &egui::Response) {
        controls::named(button.clone(), self.title(tab).text());
    }

    fn is_closeable(&self, _: &Tab) -> bool {
        false
    }

    fn scroll_bars(&self, tab: &Tab) -> [bool; 2] {
        [false, *tab == Tab::Details]
    }

    fn tab_style_override(&self, tab: &Tab, style: &egui_dock::TabStyle) -> Option<egui_dock::TabStyle> {
        let mut style = style.clone();
        style.tab_body.inner_margin = if *tab == Tab::Stage { 0 } else { 8 }.into();
        Some(style)
    }
}

fn dock_style(ui: &Ui) -> egui_dock::Style {
    let mut style = egui_dock::Style::from_egui(ui.style());
    style.main_surface_border_stroke = egui::Stroke::NONE;
    style.separator.color_idle = egui::Color32::BLACK;
    style.separator.width = 2.0;
    style.separator.extra = 140.0;
    style.tab_bar.bg_fill = theme::STAGE;
    style.tab_bar.hline_color = theme::PANEL;
    style.tab.tab_body.stroke = egui::Stroke::NONE;
    style.tab.tab_body.corner_radius = 0.into();
    let egui_dock::TabStyle { active, focused, inactive, hovered, .. } = &mut style.tab;
    for tab in [active, focused, inactive, hovered] {
        tab.outline_color = egui::Color32::TRANSPARENT;
    }
    style
}
