use emberlay::{
    MaterialDesc,
    list::Source,
    particles::{Effect, Emitter},
};

use super::*;
use crate::{Attempt, FetchedFiles, Level, MemoryFiles, Pixels, Request};

fn png() -> Vec<u8> {
    Pixels { width: 2, height: 1, rgba: vec![255; 8], has_alpha: true }.to_png().unwrap()
}

fn effect_with(texture: &str) -> Vec<u8> {
    format!("(version: 1, emitters: [\n    (material: (texture: {texture:?})),\n])").into()
}

fn shares_texels(a: &Image, b: &Image) -> bool {
    matches!((&a.texture().source, &b.texture().source), (Source::Mips(a), Source::Mips(b)) if Arc::ptr_eq(a, b))
}

#[test]
fn a_file_is_loaded_once_however_it_is_named() {
    let files = MemoryFiles::new()
        .with("art/spark.png", png())
        .with("a.ron", effect_with("art/spark.png"))
        .with("fx/b.ron", effect_with(r"..\art\spark.png"));
    let mut loader = Loader::new(files);
    let (a, b) = (loader.effect_source("a.ron").unwrap(), loader.effect_source("fx/b.ron").unwrap());
    let image = a.resources.image(&"art/spark.png".into()).unwrap();

    assert!(shares_texels(&image, &b.resources.image(&r"..\art\spark.png".into()).unwrap()));
    assert!(Arc::ptr_eq(&a.effect, &loader.effect_source("fx/../a.ron").unwrap().effect));
    assert_eq!(loader.files_read(), ["a.ron", "art/spark.png", "fx/b.ron"].map(PathBuf::from));
    loader.clear();
    assert!(loader.files_read().is_empty());
    assert!(!shares_texels(&image, &loader.image("art/spark.png").unwrap()));
}

#[test]
fn a_missing_file_is_reported_where_it_is_named_and_is_watched() {
    let mut loader = Loader::new(MemoryFiles::new().with("fx/a.ron", effect_with("spark.png")));
    let error = loader.effect_source("fx/a.ron").unwrap_err();
    assert_eq!(error.to_string(), "fx/a.ron:2:26: emitters[0].material.texture: fx/spark.png: there is no such file");
    assert_eq!(error.missing_file(), Some(Path::new("fx/spark.png")));
    assert!(loader.files_read().contains(&"fx/spark.png".into()));
}

#[test]
fn a_built_in_name_is_never_a_file() {
    let mut loader = Loader::new(MemoryFiles::new().with("fx/a.ron", effect_with("builtin:nothing")));
    let error = loader.effect_source("fx/a.ron").unwrap_err();
    assert_eq!((error.kind(), error.root_cause().path()), (ErrorKind::Invalid, Path::new("builtin:nothing")));
    assert_eq!(loader.files_read(), [Path::new("fx/a.ron")]);
}

#[test]
fn a_converter_supplies_effects_and_some_of_their_resources() {
    struct Prefabs;
    impl Converter for Prefabs {
        fn accepts(&self, path: &Path) -> bool {
            path.extension().is_some_and(|extension| extension == "prefab")
        }

        fn convert(&self, path: &Path, files: &dyn Files) -> Result<Converted, Error> {
            files.read("fx/a.mat".as_ref()).map_err(|error| Error::io(path, &error))?;
            let emitter = |name: &str| Emitter::new().material(MaterialDesc::new().texture(AssetPath::from(name)));
            let mut converted = Converted::new(Effect::new([emitter("made"), emitter("spark.png")]));
            converted.resources.insert_image("made", Image::from_alpha8(3, 3, &[9; 9]).unwrap());
            converted.notes.push(Note::new(Level::Dropped, "Torch", "lights"));
            Ok(converted)
        }
    }
    let files = MemoryFiles::new().with("fx/a.mat", b"").with("fx/spark.png", png());
    assert_eq!(Loader::new(files.clone()).effect_source("fx/a.prefab").unwrap_err().kind(), ErrorKind::Unsupported);

    let mut loader = Loader::new(files).with_converter(Prefabs);
    let resources = loader.effect_source("fx/a.prefab").unwrap().resources;
    assert_eq!(["made", "spark.png"].map(|name| resources.image(&name.into()).unwrap().size().x), [3, 2]);
    assert_eq!(loader.notes()[0].to_string(), "dropped: Torch: lights");
    assert_eq!(loader.files_read(), ["fx/a.mat", "fx/a.prefab", "fx/spark.png"].map(PathBuf::from));
}

/// Later releases must still open this.
#[test]
fn the_version_1_effect_plays_and_saves_whole() {
    let files = MemoryFiles::new()
        .with("old.effect.ron", include_bytes!("../../fixtures/version-1.effect.ron"))
        .with("shader.wgsl", b"fn material(surface: Surface) -> vec4f { return surface.color; }");
    let asset = Loader::new(files).effect("old.effect.ron").unwrap_or_else(|error| panic!("{error}"));
    let effect = asset.effect();
    assert_eq!((effect.emitters.len(), effect.props.len(), effect.emitters[0].seed), (4, 2, Some(7)));

    let mut player = emberlay::effect::EffectPlayer::new(&asset);
    player.seek(1.0);
    assert!(player.particle_count() > 20, "{}", player.particle_count());

    let saved = Document::new("saved.effect.ron", crate::to_ron(effect).unwrap().as_bytes()).unwrap();
    assert_eq!(&saved.parse::<Effect>().unwrap(), effect);
}

fn emitter(fields: &str) -> (Result<Arc<Effect>, Error>, Vec<String>) {
    let text = format!("Effect(version: 1, emitters: [\n({fields})])");
    let mut loader = Loader::new(MemoryFiles::new().with("a.ron", text.into_bytes()));
    (loader.effect_source("a.ron").map(|source| source.effect), loader.notes().iter().map(Note::to_string).collect())
}

#[test]
fn a_list_of_values_is_a_curve_where_a_field_runs_over_something() {
    for (typed, meant) in [
        ("size_over_life: [1, 0]", "size_over_life: [(0, 1), (1, 0)]"),
        ("size_over_life: (x: [0, 2, 1])", "size_over_life: (x: [(0, 0), (0.5, 2), (1, 1)])"),
        (r##"color_over_life: ["#fff", (1, 0, 0)]"##, r##"color_over_life: [(0, "#fff"), (1, "#f00")]"##),
        ("color_over_life: (alphas: [255, 0])", "color_over_life: (alphas: [(0, 1), (1, 0)])"),
        ("trail: (width: [1, 0], color: [1, 0, 0])", r##"trail: (width: [(0, 1), (1, 0)], color: "#f00")"##),
        ("size_over_life: [[0, 1], [1, 0]]", "size_over_life: [(0, 1), (1, 0)]"),
        ("lifetime: [1, 2], size: [3, 4]", "lifetime: (1, 2), size: (3, 4)"),
    ] {
        assert_eq!(emitter(typed), (Ok(emitter(meant).0.unwrap()), vec![]), "{typed}");
    }
    let error = emitter("size_over_life: [1, 0], rte: 1").0.unwrap_err();
    let at = error.location().unwrap();
    assert_eq!((at.line, at.column, &at.excerpt[at.highlight.clone()]), (2, 26, "rte"));
}

#[test]
fn what_cannot_have_been_meant_has_a_note_at_its_place() {
    for (fields, words) in [
        ("bursts: [(time: 1)]", "dropped: a.ron:2:18: emitters[0].bursts[0].time: this burst never fires"),
        ("bursts: [(cycles: 20)]", "bursts[0].cycles: the last of these never fire"),
        ("bursts: [(count: 5000)]", "raise `max_particles`"),
        ("rate: 800, lifetime: (1, 2)", "raise `max_particles`"),
        ("shape: (radius: 50)", "add `kind: Circle`"),
        ("shape: (kind: Box, radius: 50)", "its size is its `scale`"),
        (r#"draw: (meshes: ["builtin:cube"])"#, "add `mode: Mesh`"),
        ("size_over_life: (1, 0)", "a.ron:2:18: emitters[0].size_over_life: a pair in round brackets"),
        (r##"color_over_life: ("#fff", "#fff0")"##, "a random mix"),
        ("size_over_life: [(0, 1), (100, 0)]", "run from 0 to 1"),
        ("size: [10, 0]", "two numbers are a random range here"),
        ("gravity: (0, -300)", "not a direction"),
        ("gravity: -9.81", "pulls up"),
        ("rotation: (0, 6.283)", "not radians"),
        ("rate: (1,000)", "as in 10000"),
    ] {
        let (effect, notes) = emitter(fields);
        assert!(effect.is_ok() && matches!(&notes[..], [note] if note.contains(words)), "{fields}: {notes:?}");
    }
    for fields in [
        "duration: 3, bursts: [(time: 2)]",
        "size: [10, 20], size_by_speed: (size: [1, 0])",
        "bursts: [(count: 5000)], max_particles: 200",
        r#"sub_emitters: [(emitter: "b")]), (name: "b", bursts: [(time: 2)]"#,
    ] {
        assert_eq!(emitter(fields).1, [""; 0], "{fields}");
    }
}

#[test]
fn an_error_carries_nothing_of_a_file_of_another_kind() {
    let deep = format!("hunter2 {}", "[".repeat(300));
    for text in ["hunter2 is it", "Key(hunter2: 1)", r#"{"version": 7, "key": "hunter2"}"#, &deep] {
        for name in ["notes.txt", "settings.ron", "a.gltf", "a.obj", "a.png"] {
            let mut loader = Loader::new(MemoryFiles::new().with(name, text.as_bytes().to_vec()));
            let errors = [loader.effect(name).err(), loader.model(name).err(), loader.image(name).err()];
            let shown = format!("{:?} {:?}", errors.map(Option::unwrap), loader.notes());
            assert!(!shown.contains("hunter2"), "{shown}");
        }
    }
    let error = Loader::new(MemoryFiles::new().with("a.effect.ron", b"hunter2 = 1")).effect("a.effect.ron");
    let message = "this is no effect file: one starts with `Effect(version: 1,`";
    assert_eq!(error.unwrap_err(), Error::new(ErrorKind::Invalid, "a.effect.ron", message));
}

#[test]
fn a_panic_in_a_decoder_is_an_error_of_its_file() {
    struct Brittle;
    impl Converter for Brittle {
        fn accepts(&self, path: &Path) -> bool {
            path.ends_with("a.fx")
        }

        fn convert(&self, _: &Path, _: &dyn Files) -> Result<Converted, Error> {
            panic!("hunter2")
        }
    }
    let mut loader = Loader::new(MemoryFiles::new().with("b.png", png())).with_converter(Brittle);
    let error = loader.effect("a.fx").unwrap_err().to_string();
    assert!(error.starts_with("a.fx: the file is damaged") && !error.contains("hunter2"), "{error}");
    assert!(loader.image("b.png").is_ok());
}

/// Runs a load to its end on files that arrive on request. Gives the result, and the files asked for in each pause.
fn fetching<T>(server: &MemoryFiles, files: &FetchedFiles, mut load: impl FnMut() -> T) -> (T, Vec<String>) {
    let mut pauses = Vec::new();
    loop {
        let requests = match files.attempt(&mut load) {
            Attempt::Done(result) => return (result, pauses),
            Attempt::Paused(requests) => requests,
        };
        let supply = |request| {
            let Request::File(path) = request else { panic!("only converters list folders") };
            files.supply_file(&path, server.read(&path).map(Cow::into_owned));
            path.to_string_lossy().replace('\\', "/")
        };
        pauses.push(requests.into_iter().map(supply).collect::<Vec<_>>().join(" "));
    }
}

#[test]
fn a_paused_effect_asks_for_all_its_files_at_once_and_keeps_what_it_has_decoded() {
    let effect = br#"(version: 1, emitters: [(material: (texture: "a.png")), (material: (texture: "b.png"))])"#;
    let server = MemoryFiles::new().with("fx/a.ron", effect).with("fx/a.png", png()).with("fx/b.png", png());
    let files = FetchedFiles::new();
    let mut loader = Loader::new(files.clone());
    assert_eq!(loader.effect("fx/a.ron").unwrap_err().kind(), ErrorKind::Pending);

    let (source, pauses) = fetching(&server, &files, || loader.effect_source("fx/a.ron"));
    assert_eq!(pauses, ["fx/a.ron", "fx/a.png fx/b.png"]);
    assert_eq!(source.unwrap().resources.image(&"b.png".into()).unwrap().size().x, 2);

    // With one image late, the other is read only in the first attempt.
    let files = FetchedFiles::new();
    files.supply_file("fx/a.ron", Ok(effect.into()));
    files.supply_file("fx/b.png", Ok(png()));
    let mut loader = Loader::new(files.clone());
    assert_eq!(loader.effect("fx/a.ron").unwrap_err().kind(), ErrorKind::Pending);
    files.supply_file("fx/b.png", Ok(b"no longer an image".into()));
    let (effect, pauses) = fetching(&server, &files, || loader.effect("fx/a.ron"));
    assert!(effect.is_ok() && pauses == ["fx/a.png"], "{pauses:?}");
}

#[test]
fn a_paused_model_ends_as_if_its_files_had_been_there() {
    let obj = b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 1/1 3/1 2/1";
    let mtl = b"newmtl a\nmap_Kd art/a.png\nnewmtl b\nmap_Kd gone.png";
    let server = MemoryFiles::new().with("a.obj", obj).with("a.mtl", mtl).with("art/a.png", png());
    let files = FetchedFiles::new();
    let mut loader = Loader::new(files.clone());
    let (model, pauses) = fetching(&server, &files, || loader.model("a.obj"));
    assert_eq!(pauses, ["a.obj", "a.mtl", "art/a.png gone.png"]);
    assert!(model.unwrap().data().parts[0].image.is_some());

    let mut at_once = Loader::new(server);
    at_once.model("a.obj").unwrap();
    assert_eq!((loader.notes(), loader.bytes_held()), (at_once.notes(), at_once.bytes_held()));
    assert_eq!(loader.notes().len(), 1);
}

#[test]
fn an_effect_that_is_inserted_again_and_again_is_counted_once() {
    let mut loader = Loader::new(MemoryFiles::new());
    let held = [(); 3].map(|()| {
        loader.insert_effect("a", emberlay::effect::Preset::Fire.effect(), emberlay::Resources::default()).unwrap();
        loader.effect("a").unwrap();
        loader.bytes_held()
    });
    assert!(held[0] > 0 && held == [held[0]; 3], "{held:?}");
}
