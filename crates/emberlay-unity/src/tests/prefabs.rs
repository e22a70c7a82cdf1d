use emberlay::particles::{Burst, Color, Space};
use glam::Vec3;

use super::*;
use crate::Cause;

/// An instance of the prefab `source`. An override is the id of its target, a property's path and a value.
fn instance(id: i64, source: &str, parent: i64, overrides: &[(i64, &str, &str)], more: &str) -> String {
    let change = |(target, path, value): &(i64, &str, &str)| {
        let key = if value.starts_with('{') { "objectReference" } else { "value" };
        format!("{{target: {}, propertyPath: '{path}', {key}: {value}}}", link(source, *target))
    };
    let changes = overrides.iter().map(change).collect::<Vec<_>>().join(", ");
    let modification = format!("m_TransformParent: {{fileID: {parent}}}, m_Modifications: [{changes}], {more}");
    document(
        "PrefabInstance",
        id,
        &format!("m_Modification: {{{modification}}}, m_SourcePrefab: {}", link(source, 100_100_000)),
    )
}

fn stripped(id: i64, instance: i64, original: &str) -> String {
    format!(
        "--- !u!4 &{id} stripped\nTransform: {{m_CorrespondingSourceObject: {original}, m_PrefabInstance: {{fileID: {instance}}}}}\n"
    )
}

fn project_with_spark() -> TestProject {
    let project = TestProject::new();
    project.add(
        "Spark.prefab",
        file_of([Thing::new(10, "Spark", 0, "").emitting("", ""), Thing::new(20, "Smoke", 10, "").emitting("", "")]),
    );
    project
}

fn names(effect: &Effect) -> Vec<&str> {
    effect.emitters.iter().map(|emitter| &*emitter.name).collect()
}

#[test]
fn instances_have_their_own_overrides() {
    let overrides = [
        (10, "m_Name", "Left"),
        (11, "m_LocalPosition.x", "-2"),
        (12, "EmissionModule.m_Bursts.Array.data[0].countCurve.scalar", "6"),
        (12, "EmissionModule.m_Bursts.Array.size", "1"),
        (999, "m_Name", "Stale"),
    ];
    let prefab = file_of([Thing::new(50, "Pair", 0, "")])
        + &instance(100, "Spark.prefab", 51, &overrides, "")
        + &instance(200, "Spark.prefab", 51, &[], "");
    let effect = effect_of(&project_with_spark().convert(prefab));
    assert_eq!(names(&effect), ["Left", "Smoke", "Spark", "Smoke 2"]);
    assert_eq!(
        (&effect.emitters[0].bursts[..], effect.emitters[1].position),
        (&[Burst::at(0.0, 6)][..], Vec3::X * -2.0)
    );
    assert_eq!((effect.emitters[2].bursts.len(), effect.emitters[3].position), (0, Vec3::ZERO));
}

#[test]
fn a_variant_of_a_variant_overrides_through_both() {
    let project = project_with_spark();
    let first = [(12, "lengthInSec", "2"), (12, "looping", "0")];
    project.add("Variant.prefab", HEADER.to_owned() + &instance(1000, "Spark.prefab", 0, &first, ""));
    let second = instance(7, "Variant.prefab", 0, &[(1000 ^ 12, "lengthInSec", "3")], "");
    let effect = effect_of(&project.convert(HEADER.to_owned() + &second));
    assert_eq!((effect.emitters[0].duration, effect.emitters[0].looping), (3.0, false));
}

#[test]
fn objects_are_removed_from_an_instance_and_added_to_it() {
    let project = project_with_spark();
    let added =
        file_of([Thing::new(60, "Added", 69, "").emitting("", "")]) + &stripped(70, 100, &link("Spark.prefab", 11));
    for (removal, left) in [("m_RemovedGameObjects", 20), ("m_RemovedComponents", 22)] {
        let changes = format!("{removal}: [{}]", link("Spark.prefab", left));
        let effect = effect_of(&project.convert(added.clone() + &instance(100, "Spark.prefab", 0, &[], &changes)));
        assert_eq!(names(&effect), ["Spark", "Added"]);
    }
}

#[test]
fn an_override_can_clear_a_reference_or_point_it_elsewhere() {
    let project = project_with_spark();
    let material = |to: &str| {
        let changes = [(13, "m_Materials.Array.data[0]", to)];
        effect_of(&project.convert(HEADER.to_owned() + &instance(100, "Spark.prefab", 0, &changes, "")))
            .emitters
            .remove(0)
            .material
            .texture
    };
    assert_eq!(material(&format!("{{fileID: 10754, guid: {BUILT_IN}}}")), Some("builtin:white".into()));
    assert_eq!(material("{fileID: 0}"), None);
}

#[test]
fn a_model_is_a_prefab_with_the_ids_that_unity_gives_it() {
    let project = TestProject::new();
    project.add("gem.obj", "v 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n");
    let changes =
        [(-8_679_921_383_154_817_045, "m_LocalPosition.y", "4"), (919_132_149_155_446_097, "m_Name", "Prize")];
    let conversion =
        project.convert(file_of([Thing::new(50, "Root", 0, "")]) + &instance(100, "gem.obj", 51, &changes, ""));
    assert_eq!(effect_of(&conversion).props[0].position, Vec3::Y * 4.0);
}

#[test]
fn a_missing_source_is_a_note_and_keeps_what_was_added_to_it() {
    let prefab =
        file_of([Thing::new(60, "Added", 69, "").emitting("", "")]) + &stripped(70, 100, &link("Gone.prefab", 11));
    let conversion =
        TestProject::new().convert(prefab + &instance(100, "Gone.prefab", 0, &[(10, "m_Name", "Lost")], ""));
    assert_eq!(names(&effect_of(&conversion)), ["Added"]);
    assert_noted(&conversion, Level::Missing, "Lost: m_SourcePrefab", &guid("Gone.prefab"));
}

#[test]
fn cycles_and_prefabs_that_multiply_are_errors() {
    let project = TestProject::new();
    let holding = |inner: &str, copies: i64| {
        (0..copies).fold(file_of([Thing::new(50, "A", 0, "")]), |file, copy| {
            file + &instance((copy + 1) << 20, inner, 51, &[], "")
        })
    };
    project.add("B.prefab", holding("A.prefab", 1));
    let error = Importer::new().convert(&DiskFiles, project.add("A.prefab", holding("B.prefab", 1))).unwrap_err();
    assert!(error.to_string().ends_with("a prefab contains itself: B.prefab > A.prefab > B.prefab"), "{error}");
    for level in 0..4 {
        project.add(&format!("{level}.prefab"), holding(&format!("{}.prefab", level + 1), 60));
    }
    assert!(matches!(
        Importer::new().convert(&DiskFiles, project.path("0.prefab")).unwrap_err().cause,
        Cause::Limit { .. }
    ));
}

#[test]
fn a_file_that_is_not_text_says_why_and_what_to_do() {
    let project = TestProject::new();
    let utf16: Vec<_> = "\u{feff}%YAML 1.1".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], _); 5] = [
        (b"\0\0\x10\x20\0\0\0\0\0\0\0\x11\0\0\0\0\0\0\0\x005.6.0f3\0", "Force Text"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (&utf16, "UTF-8"),
        (b"", "%YAML"),
        (HEADER.as_bytes(), "no game object"),
    ];
    for (content, cure) in cases {
        let error = Importer::new().convert(&DiskFiles, project.add("Bad.PREFAB", content)).unwrap_err().to_string();
        assert!(error.contains("Bad.PREFAB") && error.contains(cure), "{error}");
    }
}

#[test]
fn assets_are_found_in_the_project_or_in_the_folder_that_is_named() {
    let (project, elsewhere) = (project_with_spark(), TestProject::new());
    let variant = HEADER.to_owned() + &instance(100, "Spark.prefab", 0, &[], "");
    let emitters = |importer: Importer, path| importer.convert(&DiskFiles, path).unwrap().emitters;
    assert_eq!(emitters(Importer::new(), project.add("特效/a b/Deep.prefab", variant.replace('\n', "\r\n"))), 2);
    let stray = elsewhere.add("Stray.prefab", &variant);
    assert_eq!(emitters(Importer::new(), stray.clone()), 0);
    assert_eq!(emitters(Importer::new().with_project(project.0.path()), stray), 2);
}

#[test]
fn a_new_editors_overrides_act_on_an_old_system() {
    let project = TestProject::new();
    let old = "serializedVersion: 4, moveWithTransform: 1, EmissionModule: {enabled: 1, rate: {scalar: 5}}, \
        InitialModule: {startColor: {maxColor: {rgba: 4294967295}}}";
    project.add("Old.prefab", file_of([Thing::new(10, "Old", 0, "").emitting(old, "")]));
    let overrides = [
        (12, "moveWithTransform", "1"),
        (12, "EmissionModule.rateOverTime.scalar", "77"),
        (12, "InitialModule.startColor.maxColor.g", "0"),
    ];
    let emitter = effect_of(&project.convert(HEADER.to_owned() + &instance(100, "Old.prefab", 0, &overrides, "")))
        .emitters
        .remove(0);
    assert_eq!((emitter.space, emitter.rate, emitter.color), (Space::World, 77.into(), Color::hex(0xff00ff).into()));
}

#[test]
fn an_instance_keeps_its_place_among_a_scenes_roots() {
    let own = file_of([Thing::new(500, "Own", 0, "").emitting("", "")]);
    let roots = document("SceneRoots", 9, "m_Roots: [{fileID: 100}, {fileID: 501}]");
    let conversion = project_with_spark().convert(own + &instance(100, "Spark.prefab", 0, &[], "") + &roots);
    assert_eq!(names(&effect_of(&conversion)), ["Spark", "Smoke", "Own"]);
}

#[test]
fn a_file_that_is_cut_short_says_so() {
    let whole = include_str!("../../fixtures/Assets/Torch.prefab")
        .replace("m_Name: Torch", "m_Component: [{component: {fileID: 777}}]");
    assert_noted(&TestProject::new().convert(whole), Level::Missing, "m_Component", "cut short");
}

#[test]
fn a_trail_renderer_beside_a_system_is_kept() {
    let thing = Thing::new(10, "Comet", 0, "").emitting("", "").with("TrailRenderer", "m_Time: 1");
    assert_eq!(names(&effect_of(&TestProject::new().convert(file_of([thing])))), ["Comet", "Comet (trail)"]);
}

#[cfg(unix)]
#[test]
fn the_search_follows_links_and_ends_where_they_lead_in_a_circle() {
    let project = TestProject::new();
    let linked = project_with_spark();
    let variant = project.add("Variant.prefab", HEADER.to_owned() + &instance(100, "Spark.prefab", 0, &[], ""));
    for (link, target) in [("a", project.path("")), ("b", project.path("")), ("shared", linked.path(""))] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    assert_eq!(Importer::new().convert(&DiskFiles, variant).unwrap().emitters, 2);
}
