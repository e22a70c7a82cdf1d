//! Every effect of a folder or a package, playing side by side. Only the cells near the view are loaded.

mod cell;

use std::{collections::HashMap, path::PathBuf};

use egui::{
    Align, CentralPanel, Context, Frame, Id, Layout, Margin, Panel, Rect, RichText, ScrollArea, Sense, Slider,
    TextEdit, Ui, vec2,
};
use egui_emberlay::UiExt;
use emberlay_headless::input::Opener;

use self::cell::Cell;
use super::{controls, display, problem_card, theme};
use crate::{
    state::{appearance::Appearance, problem::Problem},
    system::{listing::Listing, source::Source, watch::Watch},
};

/// The room between cells, in points.
const GAP: f32 = 14.0;
/// The most cells that load at once.
const MAX_LOADS: usize = 2;
/// How many rows on either side of the view keep their scenes.
const KEPT_ROWS: usize = 4;

pub struct GridPage {
    listing: Listing,
    opener: Opener,
    watch: Watch,
    /// Why the last listing failed.
    problem: Option<Problem>,
    cells: Vec<Cell>,
    filter: String,
    /// Whether Unity's files that have no particles are shown too.
    shows_all: bool,
    /// The least width of a cell, in points.
    side: f32,
    playing: bool,
    is_loading: bool,
}

impl GridPage {
    pub fn new(ctx: &Context, roots: Vec<PathBuf>, opener: Opener) -> Self {
        let mut watch = Watch::new(ctx);
        let mut listing = Listing::new(roots);
        listing.start(ctx, &mut watch, opener.clone());
        Self {
            listing,
            opener,
            watch,
            problem: None,
            cells: Vec::new(),
            filter: String::new(),
            shows_all: false,
            side: 200.0,
            playing: true,
            is_loading: true,
        }
    }

    pub fn named(mut self, name: &str) -> Self {
        self.listing.rename(name);
        self
    }

    /// The opener that has indexed the projects that the cells are in.
    pub fn opener(&self) -> &Opener {
        &self.opener
    }

    pub fn title(&self) -> String {
        let state = match self.problem {
            Some(_) => " (error)",
            None if self.is_loading => " (loading)",
            None => "",
        };
        format!("{}{state}", self.listing.name())
    }

    fn follow_files(&mut self, ctx: &Context) {
        let is_used = |path: &_| self.cells.iter().any(|cell| cell.file.uses(path));
        let changes = self.watch.changes(ctx, |path| Listing::depends_on(path) || is_used(path));
        if !changes.is_empty() {
            self.opener = self.opener.refreshed();
            let is_changed = |cell: &&mut Cell| changes.iter().any(|path| cell.file.uses(path));
            self.cells.iter_mut().filter(is_changed).for_each(Cell::outdate);
            self.listing.start(ctx, &mut self.watch, self.opener.clone());
        }
        if let Some(outcome) = self.listing.finish(&mut self.watch) {
            self.problem = outcome.as_ref().err().map(Problem::new);
            let mut old: HashMap<_, _> = self.cells.drain(..).map(|cell| (cell.file.source().clone(), cell)).collect();
            let cell = |source| old.remove(&source).unwrap_or_else(|| Cell::new(source, self.listing.root()));
            self.cells = outcome.unwrap_or_default().into_iter().map(cell).collect();
        }
        self.cells.iter_mut().for_each(|cell| cell.finish_loading(&mut self.watch));
    }

    /// Returns what was clicked.
    pub fn show(&mut self, ui: &mut Ui, appearance: &mut Appearance) -> Option<Source> {
        self.follow_files(ui.ctx());
        let filter = self.filter.to_lowercase();
        // With nothing else to show, a folder of plain widgets is shown as it is.
        let shows_all = self.shows_all || self.cells.iter().all(|cell| cell.lacks_particles);
        let is_shown = |cell: &Cell| (shows_all || !cell.lacks_particles) && cell.matches(&filter);
        let shown: Vec<_> = (0..self.cells.len()).filter(|&index| is_shown(&self.cells[index])).collect();

        Panel::top("grid bar").frame(theme::bar()).show(ui, |ui| self.bar(ui, appearance, shown.len()));
        let frame = Frame::new().fill(theme::STAGE).inner_margin(Margin { left: 18, right: 4, top: 14, bottom: 4 });
        let page = |ui: &mut Ui| {
            match &self.problem {
                Some(problem) => {
                    problem_card::show(ui, ui.max_rect(), problem, "Files that are added will show up here.")
                }
                None if self.cells.is_empty() => controls::loading(ui, ui.max_rect(), self.listing.name()),
                None if shown.is_empty() => drop(ui.centered_and_justified(|ui| ui.weak("No name has that in it."))),
                None => {}
            }
            self.cells(ui, *appearance, &shown)
        };
        CentralPanel::default().frame(frame).show(ui, page).inner
    }

    fn bar(&mut self, ui: &mut Ui, appearance: &mut Appearance, shown: usize) {
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), theme::BAR_HEIGHT),
            Layout::right_to_left(Align::Center),
            |ui| {
                let has_others = self.cells.iter().any(|cell| cell.lacks_particles);
                display::beside_or_folded(
                    ui,
                    &mut [
                        &mut |ui| display::appearance_controls(ui, appearance, None),
                        &mut |ui| {
                            ui.add_space(10.0);
                            ui.add(Slider::new(&mut self.side, 120.0..=480.0).show_value(false))
                                .on_hover_text("The size of the cells");
                            let search =
                                TextEdit::singleline(&mut self.filter).hint_text("Search").margin(vec2(8.0, 5.0));
                            ui.add(search.desired_width(150.0));
                        },
                        &mut |ui| {
                            if has_others {
                                ui.toggle_value(&mut self.shows_all, "All files")
                                    .on_hover_text("Also Unity's files with no particles");
                            }
                        },
                    ],
                );
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    controls::play_button(ui, &mut self.playing);
                    controls::one_line(ui, RichText::new(self.listing.name()).heading().color(theme::BRIGHT));
                    controls::one_line(ui, RichText::new(format!("{shown} of {}", self.cells.len())).weak());
                });
            },
        );
    }

    fn cells(&mut self, ui: &mut Ui, appearance: Appearance, shown: &[usize]) -> Option<Source> {
        let width = ui.available_width();
        let columns = ((width / (self.side + GAP)) as usize).max(if theme::is_narrow(ui.ctx()) { 2 } else { 1 });
        let side = (width / columns as f32 - GAP).floor();
        let size = vec2(side, side + cell::CAPTION);
        let seconds = if self.playing { ui.input(|input| input.stable_dt) } else { 0.0 };
        let mut chosen = None;
        ui.spacing_mut().item_spacing.y = GAP;
        let area = ScrollArea::vertical().auto_shrink(false);
        let rows = ui.soft_scroll_rows(area, 40.0, size.y, shown.len().div_ceil(columns), |ui, rows| {
            for row in shown.chunks(columns).skip(rows.start).take(rows.len()) {
                let (_, strip) = ui.allocate_space(vec2(width, size.y));
                for (column, &index) in row.iter().enumerate() {
                    let cell = &mut self.cells[index];
                    let rect = Rect::from_min_size(strip.min + vec2(column as f32 * (side + GAP), 0.0), size);
                    let response =
                        controls::named(ui.interact(rect, Id::new(cell.file.source()), Sense::click()), cell.name());
                    if ui.is_rect_visible(rect) {
                        cell.show(ui, &response, appearance, seconds);
                    }
                    chosen = chosen.take().or_else(|| response.clicked().then(|| cell.file.source().clone()));
                }
            }
            rows
        });
        let cells_of =
            |start: usize, end: usize| &shown[(start * columns).min(shown.len())..(end * columns).min(shown.len())];
        let rows = rows.inner;
        let kept = cells_of(rows.start.saturating_sub(KEPT_ROWS), rows.end + KEPT_ROWS);
        self.load(ui.ctx(), cells_of(rows.start, rows.end), kept);
        chosen
    }

    /// `in_view` and `kept` are indices of cells, in order.
    fn load(&mut self, ctx: &Context, in_view: &[usize], kept: &[usize]) {
        let mut loads = self.cells.iter().filter(|cell| cell.file.is_loading()).count();
        for &index in in_view {
            if loads < MAX_LOADS && self.cells[index].start_loading(ctx, &mut self.watch, &self.opener) {
                loads += 1;
            }
        }
        self.is_loading = loads > 0 || self.listing.is_busy();
        let far = self.cells.iter_mut().enumerate().filter(|(index, _)| kept.binary_search(index).is_err());
        far.for_each(|(_, cell)| cell.unload());
    }
}
