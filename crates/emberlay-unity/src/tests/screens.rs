use emberlay::particles::Color;
use emberlay_scene::desc::{Anchor, ColorSpace, Fit, Length, NodeDesc, Scaling, SceneDesc, ShapeOutline, Sides};
use glam::Vec2;

use super::*;

pub(super) const CANVAS: i64 = 10;

/// A rectangle of this size in the middle of its parent.
pub(super) fn widget(id: i64, name: &str, parent: i64, [width, height]: [i32; 2]) -> Thing {
    Thing::new(id, name, parent, &format!("m_Pivot: {{x: 0.5, y: 0.5}}, m_SizeDelta: {{x: {width}, y: {height}}}"))
}

impl TestProject {
    /// A canvas of 800 by 600 with these things in it.
    pub(super) fn screen(&self, things: impl IntoIterator<Item = Thing>) -> (SceneDesc, Conversion) {
        let scaler = "m_UiScaleMode: 1, m_ReferenceResolution: {x: 800, y: 600}, m_MatchWidthOrHeight: 0.5";
        let canvas = Thing::new(CANVAS, "Canvas", 0, "m_Pivot: {}, m_LocalScale: {x: 0, y: 0, z: 0}")
            .with("Canvas", "")
            .with("CanvasScaler", scaler);
        let conversion = Importer::new()
            .convert(&DiskFiles, self.add("Main.unity", file_of([canvas].into_iter().chain(things))))
            .unwrap();
        (scene_of(&conversion), conversion)
    }
}

pub(super) fn screen(things: impl IntoIterator<Item = Thing>) -> SceneDesc {
    TestProject::new().screen(things).0
}

pub(super) fn named<'a>(scene: &'a SceneDesc, name: &str) -> &'a NodeDesc {
    let mut nodes: Vec<_> = scene.children.iter().collect();
    while let Some(node) = nodes.pop() {
        if node.name == name {
            return node;
        }
        nodes.extend(&node.children);
    }
    panic!("no node is named {name}");
}

/// The left, top, width and height of a node that a group has placed.
pub(super) fn rect(scene: &SceneDesc, name: &str) -> [f32; 4] {
    let node = named(scene, name);
    let (Some(Anchor::TopLeft), Length::Px(width), Length::Px(height)) =
        (node.anchor, node.size.width, node.size.height)
    else {
        panic!("{node:?}")
    };
    [node.pos.x, node.pos.y, width, height]
}

#[test]
fn anchors_pivots_and_turns_carry_over_with_y_down() {
    let bar = "m_AnchorMin: {x: 0, y: 1}, m_AnchorMax: {x: 1, y: 1}, m_Pivot: {x: 0.5, y: 1}, m_AnchoredPosition: {y: -10}, m_SizeDelta: {x: -20, y: 50}";
    let badge = "m_AnchorMin: {x: 1, y: 0}, m_AnchorMax: {x: 1, y: 0}, m_Pivot: {x: 0, y: 0}, m_SizeDelta: {x: 30, y: 20}, \
        m_LocalRotation: {z: 0.258819, w: 0.9659258}, m_LocalScale: {x: -2}";
    let scene = screen([
        Thing::new(20, "Bar", CANVAS, bar).with("CanvasGroup", "m_Alpha: 0.25"),
        Thing::new(30, "!Badge", CANVAS, badge),
    ]);
    assert_eq!((scene.size, scene.scaling), (Vec2::new(800.0, 600.0), Scaling::Match(0.5)));
    assert_eq!((scene.children[0].anchor, scene.children[0].scale), (Some(Anchor::Fill), Vec2::ONE));
    let (bar, badge) = (named(&scene, "Bar"), named(&scene, "Badge"));
    assert_eq!(
        (bar.anchor, bar.pos, bar.opacity),
        (Some(Anchor::Span { min: Vec2::ZERO, max: Vec2::X, pivot: Vec2::X / 2.0 }), Vec2::Y * 10.0, 0.25)
    );
    assert_eq!((badge.anchor, badge.pos, badge.hidden), (Some(Anchor::BottomRight), Vec2::X * 30.0, true));
    assert_eq!((badge.rotation, badge.scale, badge.origin), (-30.0, Vec2::new(-2.0, 1.0), Vec2::Y));
}

#[test]
fn a_row_gives_least_then_preferred_then_flexible_lengths() {
    let row = |width| {
        let group = "m_Padding: {m_Left: 10, m_Right: 10}, m_Spacing: 20, m_ChildAlignment: 3, m_ChildForceExpandWidth: 0, m_ChildForceExpandHeight: 0";
        let scene = screen([
            widget(20, "Row", CANVAS, [width, 100]).with("HorizontalLayoutGroup", group),
            widget(30, "A", 20, [0, 0])
                .with("LayoutElement", "m_MinWidth: 20, m_PreferredWidth: 100, m_PreferredHeight: 40"),
            widget(40, "!Off", 20, [500, 500]),
            widget(50, "B", 20, [0, 0])
                .with("LayoutElement", "m_MinWidth: 40, m_FlexibleWidth: 1, m_FlexibleHeight: 1"),
        ]);
        [rect(&scene, "A"), rect(&scene, "B")]
    };
    assert_eq!(row(140), [[10.0, 30.0, 60.0, 40.0], [90.0, 0.0, 40.0, 100.0]]);
    assert_eq!(row(300), [[10.0, 30.0, 100.0, 40.0], [130.0, 0.0, 160.0, 100.0]]);
}

#[test]
fn a_grid_fills_rows_and_a_fitter_follows_it() {
    let grid = widget(20, "Grid", CANVAS, [130, 0])
        .with("GridLayoutGroup", "m_CellSize: {x: 50, y: 30}, m_Spacing: {x: 10, y: 5}, m_ChildAlignment: 1");
    let cells = [(30, "A"), (40, "B"), (50, "C")].map(|(id, name)| widget(id, name, 20, [0, 0]));
    let scene = screen([grid.with("ContentSizeFitter", "m_VerticalFit: 2")].into_iter().chain(cells));
    assert_eq!(["B", "C"].map(|name| rect(&scene, name)), [[70.0, 0.0, 50.0, 30.0], [10.0, 35.0, 50.0, 30.0]]);
    assert_eq!(named(&scene, "Grid").size.height, Length::Px(65.0));
}

#[test]
fn text_is_as_high_as_its_width_makes_it() {
    let label = |width| {
        let text = "m_Text: '<b>one</b> two <color=red>1 < 2</color>', m_FontData: {m_FontSize: 20, m_Alignment: 5}";
        let scene = screen([widget(20, "Label", CANVAS, [width, 0])
            .with("Text", text)
            .with("ContentSizeFitter", "m_VerticalFit: 2")]);
        let node = named(&scene, "Label");
        assert_eq!(node.text.as_ref().unwrap().shown(), "one two 1 < 2");
        let Length::Px(height) = node.size.height else { panic!() };
        height
    };
    assert!((20.0..30.0).contains(&label(400)) && label(80) > 40.0, "{} {}", label(400), label(80));
}

#[test]
fn images_are_sliced_tiled_and_filled() {
    let project = TestProject::new();
    project.set("ProjectSettings", "m_ActiveColorSpace: 1");
    project.add_with(
        "s.png",
        png(8, &[[255; 4]; 64]),
        "TextureImporter: {spriteMode: 1, spritePixelsToUnits: 50, spriteBorder: {x: 1, y: 2, z: 3, w: 4}}",
    );
    let image = |id, name, fields: &str| {
        widget(id, name, CANVAS, [40, 40]).with("Image", &format!("m_Sprite: {}, {fields}", link("s.png", 21_300_000)))
    };
    let (scene, _) = project.screen([
        image(20, "Sliced", "m_Type: 1, m_FillCenter: 0"),
        image(30, "Tiled", "m_Type: 2"),
        image(40, "Filled", "m_Type: 3, m_FillMethod: 1, m_FillAmount: 0.25"),
        widget(50, "Plain", CANVAS, [9, 9]).with("RawImage", "m_Color: {r: 1, g: 0, b: 0, a: 1}"),
    ]);
    let sliced = named(&scene, "Sliced").image.as_ref().unwrap();
    assert_eq!((sliced.border, sliced.texel_size, sliced.hollow), (Sides::new(1.0, 4.0, 3.0, 2.0), 2.0, true));
    assert_eq!(named(&scene, "Tiled").image.as_ref().unwrap().fit, Fit::Tile);
    let bottom = [[0.0, 0.75], [0.0, 1.0], [1.0, 1.0], [1.0, 0.75]].map(Vec2::from);
    assert_eq!(
        named(&scene, "Filled").children[0].mask.as_ref().unwrap().shapes[0].shape,
        ShapeOutline::Polygon(bottom.into())
    );
    assert_eq!(
        (named(&scene, "Plain").fill.as_ref().unwrap().color, scene.color_space),
        (Color::hex(0xff0000), ColorSpace::Linear)
    );
}

#[test]
fn masks_cover_the_children_and_not_the_graphic_beside_them() {
    let knob = format!("m_Sprite: {{fileID: 10913, guid: {BUILT_IN}}}");
    let scene = screen([
        widget(20, "Clip", CANVAS, [90, 90])
            .with("Image", "")
            .with("RectMask2D", "m_Padding: {x: 1, y: 2, z: 3, w: 4}, m_Softness: {x: 20}"),
        widget(30, "Hard", 20, [90, 90]).with("Image", &knob).with("Mask", "m_ShowMaskGraphic: 0"),
        widget(40, "Soft", CANVAS, [90, 90])
            .with("Image", &knob)
            .with("SoftMask", "m_ShowMaskGraphic: 0, m_SoftnessRange: {m_Max: 0.5}"),
        widget(50, "Popup", 40, [9, 9]).with("Canvas", "m_OverrideSorting: 1, m_SortingOrder: 5"),
    ]);
    let (outer, hard, soft, popup) = ["Clip", "Hard", "Soft", "Popup"].map(|name| named(&scene, name)).into();
    let clip = outer.children[0].clip.as_ref().unwrap();
    assert!(outer.fill.is_some() && outer.clip.is_none() && hard.image.is_none());
    assert_eq!((clip.padding, clip.softness), (Sides::new(1.0, 4.0, 3.0, 2.0), Sides::axes(10.0, 0.0)));
    let (hard, soft) = (hard.mask.as_ref().unwrap(), soft.mask.as_ref().unwrap());
    assert_eq!((hard.cutoff.is_some(), soft.cutoff, soft.threshold.y), (true, None, 0.5));
    assert_eq!((popup.sort.as_ref().unwrap().order, popup.unmasked), (Some(5), true));
}

#[test]
fn controls_set_their_parts() {
    let view = "m_Content: {fileID: 71}, m_Viewport: {fileID: 61}, m_VerticalScrollbar: {fileID: 82}, m_VerticalScrollbarVisibility: 2";
    let with_content = |height| {
        screen([
            widget(20, "Slider", CANVAS, [100, 10])
                .with("Slider", "m_FillRect: {fileID: 31}, m_MaxValue: 4, m_Value: 1")
                .with("Toggle", "m_IsOn: 0, graphic: {fileID: 32}"),
            widget(30, "Fill", 20, [0, 0]).with("Image", ""),
            widget(50, "View", CANVAS, [100, 100]).with("ScrollRect", view),
            widget(60, "Port", 50, [0, 0]),
            widget(70, "Content", 60, [50, height]),
            widget(80, "Bar", 50, [20, 100]).with("Scrollbar", ""),
        ])
    };
    let (long, short) = (with_content(300), with_content(50));
    assert!(
        matches!(named(&long, "Fill"), NodeDesc { anchor: Some(Anchor::Span { max, .. }), fill: None, .. } if max.x == 0.25)
    );
    assert_eq!((named(&long, "Port").size.width, named(&long, "Port").scroll), (Length::Px(-20.0), Some(Vec2::ZERO)));
    assert_eq!((named(&long, "Bar").hidden, named(&short, "Bar").hidden), (false, true));
}

#[test]
fn ui_particles_and_lines_become_nodes() {
    let (scene, conversion) = TestProject::new().screen([
        widget(20, "Coins", CANVAS, [100, 100])
            .with("UIParticle", "m_Scale3D: {x: 10, y: 20, z: 10}, m_Particles: [{fileID: 32}]"),
        Thing::new(30, "Burst", 20, "m_LocalPosition: {x: 2}").emitting("", "m_Enabled: 0"),
        widget(40, "Purse", CANVAS, [9, 9])
            .with("UIParticleAttractor", "m_ParticleSystem: {fileID: 32}, m_DelayRate: 0.1"),
        widget(50, "Graph", CANVAS, [100, 40])
            .with("UILineRenderer", "m_points: [{x: 0, y: 0}, {x: 10, y: 5}], lineThickness: 3"),
    ]);
    let node = named(&scene, "Coins effect");
    let playing = node.effect.as_ref().unwrap();
    let effect = conversion.loader().effect_source(playing.path.as_ref().unwrap().as_str()).unwrap().effect;
    assert_eq!((effect.pixels_per_unit, effect.emitters[0].position.x, node.scale.y), (10.0, 2.0, 2.0));
    assert_eq!(
        playing
            .attractor
            .as_ref()
            .map(|attractor| (&*attractor.target, attractor.flight.as_ref().unwrap().delay.at(0.0, 0.0))),
        Some(("Purse", 0.5))
    );
    let line = named(&scene, "Graph").line.as_ref().unwrap();
    assert_eq!((&line.points[..], line.width), (&[Vec2::new(50.0, 20.0), Vec2::new(60.0, 15.0)][..], 3.0));
}

#[test]
fn a_system_in_the_world_is_drawn_where_the_camera_sees_it() {
    let (scene, conversion) = TestProject::new().screen([
        Thing::new(20, "Camera", 0, "m_LocalPosition: {z: -10}")
            .with("Camera", "orthographic: 1, orthographic size: 3"),
        Thing::new(30, "Fire", 0, "m_LocalPosition: {x: 1, y: 2}").emitting("", ""),
    ]);
    assert_eq!(named(&scene, "Fire").pos, Vec2::ZERO);
    let effect = conversion.loader().effect_source("effects/Fire.effect.ron").unwrap().effect;
    assert_eq!(effect.emitters[0].position.truncate() * effect.pixels_per_unit, Vec2::new(100.0, 200.0));
}

#[test]
fn a_copy_of_a_known_script_is_known_by_its_name() {
    let project = TestProject::new();
    project.add("UILineRenderer.cs", "");
    let fields = format!("m_Script: {}, m_points: [{{x: 0}}, {{x: 1}}]", link("UILineRenderer.cs", 11_500_000));
    let (scene, _) = project.screen([widget(20, "Graph", CANVAS, [9, 9]).with("MonoBehaviour", &fields)]);
    assert_eq!(named(&scene, "Graph").line.as_ref().unwrap().points.len(), 2);
}

#[test]
fn the_scale_that_a_ui_particle_drives_does_not_count() {
    for (mode, saved, scale) in [("", 0, 1.0), ("m_AutoScalingMode: 2,", 5, 1.0), ("m_AutoScalingMode: 0,", 5, 5.0)] {
        let transform = format!("m_Pivot: {{x: 0.5, y: 0.5}}, m_LocalScale: {{x: {saved}, y: {saved}, z: {saved}}}");
        let (scene, conversion) = TestProject::new().screen([
            Thing::new(20, "Glow", CANVAS, &transform)
                .with("UIParticle", &format!("{mode} m_Scale3D: {{x: 7, y: 7, z: 7}}, m_TimeScaleMultiplier: 2")),
            Thing::new(30, "Sparks", 20, "").emitting("scalingMode: 0", ""),
        ]);
        let playing = named(&scene, "Glow effect").effect.as_ref().unwrap();
        let source = conversion.loader().effect_source(playing.path.as_ref().unwrap().as_str()).unwrap();
        assert_eq!((source.effect.emitters[0].scale.x, playing.time_scale), (scale, 2.0));
    }
}

#[test]
fn a_system_in_the_world_keeps_its_order_and_its_parents_turn_and_scale() {
    let (scene, conversion) = TestProject::new().screen([
        Thing::new(20, "Camera", 0, "m_LocalPosition: {z: -10}").with("Camera", ""),
        Thing::new(30, "Group", 0, "m_LocalRotation: {x: -0.7071068, w: 0.7071068}, m_LocalScale: {x: 3, y: 3, z: 3}"),
        Thing::new(40, "Fire", 30, "").emitting("scalingMode: 0, playOnAwake: 0", "m_SortingOrder: 10"),
    ]);
    let (node, mut loader) = (named(&scene, "Fire"), conversion.loader());
    let source = loader.effect_source(node.effect.as_ref().unwrap().path.as_ref().unwrap().as_str()).unwrap();
    let emitter = &source.effect.emitters[0];
    assert_eq!((node.sort.as_ref().unwrap().order, emitter.orientation.x, emitter.scale.y), (Some(10), -90.0, 3.0));
    assert_noted(&conversion, Level::Approximated, "playOnAwake", "plays at once");
}

fn prefab_as_scene(things: impl IntoIterator<Item = Thing>) -> SceneDesc {
    let project = TestProject::new();
    let conversion = Importer::new().convert(&DiskFiles, project.add("Main.prefab", file_of(things))).unwrap();
    scene_of(&conversion)
}

#[test]
fn a_prefab_is_shown_with_all_that_reaches_beyond_its_root() {
    let scene =
        prefab_as_scene([widget(10, "Root", 0, [100, 100]), widget(20, "Panel", 10, [800, 600]).with("Image", "")]);
    assert_eq!(scene.size, Vec2::new(960.0, 760.0));
}

#[test]
fn a_prefab_with_a_canvas_or_a_ui_particle_inside_is_a_scene() {
    let canvas = "m_Pivot: {}, m_LocalScale: {x: 0, y: 0, z: 0}";
    for holder in
        [widget(20, "Holder", 0, [9, 9]), Thing::new(20, "Holder", 10, canvas).with("Canvas", "m_SortingOrder: 7")]
    {
        let is_canvas = holder.components > 0;
        let scene = prefab_as_scene([
            Thing::new(10, "Plain", 0, ""),
            holder,
            widget(30, "Glow", 20, [9, 9]).with("UIParticle", "m_Scale3D: {x: 7, y: 7, z: 7}, m_Particles: []"),
            Thing::new(40, "Sparks", 30, "").emitting("", ""),
        ]);
        assert!(named(&scene, "Glow effect").effect.is_some());
        assert_eq!(named(&scene, "Holder").sort.as_ref().and_then(|sort| sort.order), is_canvas.then_some(7));
    }
}

#[test]
fn text_is_truncated_only_if_it_asks_to_be() {
    for (overflow, shown) in [(0, "a\nb"), (1, "a\nb\nc\nd")] {
        let text = format!(r#"m_Text: "a\nb\nc\nd", m_FontData: {{m_FontSize: 20, m_VerticalOverflow: {overflow}}}"#);
        let scene = screen([widget(20, "Label", CANVAS, [100, 30]).with("Text", &text)]);
        assert_eq!(named(&scene, "Label").text.as_ref().unwrap().content.trim_end(), shown);
    }
}
