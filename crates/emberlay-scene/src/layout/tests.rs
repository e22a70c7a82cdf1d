//! Small flows have the boxes that taffy alone gives them.

use emberlay_assets::{Document, Loader, MemoryFiles};
use fastrand::Rng;
use glam::{Vec2, vec2};
use taffy::{AlignItems, Display, GridAutoFlow, RepetitionCount, prelude::*};

use super::spacing::Insets;
use crate::{
    NodeRef, Scene, TextMeasurer,
    desc::{Flow, NodeDesc, SceneDesc},
};

/// The node's style, with its grid as CSS has it.
fn whole_style(node: &NodeDesc) -> Style {
    let mut style = super::style::style(node, node.size);
    if let Some(item) = &node.item {
        [style.grid_column, style.grid_row] = item.span.map(|tracks| span(tracks as u16));
    }
    let Some(grid) = node.layout.as_ref().filter(|layout| layout.flow == Flow::Grid) else { return style };
    let (column, row): (TrackSizingFunction, TrackSizingFunction) =
        grid.cell.map_or((flex(1.0), auto()), |cell| (length(cell.x), length(cell.y)));
    let tracks = |count: u32, track| vec![repeat(count as u16, vec![track])];
    style.display = Display::Grid;
    style.align_items = AlignItems::NORMAL;
    style.grid_auto_columns = vec![column];
    style.grid_auto_rows = vec![row];
    style.grid_template_rows = grid.rows.map_or(Vec::new(), |rows| tracks(rows, row));
    match (grid.columns, grid.rows, grid.cell) {
        (Some(columns), ..) => style.grid_template_columns = tracks(columns, column),
        (None, Some(_), _) => style.grid_auto_flow = GridAutoFlow::Column,
        (None, None, Some(_)) => style.grid_template_columns = vec![repeat(RepetitionCount::AutoFill, vec![column])],
        (None, None, None) => {}
    }
    style
}

fn add<'a>(tree: &mut TaffyTree<&'a NodeDesc>, node: &'a NodeDesc) -> NodeId {
    let id = tree.new_leaf_with_context(whole_style(node), node).unwrap();
    for child in &node.children {
        let child = add(tree, child);
        tree.add_child(id, child).unwrap();
    }
    id
}

/// The name of the first node whose box differs, with both boxes.
fn difference(tree: &TaffyTree<&NodeDesc>, id: NodeId, origin: Vec2, node: NodeRef) -> Option<String> {
    let Layout { location, size, .. } = *tree.layout(id).unwrap();
    let (corner, size) = (origin + vec2(location.x, location.y), vec2(size.width, size.height));
    let own = node.target_from_local().translation;
    if !(own.abs_diff_eq(corner, 0.02) && node.size().abs_diff_eq(size, 0.02)) {
        return Some(format!("{} is {own} {}, and not {corner} {size}", node.desc().name, node.size()));
    }
    tree.child_ids(id).zip(node.children()).find_map(|(id, child)| difference(tree, id, corner, child))
}

struct Writer {
    random: Rng,
    nodes: u32,
}

impl Writer {
    /// One of the choices, or with the chance of 1 - `chance` nothing.
    fn field(&mut self, name: &str, chance: f32, choices: &[&str]) -> String {
        let choice = choices[self.random.usize(..choices.len())];
        if self.random.f32() < chance { format!("{name}: {choice}, ") } else { String::new() }
    }

    fn layout(&mut self) -> String {
        let aligns = ["Start", "Center", "End", "Stretch", "SpaceBetween", "SpaceAround"];
        let fields = [
            self.field("flow", 1.0, &["Row", "Row, wrap: true", "Column", "Grid", "Grid"]),
            self.field("gap", 0.5, &["(4, 6.3)", "(10, 0)"]),
            self.field("padding", 0.4, &["8", "(3, 5, 7, 11.5)"]),
            self.field("align", 0.4, &aligns),
            self.field("justify", 0.4, &aligns),
            self.field("reverse", 0.2, &["true"]),
            self.field("columns", 0.5, &["1", "2", "3"]),
            self.field("rows", 0.2, &["1", "2", "4"]),
            self.field("cell", 0.5, &["(40, 30)", "(25.5, 47.3)"]),
        ];
        format!("layout: ({}), ", fields.concat())
    }

    fn item(&mut self) -> String {
        let fields = [
            self.field("grow", 0.2, &["1", "2"]),
            self.field("shrink", 0.2, &["1"]),
            self.field("margin", 0.2, &["3", "(1, 2, 6, 9)"]),
            self.field("align", 0.1, &["Start", "Center", "End", "Stretch"]),
            self.field("min_size", 0.08, &["(30, 25)"]),
            self.field("max_size", 0.08, &["(70, 45)"]),
            self.field("span", 0.1, &["(2, 1)", "(1, 2)", "(2, 2)"]),
        ];
        format!("item: ({}), ", fields.concat())
    }

    fn node(&mut self, depth: u32) -> String {
        self.nodes += 1;
        let mut text = format!("(name: \"{}\", ", self.nodes);
        let sizes = ["(200, 150)", "(130, \"auto\")", "(\"auto\", 90)", "(33.3, 20)", "(50, 50)", "(\"50%\", 25)"];
        text += &self.field("size", 0.7, &sizes[..if depth == 0 { 3 } else { 6 }]);
        if depth > 0 {
            text += &(self.item() + &self.field("aspect", 0.05, &["2"]));
        }
        if depth == 0 || (depth < 3 && self.random.f32() < 0.3) {
            let children: Vec<_> = (0..self.random.usize(1..6)).map(|_| self.node(depth + 1)).collect();
            text += &(self.layout() + &self.field("scroll", 0.15, &["(0, 0)"]));
            text += &format!("children: [{}]", children.join(", "));
        } else {
            text += &self.field("text", 0.3, &["\"Sword\"", "\"Staff of the north wind\""]);
        }
        text + ")"
    }
}

#[test]
fn random_flows_are_laid_out_as_by_taffy() {
    let (mut measurer, mut faults) = (TextMeasurer::new(), Vec::new());
    for seed in 0..800 {
        let text = Writer { random: Rng::with_seed(seed), nodes: 0 }.node(0);
        let node: NodeDesc = Document::new("node", text.as_bytes()).and_then(|node| node.parse()).unwrap();
        let mut tree = TaffyTree::new();
        tree.disable_rounding();
        let root = add(&mut tree, &node);
        let computed = tree.compute_layout_with_measure(root, Size::max_content(), |inputs, _, node, style| {
            let measure = |known: Size<Option<f32>>, room: Size<AvailableSpace>| {
                let room = if room.width == AvailableSpace::MinContent { Some(0.0) } else { room.width.into_option() };
                let text = node.and_then(|node| node.text.as_ref());
                let needed = text.map_or(Vec2::ZERO, |text| measurer.measure(text, known.width.or(room)).unwrap());
                known.unwrap_or(Size { width: needed.x, height: needed.y }).map(|side| side.max(0.0))
            };
            taffy::compute_leaf_layout(inputs, style, |_, _| 0.0, measure)
        });
        computed.unwrap();
        let desc = SceneDesc { children: vec![node.clone()], ..Default::default() };
        let scene = Scene::new(Loader::new(MemoryFiles::new()), desc).unwrap();
        // Around a box that has shrunk to its padding, taffy leaves less room than the box takes.
        let is_crushed = |node: NodeRef| {
            let padding = node.desc().layout.as_ref().map(|layout| Insets::from(layout.padding).total.as_vec2());
            padding.is_some_and(|padding| node.size().cmple(padding).any() && padding != Vec2::ZERO)
        };
        if scene.nodes().any(is_crushed) {
            continue;
        }
        let fault = difference(&tree, root, Vec2::ZERO, scene.nodes().nth(1).unwrap());
        faults.extend(fault.map(|fault| format!("{fault} in {text}")));
    }
    faults.sort_by_key(String::len);
    assert!(faults.is_empty(), "{} differ:\n{}", faults.len(), faults[..faults.len().min(8)].join("\n"));
}
