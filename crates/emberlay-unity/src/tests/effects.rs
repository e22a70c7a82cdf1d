use emberlay::particles::{
    Burst, Color, ColorValue, Curve, DrawMode, Program, Scaling, ShapeKind, SheetRow, Simulation, SortMode, Space,
    Trigger, Value,
};
use glam::{Vec2, Vec3};

use super::*;

fn curve(keys: &str) -> String {
    format!("{{m_Curve: [{keys}]}}")
}

fn size_curve(keys: &str, rest: &str) -> Value {
    let module = format!(
        "SizeModule: {{enabled: 1, curve: {{minMaxState: 1, scalar: 2, maxCurve: {{m_Curve: [{keys}], {rest}}}}}}}"
    );
    emitter_with(&module, "").size_over_life.unwrap().values()[0].clone()
}

#[test]
fn the_example_becomes_a_short_file() {
    let conversion = Importer::new()
        .convert(&DiskFiles, concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/Assets/Torch.prefab"))
        .unwrap();
    let effect = effect_of(&conversion);
    let flame = &effect.emitters[0];
    assert_eq!((flame.position, flame.orientation), (Vec3::ZERO, Vec3::new(-90.0, 0.0, 0.0)));
    assert_eq!(
        (&flame.lifetime, &flame.size_over_life),
        (&Value::Range(0.6, 1.0), &Some(Curve::line(1.0, 0.0).into()))
    );
    assert!((80.0..160.0).contains(&effect.pixels_per_unit), "{}", effect.pixels_per_unit);
    assert!(conversion.to_files().unwrap().get(&conversion.main).unwrap().len() < 700);
    assert_eq!(conversion.notes, []);
}

#[test]
fn old_and_new_files_of_one_system_agree() {
    let (low, high) = (curve("{time: 0, value: 0.5}"), curve("{time: 0, value: 1}"));
    let old = format!(
        "serializedVersion: 2, moveWithTransform: 0, speed: 2, startDelay: .5, \
         InitialModule: {{gravityModifier: -.5, startLifetime: {{minMaxState: 3, scalar: 2, minCurve: {low}, maxCurve: {high}}}, \
         startColor: {{maxColor: {{rgba: 4278223103}}}}}}, \
         ShapeModule: {{enabled: 1, type: 7, radius: 2, arc: 90, randomDirection: 1}}, \
         EmissionModule: {{enabled: 1, m_Type: 1, rate: {{scalar: 3}}, m_BurstCount: 1, time0: 0.25, cnt0: 4, cntmax0: 6, cnt1: 9}}"
    );
    let new = "moveWithTransform: 1, simulationSpeed: 2, startDelay: {scalar: 0.5}, \
         InitialModule: {gravityModifier: {scalar: -0.5}, startLifetime: {minMaxState: 3, scalar: 2, minScalar: 1}, \
         startColor: {maxColor: {r: 1, g: 0.5019608, b: 0, a: 1}}}, \
         ShapeModule: {enabled: 1, type: 4, radiusThickness: 0, radius: {value: 2}, arc: {value: 90}, randomDirectionAmount: 1}, \
         EmissionModule: {enabled: 1, rateOverDistance: {scalar: 3}, m_BurstCount: 1, \
         m_Bursts: [{time: 0.25, countCurve: {minMaxState: 3, minScalar: 4, scalar: 6}}]}";
    let emitter = emitter_with(new, "");
    assert_eq!(emitter_with(&old, ""), emitter);
    assert_eq!(
        (emitter.space, emitter.gravity, emitter.color),
        (Space::World, (-4.905).into(), Color::hex(0xff8000).into())
    );
    assert_eq!((emitter.bursts, emitter.rate_over_distance), (vec![Burst::at(0.25, 4..6)], 3.into()));
    assert_eq!((emitter.shape.kind, emitter.shape.thickness, emitter.shape.arc), (ShapeKind::Cone, 0.0, 90.0));
}

#[test]
fn curves_keep_slopes_steps_weights_and_repeats() {
    let at = |keys, rest, time| size_curve(keys, rest).at(time, 0.0);
    assert_eq!(at("{time: 0, value: 0}, {time: 1, value: 1}", "", 0.25), 2.0 * 0.15625);
    assert_eq!(at("{time: 0, value: 1, outSlope: Infinity}, {time: 1, value: 0}", "", 0.99), 2.0);
    let weighted =
        size_curve("{time: 0, value: 0, weightedMode: 2, outWeight: 0.9, inWeight: 0.1}, {time: 1, value: 1}", "");
    assert!(
        matches!(&weighted, Value::Curve(curve) if curve.keys[0].out_weight == Some(0.9) && curve.keys[0].in_weight.is_none())
    );
    let ramp = "{time: 0, value: 0, outSlope: 4}, {time: 0.25, value: 1, inSlope: 4}";
    assert_eq!(
        ["m_PostInfinity: 0", "m_PostInfinity: 1", "m_PostInfinity: 2"]
            .map(|end| crate::effect::tidy(at(ramp, end, 0.3125))),
        [1.5, 0.5, 2.0]
    );
    let late = "{time: 0.75, value: 0, outSlope: 4}, {time: 1, value: 1, inSlope: 4}";
    assert_eq!(
        ["m_PreInfinity: 0", "m_PreInfinity: 1", "m_PreInfinity: 2"]
            .map(|end| crate::effect::tidy(at(late, end, 0.6875))),
        [0.5, 1.5, 0.0]
    );
}

#[test]
fn a_gradient_has_separate_colour_and_alpha_keys() {
    let gradient = "{key0: {r: 1, g: 0, b: 0, a: 0}, key1: {r: 0, g: 0, b: 1, a: 1}, key2: {r: 0, g: 1, b: 0, a: 0}, \
        ctime1: 65535, atime1: 32768, atime2: 65535, m_NumColorKeys: 2, m_NumAlphaKeys: 3}";
    let emitter = emitter_with(
        &format!("ColorModule: {{enabled: 1, gradient: {{minMaxState: 1, maxGradient: {gradient}}}}}"),
        "",
    );
    assert_eq!(emitter.color_over_life.unwrap().at(0.5, 0.0), Color::new(0.5, 0.0, 0.5, 1.0));
}

#[test]
fn axes_in_mixed_modes_act_as_in_unity() {
    let axes = format!(
        "enabled: 1, x: {{scalar: 1}}, y: {{scalar: 2}}, z: {{minMaxState: 1, scalar: 3, maxCurve: {}}}",
        curve("{time: 0, value: 0}")
    );
    let emitter = emitter_with(&format!("ForceModule: {{{axes}}}, VelocityModule: {{{axes}}}"), "");
    assert_eq!((emitter.force.unwrap().linear, emitter.velocity), ((1, 2, 3).into(), None));
}

#[test]
fn values_beyond_what_effects_allow_are_held_within_it() {
    let system = "lengthInSec: 0, simulationSpeed: 1e9, InitialModule: {maxNumParticles: 2147483647, startLifetime: {scalar: 0}, \
        startSpeed: {scalar: NaN}, startSize: {scalar: Infinity}}, EmissionModule: {enabled: 1, rateOverTime: {scalar: -5}}, \
        ShapeModule: {enabled: 1, type: 99, radius: {value: -1}}, UVModule: {enabled: 1, tilesX: 100000, tilesY: 100000}";
    let conversion = TestProject::new().convert(file_of([Thing::new(10, "A", 0, "").emitting(system, "")]));
    assert_eq!(effect_of(&conversion).emitters[0].max_particles, i32::MAX as u32);
    assert_noted(&conversion, Level::Approximated, "A: ParticleSystem.InitialModule.startSpeed.scalar", "not a number");
    assert_noted(&conversion, Level::Approximated, "ShapeModule.type", "99");
    assert_noted(&conversion, Level::Dropped, "UVModule", "4096");
}

#[test]
fn a_stand_in_burst_fires_at_most_once_a_second() {
    let system =
        "lengthInSec: 0.05, simulationSpeed: 4, looping: 1, EmissionModule: {enabled: 1, rateOverTime: {scalar: 0}}";
    let project = TestProject::new();
    let prefab = project.add("Main.prefab", file_of([Thing::new(10, "A", 0, "").emitting(system, "")]));
    let effect = effect_of(&Importer::new().convert(&DiskFiles, prefab).unwrap());
    let emitter = &effect.emitters[0];
    assert_eq!((emitter.bursts.len(), emitter.duration / emitter.simulation_speed), (1, 1.0));
}

#[test]
fn children_are_placed_by_their_parents_and_scaled_by_their_mode() {
    let root =
        "m_LocalPosition: {x: 9}, m_LocalRotation: {z: 0.7071068, w: 0.7071068}, m_LocalScale: {x: 2, y: 2, z: 2}";
    let child = |id, mode| {
        Thing::new(id, "B", 10, "m_LocalPosition: {x: 1}, m_LocalScale: {x: 3}")
            .emitting(&format!("scalingMode: {mode}"), "")
    };
    let effect = effect_of(&TestProject::new().convert(file_of([
        Thing::new(10, "A", 0, root),
        child(20, 0),
        child(30, 1),
        child(40, 2),
    ])));
    let found: Vec<_> =
        effect.emitters.iter().map(|emitter| (&*emitter.name, emitter.scaling, emitter.scale.to_array())).collect();
    assert_eq!(
        found,
        [
            ("B", Scaling::Hierarchy, [6.0, 2.0, 2.0]),
            ("B 2", Scaling::Hierarchy, [3.0, 1.0, 1.0]),
            ("B 3", Scaling::Shape, [6.0, 2.0, 2.0])
        ]
    );
    assert_eq!((effect.emitters[0].position, effect.emitters[0].orientation), (Vec3::Y * 2.0, Vec3::Z * 90.0));
}

#[test]
fn sub_emitters_link_in_both_formats_and_never_in_a_circle() {
    let conversion = TestProject::new().convert(file_of([
        Thing::new(10, "A", 0, "").emitting("SubModule: {enabled: 1, subEmitterDeath1: {fileID: 22}}", ""),
        Thing::new(20, "B", 10, "")
            .emitting("SubModule: {enabled: 1, subEmitters: [{emitter: {fileID: 32}, type: 0, properties: 3}]}", ""),
        Thing::new(30, "C", 20, "").emitting("SubModule: {enabled: 1, subEmitters: [{emitter: {fileID: 12}}]}", ""),
    ]));
    let links: Vec<_> = effect_of(&conversion).emitters.into_iter().flat_map(|emitter| emitter.sub_emitters).collect();
    let found: Vec<_> = links.iter().map(|link| (&*link.emitter, link.on, link.inherit.size)).collect();
    assert_eq!(found, [("B", Trigger::Death, false), ("C", Trigger::Birth, true)]);
    assert!(links.iter().all(|link| link.inherit.direction));
    assert_noted(&conversion, Level::Dropped, "A/B/C: ParticleSystem.SubModule.subEmitters[0]", "leads back");
}

#[test]
fn a_sheet_starts_at_a_share_of_its_row() {
    let module = "UVModule: {enabled: 1, tilesX: 4, tilesY: 2, animationType: 1, rowMode: 0, rowIndex: 7, startFrame: {scalar: 0.5}}";
    let project = TestProject::new();
    project.add("t.png", png(1, &[[9; 4]]));
    let texture = format!("m_TexEnvs: [{{_MainTex: {{m_Texture: {}}}}}]", link("t.png", 1));
    let material = document("Material", 99, &format!("m_SavedProperties: {{{texture}}}"));
    let prefab = file_of([Thing::new(10, "A", 0, "").emitting(module, "m_Materials: [{fileID: 99}]")]) + &material;
    let sheet = effect_of(&project.convert(prefab)).emitters.remove(0).sheet.unwrap();
    assert_eq!(emitter_with(module, "").sheet, None, "the soft dot is never cut");
    assert_eq!((sheet.row, sheet.start_frame), (SheetRow::Only(1), 2.into()));
}

#[test]
fn layers_come_before_orders_and_follow_the_project() {
    let project = TestProject::new();
    project.set("TagManager", "m_SortingLayers: [{uniqueID: 4294967295}, {uniqueID: 0}]");
    project.set("DynamicsManager", "m_Gravity: {y: -20}");
    let orders = |first: &str| {
        let effect = effect_of(&project.convert(file_of([
            Thing::new(10, "A", 0, "").emitting("InitialModule: {gravityModifier: {scalar: 1}}", first),
            Thing::new(20, "B", 10, "").emitting("", "m_SortingOrder: -3, m_SortingFudge: 5"),
        ])));
        assert_eq!(
            (&effect.emitters[0].gravity, effect.emitters[1].depth_bias, effect.sort_by_depth),
            (&20.into(), 5.0, true)
        );
        [effect.emitters[0].order, effect.emitters[1].order]
    };
    assert_eq!(orders("m_SortingOrder: 7"), [7, -3]);
    assert_eq!(orders("m_SortingOrder: 7, m_SortingLayerID: -1, m_SortingLayer: 3"), [0, 1]);
}

#[test]
fn a_disabled_renderer_draws_only_in_a_canvas() {
    let thing = || Thing::new(10, "A", 0, "").emitting("", "m_Enabled: 0");
    let effect = |thing| effect_of(&TestProject::new().convert(file_of([thing])));
    assert_eq!(effect(thing()).emitters[0].draw.mode, DrawMode::Hidden);
    let in_canvas = effect(thing().with("UIParticle", "m_Scale3D: {x: 30, y: 30, z: 30}"));
    assert_eq!((in_canvas.emitters[0].draw.mode, in_canvas.pixels_per_unit), (DrawMode::Billboard, 30.0));
}

#[test]
fn sprites_lines_and_masks_are_parts_of_the_effect() {
    let project = TestProject::new();
    project.add_with(
        "s.png",
        png(4, &[[255; 4]; 8]),
        "TextureImporter: {spriteMode: 1, spritePixelsToUnits: 2, alignment: 6}",
    );
    let sprite = format!("m_Sprite: {}", link("s.png", 21_300_000));
    let line = "m_UseWorldSpace: 0, m_Positions: [{x: 0}, {x: 1}], m_Parameters: {startWidth: 2, endWidth: 2, m_EndColor: {rgba: 0}}";
    let effect = effect_of(
        &project.convert(file_of([
            Thing::new(10, "A", 0, "").emitting("", "m_MaskInteraction: 2"),
            Thing::new(20, "Card", 10, "").with("SpriteRenderer", &format!("{sprite}, m_FlipX: 1")),
            Thing::new(30, "Beam", 10, "").with("LineRenderer", line),
            Thing::new(40, "Mask", 10, "m_LocalScale: {x: 3}")
                .with("SpriteMask", &format!("{sprite}, m_MaskAlphaCutoff: 0.4")),
        ])),
    );
    assert_eq!(
        (effect.props[0].position, effect.props[0].scale),
        (Vec3::new(-1.0, 0.5, 0.0), Vec3::new(-2.0, 1.0, 1.0))
    );
    let line = effect.props[1].line.as_ref().unwrap();
    assert_eq!(
        (line.width.at(0.5, 0.0), &line.color),
        (2.0, &ColorValue::from([(0.0, Color::WHITE), (1.0, Color::TRANSPARENT)]))
    );
    let mask = effect.emitters[0].mask.as_ref().unwrap();
    assert_eq!(
        (mask.position, mask.size, mask.cutoff, mask.invert),
        (Vec3::new(3.0, 0.5, 0.0), Vec2::new(6.0, 1.0), Some(0.4), true)
    );
}

#[test]
fn what_has_no_counterpart_is_reported_with_its_object_and_field() {
    let conversion = TestProject::new().convert(file_of([
        Thing::new(10, "A", 0, "").with("Animator", "").with("Light", ""),
        Thing::new(20, "B", 10, "").emitting("LightsModule: {enabled: 1}, CollisionModule: {enabled: 1, type: 1}", ""),
        Thing::new(30, "!C", 10, "").emitting("", ""),
    ]));
    assert_eq!(conversion.emitters, 1);
    for place in [
        "A: Animator",
        "A: Light",
        "A/B: ParticleSystem.LightsModule",
        "A/B: ParticleSystem.CollisionModule",
        "A/C: m_IsActive",
    ] {
        assert_noted(&conversion, Level::Dropped, place, "");
    }
}

#[test]
fn an_effect_alone_is_started_and_tilted_but_not_in_a_ui() {
    let project = TestProject::new();
    let both = |things: Vec<Thing>| {
        let saved = effect_of(&project.convert(file_of(things)));
        (saved, effect_of(&Importer::new().convert(&DiskFiles, project.path("Main.prefab")).unwrap()))
    };
    let (saved, alone) =
        both(vec![Thing::new(10, "A", 0, "").emitting("EmissionModule: {enabled: 0, rateOverTime: {scalar: 7}}", "")]);
    assert_eq!((&saved.emitters[0].rate, &alone.emitters[0].rate), (&0.into(), &7.into()));
    let (saved, alone) = both(vec![Thing::new(10, "A", 0, ""), Thing::new(20, "!B", 10, "").emitting("", "")]);
    assert_eq!((saved.emitters.len(), alone.emitters.len()), (0, 1));
    let still = "InitialModule: {startSpeed: {scalar: 0}}";
    let (saved, alone) = both(vec![Thing::new(10, "A", 0, "").emitting(still, "m_RenderMode: 2")]);
    assert_eq!((saved.view.tilt, alone.view.tilt), (0.0, 50.0));
    assert_eq!(both(vec![Thing::new(10, "A", 0, "").emitting(still, "")]).1.view.tilt, 0.0);
}

#[test]
fn every_sort_mode_has_its_own() {
    use SortMode::*;
    let modes = [1, 2, 3, 4, 5, 6].map(|mode| emitter_with("", &format!("m_SortMode: {mode}")).draw.sort);
    assert_eq!(modes, [Distance, OldestInFront, YoungestInFront, Depth, DistanceReverse, DepthReverse]);
}

#[test]
fn a_sorting_group_is_drawn_whole_at_its_own_order() {
    let system =
        |id, parent, order: i32| Thing::new(id, "A", parent, "").emitting("", &format!("m_SortingOrder: {order}"));
    let effect = effect_of(&TestProject::new().convert(file_of([
        system(10, 0, 2),
        system(20, 10, 9).with("SortingGroup", "m_SortingOrder: 1"),
        system(30, 20, -9),
        system(40, 10, 0),
    ])));
    assert_eq!(Vec::from_iter(effect.emitters.iter().map(|emitter| emitter.order)), [3, 2, 1, 0]);
}

#[test]
fn gravity_may_be_that_of_the_2d_physics() {
    let project = TestProject::new();
    project.set("Physics2DSettings", "m_Gravity: {x: 1, y: -3}");
    let system = "InitialModule: {gravitySource: 1, gravityModifier: {scalar: 2}}";
    let conversion = project.convert(file_of([Thing::new(10, "A", 0, "").emitting(system, "")]));
    assert_eq!(effect_of(&conversion).emitters[0].gravity, 6.into());
    assert_noted(&conversion, Level::Approximated, "gravityModifier", "only up or down");
}

#[test]
fn a_sprite_renderer_slices_and_tiles() {
    let project = TestProject::new();
    let settings = "TextureImporter: {spritePixelsToUnits: 1, spriteBorder: {x: 1, y: 0, z: 1, w: 0}}";
    project.add_with("s.png", png(4, &[[255; 4]; 4]), settings);
    // Where each quad ends in the effect and in the texture.
    let ends = |fields: &str| {
        let renderer = format!("m_Sprite: {}, {fields}", link("s.png", 21_300_000));
        let conversion = project.convert(file_of([Thing::new(10, "A", 0, "").with("SpriteRenderer", &renderer)]));
        let prop = effect_of(&conversion).props.remove(0);
        let mesh = conversion.loader().mesh(prop.mesh.as_str()).unwrap();
        let corners = mesh.data().positions.iter().zip(&mesh.data().uvs).skip(1).step_by(4);
        let round = |number: f32| (number * 100.0).round() / 100.0;
        let mut ends = Vec::from_iter(corners.map(|(place, uv)| (round((place.x + 0.5) * prop.scale.x), round(uv.x))));
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        ends
    };
    assert_eq!(ends("m_DrawMode: 1, m_Size: {x: 5, y: 1}"), [(1.0, 0.25), (4.0, 0.75), (5.0, 1.0)]);
    assert_eq!(ends("m_DrawMode: 1, m_Size: {x: 1, y: 1}"), [(0.5, 0.25), (1.0, 1.0)]);
    assert_eq!(ends("m_DrawMode: 2, m_Size: {x: 5, y: 1}"), [(1.0, 0.25), (3.0, 0.75), (4.0, 0.5), (5.0, 1.0)]);
}

#[test]
fn what_strips_and_systems_leave_out_has_a_note() {
    let line = "m_Positions: [{x: 0}, {x: 1}], m_Parameters: {widthCurve: {}, textureMode: 4, alignment: 1, numCapVertices: 3}";
    let conversion = TestProject::new().convert(file_of([Thing::new(10, "A", 0, "")
        .emitting("stopAction: 2, emitterVelocityMode: 2", "")
        .with("LineRenderer", line)]));
    for field in ["alignment", "numCapVertices", "stopAction", "emitterVelocityMode"] {
        assert_noted(&conversion, Level::Dropped, field, "");
    }
    assert_noted(&conversion, Level::Approximated, "textureMode", "tiles");
}

#[test]
fn a_sprite_mask_reaches_over_a_range_of_layers() {
    let mask = format!(
        "m_Sprite: {{fileID: 10913, guid: {BUILT_IN}}}, m_IsCustomRangeActive: 1, m_BackSortingOrder: 5, m_FrontSortingLayer: 2"
    );
    for (renderer, is_masked) in
        [("m_SortingOrder: 5", false), ("m_SortingLayer: 1", true), ("m_SortingLayer: 3", false)]
    {
        let thing = Thing::new(10, "A", 0, "").emitting("", &format!("m_MaskInteraction: 1, {renderer}"));
        let effect = effect_of(&TestProject::new().convert(file_of([thing.with("SpriteMask", &mask)])));
        assert_eq!(effect.emitters[0].mask.is_some(), is_masked, "{renderer}");
    }
}

#[test]
fn an_empty_material_slot_an_idle_sheet_and_a_projects_own_step_have_notes() {
    let project = TestProject::new();
    project.set("TimeManager", "Maximum Particle Timestep: 0.01");
    let conversion = project.convert(file_of([Thing::new(10, "A", 0, "")
        .emitting("UVModule: {enabled: 1, uvChannelMask: 2}", "")
        .with("LineRenderer", "m_Positions: [{x: 0}, {x: 1}], m_Materials: [{fileID: 0}]")]));
    assert_eq!(effect_of(&conversion).props[0].material.tint.a, 0.25);
    assert_noted(&conversion, Level::Missing, "LineRenderer.m_Materials[0]", "faint");
    assert_noted(&conversion, Level::Dropped, "uvChannelMask", "");
    assert_noted(&conversion, Level::Approximated, "A: ParticleSystem", "Timestep");
}

#[test]
fn a_scene_is_shown_without_its_ground() {
    let block = |id, name, side| {
        Thing::new(id, name, 0, &format!("m_LocalScale: {{x: {side}, z: {side}}}"))
            .with(
                "MeshFilter",
                &format!("m_Mesh: {{fileID: {}, guid: {BUILT_IN}}}", if side > 9 { 10209 } else { 10202 }),
            )
            .with("MeshRenderer", &format!("m_Materials: [{{fileID: 10303, guid: {BUILT_IN}}}]"))
    };
    let (project, fire) = (TestProject::new(), Thing::new(10, "Fire", 0, "").emitting("", ""));
    let path = project.add("Main.unity", file_of([fire, block(20, "Ground", 100), block(30, "Log", 2)]));
    let conversion = Importer::new().convert(&DiskFiles, &path).unwrap();
    assert_eq!(Vec::from_iter(effect_of(&conversion).props.into_iter().map(|prop| prop.name)), ["Log"]);
    assert!(conversion.resources.get("meshes/plane.glb").is_none());
    assert_noted(&conversion, Level::Dropped, "Ground", "scenery");
    assert_eq!(effect_of(&Importer::new().convert_effect(&DiskFiles, path).unwrap()).props.len(), 2);
}

#[test]
fn a_fast_inward_pull_overshoots_its_centre() {
    let system = "InitialModule: {startSpeed: {scalar: 0}}, ShapeModule: {enabled: 1, type: 5, m_Scale: {x: 0, y: 0, z: 0}, \
        m_Position: {x: 1}}, VelocityModule: {enabled: 1, radial: {scalar: -75}}, \
        EmissionModule: {enabled: 1, m_Bursts: [{countCurve: {scalar: 1}}]}";
    let effect = effect_of(&TestProject::new().convert(file_of([Thing::new(10, "A", 0, "").emitting(system, "")])));
    let mut simulation = Simulation::new(&Program::new(effect).unwrap(), 0);
    simulation.advance(0.02);
    let x = simulation.particles(0)[0].position.x;
    assert!((x + 0.5).abs() < 1e-4, "{x}");
}
