use emberlay::{
    Blend, Color, Curve,
    particles::{Burst, Effect, Emitter, Size, Value},
};

use super::rewrite;
use crate::{Document, Format};

fn parse(text: &str) -> Effect {
    let document = Document::new("a.effect.ron", text.as_bytes()).unwrap();
    document.parse_as(Format { name: "Effect", version: 1 }).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

#[track_caller]
fn edited(text: &str, edit: impl FnOnce(&mut Effect)) -> String {
    let old = parse(text);
    let mut new = old.clone();
    edit(&mut new);
    let text = rewrite(text, &old, &new).unwrap();
    assert_eq!(parse(&text), new, "{text}");
    text
}

const FILE: &str = r##"// Sparks.
Effect(
    version: 1,
    emitters: [
        // The core.
        Emitter(
            name: "core", rate: 40.0, // Plenty.
            color: "#F80",
            size_over_life: [1, /* peak */ 2, 0],
            material: (blend: Additive),
        ),

        (name: "halo", speed: 1e1, looping: true), // Faint.
    ],
)
"##;

#[test]
fn a_changed_value_is_all_that_changes() {
    assert_eq!(edited(FILE, |_| {}), FILE);
    assert_eq!(edited(FILE, |effect| effect.emitters[0].rate = 55.5.into()), FILE.replace("40.0", "55.5"));
    assert_eq!(edited(FILE, |effect| effect.emitters[1].looping = false), FILE.replace("true", "false"));
    let blue = edited(FILE, |effect| effect.emitters[0].color = Color::hex(0x0000ff).into());
    assert_eq!(blue, FILE.replace("#F80", "#0000ff"));
}

#[test]
fn a_field_comes_and_goes_in_the_style_of_its_neighbours() {
    let tinted = edited(FILE, |effect| effect.emitters[0].material.intensity = 2.0);
    assert_eq!(tinted, FILE.replace("Additive)", "Additive, intensity: 2)"));
    assert_eq!(edited(&tinted, |effect| effect.emitters[0].material.intensity = 1.0), FILE);
    let scaled = edited(FILE, |effect| effect.pixels_per_unit = 3.0);
    assert_eq!(scaled, FILE.replace("version: 1,", "version: 1,\n    pixels_per_unit: 3,"));
    let plain = edited(FILE, |effect| effect.emitters[0].material.blend = Blend::Alpha);
    assert_eq!(plain, FILE.replace("            material: (blend: Additive),\n", ""));
}

#[test]
fn comments_outlive_the_values_beside_them() {
    let reset = edited(FILE, |effect| effect.emitters[0].rate = Emitter::new().rate);
    assert!(reset.contains("name: \"core\",\n            // Plenty.\n            color"), "{reset}");
    let line = edited(FILE, |effect| effect.emitters[0].size_over_life = Some(Size::from(Curve::line(1.0, 0.0))));
    assert!(line.contains("/* peak */\n            size_over_life: [(0, 1), (1, 0)],"), "{line}");
}

#[test]
fn an_entry_that_moves_takes_its_comments_and_spelling_along() {
    let swapped = edited(FILE, |effect| effect.emitters.swap(0, 1));
    let expected =
        "[\n        (name: \"halo\", speed: 1e1, looping: true), // Faint.\n        // The core.\n        Emitter(\n";
    assert!(swapped.contains(expected), "{swapped}");
    let alone = edited(FILE, |effect| _ = effect.emitters.remove(0));
    assert!(alone.contains("[\n        (name: \"halo\", speed: 1e1, looping: true), // Faint.\n    ],"), "{alone}");
}

#[test]
fn numbers_that_are_read_together_are_written_together() {
    let text = "(version: 1, emitters: [(color: (255, 128, 0, 255), color_over_life: (alphas: [(0, 100), (1, 0)]))])";
    edited(text, |effect| {
        effect.emitters[0].color = Color::new(1.0, 0.3, 0.0, 1.0).into();
        effect.emitters[0].color_over_life = Some(emberlay::particles::Gradient::fade([(0.0, 1.0), (1.0, 0.5)]).into());
    });
}

#[test]
fn a_line_that_grows_too_long_is_broken() {
    let mut text = "Effect(version: 1, emitters: [(name: \"a\")])\n".to_owned();
    for count in 1..30 {
        text = edited(&text, |effect| effect.emitters[0].bursts.push(Burst::at(count as f32, count)));
        text = edited(&text, |effect| effect.emitters[0].speed = Value::Range(0.0, count as f32));
    }
    assert!(text.lines().all(|line| line.len() <= 160) && text.lines().count() < 20, "{text}");
}

#[test]
fn line_ends_and_a_byte_order_mark_stay() {
    let edit = |effect: &mut Effect| effect.emitters.push(Emitter::named("smoke").bursts(vec![Burst::at(0.5, 3); 12]));
    for newline in ["\r\n", "\r"] {
        let as_saved = |text: &str| format!("\u{feff}{}", text.replace('\n', newline));
        assert_eq!(edited(&as_saved(FILE), edit), as_saved(&edited(FILE, edit)));
    }
}
