//! Parameters, and emitters' values that are set by path.

use emberlay_base::describe::{Describe, FieldPath, PathStep, Schema};

use super::*;

const FIRE: &str = r##"Effect(version: 1,
    parameters: {
        "heat": (default: 50, range: (0, 100), drives: [
            (path: "emitters.flame.rate", between: (20, 100)),
            (path: "emitters[0].size", mode: Multiply, between: (1, 3)),
            (path: "emitters.flame.color", between: ("#f00", "#00f")),
        ]),
        "wind": (default: (0, 0, 0), drives: ["emitters.flame.force.linear"]),
        "zoom": (default: 1, drives: [(path: "emitters.flame.size", mode: Multiply)]),
    },
    emitters: [(name: "flame", lifetime: 10, speed: 0, size: 4, force: ())],
)"##;

fn played(simulation: &Simulation) -> &Emitter {
    &simulation.program().effect().emitters[0]
}

#[test]
fn parameters_set_scale_and_blend_and_live_particles_play_on() {
    let mut fire = Simulation::new(&compile(read(FIRE)), 1);
    run(&mut fire, 0.5);
    fire.set_parameter("heat", 250).unwrap();
    run(&mut fire, 0.5);
    fire.set_parameter("heat", 0).unwrap();
    fire.set_parameter("zoom", 0.5).unwrap();
    run(&mut fire, 0.5);
    let born = |size: f32| fire.particles(0).iter().filter(|particle| particle.size.x == size).count();
    assert_eq!([8.0, 12.0, 2.0].map(born), [30, 50, 10]);
    assert_eq!(played(&fire).color, Color::hex(0xff0000).into());

    fire.set_parameter("wind", vec3(8.0, 0.0, 0.0)).unwrap();
    run(&mut fire, 0.5);
    near(fire.particles(0)[0].position.x, 1.0, 1e-3);
}

#[test]
fn a_path_replaces_the_files_value_and_parameters_act_on_that() {
    let mut fire = Simulation::new(&compile(read(FIRE)), 1);
    let values = |key: &str, value: f32| ParameterValues::from([(key.to_owned(), value.into())]);
    for key in ["emitters[0].size", "emitters.flame.size", r#"emitters["flame"].size"#] {
        fire.set_parameters(&values(key, 5.0)).unwrap();
        assert_eq!(played(&fire).size, 10.into());
        fire.set_parameters(&ParameterValues::new()).unwrap();
        assert_eq!(played(&fire).size, 8.into());
    }
}

#[test]
fn a_value_takes_the_form_of_its_field_and_keeps_to_its_range() {
    let red = Color::hex(0xff0000);
    for (before, field, value, after) in [
        ("speed: (10, 20)", "speed", ParameterValue::from(40), "speed: (20, 40)"),
        ("speed: (10, 20)", "speed", (3.0..4.0).into(), "speed: (3, 4)"),
        ("rate: [(0, 4), (1, 0)]", "rate", 8.into(), "rate: [(0, 8), (1, 0)]"),
        ("rate: [(0, 4), (1, 0)]", "rate", (-8).into(), "rate: [(0, 0), (1, 0)]"),
        ("", "rate", (-1).into(), "rate: 0"),
        ("", "shape.arc", 400.into(), "shape: (arc: 360)"),
        ("size: (x: 4, y: 8)", "size", 16.into(), "size: (x: 8, y: 16, z: 2)"),
        ("", "size", vec3(1.0, 2.0, 3.0).into(), "size: (x: 1, y: 2, z: 3)"),
        ("", "shape.scale", vec2(8.0, 4.0).into(), "shape: (scale: (8, 4))"),
        ("", "position.y", 7.into(), "position: (0, 7)"),
        ("", "spin", 90.into(), "spin: 90"),
        ("", "max_particles", 7.5.into(), "max_particles: 7"),
        ("bursts: [()]", "bursts[0].count", 3.into(), "bursts: [(count: 3)]"),
        (r##"color: (pick: ["#f00", "#0f0"])"##, "color", red.into(), r##"color: "#f00""##),
        ("", "material.tint", red.into(), r##"material: (tint: "#f00")"##),
    ] {
        let mut simulation = start(before);
        simulation.set_parameter(&format!("emitters[0].{field}"), value).unwrap();
        assert_eq!(played(&simulation), &effect(after).emitters[0], "{field}");
    }
}

/// The path of every value in `value`, and of `value` itself.
fn paths(value: &dyn Describe, path: FieldPath, found: &mut Vec<String>) {
    found.push(path.to_string());
    for (index, part) in value.parts().enumerate() {
        let step = match (value.struct_schema().map(|schema| schema.fields[index].name), value.value_schema()) {
            (_, Schema::Optional(_)) => FieldPath::default(),
            (_, Schema::Vector { parts, .. }) => parts[index].into(),
            (None | Some(""), _) => PathStep::Index(index).into(),
            (Some(name), _) => name.into(),
        };
        paths(part, path.clone().join(step), found);
    }
}

fn times(value: ParameterValue, factor: f32) -> ParameterValue {
    match value {
        ParameterValue::Number(number) => ((number + 1.0) * factor).into(),
        ParameterValue::Pair(pair) => ((pair + 1.0) * factor).into(),
        ParameterValue::Vector(vector) => ((vector + 1.0) * factor).into(),
        ParameterValue::Color(color) => color.with_alpha(factor).into(),
    }
}

#[test]
fn every_value_is_patched_to_what_compiling_gives_and_its_default_changes_nothing() {
    let mut keys_tried = 0;
    for text in EVERY_MODULE.iter().chain([&"prewarm: true, lifetime: 0.1, bursts: [()], gravity: (1, 2)"]) {
        let program = compile(effect(text));
        let mut keys = Vec::new();
        paths(&program.effect().emitters, "emitters".into(), &mut keys);
        for (key, default) in keys.iter().filter_map(|key| Some((key, program.effect().parameter_default(key).ok()?))) {
            let mut patched = Simulation::new(&program, 1);
            patched.set_parameter(key, default).unwrap();
            assert_eq!(patched.program().effect(), program.effect(), "{key}");
            for value in [0.0, 0.5].map(|factor| times(default, factor)) {
                let mut compiled = Simulation::new(&program, 1);
                assert_eq!(patched.set_parameter(key, value), compiled.set_parameter(key, value));
                let [patched, compiled] = [&patched, &compiled].map(|simulation| {
                    let own = &simulation.program().0;
                    let text = format!("{:?}", (&own.emitters, &own.bounds.reach, own.warm_up, own.longest_step));
                    // Each compilation gives its meshes a new id.
                    text.split(" id: ").map(|part| part.trim_start_matches(char::is_numeric)).collect::<String>()
                });
                assert!(patched == compiled, "{key} = {value:?}");
            }
            patched.advance(FRAME);
            patched.draw();
            keys_tried += 1;
        }
    }
    assert!(keys_tried > 500, "{keys_tried}");
}

#[test]
fn changing_the_common_values_in_every_frame_allocates_nothing() {
    let mut simulation = after(&format!("{}, bursts: [()], color: (\"#f00\", \"#ff0\")", EVERY_MODULE[0]), 2.0);
    let fields = ["rate", "size", "speed", "color", "lifetime", "gravity", "shape.radius", "bursts[0].count"];
    let keys = fields.map(|field| format!("emitters[0].{field}"));
    let defaults = keys.each_ref().map(|key| simulation.program().effect().parameter_default(key).unwrap());
    let mut values: ParameterValues = keys.iter().cloned().zip(defaults).collect();
    let mut frame = |frame: u32| {
        for (key, default) in keys.iter().zip(defaults) {
            *values.get_mut(key).unwrap() = times(default, 0.3 + 0.01 * (frame % 7) as f32);
        }
        simulation.set_parameters(&values).unwrap();
        simulation.set_parameter(&keys[0], 100).unwrap();
        simulation.advance(FRAME);
        simulation.draw();
    };
    (0..300).for_each(&mut frame);
    assert_eq!(allocation_counter::measure(|| (300..600).for_each(frame)).count_total, 0);
}

#[test]
fn the_reach_holds_particles_that_were_born_with_earlier_values() {
    // The first change compiles, and the second patches.
    for earlier_changes in [0, 1] {
        let mut simulation = start("rate: 0, speed: 300, lifetime: 2, size: 40");
        let values = |speed: f32, lifetime: f32, gravity: f32| -> ParameterValues {
            let fields = [("speed", speed), ("lifetime", lifetime), ("gravity", gravity)];
            fields.into_iter().map(|(field, value)| (format!("emitters[0].{field}"), value.into())).collect()
        };
        (0..earlier_changes).for_each(|_| simulation.set_parameters(&values(300.0, 2.0, 0.0)).unwrap());
        simulation.emit(1);
        simulation.set_parameters(&values(1.0, 0.1, -500.0)).unwrap();
        run(&mut simulation, 1.9);
        assert!(simulation.reach().unwrap().contains_rect(geometry(&mut simulation).tight_bounds()));

        run(&mut simulation, 0.2);
        simulation.set_parameters(&values(1.0, 0.1, 0.0)).unwrap();
        assert!(simulation.reach().unwrap().size().y < 100.0);
    }
}

#[test]
fn a_driven_rate_of_zero_does_not_finish_the_effect() {
    let mut simulation = start("looping: false, duration: 2, lifetime: 0.1");
    simulation.set_parameter("emitters[0].rate", 0).unwrap();
    assert_eq!(run(&mut simulation, 1.0), []);
    simulation.set_parameter("emitters[0].rate", 100).unwrap();
    assert_eq!(run(&mut simulation, 0.5), []);
    assert_eq!(run(&mut simulation, 1.0), [Event::Finished]);
}

#[test]
fn values_outlast_an_edit_and_a_clone_has_its_own() {
    let mut fire = Simulation::new(&compile(read(FIRE)), 1);
    fire.set_parameter("heat", 100).unwrap();
    let clone = fire.clone();
    fire.set_parameter("heat", 0).unwrap();
    fire.set_program(&compile(read(&FIRE.replace("size: 4", "size: 7"))));
    assert_eq!([&played(&fire).size, &played(&clone).size], [&7.into(), &12.into()]);
}

#[test]
fn a_path_reaches_a_prop() {
    let mut simulation = Simulation::new(&compile(read("Effect(version: 1, emitters: [(rate: 0)], props: [()])")), 1);
    for x in [10.0, -30.0] {
        simulation.set_parameter("props[0].position.x", x).unwrap();
        let drawn = geometry(&mut simulation).bounds;
        assert!(drawn.center() == vec2(x, 0.0) && simulation.reach().unwrap().contains_rect(drawn));
    }
}

#[test]
fn a_module_that_is_off_is_not_driven() {
    let mut fire =
        Simulation::new(&compile(read(&FIRE.replace("force: ()", r#"force: (), off: ["force", "rate"]"#))), 1);
    fire.set_parameter("wind", Vec3::ONE).unwrap();
    assert_eq!((&played(&fire).force, &played(&fire).rate), (&None, &10.into()));
}

#[test]
fn a_wrong_key_or_value_is_named_and_changes_nothing() {
    let program = compile(read(FIRE));
    for (key, value, message) in [
        ("heet", ParameterValue::from(1), "heet is no parameter of the effect: did you mean `heat`?"),
        ("heat", Color::WHITE.into(), "heat is a colour, but must be a number"),
        ("heat", f32::NAN.into(), "heat must be finite"),
        ("emitters[1].rate", 1.into(), "emitters[1].rate names no emitter: the effect has 1"),
        ("emitters.flam.rate", 1.into(), "emitters.flam.rate names no emitter: did you mean `flame`?"),
        ("emitters[0].rat", 1.into(), "`rat` is no part of the Emitter: did you mean `rate`?"),
        ("emitters[0].noise.strength", 1.into(), "`noise` is left out"),
        ("emitters[0].space", 1.into(), "is no number, colour or vector"),
        ("emitters[0].color", 1.into(), "emitters[0].color is a number, but must be a colour"),
        ("props[0].color", 1.into(), "props[0].color names no prop: the effect has 0"),
        ("view.distance", 1.into(), "is no value of an emitter"),
    ] {
        let mut fire = Simulation::new(&program, 1);
        let error = fire.set_parameter(key, value).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!(fire.program().effect(), program.effect());

        let values = ParameterValues::from([(key.into(), value), ("zoom".into(), 2.into())]);
        assert_eq!(fire.set_parameters(&values).unwrap_err().to_string(), error);
        assert_eq!(played(&fire).size, 16.into());
    }
}

#[test]
fn a_wrong_declaration_is_named() {
    for (right, wrong, message) in [
        (
            "flame.rate",
            "flame.rat",
            r#"parameters["heat"].drives[0].path is `emitters.flame.rat`, which leads nowhere"#,
        ),
        ("(20, 100)", r##"("#f00", "#00f")"##, "which cannot be set to a colour"),
        ("(20, 100)", r##"(1, "#00f")"##, "drives[0].between must be two values of one type"),
        ("(0, 100)", "(5, 5)", "range must go from a smaller number"),
        ("default: 50", "default: (1, 2)", "range is only for a parameter that is a number"),
        (r#""zoom""#, r#""a.b""#, "must have a name, with no `.`"),
    ] {
        let error = read(&FIRE.replace(right, wrong)).validate().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn parameters_are_saved_as_they_were_read() {
    let effect = read(FIRE);
    assert_eq!(read(&ron::to_string(&effect).unwrap()), effect);
    assert_eq!(compile(effect.clone()).description(), &effect);
}
