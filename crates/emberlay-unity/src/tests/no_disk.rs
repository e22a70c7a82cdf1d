//! Imports from files that are in memory, or that arrive on request.

use std::{borrow::Cow, path::Path};

use emberlay_assets::{Attempt, ErrorKind, FetchedFiles, Files, MemoryFiles, Request};

use super::{packages::packed, *};
use crate::Cause;

const TEXEL: [u8; 4] = [10, 20, 30, 40];

/// A prefab with its material and texture, and a texture that nothing uses, each in a folder of its own.
fn assets() -> Vec<(&'static str, Vec<u8>)> {
    let renderer = format!("m_Materials: [{}]", link("Looks/Fire.mat", 2_100_000));
    let texture = format!("_MainTex: {{m_Texture: {}}}", link("Art/Flames/t.png", 2_800_000));
    let material =
        format!("m_Shader: {{fileID: 200, guid: {BUILT_IN}}}, m_SavedProperties: {{m_TexEnvs: [{texture}]}}");
    vec![
        ("Prefabs/Fire.prefab", file_of([Thing::new(10, "Fire", 0, "").emitting("", &renderer)]).into()),
        ("Looks/Fire.mat", (HEADER.to_owned() + &document("Material", 2_100_000, &material)).into()),
        ("Art/Flames/t.png", png(1, &[TEXEL])),
        ("Art/unused.png", png(1, &[[0; 4]])),
    ]
}

/// The assets and their `.meta` files, below `folder`.
fn files_below(folder: &str) -> MemoryFiles {
    let with_meta = |(name, content): (&str, Vec<u8>)| {
        let meta = format!("fileFormatVersion: 2\nguid: {}\n", guid(name));
        [(format!("{folder}{name}"), content), (format!("{folder}{name}.meta"), meta.into())]
    };
    assets().into_iter().flat_map(with_meta).collect()
}

fn project() -> MemoryFiles {
    let linear = HEADER.to_owned() + &document("PlayerSettings", 1, "m_ActiveColorSpace: 1");
    files_below("Game/Assets/").with("Game/ProjectSettings/ProjectSettings.asset", linear.into_bytes())
}

const PREFAB: &str = "Game/Assets/Prefabs/Fire.prefab";

#[track_caller]
fn assert_textured(conversion: &Conversion) {
    let texture = effect_of(conversion).emitters[0].material.texture.clone().unwrap();
    assert_eq!(pixels_of(conversion, texture.as_str()), TEXEL);
}

/// Runs a load to its end, with `server` answering its requests. Gives the result and the number of pauses.
pub(super) fn fetching<T>(server: &MemoryFiles, files: &FetchedFiles, mut load: impl FnMut() -> T) -> (T, usize) {
    let mut pauses = 0;
    loop {
        let requests = match files.attempt(&mut load) {
            Attempt::Done(result) => return (result, pauses),
            Attempt::Paused(requests) => requests,
        };
        pauses += 1;
        for request in requests {
            match request {
                Request::File(path) => files.supply_file(&path, server.read(&path).map(Cow::into_owned)),
                Request::Folder(path) => files.supply_folder(&path, server.list(&path)),
            }
        }
    }
}

#[test]
fn a_project_in_memory_gives_its_materials_textures_and_settings() {
    let conversion = Importer::new().convert(&project(), PREFAB).unwrap();
    assert_textured(&conversion);
    assert_noted(&conversion, Level::Approximated, "m_ActiveColorSpace", "linear");
    let is_source = |name: &str| conversion.sources.contains(&Path::new("Game/Assets").join(name));
    assert!(["Prefabs/Fire.prefab", "Looks/Fire.mat", "Art/Flames/t.png.meta"].into_iter().all(is_source));
    assert!(!is_source("Art/unused.png.meta"), "scanning a file for its GUID does not make it a source");
}

#[test]
fn a_prefab_with_a_material_a_texture_and_a_mesh_is_the_same_from_memory_as_from_disk() {
    let materials = format!("m_Materials: [{}]", link("Looks/Fire.mat", 2_100_000));
    let renderer = format!("m_RenderMode: 4, m_Mesh: {}, {materials}", link("Models/Shard.fbx", 4_300_000));
    let mut all = assets();
    all.push(("Models/Shard.fbx", include_bytes!("../../fixtures/Assets/Shard.fbx").into()));
    all.push(("Prefabs/Shards.prefab", file_of([Thing::new(10, "Shards", 0, "").emitting("", &renderer)]).into()));
    let disk = TestProject::new();
    let mut memory = MemoryFiles::new();
    for (name, content) in all {
        let meta = fs::read(disk.add(name, &content).with_added_extension("meta")).unwrap();
        memory = memory.with(format!("Assets/{name}"), content).with(format!("Assets/{name}.meta"), meta);
    }

    let from_disk = Importer::new().convert(&DiskFiles, disk.path("Prefabs/Shards.prefab")).unwrap();
    drop(disk);
    let from_memory = Importer::new().convert(&memory, "Assets/Prefabs/Shards.prefab").unwrap();
    assert_textured(&from_memory);
    assert!(effect_of(&from_memory).emitters[0].draw.meshes[0].as_str().ends_with(".glb"));
    assert_eq!(from_memory.to_files().unwrap(), from_disk.to_files().unwrap());
    assert_eq!(from_memory.notes, from_disk.notes);
}

#[test]
fn loose_files_in_memory_all_belong_together() {
    for folder in ["", "Dropped/Pack/"] {
        let prefab = format!("{folder}Prefabs/Fire.prefab");
        assert_textured(&Importer::new().convert(&files_below(folder), prefab).unwrap());
    }
}

#[test]
fn a_package_in_memory_needs_no_other_file() {
    let files = MemoryFiles::new().with("Pack.unitypackage", packed(&assets()));
    let conversion = Importer::new().convert(&files, "Pack.unitypackage").unwrap();
    assert_textured(&conversion);
    assert_eq!(conversion.sources, [Path::new("Pack.unitypackage")]);
}

#[test]
fn a_loader_converts_from_its_own_files_and_never_from_the_disk() {
    let mut loader = Loader::new(project()).with_converter(Importer::new());
    let source = loader.effect_source(PREFAB).unwrap();
    assert_eq!(source.resources.image(&"textures/t.png".into()).unwrap().size().x, 1);
    assert!(loader.files_read().contains(&"Game/Assets/Looks/Fire.mat".into()));

    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/Assets/Torch.prefab");
    assert_eq!(loader.effect(on_disk).unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn a_conversion_that_pauses_ends_as_if_its_files_had_been_there() {
    let server = project().with("Pack.unitypackage", packed(&assets()));
    for (path, most_pauses) in [(PREFAB, 12), ("Pack.unitypackage", 1)] {
        let importer = Importer::new();
        let files = FetchedFiles::new();
        assert!(matches!(importer.convert(&files, path).unwrap_err().cause, Cause::Pending));

        let (conversion, pauses) = fetching(&server, &files, || importer.convert(&files, path));
        let conversion = conversion.unwrap();
        let at_once = Importer::new().convert(&server, path).unwrap();
        assert_eq!(conversion.to_files().unwrap(), at_once.to_files().unwrap());
        assert_eq!((conversion.notes, conversion.sources), (at_once.notes, at_once.sources));
        assert!(pauses <= most_pauses, "{path}: {pauses}");
    }
}

#[cfg(feature = "screens")]
#[test]
fn a_scene_that_names_a_prefab_pauses_and_resumes() {
    let scene = format!("Scene(version: 1, children: [(effect: (path: {PREFAB:?}))])");
    let server = project().with("a.scene.ron", scene.into_bytes());
    let files = FetchedFiles::new();
    let load =
        || emberlay_scene::Scene::load(Loader::new(files.clone()).with_converter(Importer::new()), "a.scene.ron");
    let scene = fetching(&server, &files, load).0.unwrap();
    assert_eq!(scene.emitter_count(), 1);
    assert!(scene.loader().notes().iter().all(|note| note.level != Level::Missing));
}

#[test]
fn clearing_a_loader_shows_a_changed_package() {
    let files = FetchedFiles::new();
    let mut loader = Loader::new(files.clone()).with_converter(Importer::new());
    for name in ["Old", "New"] {
        let prefab = file_of([Thing::new(10, name, 0, "").emitting("", "")]);
        files.supply_file("Pack.unitypackage", Ok(packed(&[("A.prefab", prefab.into())])));
        loader.clear();
        assert_eq!(loader.effect("Pack.unitypackage").unwrap().effect().emitters[0].name, name);
    }
}
