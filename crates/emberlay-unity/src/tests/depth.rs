//! Turns in depth, against a plain projection of each corner.

use emberlay::motion::PropertyKey;
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};

use super::{
    pictures::{BLACK, Picture, WHITE},
    screens::named,
    *,
};

const CANVAS: &str = "m_Pivot: {x: 0.5, y: 0.5}, m_SizeDelta: {x: 800, y: 600}";
const SCALER: &str = "m_UiScaleMode: 1, m_ReferenceResolution: {x: 800, y: 600}";
const CAMERA: &str = "m_ClearFlags: 2, m_BackGroundColor: {r: 0, g: 0, b: 0}, field of view: 90";
/// Of that camera from a canvas that is 600 high.
const DISTANCE: f32 = 300.0;
const SIZE: Vec2 = Vec2::new(160.0, 120.0);
const PIVOT: Vec2 = Vec2::new(0.25, 0.5);

/// A position, Unity's Euler angles and a scale.
type Pose = [[f32; 3]; 3];
const UNMOVED: Pose = [[0.0; 3], [0.0; 3], [1.0; 3]];

fn rotation([x, y, z]: [f32; 3]) -> Quat {
    Quat::from_euler(EulerRot::YXZ, y.to_radians(), x.to_radians(), z.to_radians())
}

fn rect(id: i64, name: &str, parent: i64, [position, angles, scale]: Pose) -> Thing {
    let vector = |[x, y, z]: [f32; 3]| format!("x: {x}, y: {y}, z: {z}");
    let turn = rotation(angles);
    let fields = format!(
        "m_Pivot: {{x: {}, y: {}}}, m_AnchorMin: {{x: {anchor}}}, m_AnchorMax: {{x: {anchor}}}, m_SizeDelta: {{{}}}, \
        m_LocalPosition: {{{}}}, m_LocalRotation: {{{}, w: {}}}, m_LocalEulerAnglesHint: {{{}}}, m_LocalScale: {{{}}}",
        PIVOT.x,
        PIVOT.y,
        vector(SIZE.extend(0.0).into()),
        vector(position),
        vector(turn.xyz().into()),
        turn.w,
        vector(angles),
        vector(scale),
        anchor = if name == "Card" { PIVOT.x } else { 0.5 },
    );
    Thing::new(id, name, parent, &fields)
}

/// A white card in a holder, on a canvas of this mode.
fn convert(mode: u8, camera: &str, holder: Pose, card: Thing) -> Conversion {
    let project = TestProject::new();
    for axis in ["x", "y"] {
        project.add(&format!("{axis}.anim"), rising_clip("224", &format!("localEulerAnglesRaw.{axis}"), 720.0));
    }
    let things = [
        Thing::new(5, "Camera", 0, "").with("Camera", &format!("{camera} {CAMERA}")),
        Thing::new(10, "Canvas", 0, CANVAS)
            .with("Canvas", &format!("m_RenderMode: {mode}, m_Camera: {{fileID: 7}}"))
            .with("CanvasScaler", SCALER),
        rect(20, "Holder", 10, holder),
        card.with("Image", ""),
    ];
    Importer::new().convert(&DiskFiles, project.add("Main.unity", file_of(things))).unwrap()
}

#[track_caller]
fn assert_projected(mode: u8, camera: &str, nearness: f32, poses: [Pose; 2]) {
    let conversion = convert(mode, camera, poses[0], rect(30, "Card", 20, poses[1]));
    let picture = Picture::of_scene(conversion.scene().unwrap(), scene_of(&conversion).size);
    let [outer, inner] = poses.map(|[position, angles, scale]| {
        Affine3A::from_scale_rotation_translation(scale.into(), rotation(angles), position.into())
    });
    for corner in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from) {
        let colors = [Vec2::splat(0.42), Vec2::new(0.58, 0.42), Vec2::new(0.42, 0.58)].map(|reach| {
            let point: Vec3 = (outer * inner).transform_point3(((0.5 + corner * reach - PIVOT) * SIZE).extend(0.0));
            picture.at((point.xy() / (1.0 + nearness * point.z)).round().as_ivec2().into())
        });
        assert_eq!(colors, [WHITE, BLACK, BLACK], "at the corner {corner} of {poses:?}");
    }
}

const POSES: [[Pose; 2]; 7] = [
    [UNMOVED, [[0.0; 3], [0.0, 40.0, 0.0], [1.0; 3]]],
    [UNMOVED, [[150.0, 90.0, 0.0], [-35.0, 0.0, 0.0], [1.0; 3]]],
    [UNMOVED, [[-120.0, -60.0, 40.0], [25.0, 150.0, 30.0], [1.5, 0.9, 1.0]]],
    [UNMOVED, [[60.0, 0.0, 0.0], [20.0, 30.0, 0.0], [-1.0, 1.0, 1.0]]],
    [[[100.0, 50.0, 0.0], [0.0, 0.0, 30.0], [1.2; 3]], [[20.0, 0.0, 150.0], [0.0; 3], [1.0; 3]]],
    [[[-50.0, 0.0, 0.0], [0.0, 40.0, 0.0], [1.0; 3]], [[30.0, 20.0, -30.0], [20.0, -50.0, 0.0], [1.0; 3]]],
    [[[0.0; 3], [0.0, 160.0, 0.0], [1.0; 3]], [[0.0, 0.0, 10.0], [30.0, 180.0, 0.0], [1.0; 3]]],
];

#[test]
fn a_camera_shows_turns_and_depth_in_perspective() {
    POSES.into_iter().for_each(|poses| assert_projected(1, "", 1.0 / DISTANCE, poses));
}

#[test]
fn a_canvas_in_the_world_is_seen_from_where_the_camera_is() {
    let camera = Thing::new(5, "Camera", 0, "m_LocalPosition: {z: -5}").with("Camera", CAMERA);
    let canvas = Thing::new(10, "Canvas", 0, &format!("{CANVAS}, m_LocalScale: {{x: 0.01, y: 0.01, z: 0.01}}"));
    let card = rect(30, "Turned", 10, [[0.0; 3], [0.0, 30.0, 0.0], [1.0; 3]]).with("Image", "");
    let project = TestProject::new();
    let file = project.add("Main.unity", file_of([camera, canvas.with("Canvas", "m_RenderMode: 2"), card]));
    let scene = scene_of(&Importer::new().convert(&DiskFiles, file).unwrap());
    let card = named(&scene, "Turned");
    assert_eq!((card.tilt, card.perspective), (Vec2::new(0.0, -30.0), 500.0));
}

#[test]
fn an_overlay_and_an_orthographic_camera_have_none() {
    for poses in POSES {
        assert_projected(0, "", 0.0, poses);
        assert_projected(1, "orthographic: 1,", 0.0, poses);
    }
}

#[test]
fn a_clip_of_whole_turns_is_one_straight_track_on_the_tilt() {
    for (axis, end) in [("x", 720.0), ("y", -720.0)] {
        let playing = format!("m_Animation: {}", link(&format!("{axis}.anim"), 7_400_000));
        let card = rect(30, "Card", 20, [[0.0; 3], [0.0; 3], [2.0; 3]]).with("Animation", &playing);
        let scene = scene_of(&convert(1, "", UNMOVED, card));
        let card = named(&scene, "Card");
        assert_eq!((card.scale, card.perspective), (Vec2::splat(2.0), DISTANCE / 2.0));
        let [track] = &card.motion.as_ref().unwrap().timelines[0].tracks[..] else { panic!("{:#?}", card.motion) };
        assert_eq!(track.property.to_string(), format!("tilt.{axis}"));
        assert_eq!(track.keys, [(0.0, 0.0), (1.0, end)].map(PropertyKey::from));
    }
}

#[test]
fn a_card_that_is_edge_on_at_the_side_or_behind_the_camera_has_a_note() {
    let wall = rect(30, "Card", 20, [[200.0, 0.0, 0.0], [0.0, 90.0, 0.0], [1.0; 3]]);
    assert_noted(&convert(1, "", UNMOVED, wall), Level::Approximated, "m_LocalRotation", "edge on");
    let card = rect(30, "Card", 20, [[0.0, 0.0, -400.0], [0.0; 3], [1.0; 3]]);
    assert_noted(&convert(1, "", UNMOVED, card), Level::Approximated, "m_LocalPosition", "behind the camera");
}
