//! What converted files look like, read from the draw list point by point.

use emberlay::{Color, ColorSpace, DrawList};
use emberlay_scene::Scene;
use glam::Vec2;

use super::{
    materials::built_in,
    screens::{CANVAS, widget},
    *,
};

/// A converted file on black. Points are measured from the middle, with y up.
pub(super) struct Picture {
    list: DrawList,
    middle: Vec2,
}

impl Picture {
    pub(super) fn of_scene(mut scene: Scene, size: Vec2) -> Self {
        let mut list = DrawList::default();
        scene.update(0.1);
        scene.paint(&mut list);
        Self { list, middle: size / 2.0 }
    }

    pub(super) fn of_screen(project: &TestProject, things: impl IntoIterator<Item = Thing>) -> Self {
        let (scene, conversion) = project.screen(things);
        Self::of_scene(conversion.scene().unwrap(), scene.size)
    }

    /// At 100 pixels to the unit.
    fn of_effect(conversion: Conversion) -> Self {
        let node = format!("(size: (400, 400), effect: (path: {:?}, scale: 100))", conversion.main);
        let scene = format!("(version: 1, size: (400, 400), children: [{node}])");
        let scene = emberlay_assets::Document::new("", scene.as_bytes()).unwrap().parse().unwrap();
        Self::of_scene(Scene::new(conversion.loader(), scene).unwrap(), Vec2::splat(400.0))
    }

    /// As sRGB bytes.
    fn in_space(&self, [x, y]: [i32; 2], space: ColorSpace) -> [u8; 3] {
        let point = self.middle + Vec2::new(x as f32, -y as f32) + 0.5;
        let color = self.list.color_at(point, Color::BLACK, space).truncate();
        color.to_array().map(|channel| (space.encode(channel) * 255.0).round() as u8)
    }

    pub(super) fn at(&self, point: [i32; 2]) -> [u8; 3] {
        self.in_space(point, ColorSpace::Gamma)
    }
}

pub(super) const BLACK: [u8; 3] = [0; 3];
pub(super) const WHITE: [u8; 3] = [255; 3];
pub(super) const RED: [u8; 3] = [255, 0, 0];
pub(super) const BLUE: [u8; 3] = [0, 0, 255];
const ONE_BURST: &str = "EmissionModule: {enabled: 1, m_Bursts: [{countCurve: {scalar: 1}}]}";

impl TestProject {
    /// One still particle of size 1, whose material shows `t.png`. `initial` and `system` add to its modules.
    fn particle(&self, shader: &str, saved: &str, [initial, system, renderer]: [&str; 3]) -> Picture {
        let texture = format!("m_Texture: {}", link("t.png", 1));
        let saved = saved.replace("TEXTURE", &texture);
        self.add_material("m.mat", &format!("m_Shader: {shader}, m_SavedProperties: {{{saved}}}"));
        let system = format!("{system} InitialModule: {{startSpeed: {{scalar: 0}}, {initial}}}, {ONE_BURST}");
        let renderer = format!("{renderer} m_Materials: [{}]", link("m.mat", 2_100_000));
        Picture::of_effect(self.convert(file_of([Thing::new(10, "A", 0, "").emitting(&system, &renderer)])))
    }
}

const MAIN_TEXTURE: &str = "m_TexEnvs: [{_MainTex: {TEXTURE}}]";

#[test]
fn a_gamma_projects_doubled_tint_keeps_its_hue_in_either_space() {
    let project = TestProject::new();
    project.add("t.png", png(1, &[[255, 200, 0, 255]]));
    let saved = format!("{MAIN_TEXTURE}, m_Colors: [{{_TintColor: {{r: 0.5, g: 0.5, b: 0.5, a: 0.5}}}}]");
    let picture = project.particle(&built_in(200), &saved, [""; 3]);
    for space in [ColorSpace::Gamma, ColorSpace::Linear] {
        assert_eq!(picture.in_space([0, 0], space), [255, 200, 0]);
    }
}

#[test]
fn what_a_linear_project_takes_as_light_is_brighter() {
    let project = TestProject::new();
    project.set("ProjectSettings", "m_ActiveColorSpace: 1");
    let grey = |texel, flag: u8, color: &str, renderer| {
        let settings = format!("TextureImporter: {{mipmaps: {{sRGBTexture: {flag}}}}}");
        project.add_with("t.png", png(1, &[[texel, texel, texel, 255]]), &settings);
        let initial = format!("startColor: {{maxColor: {{r: {color}}}}}");
        project.particle(&built_in(10720), MAIN_TEXTURE, [&initial, "", renderer]).in_space([0, 0], ColorSpace::Linear)
            [0]
    };
    assert_eq!([grey(128, 1, "1", ""), grey(128, 0, "1", "")], [128, 188]);
    let applied = ["m_ApplyActiveColorSpace: 1,", "m_ApplyActiveColorSpace: 0,"];
    assert_eq!(applied.map(|renderer| grey(255, 1, "0.502", renderer)), [128, 188]);
}

#[test]
fn a_texture_repeats_across_and_is_clamped_upward() {
    let project = TestProject::new();
    let texels = [[255, 0, 0, 255], [0, 0, 255, 255], [255; 4], [0, 255, 0, 255]];
    project.add_with(
        "t.png",
        png(2, &texels),
        "TextureImporter: {textureSettings: {wrapU: 0, wrapV: 1, filterMode: 0}}",
    );
    let saved = "m_TexEnvs: [{_MainTex: {TEXTURE, m_Scale: {x: 2, y: 2}}}]";
    let picture = project.particle(&built_in(10721), saved, [""; 3]);
    let quarters = [-37, -12, 12, 37];
    assert_eq!(quarters.map(|x| picture.at([x, 37])), [RED, BLUE, RED, BLUE]);
    assert_eq!(quarters.map(|y| picture.at([-37, y])), [WHITE, RED, RED, RED]);
}

#[test]
fn an_opaque_shader_ignores_a_particles_alpha() {
    let project = TestProject::new();
    project.add("t.png", png(1, &[[255; 4]]));
    let shade = |destination| {
        let saved = format!("{MAIN_TEXTURE}, m_Floats: [{{_SrcBlend: 1}}, {{_DstBlend: {destination}}}]");
        project.particle(&built_in(211), &saved, ["startColor: {maxColor: {a: 0.2}}", "", ""]).at([0, 0])[0]
    };
    assert_eq!([shade(0), shade(10)], [255, 51]);
}

#[test]
fn urp_multiplies_by_alpha_only_with_its_keyword() {
    let project = TestProject::new();
    project.add("t.png", png(1, &[[100, 100, 100, 102]]));
    let saved = "m_TexEnvs: [{_BaseMap: {TEXTURE}}], m_Floats: [{_SrcBlend: 1}, {_DstBlend: 10}]";
    let shade = |keyword| {
        let shader = format!("{{fileID: 1, guid: 0406db5a14f94604a8c57ccfbc9f3b46}}, m_ValidKeywords: [{keyword}]");
        project.particle(&shader, saved, [""; 3]).at([0, 0])[0]
    };
    assert_eq!([shade(""), shade("_ALPHAPREMULTIPLY_ON")], [100, 40]);
}

#[test]
fn a_sprite_of_a_sheet_keeps_its_proportions_and_pivot() {
    let project = TestProject::new();
    project.add_with("t.png", png(40, &[[255; 4]; 800]), "TextureImporter: {alignment: 7}");
    let sheet = format!("UVModule: {{enabled: 1, mode: 1, sprites: [{{sprite: {}}}]}},", link("t.png", 21_300_000));
    let picture = project.particle(&built_in(10721), "", ["", &sheet, ""]);
    assert_eq!([-5, 5, 45, 55].map(|y| picture.at([45, y])), [BLACK, WHITE, WHITE, BLACK]);
}

#[test]
fn a_reverse_sort_puts_the_farthest_in_front() {
    let project = TestProject::new();
    project.add("t.png", png(1, &[[255; 4]]));
    // The first particle has aged to blue, and flown away from the eye, when the second is born red.
    let gradient = "{key0: {r: 1, g: 0, b: 0}, key1: {r: 0, g: 0, b: 1}, ctime0: 650, ctime1: 650, m_Mode: 1}";
    let system = format!(
        "InitialModule: {{startSpeed: {{scalar: 5}}}}, \
         EmissionModule: {{enabled: 1, m_Bursts: [{{countCurve: {{scalar: 1}}, cycleCount: 2, repeatInterval: 0.09}}]}}, \
         ColorModule: {{enabled: 1, gradient: {{minMaxState: 1, maxGradient: {gradient}}}}},"
    );
    let front = |mode| {
        let renderer = format!("m_SortMode: {mode},");
        project.particle(&built_in(10721), MAIN_TEXTURE, ["", &system, &renderer]).at([0, 0])
    };
    assert_eq!([1, 4, 5, 6].map(front), [RED, RED, BLUE, BLUE]);
}

#[test]
fn a_one_sided_mesh_shows_only_its_front_however_it_is_mirrored() {
    let project = TestProject::new();
    project.add_material("m.mat", &format!("m_Shader: {}", built_in(10755)));
    // Unity mirrors the file in x, and its faces keep their sides: this one looks along -z, as a quad does.
    project.add("m.obj", "v -1 -1 0\nv 0 1 0\nv 1 -1 0\nf 1 2 3\n");
    for mesh in [built_in(10210), link("m.obj", 4_300_000)] {
        let shown = |transform| {
            let thing = Thing::new(10, "A", 0, transform)
                .with("MeshFilter", &format!("m_Mesh: {mesh}"))
                .with("MeshRenderer", &format!("m_Materials: [{}]", link("m.mat", 2_100_000)));
            Picture::of_effect(project.convert(file_of([thing]))).at([10, -20])
        };
        let transforms = ["", "m_LocalScale: {x: -1}", "m_LocalRotation: {y: 1, w: 0}", "m_LocalScale: {z: -1}"];
        assert_eq!(transforms.map(shown), [WHITE, WHITE, BLACK, BLACK], "{mesh}");
    }
}

#[test]
fn a_firework_that_flies_across_the_screen_bursts_in_a_ring_that_faces_it() {
    let rocket = format!(
        "InitialModule: {{startLifetime: {{scalar: 0.02}}, startSpeed: {{scalar: 0.01}}}}, {ONE_BURST}, \
         ShapeModule: {{enabled: 1, type: 4, angle: 0, radius: {{value: 0}}, m_Rotation: {{y: 90}}}}, \
         SubModule: {{enabled: 1, subEmitters: [{{emitter: {{fileID: 22}}, type: 2}}]}}"
    );
    let ring = "InitialModule: {startSpeed: {scalar: 0}, startSize: {scalar: 0.3}}, \
        ShapeModule: {enabled: 1, type: 10, radiusThickness: 0, arc: {value: 360, mode: 3}}, \
        EmissionModule: {enabled: 1, m_Bursts: [{countCurve: {scalar: 4}}]}";
    let conversion = TestProject::new().convert(file_of([
        Thing::new(10, "Rocket", 0, "").emitting(&rocket, "m_RenderMode: 5"),
        Thing::new(20, "Ring", 10, "m_LocalRotation: {y: -0.7071068, w: 0.7071068}").emitting(ring, ""),
    ]));
    assert_noted(&conversion, Level::Approximated, "Ring: ParticleSystem.ShapeModule", "direction");
    let picture = Picture::of_effect(conversion);
    let is_lit = [[100, 0], [0, 100], [-100, 0], [0, -100], [0, 0]].map(|point| picture.at(point)[0] > 128);
    assert_eq!(is_lit, [true, true, true, true, false]);
}

#[test]
fn an_image_keeps_its_aspect_at_its_pivot_and_tiles_from_the_bottom_left() {
    let project = TestProject::new();
    let rows = [[[255, 0, 0, 255]; 200], [[0, 0, 255, 255]; 200]];
    project.add("s.png", png(20, rows.as_flattened()));
    let image = |fields: &str| {
        let thing = Thing::new(20, "A", CANVAS, "m_Pivot: {x: 0, y: 0}, m_SizeDelta: {x: 90, y: 30}");
        Picture::of_screen(&project, [thing.with("Image", &format!("m_Sprite: {}, {fields}", link("s.png", 1)))])
    };
    let (kept, tiled) = (image("m_PreserveAspect: 1"), image("m_Type: 2"));
    assert_eq!([2, 27, 33].map(|x| kept.at([x, 5])), [BLUE, BLUE, BLACK]);
    assert_eq!([5, 15, 25].map(|y| tiled.at([85, y])), [BLUE, RED, BLUE]);
    assert_eq!(image("m_Type: 2, m_FillCenter: 0").at([45, 15]), BLACK);
}

#[test]
fn an_image_has_its_outlines_and_shadows_beneath_it() {
    let outline = "m_EffectColor: {r: 1, g: 0, b: 0, a: 1}, m_EffectDistance: {x: 10, y: 10}";
    let shadow = "m_EffectColor: {r: 0, g: 0, b: 1, a: 1}, m_EffectDistance: {x: 100, y: -100}";
    let card = widget(20, "Card", CANVAS, [40, 40]).with("Image", "").with("Outline", outline).with("Shadow", shadow);
    let picture = Picture::of_screen(&TestProject::new(), [card]);
    // The shadow is that of the outlined card.
    let points = [[0, 0], [-25, 25], [25, -25], [35, 0], [125, -125], [100, 100]];
    assert_eq!(points.map(|point| picture.at(point)), [WHITE, RED, RED, BLACK, BLUE, BLACK]);

    for (uses_alpha, blue) in [(1, 51), (0, 255)] {
        let card = widget(20, "Card", CANVAS, [40, 40]).with("Image", "m_Color: {a: 0.2}");
        let card = card.with("Shadow", &format!("{shadow}, m_UseGraphicAlpha: {uses_alpha}"));
        assert_eq!(Picture::of_screen(&TestProject::new(), [card]).at([100, -100]), [0, 0, blue]);
    }
}
