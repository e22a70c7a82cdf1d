//! The finer rules of uGUI's images, controls and groups.

use emberlay::particles::Color;
use emberlay_scene::desc::{Anchor, NodeDesc, SceneDesc, ShapeOutline};
use glam::Vec2;

use super::{
    screens::{CANVAS, named, rect, screen, widget},
    *,
};

fn project_with_sprite() -> (TestProject, String) {
    let project = TestProject::new();
    project.add_with("s.png", png(8, &[[255; 4]; 64]), "TextureImporter: {spriteBorder: {x: 2, y: 2, z: 2, w: 2}}");
    (project, format!("m_Sprite: {}", link("s.png", 21_300_000)))
}

/// From where to where a filled image shows, across its box.
fn filled_span(node: &NodeDesc) -> [f32; 2] {
    let ShapeOutline::Polygon(corners) = &node.children[0].mask.as_ref().unwrap().shapes[0].shape else { panic!() };
    [corners[0].x, corners[1].x]
}

#[test]
fn a_grid_leaves_none_of_its_fixed_rows_or_columns_empty() {
    let cells = |grid: &str, count: i64| {
        let grid =
            widget(20, "Grid", CANVAS, [9, 9]).with("GridLayoutGroup", &format!("m_CellSize: {{x: 1, y: 1}}, {grid}"));
        let children = (0..count).map(|index| widget(30 + index * 10, &format!("C{index}"), 20, [0, 0]));
        let scene = screen([grid].into_iter().chain(children));
        Vec::from_iter((0..count).map(|index| rect(&scene, &format!("C{index}"))).map(|[x, y, ..]| (x as u8, y as u8)))
    };
    assert_eq!(cells("m_Constraint: 2, m_ConstraintCount: 3", 4), [(0, 0), (1, 0), (0, 1), (0, 2)]);
    assert_eq!(cells("m_Constraint: 2, m_ConstraintCount: 3, m_StartAxis: 1", 4), [(0, 0), (0, 1), (0, 2), (1, 0)]);
    assert_eq!(
        cells("m_Constraint: 1, m_ConstraintCount: 4, m_StartAxis: 1, m_StartCorner: 1", 5),
        [(3, 0), (3, 1), (2, 0), (1, 0), (0, 0)]
    );
}

#[test]
fn a_canvas_group_disables_every_selectable_below_it_up_to_one_that_ignores_it() {
    let control = |id: i64, name, parent, kind| {
        let colors = "m_Colors: {m_DisabledColor: {r: 1, g: 0, b: 0, a: 1}}";
        widget(id, name, parent, [9, 9])
            .with("Image", "")
            .with(kind, &format!("m_TargetGraphic: {{fileID: {}}}, {colors}", id + 2))
    };
    let scene = screen([
        widget(20, "Panel", CANVAS, [9, 9]).with("CanvasGroup", "m_Interactable: 0"),
        control(30, "Button", 20, "Button").with("CanvasGroup", "m_Interactable: 1"),
        control(40, "Dropdown", 20, "MonoBehaviour"),
        control(50, "Free", 20, "Button").with("CanvasGroup", "m_IgnoreParentGroups: 1"),
    ]);
    let colors = ["Button", "Dropdown", "Free"].map(|name| named(&scene, name).fill.as_ref().unwrap().color);
    assert_eq!(colors, [Color::hex(0xff0000), Color::hex(0xff0000), Color::WHITE]);
}

#[test]
fn a_group_that_ignores_its_parents_is_not_faded_by_them() {
    let scene = screen([
        widget(20, "Panel", CANVAS, [9, 9]).with("CanvasGroup", "m_Alpha: 0.5").with("Image", ""),
        widget(30, "Faded", 20, [9, 9]).with("CanvasGroup", "m_Alpha: 0.5"),
        widget(40, "Free", 20, [9, 9]).with("CanvasGroup", "m_Alpha: 0.75, m_IgnoreParentGroups: 1"),
    ]);
    assert_eq!(["Panel", "Faded", "Free"].map(|name| named(&scene, name).opacity), [1.0, 0.25, 0.75]);
    let graphic = &named(&scene, "Panel").children[0];
    assert_eq!((graphic.fill.is_some(), graphic.opacity), (true, 0.5));
}

#[test]
fn a_disabled_control_swaps_its_sprite_and_a_slider_fills_its_image() {
    let (project, sprite) = project_with_sprite();
    project.add("off.png", png(1, &[[9; 4]]));
    let swap = format!("m_SpriteState: {{m_DisabledSprite: {}}}", link("off.png", 21_300_000));
    let (scene, _) = project.screen([
        widget(20, "Button", CANVAS, [9, 9])
            .with("Image", &sprite)
            .with("Button", &format!("m_TargetGraphic: {{fileID: 22}}, m_Transition: 2, m_Interactable: 0, {swap}")),
        widget(30, "Slider", CANVAS, [9, 9])
            .with("Slider", "m_FillRect: {fileID: 41}, m_MaxValue: 4, m_Value: 1.2, m_WholeNumbers: 1"),
        widget(40, "Fill", 30, [0, 0]).with("Image", &format!("{sprite}, m_Type: 3, m_FillMethod: 0")),
    ]);
    assert_eq!(named(&scene, "Button").image.as_ref().unwrap().path.as_str(), "textures/off.png");
    assert_eq!(filled_span(named(&scene, "Fill")), [0.0, 0.25]);
}

#[test]
fn an_image_lies_by_its_pivot_fills_its_own_part_and_tiles_from_the_bottom_left() {
    let (project, sprite) = project_with_sprite();
    let image = |id, name, fields: &str| {
        Thing::new(id, name, CANVAS, "m_Pivot: {x: 1, y: 0.25}, m_SizeDelta: {x: 80, y: 20}")
            .with("Image", &format!("{sprite}, m_PreserveAspect: 1, {fields}"))
    };
    let (scene, _) = project.screen([
        image(20, "Simple", "m_Type: 0"),
        image(30, "Tiled", "m_Type: 2"),
        image(40, "Filled", "m_Type: 3, m_FillMethod: 0, m_FillAmount: 0.5"),
    ]);
    let aligns = ["Simple", "Tiled"].map(|name| named(&scene, name).image.as_ref().unwrap().align);
    assert_eq!(aligns, [Some(Vec2::new(1.0, 0.75)), Some(Vec2::Y)]);
    assert_eq!(filled_span(named(&scene, "Filled")), [0.75, 0.875]);
}

#[test]
fn borders_follow_the_outermost_scaler_and_its_physical_unit() {
    let (project, sprite) = project_with_sprite();
    let prefab = file_of([
        widget(10, "Canvas", 0, [0, 0])
            .with("Canvas", "")
            .with("CanvasScaler", "m_UiScaleMode: 2, m_PhysicalUnit: 3, m_DefaultSpriteDPI: 144"),
        widget(20, "Inner", 10, [9, 9]).with("Canvas", "").with("CanvasScaler", "m_ReferencePixelsPerUnit: 1"),
        widget(30, "Frame", 20, [9, 9]).with("Image", &format!("{sprite}, m_Type: 1")),
    ]);
    let conversion = Importer::new().convert(&DiskFiles, project.add("Main.prefab", prefab)).unwrap();
    let scene: SceneDesc = scene_of(&conversion);
    // A texel at 144 to the inch is half a point.
    assert_eq!(named(&scene, "Frame").image.as_ref().unwrap().texel_size, 0.5);
}

#[test]
fn a_scroll_view_pulls_its_content_in_and_sets_its_scrollbar() {
    for (saved, shown, handle) in [(-50, 0.0, [0.0, 0.25]), (100, -100.0, [0.25, 0.5]), (999, -300.0, [0.75, 1.0])] {
        let top = "m_AnchorMin: {y: 1}, m_AnchorMax: {y: 1}, m_Pivot: {y: 1}, m_SizeDelta: {x: 100, y: 400}";
        let scene = screen([
            widget(20, "View", CANVAS, [100, 100])
                .with("ScrollRect", "m_Content: {fileID: 31}, m_VerticalScrollbar: {fileID: 42}"),
            Thing::new(30, "Content", 20, &format!("{top}, m_AnchoredPosition: {{y: {saved}}}")),
            widget(40, "Bar", 20, [9, 100]).with("Scrollbar", "m_HandleRect: {fileID: 51}, m_Direction: 2"),
            widget(50, "Handle", 40, [0, 0]),
        ]);
        let Some(Anchor::Span { min, max, .. }) = named(&scene, "Handle").anchor else { panic!() };
        assert_eq!((named(&scene, "Content").pos.y, [min.y, max.y]), (shown, handle));
    }
}

#[test]
fn a_wholly_clear_mask_lets_nothing_through() {
    let scene = screen([widget(20, "Mask", CANVAS, [9, 9])
        .with("Image", "m_Color: {a: 0}")
        .with("Mask", "m_ShowMaskGraphic: 0")]);
    assert_eq!(named(&scene, "Mask").mask.as_ref().unwrap().drawn[0].fill.as_ref().unwrap().color.a, 0.0);
}

#[test]
fn only_a_group_whose_room_follows_the_screen_has_a_note() {
    let (_, conversion) = TestProject::new().screen([
        Thing::new(20, "Wide", CANVAS, "m_Pivot: {}, m_AnchorMin: {x: 0}, m_AnchorMax: {x: 1}")
            .with("GridLayoutGroup", ""),
        widget(30, "Fixed", CANVAS, [9, 9]).with("GridLayoutGroup", ""),
    ]);
    assert_eq!(Vec::from_iter(conversion.notes.iter().map(|note| &*note.place)), ["Canvas/Wide: GridLayoutGroup"]);
}

#[test]
fn an_empty_grid_is_as_large_as_its_fixed_lines() {
    let grid = "m_CellSize: {x: 10, y: 10}, m_Padding: {m_Top: 3}, m_Constraint: 1, m_ConstraintCount: 4";
    let scene = screen([widget(20, "Grid", CANVAS, [9, 9])
        .with("GridLayoutGroup", grid)
        .with("ContentSizeFitter", "m_HorizontalFit: 2, m_VerticalFit: 2")]);
    assert_eq!(named(&scene, "Grid").size, Vec2::new(40.0, 3.0).into());
}

#[test]
fn the_outline_of_a_text_fades_with_it() {
    let scene = screen([widget(20, "Label", CANVAS, [99, 99])
        .with("Text", "m_Text: a, m_Color: {a: 0.4}")
        .with("Outline", "m_EffectColor: {r: 0, g: 0, b: 0, a: 0.5}")]);
    let outline = named(&scene, "Label").text.as_ref().unwrap().outline.as_ref().unwrap();
    assert_eq!(outline.color, Color::BLACK.with_alpha(0.2));
}

#[test]
fn what_a_screen_leaves_out_has_a_note() {
    let outlined =
        (0..4).fold(widget(50, "Card", CANVAS, [9, 9]).with("Image", ""), |card, _| card.with("Outline", ""));
    let (_, conversion) = TestProject::new().screen([
        Thing::new(20, "Turned", CANVAS, "m_Pivot: {}, m_LocalRotation: {z: 0.6, w: 0.8}"),
        widget(30, "Clip", 20, [9, 9]).with("RectMask2D", ""),
        Thing::new(40, "Map", 0, "").with("TilemapRenderer", "").with("VideoPlayer", ""),
        outlined,
    ]);
    assert_noted(&conversion, Level::Approximated, "Clip: RectMask2D", "upright");
    for place in ["Map: TilemapRenderer", "Map: VideoPlayer", "Card: Outline"] {
        assert_noted(&conversion, Level::Dropped, place, "");
    }
}
