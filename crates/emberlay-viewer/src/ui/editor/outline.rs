//! The outline: the nodes and emitters as the files have them, to select, drag and drop.

use egui::{Align, Label, Layout, Popup, RichText, ScrollArea, Sense, Ui, vec2};
use egui_ltreeview::{Action, DirPosition, NodeBuilder, RowLayout, TreeView, TreeViewBuilder, TreeViewState};
use emberlay::describe::FieldPath;
use emberlay_edit::{Description, DocumentId, Place, names, walk};
use emberlay_scene::desc::NodeDesc;

use super::commands::{self, Command, Commands};
use crate::{
    state::{
        editor::{Editor, preview::live_particles},
        session::Session,
    },
    system::source::name_of,
    ui::{controls, theme},
};

const ROW: f32 = 22.0;
/// Until the artist chooses, a node is unfolded if it is this near the root.
const OPEN_DEPTH: usize = 2;

#[derive(Default)]
pub struct OutlinePanel {
    tree: TreeViewState<Place>,
}

/// What the rows are made from.
struct Rows<'a> {
    editor: &'a Editor,
    session: Option<&'a Session>,
    commands: &'a Commands,
    must_reveal: bool,
}

impl OutlinePanel {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, session: Option<&Session>, commands: &Commands) {
        ui.horizontal(|ui| {
            Popup::menu(&ui.add(controls::primary("+ Add").min_size(vec2(0.0, ROW))))
                .show(|ui| commands::add_menu(ui, editor, commands));
            for (symbol, command) in [("🗐", Command::Duplicate), ("🗑", Command::Delete)] {
                if controls::icon(ui, symbol, &format!("{} what is selected", command.label())).clicked() {
                    commands.give(command);
                }
            }
        });
        let must_reveal = std::mem::take(&mut editor.must_reveal);
        let selected = editor.selected().clone();
        for path in walk::outward(&selected.path).skip(1).filter(|_| must_reveal) {
            self.tree.set_openness(Place::new(selected.document, path), true);
        }
        self.tree.set_one_selected(selected);

        let rows = Rows { editor, session, commands, must_reveal };
        let tree = TreeView::new(ui.id().with("outline"))
            .allow_multi_selection(false)
            .row_layout(RowLayout::CompactAlignedLabels);
        let tree = tree.default_node_height(Some(ROW)).override_indent(Some(12.0));
        ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
        // The tree dims its selection while it lacks the keyboard, but what is selected matters most while it is edited.
        ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::EMBER.gamma_multiply(0.7);
        let area = ScrollArea::vertical().auto_shrink(false);
        let (_, actions) =
            area.show(ui, |ui| tree.show_state(ui, &mut self.tree, |builder| rows.documents(builder))).inner;
        for action in actions {
            match action {
                Action::SetSelected(places) => places.into_iter().take(1).for_each(|place| editor.select(place)),
                Action::Activate(_) => commands.give(Command::Rename),
                Action::Drag(drag) if moving(editor, &drag.source, &drag.target, &drag.position).is_none() => {
                    drag.remove_drop_marker(ui)
                }
                Action::Move(drop) => moving(editor, &drop.source, &drop.target, &drop.position)
                    .into_iter()
                    .for_each(|it| commands.give(it)),
                _ => {}
            }
        }
    }
}

/// What dropping a row does, if it can be dropped there.
fn moving(editor: &Editor, sources: &[Place], holder: &Place, position: &DirPosition<Place>) -> Option<Command> {
    let source = sources.first().filter(|source| source.document == holder.document)?;
    let root = editor.project.description(source.document).root();
    let (own_list, _) = walk::split_entry(&source.path)?;
    let is_node = root.at(&source.path).ok()?.downcast_ref::<NodeDesc>().is_some();
    let list = if is_node { holder.path.clone().join("children") } else { own_list };
    let to = match position {
        DirPosition::First => list.join(0),
        DirPosition::Last => list.clone().join(root.at(&list).ok()?.parts().count()),
        DirPosition::Before(sibling) => sibling.path.clone(),
        DirPosition::After(sibling) => walk::split_entry(&sibling.path).map(|(list, index)| list.join(index + 1))?,
    };
    let is_same_kind = is_node || to.prefix(1) == source.path.prefix(1);
    (is_same_kind && to.strip_prefix(&source.path).is_none()).then(|| Command::Move(source.clone(), to))
}

impl Rows<'_> {
    fn documents(&self, builder: &mut TreeViewBuilder<Place>) {
        let project = &self.editor.project;
        for id in project.named_documents() {
            let document = project.document(id);
            let mark = if document.is_modified() { " •" } else { "" };
            let label = RichText::new(name_of(document.path()) + mark).color(theme::BRIGHT);
            let root = NodeBuilder::dir(Place::new(id, FieldPath::default()));
            if builder.node(root.label(label).context_menu(|ui| self.menu(ui, &Place::new(id, FieldPath::default())))) {
                match &**document.description() {
                    Description::Scene(scene) => self.nodes(builder, "children".into(), &scene.children),
                    Description::Effect(effect) => {
                        let emitters = effect
                            .emitters
                            .iter()
                            .enumerate()
                            .map(|(index, emitter)| ("emitter", index, &emitter.name));
                        let props = effect.props.iter().enumerate().map(|(index, prop)| ("prop", index, &prop.name));
                        for (kind, index, name) in emitters.chain(props) {
                            let label = if name.is_empty() { format!("{kind} {}", index + 1) } else { name.clone() };
                            let place = Place::new(id, FieldPath::from(&*format!("{kind}s")).join(index));
                            self.row(builder, NodeBuilder::leaf(place.clone()), place, RichText::new(label), None);
                        }
                    }
                }
            }
            builder.close_dir();
        }
    }

    fn nodes(&self, builder: &mut TreeViewBuilder<Place>, list: FieldPath, nodes: &[NodeDesc]) {
        for (index, node) in nodes.iter().enumerate() {
            let place = Place::new(DocumentId::MAIN, list.clone().join(index));
            let drawn = node.mask.as_ref().map_or(&[][..], |mask| &mask.drawn);
            let copies =
                node.repeat.as_ref().map(|repeat| format!(" ×{}", repeat.count.unwrap_or(repeat.each.len() as u32)));
            let color = if node.hidden || node.name.is_empty() { theme::MUTED } else { theme::TEXT };
            let label = RichText::new(names::label(node) + &copies.unwrap_or_default()).color(color);
            let label = if list.steps().last() == FieldPath::from("drawn").steps().last() {
                label.color(theme::MASK)
            } else {
                label
            };
            if node.children.is_empty() && drawn.is_empty() {
                self.row(builder, NodeBuilder::leaf(place.clone()).drop_allowed(true), place, label, Some(node));
                continue;
            }
            let folder = NodeBuilder::dir(place.clone())
                .default_open(place.path.steps().len() < 2 * OPEN_DEPTH)
                .activatable(false);
            if self.row(builder, folder, place.clone(), label, Some(node)) {
                self.nodes(builder, place.path.clone().join("mask.drawn"), drawn);
                self.nodes(builder, place.path.join("children"), &node.children);
            }
            builder.close_dir();
        }
    }

    /// Returns whether the row is unfolded.
    fn row<'a>(
        &'a self,
        builder: &mut TreeViewBuilder<Place>,
        row: NodeBuilder<'a, Place>,
        place: Place,
        label: RichText,
        node: Option<&'a NodeDesc>,
    ) -> bool {
        let for_menu = place.clone();
        let show = move |ui: &mut Ui| {
            if self.must_reveal && place == *self.editor.selected() {
                ui.scroll_to_cursor(None);
            }
            let room = vec2((ui.clip_rect().right() - ui.cursor().left() - 14.0).max(0.0), ROW);
            ui.allocate_ui_with_layout(room, Layout::right_to_left(Align::Center), |ui| {
                self.switches(ui, &place, label.text());
                if let Some(count) = self.session.and_then(|session| live_particles(self.editor, session, &place)) {
                    ui.label(RichText::new(count.to_string()).small().weak());
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(label.clone()).truncate());
                    for color in node.into_iter().flat_map(controls::marks) {
                        ui.painter().clone().circle_filled(ui.allocate_space(vec2(5.0, 5.0)).1.center(), 2.5, color);
                    }
                });
            });
        };
        builder.node(row.label_ui(show).context_menu(move |ui| self.menu(ui, &for_menu)))
    }

    /// The eye and the solo switch, which show under the pointer and when they are in use.
    fn switches(&self, ui: &mut Ui, place: &Place, name: &str) {
        let is_hovered = ui.rect_contains_pointer(ui.max_rect());
        let (is_muted, is_solo) = (self.editor.muted.contains(place), self.editor.solo.as_ref() == Some(place));
        let [eye, solo] = ["Show", "Solo"].map(|verb| {
            controls::named(ui.allocate_response(vec2(14.0, ROW), Sense::click()), &format!("{verb} {name}"))
        });
        if is_hovered || is_muted {
            controls::paint_eye(ui.painter(), eye.rect.center(), !is_muted, eye.hovered());
        }
        if is_hovered || is_solo {
            let color = if is_solo { theme::EMBER } else { theme::MUTED };
            ui.painter().text(
                solo.rect.center(),
                egui::Align2::CENTER_CENTER,
                "S",
                egui::FontId::proportional(12.0),
                color,
            );
        }
        if eye.on_hover_text("Leave it out of the preview").clicked() {
            self.commands.give(Command::Mute(place.clone()));
        } else if solo.on_hover_text("Show it alone (S)").clicked() {
            self.commands.give(Command::SoloOf(place.clone()));
        }
    }

    fn menu(&self, ui: &mut Ui, place: &Place) {
        if place != self.editor.selected() || self.editor.detail.is_some() {
            self.commands.give(Command::Select(place.clone()));
        }
        ui.set_min_width(200.0);
        ui.reset_style();
        egui::containers::menu::menu_style(ui.style_mut());
        ui.menu_button("Add", |ui| commands::add_menu(ui, self.editor, self.commands));
        commands::item_menu(ui, self.editor, self.commands);
    }
}
