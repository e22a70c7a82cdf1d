//! Every effect of a folder or a package, playing side by side. Only the cells near the view are loaded.

mod cell;

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use eframe::egui::{
    Align, CentralPanel, Context, Frame, Id, Layout, Margin, Panel, Rect, RichText, ScrollArea, Sense, Slider,
    TextEdit, Ui, vec2,
};
use egui_emberlay::UiExt;

use self::cell::Cell;
use super::{
    controls,
    job::Job,
    look::Look,
    problem::Problem,
    source::{Source, is_package, name_of},
    theme,
    watch::Watch,
};
use crate::input::{self, Opener};

const GAP: f32 = 14.0;
/// The most cells that load at once.
const LOADS: usize = 2;
/// How many rows on either side of the view keep their scenes.
const KEPT_ROWS: usize = 4;

pub struct GridPage {
    roots: Vec<PathBuf>,
    unity: input::Unity,
    opener: Opener,
    watch: Watch,
    listing: Option<Job<Vec<Source>>>,
    problem: Option<Problem>,
    cells: Vec<Cell>,
    filter: String,
    /// Whether Unity's files that have no particles are shown too.
    shows_all: bool,
    side: f32,
    playing: bool,
    is_loading: bool,
}

impl GridPage {
    pub fn new(ctx: &Context, roots: Vec<PathBuf>, unity: input::Unity) -> Self {
        let mut page = Self {
            roots,
            opener: Opener::new(&unity),
            unity,
            watch: Watch::new(ctx),
            listing: None,
            problem: None,
            cells: Vec::new(),
            filter: String::new(),
            shows_all: false,
            side: 200.0,
            playing: true,
            is_loading: true,
        };
        page.list(ctx);
        page
    }

    /// It has indexed the projects that the cells are in.
    pub fn opener(&self) -> &Opener {
        &self.opener
    }

    fn name(&self) -> String {
        match &self.roots[..] {
            [root] => name_of(&root.canonicalize().unwrap_or_else(|_| root.clone())),
            roots => controls::count(roots.len(), "file"),
        }
    }

    pub fn title(&self) -> String {
        let state = match self.problem {
            Some(_) => " (error)",
            None if self.is_loading => " (loading)",
            None => "",
        };
        format!("{}{state}", self.name())
    }

    fn list(&mut self, ctx: &Context) {
        let (roots, opener) = (self.roots.clone(), self.opener.clone());
        self.watch.add(&roots);
        roots.iter().filter(|root| root.is_dir()).for_each(|folder| self.watch.add_folder(folder));
        self.listing = Some(Job::start(ctx, move || {
            let within = |root: &PathBuf| match root.is_dir() || is_package(root) {
                true => Source::all_in(root, &opener),
                false => Ok(vec![Source::File(root.clone())]),
            };
            Ok(roots.iter().map(within).collect::<anyhow::Result<Vec<_>>>()?.concat())
        }));
    }

    fn follow_files(&mut self, ctx: &Context) {
        let is_listed = |path: &Path| input::is_own_file(path) || emberlay_unity::is_unity_file(path) || path.is_dir();
        let matters = |path: &Path| is_listed(path) || self.cells.iter().any(|cell| cell.uses(path));
        let changes = self.watch.changes(ctx, matters);
        if !changes.is_empty() {
            self.opener = Opener::new(&self.unity);
            self.cells.iter_mut().filter(|cell| changes.iter().any(|path| cell.uses(path))).for_each(Cell::outdate);
            self.list(ctx);
        }
        match Job::finish(&mut self.listing) {
            Some(Ok(sources)) => {
                let folders: BTreeSet<_> = sources.iter().filter_map(|source| source.file()?.parent()).collect();
                folders.into_iter().for_each(|folder| self.watch.add_folder(folder));
                let mut old: HashMap<_, _> = self.cells.drain(..).map(|cell| (cell.source.clone(), cell)).collect();
                let cell = |source| old.remove(&source).unwrap_or_else(|| Cell::new(source, &self.roots[0]));
                (self.cells, self.problem) = (sources.into_iter().map(cell).collect(), None);
            }
            Some(Err(error)) => (self.cells, self.problem) = (Vec::new(), Some(error.into())),
            None => {}
        }
        self.cells.iter_mut().for_each(|cell| cell.finish_loading(&mut self.watch));
    }

    /// Returns what was clicked.
    pub fn show(&mut self, ui: &mut Ui, look: &mut Look) -> Option<Source> {
        self.follow_files(ui.ctx());
        let filter = self.filter.to_lowercase();
        // With nothing else to show, a folder of plain widgets is shown as it is.
        let shows_all = self.shows_all || self.cells.iter().all(|cell| cell.is_bare);
        let is_shown = |cell: &Cell| (shows_all || !cell.is_bare) && cell.matches(&filter);
        let shown: Vec<_> = (0..self.cells.len()).filter(|&index| is_shown(&self.cells[index])).collect();

        Panel::top("grid bar").frame(theme::bar()).show(ui, |ui| self.bar(ui, look, shown.len()));
        let frame = Frame::new().fill(theme::STAGE).inner_margin(Margin { left: 18, right: 4, top: 14, bottom: 4 });
        let page = |ui: &mut Ui| {
            match &self.problem {
                Some(problem) => problem.show_over(ui, ui.max_rect(), "Files that are added will show up here."),
                None if self.cells.is_empty() => controls::loading(ui, ui.max_rect(), &self.name()),
                None if shown.is_empty() => drop(ui.centered_and_justified(|ui| ui.weak("No name has that in it."))),
                None => {}
            }
            self.cells(ui, *look, &shown)
        };
        CentralPanel::default().frame(frame).show(ui, page).inner
    }

    fn bar(&mut self, ui: &mut Ui, look: &mut Look, shown: usize) {
        ui.allocate_ui_with_layout(vec2(ui.available_width(), 28.0), Layout::right_to_left(Align::Center), |ui| {
            look.controls(ui, None);
            ui.add_space(10.0);
            ui.add(Slider::new(&mut self.side, 120.0..=480.0).show_value(false)).on_hover_text("The size of the cells");
            let search = TextEdit::singleline(&mut self.filter).hint_text("Search").margin(vec2(8.0, 5.0));
            ui.add(search.desired_width(150.0));
            if self.cells.iter().any(|cell| cell.is_bare) {
                ui.toggle_value(&mut self.shows_all, "All files").on_hover_text("Also Unity's files with no particles");
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                controls::play_button(ui, &mut self.playing);
                controls::one_line(ui, RichText::new(self.name()).heading().color(theme::BRIGHT));
                controls::one_line(ui, RichText::new(format!("{shown} of {}", self.cells.len())).weak());
            });
        });
    }

    fn cells(&mut self, ui: &mut Ui, look: Look, shown: &[usize]) -> Option<Source> {
        let width = ui.available_width();
        let columns = ((width / (self.side + GAP)) as usize).max(1);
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
                    let response = ui.interact(rect, Id::new(&cell.source), Sense::click());
                    if ui.is_rect_visible(rect) {
                        cell.show(ui, &response, look, seconds);
                    }
                    chosen = chosen.take().or_else(|| response.clicked().then(|| cell.source.clone()));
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

    /// Both are indices of cells, in order.
    fn load(&mut self, ctx: &Context, in_view: &[usize], kept: &[usize]) {
        let mut loads = self.cells.iter().filter(|cell| cell.is_loading()).count();
        for &index in in_view {
            if loads < LOADS && self.cells[index].start_loading(ctx, &self.opener) {
                loads += 1;
            }
        }
        self.is_loading = loads > 0 || self.listing.is_some();
        let far = self.cells.iter_mut().enumerate().filter(|(index, _)| kept.binary_search(index).is_err());
        far.for_each(|(_, cell)| cell.unload());
    }
}
