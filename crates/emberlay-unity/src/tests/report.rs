//! The report as a whole.

use super::*;
use crate::Impact;

#[test]
fn scripts_share_the_last_line_unless_their_fields_show_that_they_draw() {
    let project = TestProject::new();
    let script = |name: &str, fields: &str| {
        project.add(name, "");
        format!("m_Script: {}, {fields}", link(name, 11_500_000))
    };
    let things = [
        Thing::new(10, "Root", 0, "").emitting("", "").with("MonoBehaviour", &script("Walk.cs", "")),
        Thing::new(20, "!Off", 10, "").with("Rigidbody", "").with("MonoBehaviour", &script("Jump.cs", "")),
        Thing::new(30, "Label", 10, "").with("MonoBehaviour", &script("Label.cs", "m_text: Hi, m_fontAsset: {}")),
    ];
    let lights = (4..104).map(|number| Thing::new(10 * number, &format!("Lamp {number}"), 10, "").with("Light", ""));
    let conversion = project.convert(file_of(things.into_iter().chain(lights)));
    let lines: Vec<_> = conversion.notes.iter().map(|note| (note.impact, note.count(), note.group_what())).collect();
    let expected = [
        (Impact::Visible, 100, "lights have no effect"),
        (Impact::Visible, 1, "Label.cs is not run; the text that it draws is left out"),
        (Impact::Hidden, 1, "physics does not move it"),
        (Impact::Unknown, 2, "Walk.cs is not run; likewise Jump.cs"),
    ];
    assert_eq!(lines, expected.map(|(impact, count, what)| (impact, count, what.to_owned())));
}

#[test]
fn sparks_that_fall_for_ever_do_not_set_an_effects_scale() {
    let once = |count| format!("looping: 0, EmissionModule: {{enabled: 1, m_Bursts: [{{minCount: {count}}}]}}");
    let flare = "InitialModule: {startSize: {scalar: 1}, startSpeed: {scalar: 0}, startLifetime: {scalar: 0.5}}";
    let sparks = "InitialModule: {startSize: {scalar: 0.02}, gravityModifier: {scalar: 1}, startLifetime: {scalar: 9}}";
    let effect = effect_of(&TestProject::new().convert(file_of([
        Thing::new(10, "Flare", 0, "").emitting(&format!("{flare}, {}", once(1)), ""),
        Thing::new(20, "Sparks", 10, "").emitting(&format!("{sparks}, {}", once(30)), ""),
    ])));
    assert!(effect.pixels_per_unit > 50.0, "{}", effect.pixels_per_unit);
}
