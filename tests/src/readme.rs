//! The two READMEs, whose code is compiled as a part of the hosts' pages.

use std::{fs, path::Path};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn read(page: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(page)).unwrap()
}

fn snippets(page: &str) -> Vec<&str> {
    page.split("```").skip(1).step_by(2).collect()
}

#[test]
fn both_languages_have_the_code_that_the_hosts_pages_compile() {
    let (english, compiled) = (read("README.md"), read("docs/bevy.md") + &read("docs/egui.md"));
    assert_eq!(snippets(&english), snippets(&read("README.zh-CN.md")));
    let rust: Vec<_> = snippets(&english).into_iter().filter(|snippet| snippet.starts_with("rust")).collect();
    assert!(rust.len() == 2 && rust.iter().all(|snippet| compiled.contains(snippet)), "{rust:?}");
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
