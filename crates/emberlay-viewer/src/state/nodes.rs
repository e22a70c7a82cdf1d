//! Questions about a scene's nodes.

use emberlay::{
    Blend, Rect,
    describe::Describe,
    look::{Face, Filter, LookView},
};
use emberlay_edit::names;
use emberlay_scene::{NodeRef, Scene};

/// A node and those around it, from the inside out.
pub fn ancestry(node: NodeRef) -> impl Iterator<Item = NodeRef> {
    std::iter::successors(Some(node), |node| node.parent())
}

/// What a node is called: its name, or else what it holds.
pub fn label(node: NodeRef) -> String {
    names::label(node.desc())
}

/// The kinds of thing that a node draws, the most telling first.
pub fn contents(node: NodeRef) -> impl Iterator<Item = &'static str> + use<> {
    names::contents(node.desc())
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
