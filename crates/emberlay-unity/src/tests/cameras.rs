//! Scenes as their cameras frame them. Positions are read from painted frames.

use emberlay::{DrawList, Rect};
use glam::{UVec2, Vec2, vec2};

use super::{
    screens::{CANVAS, named, widget},
    *,
};

const ORTHOGRAPHIC: &str = "orthographic: 1, orthographic size: 5.4";
/// With this field of view, a unit at a distance of 5.4 is 100 pixels of 1,080.
const PERSPECTIVE: &str = "field of view: 90";
const MESHES: &str = "0000000000000000e000000000000000";

fn camera(transform: &str, fields: &str) -> Thing {
    Thing::new(90, "Camera", 0, transform).with("Camera", fields)
}

/// A square of side 1 that is not opaque.
fn square(id: i64, name: &str, transform: &str, renderer: &str) -> Thing {
    Thing::new(id, name, 0, transform)
        .with("MeshFilter", &format!("m_Mesh: {{fileID: 10210, guid: {MESHES}}}"))
        .with("MeshRenderer", &format!("m_Materials: [{{fileID: 10754, guid: {BUILT_IN}}}], {renderer}"))
}

fn world_canvas(transform: &str, size: [i32; 2]) -> [Thing; 2] {
    let rect = format!("m_Pivot: {{x: 0, y: 0}}, m_SizeDelta: {{x: {}, y: {}}}, {transform}", size[0], size[1]);
    [
        Thing::new(CANVAS, "Sign", 0, &rect).with("Canvas", "m_RenderMode: 2"),
        widget(20, "Board", CANVAS, size).with("Image", ""),
    ]
}

fn converted(things: impl IntoIterator<Item = Thing>) -> Conversion {
    let project = TestProject::new();
    Importer::new().convert(&DiskFiles, project.add("Main.unity", file_of(things))).unwrap()
}

/// The boxes of a scene's draws in their order, from the middle of the picture.
fn drawn(conversion: &Conversion) -> Vec<Rect> {
    scene_of(conversion);
    let (mut scene, mut list) = (conversion.scene().unwrap(), DrawList::default());
    scene.resize(scene.design_size().as_uvec2().max(UVec2::ONE), 1.0);
    scene.fast_forward(0.1);
    scene.paint(&mut list);
    let middle = scene.design_size() / 2.0;
    let bounds = |draw: &emberlay::list::DrawCommand| match draw.geometry {
        emberlay::list::GeometryRef::Own => draw.bounds,
        shared => list.geometry(shared).tight_bounds().transform(draw.transform),
    };
    list.draws().iter().map(bounds).map(|rect| Rect::new(rect.min - middle, rect.max - middle)).collect()
}

#[track_caller]
fn assert_boxes(found: &[Rect], expected: &[(Vec2, Vec2)]) {
    let is_near = |(rect, &(center, size)): (&Rect, &(Vec2, Vec2))| {
        rect.center().abs_diff_eq(center, 1.5) && rect.size().abs_diff_eq(size, 5.0)
    };
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{found:?}");
}

#[test]
fn a_scene_with_no_canvas_shows_what_its_camera_sees() {
    let things = |fields| {
        [
            camera("m_LocalPosition: {x: 10, z: -5.4}", fields),
            square(20, "Near", "m_LocalPosition: {x: 11, y: 2}", ""),
            square(30, "Far", "m_LocalPosition: {x: 8, z: 5.4}", ""),
            square(40, "Behind", "m_LocalPosition: {x: 10, z: -9}", ""),
            square(50, "Aside", "m_LocalPosition: {x: 500}", ""),
        ]
    };
    let (near, whole) = (vec2(100.0, -200.0), Vec2::splat(100.0));
    let flat = converted(things(ORTHOGRAPHIC));
    assert_boxes(&drawn(&flat), &[(vec2(-200.0, 0.0), whole), (near, whole)]);
    assert_noted(&flat, Level::Dropped, "Behind", "behind the camera");
    assert_noted(&flat, Level::Dropped, "Aside", "out of the camera's view");
    assert_boxes(&drawn(&converted(things(PERSPECTIVE))), &[(vec2(-100.0, 0.0), whole / 2.0), (near, whole)]);
}

#[test]
fn a_camera_may_turn_tilt_and_roll() {
    // A quarter turn about each axis. The square is turned as the camera is, and lies 1 to its right and 2 above its axis.
    for (axis, place) in [("x", "x: 1, y: -5.4, z: 2"), ("y", "x: 5.4, y: 2, z: -1"), ("z", "x: -2, y: 1, z: 5.4")] {
        let turn = format!("m_LocalRotation: {{{axis}: 0.7071068, w: 0.7071068}}");
        let transform = format!("{turn}, m_LocalPosition: {{{place}}}, m_LocalScale: {{x: 2, y: 1, z: 1}}");
        let conversion = converted([camera(&turn, PERSPECTIVE), square(20, "Card", &transform, "")]);
        assert_boxes(&drawn(&conversion), &[(vec2(100.0, -200.0), vec2(200.0, 100.0))]);
    }
}

#[test]
fn a_camera_that_sees_nothing_leaves_the_effect_to_frame_itself() {
    for fields in [ORTHOGRAPHIC, "m_CullingMask: {m_Bits: 32}"] {
        let place = if fields == ORTHOGRAPHIC { "m_LocalPosition: {x: 900, z: 5}" } else { "m_LocalPosition: {z: 5}" };
        let conversion = converted([camera("", fields), Thing::new(20, "Fire", 0, place).emitting("", "")]);
        assert_eq!(effect_of(&conversion).emitters.len(), 1);
        assert_noted(&conversion, Level::Approximated, "Camera", "sees nothing");
    }
}

#[test]
fn a_canvas_in_the_world_lies_where_the_camera_sees_it() {
    let transform = "m_AnchoredPosition: {x: 1, y: 1}, m_LocalScale: {x: 0.001, y: 0.001, z: 0.001}";
    let things = || world_canvas(transform, [8000, 4000]).into_iter();
    let seen = converted(things().chain([camera("m_LocalPosition: {z: -10.8}", PERSPECTIVE)]));
    assert_boxes(&drawn(&seen), &[(vec2(250.0, -150.0), vec2(400.0, 200.0))]);
    let alone = converted(things());
    assert_eq!(scene_of(&alone).size, vec2(2080.0, 1120.0));
    assert_boxes(&drawn(&alone), &[(Vec2::ZERO, vec2(1920.0, 960.0))]);
    assert_boxes(&drawn(&converted(world_canvas("", [2, 1]))), &[(Vec2::ZERO, vec2(320.0, 160.0))]);
}

#[test]
fn a_canvas_that_is_turned_in_the_world_has_the_cameras_perspective() {
    let transform = "m_LocalRotation: {y: 0.258819, w: 0.9659258}, m_LocalScale: {x: 0.01, y: 0.01, z: 0.01}";
    let things =
        world_canvas(transform, [400, 100]).into_iter().chain([camera("m_LocalPosition: {z: -5.4}", PERSPECTIVE)]);
    let mut scene = converted(things).scene().unwrap();
    scene.lay_out();
    // Turned by 30 degrees, the far end of its four units comes two nearer.
    let corner = vec2(4.0 * 30f32.to_radians().cos(), -1.0) * 540.0 / 3.4 + vec2(960.0, 540.0);
    let bounds = scene.node(scene.find("Board").unwrap()).unwrap().bounds();
    assert!(vec2(bounds.max.x, bounds.min.y).abs_diff_eq(corner, 1.5), "{bounds:?}");
}

#[test]
fn the_world_is_drawn_behind_a_canvas_or_by_its_order_before_it() {
    let things = |canvas: &str| {
        [
            camera("m_LocalPosition: {z: -5.4}", ORTHOGRAPHIC),
            Thing::new(CANVAS, "Canvas", 0, "m_Pivot: {}").with("Canvas", canvas),
            widget(20, "Panel", CANVAS, [50, 50]).with("Image", ""),
            square(30, "Front", "m_LocalPosition: {x: 0.5}", "m_SortingOrder: 1"),
            square(40, "Back", "m_LocalPosition: {x: -0.5}", ""),
        ]
    };
    let [back, front] = [-50.0, 50.0].map(|x| (vec2(x, 0.0), Vec2::splat(100.0)));
    let panel = (Vec2::ZERO, Vec2::splat(50.0));
    assert_boxes(&drawn(&converted(things(""))), &[back, front, panel]);
    let among = converted(things("m_RenderMode: 1, m_Camera: {fileID: 92}, m_PlaneDistance: 1"));
    assert_boxes(&drawn(&among), &[back, panel, front]);
    assert!(named(&scene_of(&among), "Front").effect.is_some());
}

#[test]
fn a_clip_moves_a_part_of_the_world_in_the_cameras_view() {
    let project = TestProject::new();
    let keys = "[{time: 0, value: {x: 3, y: 1, z: 5.4}}, {time: 9, value: {x: 3, y: 1, z: 5.4}}]";
    let curves = format!("m_Name: Move, m_Legacy: 1, m_PositionCurves: [{{path: '', curve: {{m_Curve: {keys}}}}}]");
    project.add("Move.anim", HEADER.to_owned() + &document("AnimationClip", 7_400_000, &curves));
    let clip = link("Move.anim", 7_400_000);
    let things = [
        camera("m_LocalPosition: {z: -5.4}", PERSPECTIVE),
        square(20, "Card", "m_LocalPosition: {z: 5.4}", "")
            .with("Animation", &format!("m_Animation: {clip}, m_Animations: [{clip}], m_PlayAutomatically: 1")),
    ];
    let conversion = Importer::new().convert(&DiskFiles, project.add("Main.unity", file_of(things))).unwrap();
    assert_boxes(&drawn(&conversion), &[(vec2(150.0, -50.0), Vec2::splat(50.0))]);
}

#[test]
fn a_clip_scales_a_canvas_of_the_world_in_the_worlds_units() {
    let project = TestProject::new();
    let key = |time| format!("{{time: {time}, value: {{x: 0.02, y: 0.02, z: 0.02}}}}");
    let curves = format!("m_Name: Grow, m_ScaleCurves: [{{path: '', curve: {{m_Curve: [{}, {}]}}}}]", key(0), key(9));
    project.add("Grow.anim", HEADER.to_owned() + &document("AnimationClip", 7_400_000, &curves));
    let clip = link("Grow.anim", 7_400_000);
    for (sees, center, size) in
        [(true, vec2(100.0, -50.0), vec2(400.0, 200.0)), (false, Vec2::ZERO, vec2(360.0, 200.0))]
    {
        let [canvas, board] = world_canvas("m_LocalScale: {x: 0.01, y: 0.01, z: 0.01}", [200, 100]);
        let canvas =
            canvas.with("Animation", &format!("m_Animation: {clip}, m_Animations: [{clip}], m_PlayAutomatically: 1"));
        let things = [canvas, board].into_iter().chain(sees.then(|| camera("m_LocalPosition: {z: -5}", ORTHOGRAPHIC)));
        let conversion = Importer::new().convert(&DiskFiles, project.add("Main.unity", file_of(things))).unwrap();
        assert_boxes(&drawn(&conversion), &[(center, size)]);
    }
}

#[test]
fn what_cannot_be_drawn_in_a_canvas_has_a_note() {
    let (_, conversion) =
        TestProject::new().screen([Thing::new(20, "Hero", CANVAS, "").with("SkinnedMeshRenderer", "")]);
    assert_noted(&conversion, Level::Dropped, "Hero", "skinned meshes");
}

#[test]
fn a_mesh_covers_a_canvas_only_if_all_of_it_is_nearer() {
    let [canvas, board] =
        world_canvas("m_LocalPosition: {z: 2}, m_LocalScale: {x: 0.01, y: 0.01, z: 0.01}", [200, 100]);
    let wall = square(30, "Wall", "m_LocalScale: {x: 6, y: 6, z: 6}", "");
    let things = [camera("m_LocalPosition: {z: -5}", ORTHOGRAPHIC), canvas, board, wall, square(40, "Card", "", "")];
    let centered = |side| (Vec2::ZERO, Vec2::splat(side));
    assert_boxes(
        &drawn(&converted(things)),
        &[centered(600.0), (vec2(100.0, -50.0), vec2(200.0, 100.0)), centered(100.0)],
    );
}

#[test]
fn a_near_thing_keeps_its_size_among_far_ones() {
    let far = [20, 30].map(|id| square(id, "Far", "m_LocalPosition: {z: 540}, m_LocalScale: {x: 9, y: 9, z: 9}", ""));
    let things = far.into_iter().chain([camera("", PERSPECTIVE), square(40, "Near", "m_LocalPosition: {z: 5.4}", "")]);
    assert_boxes(&drawn(&converted(things)), &[9.0, 9.0, 100.0].map(|side| (Vec2::ZERO, Vec2::splat(side))));
}
