use std::path::Path;

use flate2::{Compression, write::GzEncoder};

use super::*;
use crate::{Cause, Existing};

fn package(project: &TestProject, assets: &[(&str, Vec<u8>)]) -> PathBuf {
    project.add("Pack.unitypackage", packed(assets))
}

pub(super) fn packed(assets: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, content) in assets {
        let meta = format!("guid: {}\n", guid(path));
        for (part, bytes) in
            [("asset", content.clone()), ("asset.meta", meta.into()), ("pathname", format!("{path}\n00").into())]
        {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            archive.append_data(&mut header, format!("{}/{part}", guid(path)), &bytes[..]).unwrap();
        }
    }
    archive.into_inner().unwrap().finish().unwrap()
}

/// A prefab that shows the texture of this name.
pub(super) fn showing(texture: &str) -> Vec<u8> {
    let module = format!("UVModule: {{enabled: 1, mode: 1, sprites: [{{sprite: {}}}]}}", link(texture, 21_300_000));
    file_of([Thing::new(10, "A", 0, "").emitting(&module, "")]).into()
}

pub(super) fn files_below(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    entries.map(|entry| entry.path().strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/")).collect()
}

#[test]
fn a_package_is_listed_and_gives_the_entry_that_is_named() {
    let project = TestProject::new();
    let empty = file_of([Thing::new(10, "A", 0, "")]).into();
    let path = package(
        &project,
        &[
            ("Assets/Empty.prefab", empty),
            ("Assets/Fire.prefab", showing("Assets/t.png")),
            ("Assets/t.png", png(1, &[[7; 4]])),
        ],
    );
    assert_eq!(
        Importer::new().contents(&DiskFiles, &path).unwrap(),
        ["Assets/Empty.prefab", "Assets/Fire.prefab", "Assets/t.png"]
    );
    assert_eq!(Importer::new().entries(&DiskFiles, &path).unwrap(), ["Assets/Fire.prefab", "Assets/Empty.prefab"]);
    assert_eq!(pixels_of(&Importer::new().convert(&DiskFiles, &path).unwrap(), "textures/t.png"), [7; 4]);
    assert_eq!(
        Importer::new().with_entry("Empty").convert(&DiskFiles, &path).unwrap().main,
        Path::new("Empty.effect.ron")
    );
    let error = Importer::new().with_entry("Ice").convert(&DiskFiles, &path).unwrap_err().to_string();
    assert!(error.contains("\"Ice\"") && error.contains("Assets/Fire.prefab"), "{error}");

    let whole = fs::read(&path).unwrap();
    let cut = project.add("Cut.unitypackage", &whole[..whole.len() / 2]);
    assert!(matches!(Importer::new().convert(&DiskFiles, cut).unwrap_err().cause, Cause::Package(_)));
}

#[test]
fn a_package_cannot_choose_where_its_files_are_written() {
    let (project, output) = (TestProject::new(), tempfile::tempdir().unwrap());
    let prefab = || showing("../../t.png");
    let assets = [
        ("../../Up.prefab", prefab()),
        ("..\\up.prefab", prefab()),
        ("Assets/con.prefab", prefab()),
        ("../../t.png", png(1, &[[7; 4]])),
    ];
    Importer::new()
        .convert_all(&DiskFiles, package(&project, &assets))
        .unwrap()
        .save(output.path().join("a/b"), Existing::Refuse)
        .unwrap();
    assert_eq!(
        files_below(output.path()),
        ["a/b/Up.effect.ron", "a/b/con_.effect.ron", "a/b/textures/t.png", "a/b/up-2.effect.ron"]
    );
}

#[cfg(feature = "screens")]
#[test]
fn a_package_without_prefabs_shows_its_model() {
    let project = TestProject::new();
    let path = package(&project, &[("Assets/gem.obj", b"v 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n".into())]);
    let conversion = Importer::new().convert(&DiskFiles, path).unwrap();
    let scene = conversion.scene().unwrap();
    assert!(scene.loader().files_read().contains(&"meshes/gem.obj".into()));
}

#[cfg(feature = "screens")]
#[test]
fn a_package_whose_only_model_is_broken_is_not_imported() {
    let (project, whole) = (TestProject::new(), include_str!("../../fixtures/Assets/Shard.fbx"));
    let convert =
        |model: &str| Importer::new().convert(&DiskFiles, package(&project, &[("Assets/Shard.fbx", model.into())]));
    assert_eq!(convert(whole).unwrap().main, Path::new("Shard.scene.ron"));
    assert!(convert(&whole.replace("Vertices", "Vertkces")).unwrap_err().to_string().contains("no triangles"));
}
