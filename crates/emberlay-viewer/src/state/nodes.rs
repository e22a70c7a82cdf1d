//! Questions about a scene's nodes.

use emberlay::{
    Blend, Rect,
    describe::Describe,
    look::{Face, Filter, LookView},
};
use emberlay_scene::{NodeRef, Scene};

/// The most characters of a text that stand for its node.
const LABEL_CHARS: usize = 40;

/// A node and those around it, from the inside out.
pub fn ancestry(node: NodeRef) -> impl Iterator<Item = NodeRef> {
    std::iter::successors(Some(node), |node| node.parent())
}

/// What a node is called: its name, or else what it holds.
pub fn label(node: NodeRef) -> String {
    let desc = node.desc();
    let text =
        desc.text.as_ref().map(|text| format!("“{}”", text.content.chars().take(LABEL_CHARS).collect::<String>()));
    let label = match desc.name.as_str() {
        "" => text.unwrap_or_else(|| contents(node).next().unwrap_or("group").into()),
        name => name.into(),
    };
    label.replace(char::is_control, " ")
}

/// The kinds of thing that a node draws, the most telling first.
pub fn contents(node: NodeRef) -> impl Iterator<Item = &'static str> + use<> {
    let desc = node.desc();
    let all = [
        ("effect", desc.effect.is_some()),
        ("model", desc.model.is_some()),
        ("line", desc.line.is_some()),
        ("text", desc.text.is_some()),
        ("mesh", desc.mesh.is_some()),
        ("image", desc.image.is_some()),
        ("fill", desc.fill.is_some()),
        ("backdrop", !desc.backdrop.is_empty()),
    ];
    all.into_iter().filter_map(|(name, has)| has.then_some(name))
}

/// The parts of a node's look that are set, each with its name.
pub fn look_facts(node: NodeRef) -> [(&'static str, Option<String>); 5] {
    let LookView { filters, backdrop, tilt, face, blend } = node.look();
    let names = |filters: &[Filter]| {
        let names = filters.iter().filter_map(|filter| Some((filter as &dyn Describe).struct_schema()?.name));
        (!filters.is_empty()).then(|| names.collect::<Vec<_>>().join(", "))
    };
    [
        ("Filters", names(filters)),
        ("Backdrop", names(backdrop)),
        ("Tilt", (!tilt.is_flat()).then(|| format!("{:.0}°, {:.0}°", tilt.angles.x, tilt.angles.y))),
        ("Face", (face != Face::Both).then(|| format!("{face:?}"))),
        ("Blend", (blend != Blend::Alpha).then(|| format!("{blend:?}"))),
    ]
}

/// The nodes in view that clip or mask.
pub fn covering(scene: &Scene) -> impl Iterator<Item = NodeRef<'_>> {
    let output = Rect::from_size(scene.viewport().size.as_vec2());
    scene.nodes().filter(move |node| {
        (node.desc().clip.is_some() || node.desc().mask.is_some()) && node.is_shown() && node.bounds().overlaps(output)
    })
}
