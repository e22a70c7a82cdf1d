use std::{path::Path, sync::Arc};

use emberlay_assets::{Files, MemoryFiles};

use crate::{
    Project,
    bundle::{Bundle, BundleError, LooseFiles, MAX_LINK_LETTERS, Packing},
};

const SCENE: &str = r#"Scene(version: 1, children: [
    Node(image: (path: "../art/金币.png")),
    Node(image: (path: "builtin:glow")),
    Node(image: (path: "absent.png")),
    Node(scene: (path: "parts/row.scene.ron")),
])"#;
const ROW: &str = r#"Scene(version: 1, children: [Node(effect: (path: "fire.effect.ron"))])"#;
const FIRE: &str = r#"Effect(version: 1, emitters: [(material: (texture: "flame.png"))])"#;

/// The files as they arrive when they are dropped together, from several folders.
fn dropped() -> LooseFiles {
    let files = [
        ("row.scene.ron", ROW),
        ("fire.effect.ron", FIRE),
        ("金币.png", "coin"),
        ("flame.png", "flame"),
        ("unused.png", ""),
        ("gem.bin", "gem"),
    ];
    files.into_iter().map(|(name, text)| (name, text.as_bytes())).collect::<MemoryFiles>().into()
}

fn paths(bundle: &Bundle) -> Vec<&str> {
    bundle.files.iter().map(|(path, _)| path.to_str().unwrap()).collect()
}

fn one_file(bytes: Vec<u8>) -> Bundle {
    Bundle { files: MemoryFiles::new().with("a.effect.ron", bytes), main: Some("a.effect.ron".into()) }
}

#[test]
fn a_bundle_has_what_is_named_where_it_is_named() {
    let project = Project::open("menu.scene.ron", SCENE.as_bytes()).unwrap();
    let bundle = project.bundle(Arc::new(dropped()), ["models/gem.bin".into()]);
    let below = ["menu.scene.ron", "models/gem.bin", "parts/fire.effect.ron", "parts/flame.png", "parts/row.scene.ron"];
    assert_eq!(
        paths(&bundle),
        [vec!["art/金币.png".to_owned()], below.map(|path| format!("files/{path}")).into()].concat()
    );
    assert_eq!(bundle.files.get(bundle.main.as_ref().unwrap()), Some(SCENE.as_bytes()));

    // It is the same when it has been opened again, so reloading a page adds no folders.
    let again = Project::open(bundle.main.clone().unwrap(), SCENE.as_bytes()).unwrap();
    assert_eq!(again.bundle(Arc::new(bundle.files.clone()), ["files/models/gem.bin".into()]), bundle);
}

#[test]
fn a_loose_file_that_stands_in_for_its_own_part_is_followed_once() {
    let text = r#"Scene(version: 1, children: [(scene: "a/menu.scene.ron"), (scene: "b/menu.scene.ron")])"#.as_bytes();
    let files = LooseFiles::from(MemoryFiles::new().with("menu.scene.ron", text));
    assert_eq!(Project::open("menu.scene.ron", text).unwrap().named_files(Arc::new(files), []).len(), 3);
}

#[test]
fn a_bundle_starts_at_the_lowest_folder() {
    let project = Project::open("game/fx/fire.effect.ron", FIRE.as_bytes()).unwrap();
    assert_eq!(paths(&project.bundle(Arc::new(dropped()), [])), ["fire.effect.ron", "flame.png"]);
}

#[test]
fn a_file_at_its_own_path_comes_before_a_loose_one_and_a_later_before_an_earlier() {
    let mut files = LooseFiles::from(MemoryFiles::new().with("art/a.png", b"placed").with("b.png", b"old"));
    files.add(MemoryFiles::new().with("a.png", b"loose").with("b.png", b"new"));
    let find = |path: &str| files.find(Path::new(path));
    assert_eq!(["../art/a.png", "other/a.png", "b.png"].map(find), [&b"placed"[..], b"loose", b"new"].map(Some));
    assert_eq!([find("Art/A.PNG"), find("c.png")], [Some(&b"placed"[..]), None]);
    assert_eq!(files.list(Path::new("")).unwrap().len(), 3);
}

#[test]
fn archives_and_links_give_the_bundle_back() {
    let bundle = Project::open("menu.scene.ron", SCENE.as_bytes()).unwrap().bundle(Arc::new(dropped()), []);
    for packing in [Packing::Small, Packing::Fast] {
        assert_eq!(Bundle::from_zip(&bundle.to_zip(packing).unwrap()).unwrap(), bundle);
    }
    let link = bundle.to_link().unwrap();
    assert!(link.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter)));
    assert_eq!(Bundle::from_link(&link).unwrap(), bundle);
}

#[test]
fn odd_names_come_back_and_those_that_lead_out_are_left_out() {
    let odd =
        Bundle { files: MemoryFiles::new().with("a:b #?.effect.ron", b""), main: Some("a:b #?.effect.ron".into()) };
    let with_others = Bundle { files: odd.files.clone().with("../a.png", b"").with("/b.png", b""), ..odd.clone() };
    assert_eq!(Bundle::from_zip(&with_others.to_zip(Packing::Fast).unwrap()).unwrap(), odd);
}

#[test]
fn a_link_that_is_cut_short_says_so() {
    let link = one_file(FIRE.into()).to_link().unwrap();
    for length in 0..link.len() {
        assert!(matches!(Bundle::from_link(&link[..length]), Err(BundleError::LinkDamaged)), "{length}");
    }
}

#[test]
fn links_past_their_limits_are_refused_both_ways() {
    use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};

    let mut random = fastrand::Rng::with_seed(1);
    let noise = one_file(std::iter::repeat_with(|| random.u8(..)).take(MAX_LINK_LETTERS).collect());
    let spaces = one_file(vec![b' '; 2 << 20]);
    let forced =
        |bundle: &Bundle| Bundle::from_link(&BASE64_URL_SAFE_NO_PAD.encode(bundle.to_zip(Packing::Small).unwrap()));
    assert!(matches!(
        (noise.to_link(), forced(&noise)),
        (Err(BundleError::LinkTooLong(_)), Err(BundleError::LinkTooLong(_)))
    ));
    assert!(matches!(
        (spaces.to_link(), forced(&spaces)),
        (Err(BundleError::TooLarge(_)), Err(BundleError::TooLarge(_)))
    ));
}
