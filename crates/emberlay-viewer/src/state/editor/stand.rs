//! The pieces of UI that an effect by itself is previewed on.

use std::path::Path;

use emberlay::{Color, particles::Effect};
use emberlay_edit::Description;
use emberlay_scene::desc::{Anchor, AttractorDesc, EffectDesc, FillDesc, ImageDesc, NodeDesc, SceneDesc};
use glam::{Vec2, vec2};

/// The name of the node that particles fly to.
pub const TARGET: &str = "target";
const EFFECT: &str = "effect";

#[derive(Clone, Copy, PartialEq)]
pub struct Stand {
    pub widget: Widget,
    pub is_light: bool,
    /// Whether the effect lies behind the widget, and not in front.
    pub is_behind: bool,
    /// From the middle of the screen.
    pub target: Vec2,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Widget {
    Nothing,
    Button,
    Icon,
    Card,
    Screen,
}

impl Default for Stand {
    fn default() -> Self {
        Self { widget: Widget::Nothing, is_light: false, is_behind: false, target: vec2(140.0, -130.0) }
    }
}

/// Each has a node named `holder`, whose one child is the widget. The effect is added beside that child.
const NOTHING: &str =
    r#"size: (480, 360), children: [(name: "holder", anchor: Center, size: (100, 100), children: [()])]"#;
const BUTTON: &str = r##"size: (480, 360), children: [(name: "holder", anchor: Center, size: (180, 56), children: [
    (anchor: Fill, fill: (color: "#27a088", radius: 28), text: (content: "Claim", size: 22, bold: true, align: Center, vertical_align: Center)),
])]"##;
const ICON: &str = r##"size: (480, 360), children: [(anchor: Center, size: (96, 96), fill: (color: "$card", radius: 18), children: [
    (name: "holder", anchor: Center, size: (64, 64), children: [(anchor: Fill, image: "builtin:coin")]),
])]"##;
const CARD: &str = r##"size: (480, 360), children: [(
    anchor: Center, size: (340, 280), fill: (color: "$list", radius: 16), clip: (radius: 16), scroll: (0, 0),
    layout: (flow: Column, padding: 10, gap: 8),
    children: [
        (size: ("auto", 84), fill: (color: "$card", radius: 12), text: (content: "Potion", $label)),
        (name: "holder", size: ("auto", 84), children: [(anchor: Fill, fill: (color: "$card", radius: 12), text: (content: "Rare sword", $label))]),
        (repeat: 8, size: ("auto", 84), fill: (color: "$card", radius: 12), text: (content: "Shield {n}", $label)),
    ],
)]"##;
const SCREEN: &str = r##"size: (390, 844), children: [(name: "holder", anchor: Fill, children: [
    (anchor: Center, size: (300, 200), fill: (color: "$card", radius: 20), text: (content: "Level complete", align: Center, $label)),
])]"##;
const LABEL: &str = r#"size: 20, bold: true, color: "$ink", vertical_align: Center, margin: (20, 0, 20, 0)"#;

impl Stand {
    /// The scene that plays the effect of this file's name.
    pub fn scene(self, file_name: &str, effect: &Effect) -> SceneDesc {
        let (fields, radius) = match self.widget {
            Widget::Nothing => (NOTHING, 0.0),
            Widget::Button => (BUTTON, 28.0),
            Widget::Icon => (ICON, 0.0),
            Widget::Card => (CARD, 12.0),
            Widget::Screen => (SCREEN, 0.0),
        };
        let mut text = format!(r#"Scene(version: 1, background: "$page", {fields})"#).replace("$label", LABEL);
        for (name, dark, light) in [
            ("$page", "#101018", "#f4efe6"),
            ("$list", "#181826", "#e6dfd2"),
            ("$card", "#2a2a44", "#ffffff"),
            ("$ink", "#f0eefa", "#2c2838"),
        ] {
            text = text.replace(name, if self.is_light { light } else { dark });
        }
        let Ok(Description::Scene(mut scene)) = Description::parse(Path::new("stand.scene.ron"), text.as_bytes())
        else {
            unreachable!("the stands are scenes")
        };

        let flies = effect.emitters.iter().any(|emitter| emitter.attraction.is_some());
        let mut played = EffectDesc::new().path(file_name);
        played.attractor = flies.then(|| AttractorDesc::new().target(TARGET));
        // An effect takes the corners of its node's fill.
        let corners = FillDesc::new().color(Color::TRANSPARENT).radius(radius);
        let node = NodeDesc::new().name(EFFECT).anchor(Anchor::Fill).fill(corners).effect(played);
        if let Some(holder) = holder_in(&mut scene.children) {
            holder.children.insert(usize::from(!self.is_behind), node);
        }
        let ring = ImageDesc::new().path("builtin:ring").tint(Color::hex(0xf2c94c));
        let target =
            NodeDesc::new().name(TARGET).anchor(Anchor::Center).pos(self.target).size(Vec2::splat(28.0)).image(ring);
        scene.children.push(target.hidden(!flies));
        *scene
    }
}

fn holder_in(nodes: &mut [NodeDesc]) -> Option<&mut NodeDesc> {
    nodes.iter_mut().find_map(|node| if node.name == "holder" { Some(node) } else { holder_in(&mut node.children) })
}
