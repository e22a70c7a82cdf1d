//! The names of nodes, emitters and timelines: which there are, and which a field may hold.

use emberlay::{
    describe::{Describe, FieldPath},
    effect::Preset,
    motion::Motion,
};
use emberlay_scene::{ScenePreset, desc::NodeDesc};

use crate::{Description, references, walk};

/// The name of each node in a value that has one, in tree order and as often as it is used.
pub fn of_nodes(value: &dyn Describe) -> Vec<String> {
    names_where(value, |_| true)
}

/// The names of the nodes in a value that hold a scene.
pub(crate) fn of_scene_holders(value: &dyn Describe) -> Vec<String> {
    names_where(value, |node| node.scene.is_some())
}

pub(crate) fn can_be_cued(node: &NodeDesc) -> bool {
    node.effect.is_some() || node.scene.is_some() || node.motion.is_some()
}

fn names_where(value: &dyn Describe, is_wanted: fn(&NodeDesc) -> bool) -> Vec<String> {
    let mut names = Vec::new();
    walk::each::<NodeDesc>(value, &mut |node| {
        names.extend((!node.name.is_empty() && is_wanted(node)).then(|| node.name.clone()))
    });
    names
}

/// The names that the text at a path may refer to. `None` for a text that is no reference.
pub fn choices(description: &Description, path: &FieldPath) -> Option<Vec<String>> {
    let root = description.root();
    let (holder, field) = walk::field_at(root, path)?;
    let motion = || walk::nearest::<Motion>(root, path).map(|(_, motion)| motion);
    let mut names: Vec<String> = match (holder, field.name) {
        ("Effect", "preset") => Preset::ALL.iter().map(|preset| preset.name().into()).collect(),
        ("Nested", "preset") => ScenePreset::ALL.iter().map(|preset| preset.name().into()).collect(),
        ("Ride", "line") => names_where(root, |node| node.line.is_some()),
        ("Cue", "node") => names_where(root, can_be_cued),
        (_, "node") | ("Line", "from" | "to") | ("Effect", "space") | ("Attractor", "target") => of_nodes(root),
        ("Transition", "from" | "to") | ("Timeline", "tracks_of") => {
            motion()?.timelines.iter().map(|timeline| timeline.name.clone()).collect()
        }
        ("Is" | "Not", _) => motion()?.flags.keys().cloned().collect(),
        ("Above" | "Below" | "Equal" | "Unequal", _) => motion()?.values.keys().cloned().collect(),
        ("SubEmitter", "emitter") => {
            let (_, own) = walk::split_entry(&path.prefix(2))?;
            let others = description.as_effect()?.emitters.iter().enumerate().filter(|(index, _)| *index != own);
            others.map(|(_, emitter)| emitter.name.clone()).collect()
        }
        _ => return None,
    };
    let mut seen = std::collections::HashSet::new();
    names.retain(|name| !name.is_empty() && seen.insert(name.clone()));
    Some(names)
}

/// `wanted`, or that with the first number which makes it none of `taken`.
pub fn unique(wanted: &str, taken: &[String]) -> String {
    let stem =
        wanted.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(wanted, |(stem, _)| stem);
    let numbered = (2_u32..).map(|number| format!("{stem} {number}"));
    [wanted.into()].into_iter().chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default()
}

/// The names of the entries of the list that has the one at `path`.
pub(crate) fn of_siblings(description: &Description, path: &FieldPath) -> Vec<String> {
    let list = path.split_last().and_then(|(list, _)| description.root().at(&list).ok());
    list.into_iter().flat_map(|list| list.parts()).filter_map(name_of).collect()
}

fn name_of(value: &dyn Describe) -> Option<String> {
    value.at(&"name".into()).ok()?.downcast_ref::<String>().cloned()
}

/// Gives a value that is about to be the entry at `path`, and the nodes in it, names that no others of their kind have.
pub(crate) fn make_unique(description: &Description, path: &FieldPath, value: &mut dyn Describe) {
    if value.downcast_ref::<NodeDesc>().is_some() {
        let taken = of_nodes(description.root());
        for old in of_nodes(value).into_iter().filter(|name| taken.contains(name)) {
            let new = unique(&old, &[taken.clone(), of_nodes(value)].concat());
            references::rename_nodes(value, &old, &new);
        }
    } else if let Some(name) = name_of(value).filter(|name| !name.is_empty()) {
        _ = value.set(&"name".into(), &unique(&name, &of_siblings(description, path)));
    }
}

/// The kinds of thing that a node draws, the most telling first.
pub fn contents(node: &NodeDesc) -> impl Iterator<Item = &'static str> + use<> {
    let all = [
        ("effect", node.effect.is_some()),
        ("scene", node.scene.is_some()),
        ("model", node.model.is_some()),
        ("line", node.line.is_some()),
        ("text", node.text.is_some()),
        ("mesh", node.mesh.is_some()),
        ("image", node.image.is_some()),
        ("fill", node.fill.is_some()),
        ("backdrop", !node.backdrop.is_empty()),
    ];
    all.into_iter().filter_map(|(name, has)| has.then_some(name))
}

/// What a node is called: its name, or else what it holds.
pub fn label(node: &NodeDesc) -> String {
    /// The most characters of a text that stand for its node.
    const TEXT_CHARS: usize = 40;
    let text =
        node.text.as_ref().map(|text| format!("“{}”", text.content.chars().take(TEXT_CHARS).collect::<String>()));
    let label = match node.name.as_str() {
        "" => text.unwrap_or_else(|| contents(node).next().unwrap_or("group").into()),
        name => name.into(),
    };
    label.replace(char::is_control, " ")
}
