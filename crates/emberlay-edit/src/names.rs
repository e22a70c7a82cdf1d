//! The names of nodes, emitters and timelines: which there are, and which a field may hold.

use emberlay::{
    describe::{Describe, FieldPath},
    effect::Preset,
    motion::Motion,
};
use emberlay_scene::{ScenePreset, desc::NodeDesc};

use crate::{Description, walk};

/// The name of each node in a value that has one, in tree order and as often as it is used.
pub fn of_nodes(value: &dyn Describe) -> Vec<String> {
    names_where(value, |_| true)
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
        ("Cue", "node") => {
            names_where(root, |node| node.effect.is_some() || node.scene.is_some() || node.motion.is_some())
        }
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

/// Gives a value that is about to be the entry at `path` a name that no other of its kind has.
pub(crate) fn make_unique(description: &Description, path: &FieldPath, value: &mut dyn Describe) {
    let name_of = |value: &dyn Describe| value.at(&"name".into()).ok()?.downcast_ref::<String>().cloned();
    let Some(name) = name_of(value).filter(|name| !name.is_empty()) else { return };
    let siblings = || Some(description.root().at(&path.split_last()?.0).ok()?.parts().filter_map(name_of).collect());
    let taken = match value.downcast_ref::<NodeDesc>() {
        Some(_) => of_nodes(description.root()),
        None => siblings().unwrap_or_default(),
    };
    _ = value.set(&"name".into(), &unique(&name, &taken));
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
