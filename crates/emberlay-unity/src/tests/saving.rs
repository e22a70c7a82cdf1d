use std::path::Path;

use super::{
    packages::{files_below, showing},
    *,
};
use crate::{Cause, Existing};

#[test]
fn saving_replaces_only_on_request_and_never_a_source() {
    let project = TestProject::new();
    let source = project.add_with("textures/t.png", png(1, &[[7; 4]]), "TextureImporter: {alphaUsage: 0}");
    let conversion =
        Importer::new().convert(&DiskFiles, project.add("Fire.prefab", showing("textures/t.png"))).unwrap();
    let error = conversion.save(project.path(""), Existing::Replace).unwrap_err();
    assert!(matches!(error.cause, Cause::IsInput) && !project.path("Fire.effect.ron").exists());
    assert_eq!(fs::read(source).unwrap(), png(1, &[[7; 4]]));

    let (folder, main) = (project.path("out"), project.path("out/Fire.effect.ron"));
    conversion.save(&folder, Existing::Refuse).unwrap();
    fs::write(&main, "edited").unwrap();
    assert!(matches!(conversion.save(&folder, Existing::Refuse).unwrap_err().cause, Cause::Exists));
    assert_eq!(fs::read(&main).unwrap(), b"edited");
    conversion.save(&folder, Existing::Replace).unwrap();
    assert_eq!(fs::read(&main).unwrap(), conversion.to_files().unwrap().get(&conversion.main).unwrap());
}

#[cfg(unix)]
#[test]
fn saving_follows_no_link_out_of_its_folder() {
    let (project, outside) = (TestProject::new(), tempfile::tempdir().unwrap());
    project.add("t.png", png(1, &[[7; 4]]));
    let conversion = Importer::new().convert(&DiskFiles, project.add("Fire.prefab", showing("t.png"))).unwrap();
    fs::create_dir(project.path("out")).unwrap();
    std::os::unix::fs::symlink(outside.path(), project.path("out/textures")).unwrap();
    assert!(matches!(conversion.save(project.path("out"), Existing::Replace).unwrap_err().cause, Cause::Link));
    assert_eq!(files_below(outside.path()), [""; 0]);
}

/// Imports a prefab whose texture has this name and is of one grey. In a canvas it becomes a scene with an inner effect.
fn import(name: &str, texture: &str, grey: u8, in_canvas: bool, folder: &Path, existing: Existing) -> Vec<PathBuf> {
    let project = TestProject::new();
    project.add(texture, png(1, &[[grey; 4]]));
    let mut prefab = String::from_utf8(showing(texture)).unwrap();
    if in_canvas {
        prefab = prefab.replace("m_Father: {fileID: 0}", "m_Father: {fileID: 91}")
            + &Thing::new(90, "Panel", 0, "m_Pivot: {}").with("Image", "").text;
    }
    Importer::new()
        .convert(&DiskFiles, project.add(&format!("{name}.prefab"), prefab))
        .unwrap()
        .save(folder, existing)
        .unwrap()
}

/// The grey of the one texture that a saved effect or scene loads.
fn grey_of(path: &Path) -> u8 {
    let mut loader = Loader::new(DiskFiles);
    let read = if path.to_string_lossy().ends_with(".scene.ron") {
        emberlay_scene::Scene::load(loader, path).unwrap().loader().files_read()
    } else {
        loader.effect(path).unwrap();
        loader.files_read()
    };
    let texture = read.iter().find(|file| file.extension().is_some_and(|extension| extension == "png")).unwrap();
    Pixels::decode(texture, &fs::read(texture).unwrap()).unwrap().rgba[0]
}

#[test]
fn an_import_never_changes_another_effect() {
    for (texture, in_canvas) in [("glow.png", false), ("glow.png", true), ("น้ำ ดี.png", false)] {
        let folder = tempfile::tempdir().unwrap();
        let import = |name, grey, existing| import(name, texture, grey, in_canvas, folder.path(), existing);
        let (fire, ice) = (import("Fire", 10, Existing::Refuse), import("Ice", 20, Existing::Replace));
        let twin = import("Twin", 10, Existing::Refuse);
        let greys = || [&fire, &ice, &twin].map(|paths| grey_of(paths.last().unwrap()));
        assert_eq!(greys(), [10, 20, 10]);
        assert_eq!(twin[0], fire[0], "equal textures are one file");

        let before = files_below(folder.path());
        assert_eq!(import("Ice", 30, Existing::Replace), ice, "what only it names is replaced");
        assert_eq!((greys(), files_below(folder.path())), ([10, 30, 10], before));
        import("Fire", 40, Existing::Replace);
        assert_eq!(greys(), [40, 30, 10]);
    }
}

#[test]
fn an_import_leaves_a_file_that_it_did_not_make() {
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("textures/glow.png");
    fs::create_dir(own.parent().unwrap()).unwrap();
    fs::write(&own, "mine").unwrap();
    let paths = import("Fire", "glow.png", 10, false, folder.path(), Existing::Replace);
    assert_eq!((grey_of(&paths[1]), fs::read(own).unwrap()), (10, b"mine".into()));
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let import = |grey| import("Fire", "glow.png", grey, false, folder.path(), Existing::Replace);
    import(10).iter().for_each(|path| fs::set_permissions(path, fs::Permissions::from_mode(0o640)).unwrap());
    assert!(import(20).iter().all(|path| fs::metadata(path).unwrap().permissions().mode() & 0o777 == 0o640));
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_in_other_letter_case_is_another_effect() {
    let folder = tempfile::tempdir().unwrap();
    let import = |name, grey| import(name, "glow.png", grey, false, folder.path(), Existing::Replace).remove(1);
    assert_eq!([import("Fire", 10), import("fire", 20)].map(|path| grey_of(&path)), [10, 20]);
}
