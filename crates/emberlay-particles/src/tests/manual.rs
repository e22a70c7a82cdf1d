//! The effect reference.

use super::*;

#[test]
fn every_snippet_of_the_reference_loads_and_draws() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/effects.md")).unwrap();
    let snippets: Vec<_> =
        page.split("```ron").skip(1).filter_map(|rest| Some(rest.split_once("```")?.0.trim())).collect();
    assert!(snippets.len() >= 20);
    for snippet in snippets {
        let effect = if snippet.starts_with("Effect(") { read(snippet) } else { effect(&format!("{snippet}\n")) };
        let mut simulation = Simulation::new(&compile(effect), 1);
        let mut draws = |_| {
            simulation.advance(FRAME);
            !simulation.draw().is_empty()
        };
        assert!((0..120).any(&mut draws), "{snippet}");
    }
}
