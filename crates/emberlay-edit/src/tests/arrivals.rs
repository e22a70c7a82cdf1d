use std::collections::BTreeSet;

use emberlay::particles::Value;
use emberlay_assets::MemoryFiles;

use crate::{
    DocumentId, Edit, Project,
    bundle::{Arrival, Bundle, LooseFiles, Recipient},
};

const SCENE: &str =
    r#"Scene(version: 1, children: [(image: "red/icon.png"), (image: "green/icon.png"), (effect: "fx/a.effect.ron")])"#;
const EFFECT: &str = r#"Effect(version: 1, emitters: [(material: (texture: "tex/glow.png"))])"#;
const ALL: [(&str, &str); 5] = [
    ("p/menu.scene.ron", SCENE),
    ("p/red/icon.png", "red"),
    ("p/green/icon.png", "green"),
    ("p/fx/a.effect.ron", EFFECT),
    ("p/fx/tex/glow.png", "glow"),
];

fn files(texts: &[(&str, &'static str)]) -> MemoryFiles {
    texts.iter().map(|(name, text)| (name, text.as_bytes())).collect()
}

/// Drops files on the first of `present`, which has an edit if it is an effect.
fn drop_on(present: &[(&str, &'static str)], dropped: &[(&str, &'static str)]) -> Option<Arrival> {
    let beneath = LooseFiles::from(files(present));
    let mut project = Project::open(present[0].0, present[0].1.as_bytes()).unwrap();
    project.open_named_effects(&beneath);
    _ = project.apply(DocumentId::MAIN, Edit::set("emitters[0].rate", Value::Constant(7.0)));
    project.commit().unwrap();
    Recipient { project: &project, beneath: &beneath, read: &BTreeSet::new() }
        .receive(&Bundle { files: files(dropped), main: None })
}

/// The renewed files, and the new ones.
fn outcome(present: &[(&str, &'static str)], dropped: &[(&str, &'static str)]) -> [Vec<String>; 2] {
    let Arrival { files, renewed, new } = drop_on(present, dropped).expect("the files are taken");
    let described =
        |path| format!("{} {:.6}", std::path::Path::display(path), str::from_utf8(files.get(path).unwrap()).unwrap());
    [&renewed, &new].map(|paths| paths.iter().map(|path| described(path)).collect())
}

#[test]
fn a_folder_that_is_dropped_again_renews_only_what_has_changed_in_it() {
    let mut changed = ALL;
    assert_eq!(outcome(&ALL[3..], &changed[3..]), [[""; 0]; 2]);
    changed[2].1 = "lime";
    assert_eq!(outcome(&ALL, &changed), [vec!["p/green/icon.png lime"], vec![]]);
}

#[test]
fn a_loose_file_renews_its_namesake_unless_it_has_several() {
    assert_eq!(outcome(&ALL, &[("glow.png", "halo")]), [vec!["p/fx/tex/glow.png halo"], vec![]]);
    assert_eq!(outcome(&ALL, &[("icon.png", "blue")]), [vec![], vec!["p/icon.png blue"]]);
}

#[test]
fn a_file_that_is_there_but_not_named_is_put_to_use_and_not_replaced() {
    let present = [ALL[0], ALL[1], ALL[2], ALL[3], ALL[4], ("p/a.png", "old")];
    assert_eq!(outcome(&present, &[("a.png", "old")]), [vec![], vec!["p/a.png old"]]);
    assert_eq!(outcome(&present, &[("a.png", "new")]), [vec![], vec!["p/a-2.png new"]]);
}

#[test]
fn missing_files_are_taken_from_any_folder_and_in_any_letter_case() {
    let folder = [("art/A.effect.ron", EFFECT), ("art/more/Glow.PNG", "glow"), ("art/other.effect.ron", EFFECT)];
    assert_eq!(outcome(&ALL[..3], &folder), [vec!["p/fx/a.effect.ron Effect", "p/fx/tex/glow.png glow"], vec![]]);
}

#[test]
fn an_effect_joins_a_scene_with_its_own_texture() {
    let dropped = [("b.effect.ron", EFFECT), ("glow.png", "other")];
    assert_eq!(outcome(&ALL, &dropped), [["p/tex/glow.png other"], ["p/b.effect.ron Effect"]]);
    let present = [ALL[0], ALL[1], ALL[2], ALL[3], ALL[4], ("p/glow.png", "taken")];
    assert_eq!(outcome(&present, &dropped), [["p/added-1/tex/glow.png other"], ["p/added-1/b.effect.ron Effect"]]);
}

#[test]
fn other_work_is_opened() {
    assert!(drop_on(&ALL, &[("other.scene.ron", SCENE), ("glow.png", "other")]).is_none());
    assert!(drop_on(&ALL, &[("a.unitypackage", "")]).is_none());
    assert!(drop_on(&ALL[3..], &[("b.effect.ron", EFFECT), ("glow.png", "other")]).is_none());
}
