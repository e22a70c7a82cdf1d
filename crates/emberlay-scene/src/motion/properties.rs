//! What follows when a track writes a property of a node.

use emberlay::{
    describe::{FieldPath, InvalidValue, PathStep},
    motion::{Change, Property},
};
use glam::{DVec2, Vec2};

use super::clips::chooses_clip;
use crate::{
    NodeId,
    content::{Assets, BuildError, Part},
    decimal::decimal,
    desc::NodeDesc,
    tree::{Node, Tree},
};

/// The parts of a node's content that lag behind its description.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct StaleParts {
    /// A bit for each [`Part`] that must be made again.
    reload: u16,
    /// A bit for each [`Part`] of which only plain numbers have changed.
    numbers: u16,
}

/// What a property's change leaves to be done, beyond finding the node's reach again.
enum Sequel {
    None,
    Pose,
    Layout,
    /// The property may name another node.
    Links,
    /// The property says what the node's model plays.
    Clip,
    Numbers(Part),
    Reload(Part),
}

fn sequel(property: &Property) -> Sequel {
    let is_numeric = property.is_numeric();
    match (property.field(0), property.field(1)) {
        _ if chooses_clip(property) => Sequel::Clip,
        ("pos" | "scroll", _) => Sequel::Pose,
        ("size" | "anchor" | "aspect" | "item" | "layout" | "hidden", _) => Sequel::Layout,
        ("ride", "line") | ("clip" | "mask", "node") | ("effect", "space") => Sequel::Links,
        ("filters" | "backdrop", _) if !is_numeric => Sequel::Reload(Part::Filters),
        ("fill", "color" | "border")
        | ("image", "tint")
        | ("mesh", "color" | "scale")
        | ("line" | "text", "color")
        | ("model", "color")
        | ("effect", "color" | "tint")
        | ("mask", "threshold" | "cutoff" | "invert" | "show") => Sequel::None,
        ("text", "outline" | "shadow") if property.field(2) == "color" => Sequel::None,
        ("text", "spans") if matches!(property.field(3), "color" | "opacity") => Sequel::None,
        // Only a polygon's corners, which have no names, make an outline.
        ("mask", "shapes") if is_numeric && (property.field(3) != "shape" || !property.field(4).is_empty()) => {
            Sequel::None
        }
        ("fill", _) => Sequel::Numbers(Part::Fill),
        ("image", "frame" | "material") if is_numeric => Sequel::Numbers(Part::Image),
        ("mesh", "material") if is_numeric => Sequel::Numbers(Part::Mesh),
        ("line", "visible" | "width" | "dash_offset") => Sequel::Numbers(Part::Line),
        ("effect", _) | ("model", "effects") => Sequel::Numbers(Part::Effects),
        ("image", _) => Sequel::Reload(Part::Image),
        ("mesh", _) => Sequel::Reload(Part::Mesh),
        ("line", _) => Sequel::Reload(Part::Line),
        ("model", "path") => Sequel::Reload(Part::Model),
        ("model", _) => Sequel::Numbers(Part::Model),
        ("text", _) => Sequel::Reload(Part::Text),
        ("mask", _) => Sequel::Reload(Part::Mask),
        _ => Sequel::None,
    }
}

/// Whether the property can move its node, or what is in it or beside it.
pub(super) fn moves_nodes(property: &Property) -> bool {
    matches!(sequel(property), Sequel::Pose | Sequel::Layout)
        || matches!(property.field(0), "rotation" | "scale" | "skew" | "origin" | "ride")
}

/// Readies a node for a track on a path, or says why it can have none.
pub(super) fn prepare(node: &mut Node, path: &mut FieldPath) -> Result<(), InvalidValue> {
    NodeDesc::check_animatable(path)?;
    match path.steps() {
        [PathStep::Field(name), ..] if name == "scroll" => Ok(_ = node.desc.scroll.get_or_insert_default()),
        _ => node.prepare_parameter(path),
    }
}

impl NodeDesc {
    /// Refuses a path to what no track may change: which nodes there are, their names and motions, and how effects start.
    pub fn check_animatable(path: &FieldPath) -> Result<(), InvalidValue> {
        let names = path.steps().iter().filter_map(|step| match step {
            PathStep::Field(name) => Some(name.as_str()),
            PathStep::Index(_) | PathStep::Key(_) => None,
        });
        let refuse = |why: &str| Err(InvalidValue::at(path.clone(), why));
        match names.collect::<Vec<_>>()[..] {
            ["children" | "repeat" | "scene", ..] | ["mask", "drawn", ..] => {
                refuse("makes other nodes: name one of those as the `node`")
            }
            ["name" | "animate" | "motion", ..] => refuse("cannot be animated"),
            ["effect", field, ..] | ["model", "effects", field, ..]
                if ["path", "preset", "seed", "autoplay", "delay", "replay"].contains(&field) =>
            {
                refuse("says how the effect starts: write a cue instead")
            }
            _ => Ok(()),
        }
    }
}

impl Tree {
    /// Sets a property in its node's description, and notes what that makes out of date.
    pub(super) fn write(&mut self, change: Change) {
        let id = change.node().into();
        let sequel = sequel(change.property());
        if matches!(sequel, Sequel::Layout) {
            // The node may leave its parent's flow.
            self.invalidate_layout(id);
        }
        let node = &mut self.nodes[id];
        change.write(&mut *node.desc);
        let was_fresh = node.stale == StaleParts::default();
        match sequel {
            Sequel::None => {}
            Sequel::Pose => {
                let exact = change.numbers().truncate().truncate();
                node.pose.pos = most_exact(node.desc.pos, [exact, node.pose.pos]);
                node.pose.scroll = most_exact(node.desc.scroll.unwrap_or_default(), [exact, node.pose.scroll]);
            }
            Sequel::Layout => {
                self.invalidate_layout(id);
                self.note_showing(id);
            }
            Sequel::Links => self.rename_links(id),
            Sequel::Clip => self.note_model(id),
            Sequel::Numbers(part) => node.stale.numbers |= part.bit(),
            Sequel::Reload(part) => node.stale.reload |= part.bit(),
        }
        if was_fresh && self[id].stale != StaleParts::default() {
            self.motions.stale.push(id);
        }
        self.invalidate_reach(id);
    }

    /// Brings the nodes' content up to date with what tracks have written.
    pub fn refresh_content(&mut self, assets: &mut Assets) {
        while let Some(id) = self.motions.stale.pop() {
            let Some(stale) = self.nodes.get_mut(id).map(|node| std::mem::take(&mut node.stale)) else { continue };
            for part in Part::ALL.into_iter().filter(|part| (stale.reload | stale.numbers) & part.bit() != 0) {
                if let Err(fault) = self.refresh_part(id, part, stale.reload & part.bit() != 0, assets) {
                    self.motions.warn_once(fault);
                }
            }
        }
    }

    fn refresh_part(&mut self, id: NodeId, part: Part, reloads: bool, assets: &mut Assets) -> Result<(), BuildError> {
        let node = &mut self.nodes[id];
        if part == Part::Effects {
            self.follow_effect_settings(id);
        } else if reloads || !node.content.take_numbers(part, &node.desc, assets) {
            node.content.reload(part, &node.desc, assets, &mut self.budget)?;
            if matches!(part, Part::Image | Part::Line | Part::Text) {
                self.invalidate_layout(id);
            }
            self.rename_links(id);
            self.count(id);
        }
        if part == Part::Model {
            // The model's effects go by its scale and its bones.
            self.resized.push(id);
            if reloads {
                self.note_model(id);
            }
        }
        Ok(())
    }
}

/// For each number of a description, the first in double precision that rounds to it.
fn most_exact(described: Vec2, candidates: [DVec2; 2]) -> DVec2 {
    DVec2::from_array([0, 1].map(|axis| {
        let exact = candidates.iter().map(|exact| exact[axis]).find(|&exact| exact as f32 == described[axis]);
        exact.unwrap_or_else(|| decimal(described[axis]))
    }))
}
