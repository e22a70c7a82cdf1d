use crate::*;

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
}

fn read(fields: &str) -> Result<Effect, String> {
    let text = format!("Effect(version: 1, emitters: [Emitter({fields})])");
    let effect: Effect = options().from_str(&text).map_err(|error| error.to_string())?;
    effect.validate().map_err(|error| error.to_string())?;
    Ok(effect)
}

#[test]
fn a_file_and_the_builder_say_the_same() {
    let file = r##"name: "sparks", position: (0, 5, 0), rate: 40, bursts: [(time: 0, count: 12)], lifetime: (1, 2),
        speed: 0, size: 20, color: "#ffcc66", size_over_life: [(0, 1), (1, 0)], shape: (kind: Cone, angle: 30),
        material: (texture: "spark.png", blend: Additive)"##;
    let built = Emitter::named("sparks")
        .position((0.0, 5.0, 0.0))
        .rate(40)
        .bursts([Burst::at(0.0, 12)])
        .lifetime(1.0..2.0)
        .speed(0)
        .size(20.0)
        .color(Color::hex(0xffcc66))
        .size_over_life([(0.0, 1.0), (1.0, 0.0)])
        .shape(Shape::cone(30.0, 10.0))
        .material(MaterialDesc::new().texture("spark.png").blend(Blend::Additive));
    assert_eq!(read(file), Ok(built.into()));
}

#[test]
fn every_short_form_is_saved_as_it_was_written() {
    for fields in [
        "",
        "speed:(1.0,2.0)",
        "speed:[(0.0,1.0),(0.5,2.0,0.0),(1.0,0.0,inf,-1.0)]",
        "speed:[(time:0.0,value:1.0,out_slope:2.0,out_weight:0.5),(1.0,0.0)]",
        "speed:([(0.0,1.0),(1.0,0.0)],[(0.0,2.0)])",
        "size:(x:(1.0,2.0),y:3.0),rotation:(0.0,360.0),spin:(x:1.0)",
        "size:(x:1.0),force:(linear:(y:-3.0))",
        "color:(2.0,0.3,0.0,1.0)",
        r##"color:("#ff0000",(2.0,0.3,0.0,1.0))"##,
        r##"color:[(0.0,"#ff0000"),(1.0,(2.0,0.3,0.0,1.0))]"##,
        r##"color:(colors:[(0.0,"#ff0000")],alphas:[(0.0,1.0),(1.0,0.0)],stepped:true)"##,
        r##"color:([(0.0,"#ff0000"),(1.0,"#00ff00")],(alphas:[(0.0,1.0)]))"##,
        r##"color:(random:[(0.0,"#ff0000"),(1.0,"#00ff00")])"##,
        r##"color:(pick:["#ff0000","#00ff00"])"##,
        "noise:(),sheet:(grid:(4,2),row:Only(1),timing:Fps(12.0)),material:(blend:Additive)",
    ] {
        let saved = options().to_string(&read(fields).unwrap()).unwrap();
        assert_eq!(saved, format!("(version:1,emitters:[({fields})])"));
    }
}

#[test]
fn a_bad_field_is_named_with_what_it_allows() {
    for (fields, message) in [
        ("lifetime: -1", "emitters[0].lifetime is -1, but must be above 0 seconds"),
        ("lifetime: (0, 0)", "emitters[0].lifetime is 0, but must be above 0 seconds"),
        ("speed: (1, NaN)", "emitters[0].speed is NaN, but must be a finite number"),
        ("bursts: [(), (probability: 2)]", "emitters[0].bursts[1].probability is 2, but must be from 0 to 1"),
        ("size: [(1, 0), (0, 1)]", "size is a list with time 0 after time 1, but must be in order of time"),
        ("shape: (kind: Mesh)", "emitters[0].shape.mesh is left out"),
        ("sheet: (grid: (100, 100))", "sheet is 10000 frames, but must be at most 4096"),
        (r#"sub_emitters: [(emitter: "x")]"#, r#"sub_emitters[0].emitter is "x", but must be the name of exactly"#),
        (r#"name: "x", sub_emitters: [(emitter: "x")]"#, "does not lead back"),
        ("attraction: (easing: Step)", "attraction.easing is Step, but must be Linear, QuadIn"),
        (
            r#"off: ["noize"]"#,
            "emitters[0].off[0] names no module: noize is no part of the Emitter: did you mean `noise`?",
        ),
        (r#"draw: (mode: Mesh, meshes: ["a"]), off: ["draw.meshes"]"#, "draw.meshes is left out"),
        ("size: (w: 1)", "`w`"),
        ("speed: (1, 2, 3)", "a range such as (1, 2)"),
        ("lifetim: 1", "`lifetim`"),
    ] {
        let error = read(fields).unwrap_err();
        assert!(error.contains(message), "{fields}: {error}");
    }
    assert!(options().from_str::<Effect>("(emitters: [])").unwrap_err().to_string().contains("version"));
}

#[test]
fn what_people_type_is_read_as_it_was_meant() {
    for (typed, meant) in [
        ("scale: 2, position: (3, 4)", "scale: (2, 2, 2), position: (3, 4, 0)"),
        ("shape: (scale: (80, 40))", "shape: (scale: Vec3(80, 40, 1))"),
        ("color: (alphas: [(0, 255), (0.5, 51), (1, 0)])", "color: (alphas: [(0, 1), (0.5, 0.2), (1, 0)])"),
        ("color: (alphas: [(0, 100), (1, 25)])", "color: (alphas: [(0, 1), (1, 0.25)])"),
        ("color: [(0, (255, 0, 0, 1)), (1, (0, 0, 255, 0))]", r##"color: [(0, "#f00"), (1, "#00f0")]"##),
    ] {
        assert_eq!(read(typed).unwrap(), read(meant).unwrap(), "{typed}");
    }
}

#[test]
fn every_named_file_is_listed() {
    let fields = r#"shape: (image: "a"), draw: (meshes: ["b"]), mask: (image: "c"), trail: (material: (texture: "d")),
        material: (dissolve: (map: "e"), shader: (path: "f", textures: ["g"]))"#;
    let effect = read(fields).unwrap();
    let mut names: Vec<_> = effect.assets().map(|(_, path)| path.as_str()).collect();
    names.sort_unstable();
    assert_eq!(names.concat(), "abcdefg");
}

#[test]
fn a_module_that_is_off_keeps_its_values_and_plays_as_if_left_out() {
    let fields = r#"noise:(frequency:0.5),size_over_life:[(0.0,1.0)],material:(blend:Additive,dissolve:(map:"a"))"#;
    let fields = format!(r#"{fields},off:["noise","size_over_life","material.dissolve","trail.width"]"#);
    let program = Program::new(read(&fields).unwrap()).unwrap();
    assert_eq!(program.effect(), &read("material: (blend: Additive)").unwrap());
    assert_eq!(options().to_string(program.description()).unwrap(), format!("(version:1,emitters:[({fields})])"));
}

#[test]
fn a_version_1_flight_keeps_its_quadratic_ease() {
    let ease = |fields| read(fields).unwrap().emitters[0].attraction.as_ref().unwrap().easing;
    assert_eq!(["attraction: ()", "attraction: (easing: In)"].map(ease), [Ease::QuadIn; 2]);
}
