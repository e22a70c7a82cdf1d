use std::collections::HashSet;

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use emberlay::{
    AssetPath, Color,
    describe::{Describe, Schema},
    look::Filter,
    particles::{ColorValue, Effect, Size, Value},
};
use emberlay_scene::desc::SceneDesc;

use super::{Artist, EFFECT, SCENE};
use crate::ui::editor::widgets::widget_for;

#[test]
fn every_type_in_a_file_has_a_widget_or_parts() {
    fn visit(value: &dyn Describe, seen: &mut HashSet<usize>, without: &mut Vec<&'static str>) {
        let mut filled = value.clone_boxed();
        _ = filled.insert_part(0) || filled.insert_key("any");
        match filled.value_schema() {
            _ if widget_for(&*filled).is_some() => {}
            Schema::Whole(name) => without.push(name),
            Schema::Struct(record) if !seen.insert(std::ptr::from_ref(record).addr()) => {}
            Schema::Choice(choice) => {
                choice
                    .variants
                    .iter()
                    .for_each(|variant| (variant.default)().parts().for_each(|part| visit(part, seen, without)));
            }
            _ => filled.parts().for_each(|part| visit(part, seen, without)),
        }
    }
    let (mut seen, mut without) = (HashSet::new(), Vec::new());
    visit(&Effect::default(), &mut seen, &mut without);
    visit(&SceneDesc::default(), &mut seen, &mut without);
    assert!(seen.len() > 50 && without.is_empty(), "{} structs; no widget for {without:?}", seen.len());
}

#[test]
fn a_number_is_typed_refused_and_reset() {
    let mut artist = Artist::editing(EFFECT);
    artist.enter("Rate", "2,5");
    assert_eq!(artist.text(), EFFECT.replace("40.0", "2.5"));
    artist.enter("Rate", "-3");
    assert!(artist.sees("That is -3, but must be at least 0 a second."));
    artist.enter("Max particles", "-1");
    assert!(artist.sees("That is -1, but must be at least 0."));
    assert_eq!(artist.text(), EFFECT.replace("40.0", "2.5"));
    artist.click("Reset Rate");
    assert_eq!(artist.text(), EFFECT.replace("rate: 40.0, ", ""));
}

#[test]
fn a_label_gives_the_doc_and_the_range() {
    let mut artist = Artist::editing(EFFECT);
    artist.send(Event::PointerMoved(artist.rect("Lifetime").left_center() - vec2(105.0, 0.0)));
    artist.frames(60);
    assert!(artist.sees("How long a particle lives.") && artist.sees("lifetime: above 0 seconds"));
}

#[test]
fn a_drag_shows_in_each_frame_with_no_restart_and_is_one_step() {
    let mut artist = Artist::editing(EFFECT);
    artist.frames(40);
    let slider = artist.rect("Reverse spin slider");
    let playing = |artist: &Artist| {
        artist.scene().players(artist.node("effect").id()).next().unwrap().asset().effect().emitters[0].reverse_spin
    };
    artist.hold(slider.left_center() + vec2(8.0, 0.0), slider.center());
    let (time, particles) = (artist.scene().time(), artist.scene().particle_count());
    artist.frames(1);
    assert!((0.4..0.6).contains(&playing(&artist)), "{}", playing(&artist));
    assert!(time > 0.7 && artist.scene().time() > time && particles > 30);

    artist.send(Event::PointerMoved(slider.right_center() + vec2(30.0, 0.0)));
    artist.press(slider.right_center(), PointerButton::Primary, false);
    artist.frames(2);
    assert!(artist.text().contains("reverse_spin: 1,") && artist.scene().particle_count() > particles);
    artist.undo();
    assert_eq!((artist.text(), playing(&artist)), (EFFECT, 0.0));
    artist.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(playing(&artist), 1.0);
}

#[test]
fn escape_takes_a_drag_back() {
    let mut artist = Artist::editing(EFFECT);
    let field = artist.rect("Rate").center();
    artist.hold(field, field + vec2(40.0, 0.0));
    assert_ne!(artist.value::<Value>("emitters[0].rate"), Value::from(40));
    artist.key(Modifiers::NONE, Key::Escape);
    artist.press(field, PointerButton::Primary, false);
    assert_eq!((artist.text(), artist.value::<Value>("emitters[0].rate")), (EFFECT, Value::from(40)));
}

#[test]
fn a_module_is_switched_off_and_on_with_its_values() {
    let mut artist = Artist::editing(EFFECT);
    artist.click("Noise switch");
    assert_eq!(artist.text(), EFFECT.replace("3))", "3), off: [\"noise\"])"));
    artist.click("Noise switch");
    assert_eq!(artist.text(), EFFECT);
}

#[test]
fn only_the_fields_that_a_shape_uses_are_shown() {
    let mut artist = Artist::editing(EFFECT);
    artist.click("Shape");
    assert!(!artist.sees("Shape Angle"));
    artist.click("Shape Kind");
    artist.click("Cone");
    assert!(artist.sees("Shape Angle") && !artist.sees("Shape Tube radius"));
}

#[test]
fn a_constant_becomes_a_range_and_curves_whose_keys_are_dragged() {
    let mut artist = Artist::editing(EFFECT);
    artist.click("Size kind");
    artist.click("Range");
    artist.enter("Size to", "20");
    assert_eq!(artist.text(), EFFECT.replace("12", "(12, 20)"));
    artist.click("Size kind");
    artist.click("Two curves");
    assert_eq!(artist.text(), EFFECT.replace("12", "([(0, 12), (1, 12)], [(0, 20), (1, 20)])"));

    artist.click("Size to");
    artist.click("Fall");
    let plot = artist.rect("Curve plot").shrink(14.0);
    artist.drag(plot.right_bottom(), plot.right_bottom() - vec2(0.0, 0.4 * plot.height()));
    artist.click_with(plot.center_top(), PointerButton::Primary, 2);
    artist.click("Smooth");
    assert_eq!(artist.text(), EFFECT.replace("12", "([(0, 12), (1, 12)], [(0, 20), (0.5, 25, -10), (1, 10)])"));
    let Size::Uniform(size) = artist.value("emitters[0].size") else { panic!("the size has axes") };
    assert_eq!(size.at(0.5, 1.0), 25.0);
}

#[test]
fn a_gradient_gets_a_preset_a_stop_and_a_colour() {
    let mut artist = Artist::editing(EFFECT);
    artist.click("Color over life switch");
    artist.click("Color over life");
    artist.click("Gold");
    let stops = artist.rect("Colour stops").shrink2(vec2(8.0, 0.0));
    artist.drag(stops.center(), stops.lerp_inside(vec2(0.25, 0.5)));
    artist.click_at(stops.lerp_inside(vec2(0.75, 0.5)));
    artist.enter("Color over life hex", "0f0");
    let ColorValue::Gradient(gradient) = artist.value("emitters[0].color_over_life") else {
        panic!("it is no gradient")
    };
    assert_eq!(gradient.colors[1..3], [(0.25, Color::hex(0xffd860)), (0.75, Color::hex(0x00ff00))]);
}

#[test]
fn a_texture_comes_from_the_picker_or_a_drop() {
    let mut artist = Artist::editing(EFFECT);
    std::fs::create_dir(artist.path("art")).unwrap();
    for name in ["gem.png", "key.png"] {
        std::fs::copy(
            format!("{}/../../examples/art/{name}", env!("CARGO_MANIFEST_DIR")),
            artist.path("art").join(name),
        )
        .unwrap();
    }
    artist.drop_file(artist.path("art/key.png"));
    assert!(artist.text().contains("material: (texture: \"art/key.png\")"));
    artist.click("Material");
    artist.click("Material Texture picker");
    artist.click("art/gem.png");
    assert_eq!(artist.value::<AssetPath>("emitters[0].material.texture").as_str(), "art/gem.png");
    assert!(artist.panels().preview.problem.is_none());

    artist.key(Modifiers::NONE, Key::Escape);
    artist.enter("Material Texture", "art/none.png");
    assert!(artist.sees("there is no such file") && artist.scene().particle_count() > 0);
}

#[test]
fn filters_and_masks_are_added_moved_and_deleted() {
    let mut artist = Artist::editing(SCENE);
    artist.click("card");
    for filter in ["Grayscale", "Invert"] {
        artist.click("Add to Filters");
        artist.click(filter);
    }
    assert_eq!(artist.color_at(100.0, 100.0), [201; 3]);
    artist.click("Filters 2 menu");
    artist.click("Move up");
    assert_eq!(artist.value::<Vec<Filter>>("children[0].filters"), [Filter::Invert(1.0), Filter::Grayscale(1.0)]);
    artist.click("Filters 2 menu");
    artist.click("Delete");
    artist.click("Mask switch");
    assert_eq!([artist.color_at(100.0, 100.0), artist.color_at(157.0, 137.0)], [[0, 255, 255], [0; 3]]);
}

#[test]
fn what_is_typed_is_kept_when_something_else_is_selected() {
    let mut artist = Artist::editing(EFFECT);
    for (field, text, row) in [("Rate", "7", "halo"), ("Emitter name", "ring", "core")] {
        artist.click(field);
        artist.type_text(text);
        artist.click(row);
    }
    assert_eq!(artist.text(), EFFECT.replace("40.0", "7").replace("halo", "ring"));
}

#[test]
fn a_search_finds_a_field_in_a_module() {
    let mut artist = Artist::editing(EFFECT);
    artist.enter("Find a field", "freq");
    assert!(artist.sees("Noise Frequency") && !artist.sees("Lifetime"));
}

#[test]
fn escape_drops_a_typed_number() {
    let mut artist = Artist::editing(EFFECT);
    artist.click("Rate");
    artist.type_text("3");
    artist.key(Modifiers::NONE, Key::Escape);
    assert_eq!(artist.text(), EFFECT);
}

#[test]
fn delete_takes_a_stop_of_an_open_gradient_and_not_the_emitter() {
    let mut artist =
        Artist::editing(r##"Effect(version: 1, emitters: [(color_over_life: [(0, "#f00"), (1, "#00f")])])"##);
    artist.click("Color over life");
    artist.key(Modifiers::NONE, Key::Delete);
    assert!(artist.text().contains("#00f") && !artist.text().contains("#f00"), "{}", artist.text());
}
