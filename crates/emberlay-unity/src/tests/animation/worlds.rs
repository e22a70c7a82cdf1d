//! Sprites, meshes and particles, with no canvas.

use emberlay::{Color, ColorSpace};
use glam::{Vec2, Vec4, vec2};

use super::*;

fn sprite(project: &TestProject, name: &str, color: [u8; 4], fields: &str) -> String {
    let file = format!("{name}.png");
    project.add_with(&file, png(2, &[color; 4]), "TextureImporter: {spriteMode: 1, spritePixelsToUnits: 2}");
    format!("m_Sprite: {}, {fields}", link(&file, 21300000))
}

fn prefab(project: &TestProject, things: impl IntoIterator<Item = Thing>) -> (Scene, Conversion) {
    let conversion = Importer::new().convert(&DiskFiles, project.add("Main.prefab", file_of(things))).unwrap();
    scene_of(&conversion);
    (conversion.scene().unwrap(), conversion)
}

/// Where a node's centre is on the output.
fn center(scene: &mut Scene, time: f64, name: &str) -> Vec2 {
    node_at(scene, time, name);
    scene.node(scene.find(name).unwrap()).unwrap().bounds().center()
}

fn color_at(scene: &mut Scene, point: Vec2) -> Vec4 {
    picture(scene).color_at(point, Color::BLACK, ColorSpace::Gamma)
}

#[test]
fn animators_on_a_parent_and_its_child_both_move_the_child() {
    let project = TestProject::new();
    let turn = project.playing("Turn", &[line("", "4", "localEulerAnglesRaw.z", [0.0, 90.0])], "");
    let reach = project.playing("Reach", &[line("", "4", "m_LocalPosition.x", [1.0, 3.0])], "");
    let (mut scene, _) = prefab(
        &project,
        [
            Thing::new(10, "Arm", 0, "").with("Animator", &turn),
            Thing::new(20, "Hand", 10, "m_LocalPosition: {x: 1}")
                .with("SpriteRenderer", &sprite(&project, "red", [255, 0, 0, 255], ""))
                .with("Animator", &reach),
        ],
    );
    let shoulder = center(&mut scene, 0.0, "Arm");
    let unit = (center(&mut scene, 0.0, "Hand") - shoulder).x;
    let hand = center(&mut scene, 0.5, "Hand");
    assert!(((hand - shoulder) / unit).abs_diff_eq(vec2(1.0, -1.0) * 2.0_f32.sqrt(), 0.01), "{hand} from {shoulder}");
    assert_eq!(color_at(&mut scene, hand), Vec4::new(1.0, 0.0, 0.0, 1.0));
}

#[test]
fn a_sprite_that_was_saved_off_and_at_no_size_pops_up_between_two_others() {
    let project = TestProject::new();
    let grow = ["x", "y"].map(|axis| line("Middle", "4", &format!("m_LocalScale.{axis}"), [0.0, 2.0]));
    let wake = steps("Middle", "1", "m_IsActive", &[(0.0, 0.0), (0.25, 1.0)]);
    let animator = project.playing("Pop", &[&grow[..], &[wake]].concat(), "");
    let square = |id: i64, name: &str, transform: &str, color, order: i32| {
        let renderer = sprite(&project, &id.to_string(), color, &format!("m_SortingOrder: {order}"));
        Thing::new(id, name, 10, transform).with("SpriteRenderer", &renderer)
    };
    let (mut scene, _) = prefab(
        &project,
        [
            Thing::new(10, "Root", 0, "").with("Animator", &animator),
            square(20, "Front", "m_LocalScale: {x: 0.25, y: 0.25}", [0, 0, 255, 255], 2),
            square(30, "!Middle", "m_LocalScale: {x: 0, y: 0}", [0, 255, 0, 255], 1),
            square(40, "Back", "m_LocalScale: {x: 2, y: 2}", [255, 0, 0, 255], 0),
        ],
    );
    let middle = center(&mut scene, 0.5, "Middle");
    let colors = [0.0, 50.0, 100.0].map(|x| color_at(&mut scene, middle + vec2(x, 0.0)).truncate().to_array());
    assert_eq!(colors, [[0.0, 0.0, 1.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]]);
}

#[test]
fn a_clip_changes_a_renderers_material_and_not_that_of_another() {
    let project = TestProject::new();
    let shader = format!("m_Shader: {{fileID: 10753, guid: {BUILT_IN}}}");
    let saved = "m_SavedProperties: {m_Colors: [{_Color: {r: 1, g: 1, b: 0, a: 1}}]}";
    project.add("M.mat", HEADER.to_owned() + &document("Material", 2100000, &format!("{shader}, {saved}")));
    let materials = format!("m_Materials: [{}]", link("M.mat", 2100000));
    let quad = "m_Mesh: {fileID: 10210, guid: 0000000000000000e000000000000000}";
    let curves =
        [("Sprite", "212"), ("Mesh", "23")].map(|(path, class)| line(path, class, "material._Color.r", [1.0, 0.0]));
    let white = sprite(&project, "white", [255; 4], &materials);
    let (mut scene, _) = prefab(
        &project,
        [
            Thing::new(10, "Root", 0, "")
                .with("SpriteRenderer", &white)
                .with("Animator", &project.playing("A", &curves, "")),
            Thing::new(20, "Sprite", 10, "m_LocalPosition: {x: 2}").with("SpriteRenderer", &white),
            Thing::new(30, "Mesh", 10, "m_LocalPosition: {x: -2}")
                .with("MeshFilter", quad)
                .with("MeshRenderer", &materials),
        ],
    );
    for (name, red) in [("Root", 1.0), ("Sprite", 0.25), ("Mesh", 0.25)] {
        let point = center(&mut scene, 0.75, name) + 3.0;
        let color = color_at(&mut scene, point);
        assert!(color.abs_diff_eq(Vec4::new(red, 1.0, 0.0, 1.0), 0.01), "{name}: {color}");
    }
}

#[test]
fn a_clip_changes_a_particle_systems_rate_while_its_particles_live_on() {
    let project = TestProject::new();
    let rate = line("", "198", "EmissionModule.rateOverTime.scalar", [0.0, 200.0]);
    let thing = Thing::new(10, "Jet", 0, "").emitting("", "").with("Animator", &project.playing("A", &[rate], ""));
    let (mut scene, _) = prefab(&project, [thing]);
    scene.fast_forward(1.5);
    assert_near(scene.particle_count() as f32, 200.0, 4.0);
}

#[test]
fn a_prefab_whose_animator_changes_nothing_stays_an_effect() {
    let project = TestProject::new();
    let thing = Thing::new(10, "Jet", 0, "").emitting("", "").with("Animator", &project.playing("A", &[], ""));
    let conversion = Importer::new().convert(&DiskFiles, project.add("Main.prefab", file_of([thing]))).unwrap();
    assert_eq!(effect_of(&conversion).emitters.len(), 1);
}
