//! The two READMEs and the tutorial, whose code is compiled as a part of the hosts' pages, and the recipes.

use std::{fs, path::Path};

use emberlay_assets::{Loader, MemoryFiles};
use emberlay_scene::Scene;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn read(page: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(page)).unwrap()
}

fn snippets(page: &str) -> Vec<&str> {
    page.split("```").skip(1).step_by(2).collect()
}

fn snippets_in<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    snippets(page).into_iter().filter_map(|snippet| snippet.strip_prefix(language)).collect()
}

#[test]
fn both_languages_have_the_code_that_the_hosts_pages_compile() {
    let (english, compiled) = (read("README.md"), read("docs/bevy.md") + &read("docs/egui.md"));
    assert_eq!(snippets(&english), snippets(&read("README.zh-CN.md")));
    let rust: Vec<_> = snippets(&english).into_iter().filter(|snippet| snippet.starts_with("rust")).collect();
    assert!(rust.len() == 2 && rust.iter().all(|snippet| compiled.contains(snippet)), "{rust:?}");
}

#[test]
fn the_tutorial_has_the_programs_that_the_hosts_pages_compile() {
    let (tutorial, compiled) = (read("docs/tutorial.md"), read("docs/bevy.md") + &read("docs/egui.md"));
    let rust = snippets_in(&tutorial, "rust");
    assert!(rust.len() == 2 && rust.iter().all(|snippet| compiled.contains(snippet)), "{rust:?}");
}

#[test]
fn the_tutorials_steps_add_up_to_its_example() {
    let (tutorial, example) = (read("docs/tutorial.md"), read("examples/reward.scene.ron"));
    let steps = snippets_in(&tutorial, "ron").concat();
    let mut taught: Vec<_> = steps.lines().filter(|line| !line.is_empty()).collect();
    let mut finished: Vec<_> = example.lines().filter(|line| !line.starts_with("//")).collect();
    // Later steps insert lines, so the order differs.
    taught.sort_unstable();
    finished.sort_unstable();
    assert_eq!(taught, finished);
}

#[test]
fn every_recipe_loads_in_the_scene_that_the_page_starts_with() {
    const PLACEHOLDER: &str = "// The recipe's nodes go here.";
    let page = read("docs/recipes.md");
    let blocks = snippets_in(&page, "ron");
    let (frame, recipes) = (blocks[0], &blocks[1..]);
    assert!(frame.contains(PLACEHOLDER) && recipes.len() > 12);
    for nodes in recipes {
        let files = MemoryFiles::new().with("recipe.scene.ron", frame.replace(PLACEHOLDER, nodes).into_bytes());
        if let Err(error) = Scene::load(Loader::new(files), "recipe.scene.ron") {
            panic!("{error}{nodes}");
        }
    }
}

#[test]
fn every_link_in_the_manual_leads_to_a_file() {
    let pages =
        [ROOT.into(), Path::new(ROOT).join("docs")].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut links = 0;
    for page in pages.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref())) {
        let text = read(&page);
        let prose: String = text.split("```").step_by(2).collect();
        for target in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            links += 1;
            let is_there = target.is_empty() || target.starts_with("http") || page.with_file_name(target).exists();
            assert!(is_there, "{} links to {target}", page.display());
        }
    }
    assert!(links > 100, "{links}");
}
