//! The program as a user runs it.

use std::{
    fs,
    io::Cursor,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};

const SCENE: &str = r##"Scene(version: 1, size: (40, 20), background: "#000", duration: 0.4, children: [
    Node(size: (10, 20), fill: "#f00", animate: (pos: (keys: [(0, (0, 0)), (1, (30, 0))]))),
])"##;
const EFFECT: &str =
    "Effect(version: 1, emitters: [(rate: 0, bursts: [(count: 9)], lifetime: 5, shape: (kind: Circle))])";

struct Folder(tempfile::TempDir);

struct Outcome {
    status: i32,
    out: String,
    messages: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("a.scene.ron", SCENE);
        folder.write("a.effect.ron", EFFECT);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn run(&self, line: &str) -> Outcome {
        self.run_with(line.split_whitespace())
    }

    fn run_with<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Outcome {
        self.run_command(Command::new(env!("CARGO_BIN_EXE_emberlay")).args(arguments))
    }

    fn run_in(&self, environment: &[(&str, &str)], line: &str) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_emberlay"));
        self.run_command(command.envs(environment.iter().copied()).args(line.split_whitespace()))
    }

    /// Writes `shaded.scene.ron`: a white square with this expression as its material.
    fn shade(&self, color: &str) {
        let image = r#"(path: "builtin:white", material: (shader: (path: "a.wgsl")))"#;
        self.write(
            "shaded.scene.ron",
            &format!("(version: 1, size: (8, 8), children: [(size: (8, 8), image: {image})])"),
        );
        self.write("a.wgsl", &format!("fn material(s: Surface) -> vec4f {{\nreturn {color}; }}"));
    }

    fn run_command(&self, command: &mut Command) -> Outcome {
        let output = command.current_dir(&self.0).output().unwrap();
        let [out, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code().unwrap(), out, messages }
    }

    fn render(&self, line: &str) {
        let outcome = self.run(&format!("render --backend cpu {line}"));
        assert_eq!((outcome.status, &*outcome.out, &*outcome.messages), (0, "", ""));
    }

    /// The size of a PNG, its number of frames, and the first of them.
    fn png(&self, name: &str) -> ((u32, u32), u32, Vec<u8>) {
        let mut reader = png::Decoder::new(Cursor::new(self.read(name))).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        (reader.info().size(), reader.info().animation_control.map_or(1, |control| control.num_frames), pixels)
    }
}

fn red_columns(pixels: &[u8], width: usize) -> Vec<usize> {
    (0..width).filter(|x| pixels[4 * x] > 127).collect()
}

#[test]
fn a_picture_has_the_time_and_size_that_were_asked_for() {
    let folder = Folder::new();
    folder.render("a.scene.ron -o a.png --time 0.5 --size 80x40");
    let (size, frames, pixels) = folder.png("a.png");
    assert_eq!((size, frames, red_columns(&pixels, 80)), ((80, 40), 1, (30..50).collect()));
    folder.render("a.scene.ron -o a.png --pixel-ratio 3 --background #0000");
    let (size, _, pixels) = folder.png("a.png");
    assert_eq!((size, red_columns(&pixels, 120).len(), pixels[4 * 119 + 3]), ((120, 60), 30, 0));
}

#[test]
fn timelines_take_orders_and_choose_the_default_times() {
    let folder = Folder::new();
    folder.write(
        "m.scene.ron",
        r##"(version: 1, size: (40, 20), background: "#000", children: [(size: (10, 20), fill: "#f00", motion: (
            flags: {"far": false}, values: {"gear": 0},
            timelines: [
                (name: "in", tracks: [(property: "pos.x", keys: [(0, 0), (1, 10)])]),
                (name: "near", tracks: [(property: "pos.x", keys: [(0, 10), (1, 20)])]),
                (name: "far", tracks: [(property: "pos.x", keys: [(0, 10), (1, 30)])]),
            ],
            transitions: [(to: "far", trigger: "go", when: [Is("far"), Above("gear", 1)]), (to: "near", trigger: "go")],
        ))])"##,
    );
    for (options, left) in [
        ("", 10),
        ("--trigger go@2", 20),
        ("--trigger go@2 --time 2.5", 15),
        ("--trigger go@2 --time 1.9", 10),
        ("--trigger go --set far=true --set gear=2", 30),
        ("--trigger go --set far=true --set gear=2@0.5 --time 3", 20),
        ("--state far --time 0.25", 15),
    ] {
        folder.render(&format!("m.scene.ron -o a.png {options}"));
        assert_eq!(red_columns(&folder.png("a.png").2, 40)[0], left, "{options}");
    }
    for (options, frames) in [("", 3), ("--trigger go@4", 11), ("--trigger go@4 --time 3", 5)] {
        folder.render(&format!("m.scene.ron -o a.apng --fps 2 {options}"));
        assert_eq!(folder.png("a.apng").1, frames, "{options}");
    }
    for (options, status, words) in [
        ("--trigger goo@9 --time 1", 1, r#"did you mean "go"?"#),
        ("--set far=1", 1, r#"no value has the name "far""#),
        ("--set gear=NaN", 2, "like hover=true"),
        ("--state far@soon", 2, "after the @"),
    ] {
        let outcome = folder.run(&format!("render m.scene.ron -o b.png {options}"));
        assert!(outcome.status == status && outcome.messages.contains(words), "{}", outcome.messages);
    }
}

#[test]
fn ready_scenes_and_effects_are_rendered_by_name() {
    let folder = Folder::new();
    for name in ["toast", "fire"] {
        folder.render(&format!("preset:{name} -o a.png --size 60x30 --background #0000"));
        assert!(folder.png("a.png").2.chunks(4).filter(|pixel| pixel[3] > 200).count() > 50, "{name}");
    }
    let outcome = folder.run("render preset:tost -o a.png");
    assert!(outcome.status == 1 && outcome.messages.contains("toast, sparkle"), "{}", outcome.messages);
}

#[test]
fn motion_files_are_checked_and_not_drawn() {
    let folder = Folder::new();
    folder.write("m/good.motion.ron", r#"Motion(version: 1, timelines: [(name: "open"), (name: "idle")])"#);
    folder.write(
        "m/bad.motion.ron",
        r#"Motion(version: 1, timelines: [(name: "open")], transitions: [(to: "opne", trigger: "go")])"#,
    );
    let outcome = folder.run("check m");
    assert!(
        outcome.status == 1 && outcome.out.ends_with("good.motion.ron: ok, 2 timelines\n  states: open, idle\n"),
        "{}",
        outcome.out
    );
    assert!(outcome.messages.contains("bad.motion.ron:1:") && outcome.messages.contains(r#"did you mean "open"?"#));
    assert!(folder.run("render m/good.motion.ron -o a.png").messages.contains("nothing to draw"));
}

#[test]
fn each_kind_of_animation_has_its_frames() {
    let folder = Folder::new();
    for output in ["a.apng", "b.png --duration 0.2", "a.gif", "new/f_%02d.png"] {
        folder.render(&format!("a.scene.ron --fps 10 -o {output}"));
    }
    assert_eq!((folder.png("a.apng").1, folder.png("b.png").1), (4, 2));
    assert_eq!(gif::Decoder::new(&folder.read("a.gif")[..]).unwrap().into_iter().count(), 4);
    assert_eq!(folder.path("new").read_dir().unwrap().count(), 4);
    assert_eq!(red_columns(&folder.png("new/f_04.png").2, 40), Vec::from_iter(9..19));
}

#[test]
fn an_animation_that_browsers_would_slow_down_is_refused() {
    let folder = Folder::new();
    for output in ["a.apng --fps 100", "a.png --duration 0.1 --fps 240", "a.gif --fps 120"] {
        let outcome = folder.run(&format!("render a.scene.ron --backend cpu -o {output}"));
        assert!(outcome.status == 1 && outcome.messages.contains("numbered frames"), "{}", outcome.messages);
    }
    for output in ["a.apng --fps 90", "a.png --fps 120", "frames/ --fps 120 --duration 0.02"] {
        folder.render(&format!("a.scene.ron -o {output}"));
    }
}

#[test]
fn a_shorter_render_removes_its_own_later_frames_and_no_other_file() {
    let folder = Folder::new();
    folder.render("a.scene.ron -o f/%d.png --fps 10 --duration 0.7");
    folder.render("a.scene.ron -o f/8.png");
    folder.write("f/4.png", "someone's own");
    fs::rename(folder.path("f/5.png"), folder.path("f/99.png")).unwrap();
    folder.write("b.scene.ron", r#"(version: 1, size: (8, 8), children: [(image: "f/6.png")])"#);
    let outcome = folder.run("render b.scene.ron --backend cpu -o f/%d.png --fps 10 --duration 0.2");
    assert!(outcome.status == 0 && outcome.messages.contains("4.png is named as a later"), "{}", outcome.messages);
    let left: Vec<_> = (1..100).filter(|number| folder.path(&format!("f/{number}.png")).exists()).collect();
    assert_eq!(left, [1, 2, 4, 6, 8, 99]);
}

#[cfg(unix)]
#[test]
fn a_replaced_output_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    folder.write("A.prefab", "%YAML 1.1\n--- !u!1 &1\nGameObject:\n  m_Name: A\n  m_Component:\n  - component: {fileID: 2}\n--- !u!4 &2\nTransform:\n  m_GameObject: {fileID: 1}\n");
    let outputs = [("a.gif", 0o600), ("stats.json", 0o664), ("f/0001.png", 0o440), ("fx/A.effect.ron", 0o750)];
    for (name, mode) in outputs {
        folder.write(name, "old");
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    folder.render("a.scene.ron -o a.gif --stats stats.json");
    folder.render("a.scene.ron -o f/ --fps 2");
    assert_eq!(folder.run("import A.prefab -o fx --force").status, 0);
    for (name, mode) in outputs {
        assert_eq!(folder.path(name).metadata().unwrap().permissions().mode() & 0o777, mode, "{name}");
        assert_ne!(folder.read(name), b"old", "{name}");
    }
}

#[test]
fn custom_shaders_are_drawn_by_any_adapter_or_not_at_all() {
    let folder = Folder::new();
    folder.shade("vec4f(0.0, 1.0, 0.0, 1.0)");
    let line = "render shaded.scene.ron -o a.png";
    let outcome = folder.run_in(&[("WGPU_BACKEND", "noop")], line);
    assert!(outcome.status == 1 && outcome.messages.contains("--backend cpu draws it without"), "{}", outcome.messages);
    assert!(!folder.path("a.png").exists());
    assert_eq!(folder.run(&format!("{line} --backend cpu")).status, 0);
    assert_eq!(folder.png("a.png").2[..4], [255; 4]);
    if emberlay_wgpu::Offscreen::new().is_ok() {
        assert_eq!(folder.run(line).status, 0);
        assert_eq!(folder.png("a.png").2[..4], [0, 255, 0, 255]);
    }
}

#[test]
fn a_custom_filter_is_checked_and_takes_any_adapter() {
    let folder = Folder::new();
    let node = r##"(anchor: Fill, fill: "#f00", filters: [Custom(path: "a.wgsl")])"##;
    folder.write("a.scene.ron", &format!("(version: 1, size: (8, 8), children: [{node}])"));
    let filter = |color: &str| format!("fn filtered(pixel: Pixel) -> vec4f {{\nreturn {color}; }}");
    folder.write("a.wgsl", &filter("colour"));
    let outcome = folder.run("check a.scene.ron");
    assert!(outcome.status == 1 && outcome.messages.contains("a.wgsl:2:8"), "{}", outcome.messages);

    folder.write("a.wgsl", &filter("picture(pixel.position).grba"));
    if emberlay_wgpu::Offscreen::new().is_ok() {
        assert_eq!(folder.run("render a.scene.ron -o a.png").status, 0);
        assert_eq!(folder.png("a.png").2[..4], [0, 255, 0, 255]);
    }
}

#[test]
fn check_notes_a_shader_that_webgl2_cannot_compile() {
    let folder = Folder::new();
    folder.shade("vec4f(ldexp(s.uv.x, i32(s.time)))");
    let outcome = folder.run("check shaded.scene.ron");
    assert!(
        outcome.status == 0 && outcome.out.contains("a.wgsl:2:14: it does not compile on WebGL2"),
        "{}",
        outcome.out
    );
}

#[test]
fn a_shader_that_the_device_refuses_is_named_and_fails_no_frame_of_the_renderer() {
    // Without a desktop OpenGL to use, wgpu takes Mesa's OpenGL ES.
    let gles = [("WGPU_BACKEND", "gl"), ("MESA_GL_VERSION_OVERRIDE", "2.1"), ("MESA_GLES_VERSION_OVERRIDE", "3.0")];
    let folder = Folder::new();
    folder.shade("vec4f(0.0, ldexp(1.0, i32(s.time)), 0.0, 1.0)");
    let outcome = folder.run_in(&gles, "render shaded.scene.ron -o a.png");
    match outcome.status {
        // Another driver, which ignores those settings.
        0 => assert_eq!(folder.png("a.png").2[..4], [0, 255, 0, 255]),
        _ if outcome.messages.contains("no GPU was found") => assert!(std::env::var_os("CI").is_none()),
        _ => assert!(outcome.messages.contains("a.wgsl does not compile on this GPU"), "{}", outcome.messages),
    }
}

#[test]
fn no_message_quotes_a_file_of_another_kind() {
    let folder = Folder::new();
    folder.write("notes.txt", "hunter2 is the word\nKd hunter2\nv hunter2");
    folder.write("a.obj", "mtllib notes.txt\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    for (name, fields) in [
        ("effect", r#"children: [(effect: "../notes.txt")]"#),
        ("shader", r#"children: [(mesh: (ring: 0, material: (shader: (path: "../notes.txt"))))]"#),
        ("font", r#"fonts: ["../notes.txt"]"#),
        ("image", r#"children: [(image: "../notes.txt")]"#),
        ("mesh", r#"children: [(mesh: "../notes.txt")]"#),
        ("library", r#"children: [(model: "../a.obj")]"#),
    ] {
        folder.write(&format!("theirs/{name}.scene.ron"), &format!("(version: 1, {fields})"));
    }
    let outcome = folder.run("check theirs --json");
    assert!(outcome.messages.contains("5 of 6 files"), "{}", outcome.messages);
    assert!(!outcome.out.contains("hunter2") && !outcome.messages.contains("hunter2"), "{}", outcome.out);
}

#[test]
fn a_bare_effect_follows_its_seed_and_is_counted() {
    let folder = Folder::new();
    let [first, again, other] = [1, 1, 2].map(|seed| {
        folder.render(&format!("a.effect.ron -o a.png --time 0.5 --size 64x64 --seed {seed} --stats stats.json"));
        folder.read("a.png")
    });
    assert!(first == again && first != other);
    assert_eq!(
        serde_json::from_slice::<Value>(&folder.read("stats.json")).unwrap(),
        json!({ "backend": "cpu", "emitters": 1, "particles": 9, "draw_calls": 1, "passes": 1, "uploaded_bytes": 0 })
    );
}

#[test]
fn a_failure_has_its_status_and_message_and_touches_no_output() {
    let folder = Folder::new();
    folder.write("out.gif", "old");
    folder.write("bad.scene.ron", "Scene(version: 1, children: [\n    Node(opacty: 1),\n])");
    folder.write("bad.effect.ron", "Effect(version: 1, emitters: [(lifetime: -1)])");
    folder.write("names.scene.ron", r#"(version: 1, children: [(effect: "bad.effect.ron")])"#);
    folder.write(
        "shader.scene.ron",
        r#"(version: 1, children: [(mesh: (ring: 0, material: (shader: (path: "a.wgsl"))))])"#,
    );
    folder.write("a.wgsl", "\nfn material(surface: Surface) -> vec4f { return nothing; }");
    for (arguments, status, words) in [
        ("bad.scene.ron", 1, "bad.scene.ron:2:10: children[0]"),
        ("bad.scene.ron", 1, "`opacity`"),
        ("names.scene.ron", 1, "bad.effect.ron:1:42: emitters[0].lifetime"),
        ("shader.scene.ron", 1, "a.wgsl:2:49"),
        ("gone.scene.ron", 1, "no such file"),
        ("a.wgsl", 1, "the input must be"),
        ("a.scene.ron --stats a.wgsl/stats.json", 1, "cannot write"),
        ("a.scene.ron --stats stats/", 1, "it is a folder"),
        ("a.scene.ron --stats ./a.scene.ron", 1, "the input is made from it"),
        ("a.scene.ron --stats out.gif", 1, "two outputs"),
        ("a.scene.ron --size 16000x16000", 1, "the limit"),
        ("a.scene.ron --duration 3600", 1, "the limit is 36000"),
        ("a.scene.ron --size 0x5", 2, "800x600"),
        ("a.scene.ron --time -1", 2, "from 0 to"),
        ("a.scene.ron --fps NaN", 2, "from 0.1 to"),
    ] {
        let outcome = folder.run(&format!("render {arguments} -o out.gif --backend cpu"));
        assert!(outcome.status == status && outcome.messages.contains(words), "{arguments}: {}", outcome.messages);
        assert_eq!((folder.read("out.gif"), folder.path("").read_dir().unwrap().count()), (b"old".into(), 8));
    }
}

#[test]
fn paths_are_relative_to_the_file_and_may_hold_anything() {
    let folder = Folder::new();
    folder.write("界面 ui/火 花.EFFECT.RON", EFFECT);
    folder
        .write("界面 ui/in/b.scene.ron", r#"(version: 1, size: (8, 8), children: [(effect: "..\\火 花.EFFECT.RON")])"#);
    assert_eq!(folder.run_with(["render", "界面 ui/in/b.scene.ron", "-o", "图 1.PNG", "--backend", "cpu"]).status, 0);
    assert_eq!(folder.png("图 1.PNG").0, (8, 8));
}

#[test]
fn check_goes_on_after_a_bad_file_and_gives_a_line_for_each() {
    let folder = Folder::new();
    folder.write("0 bad/x.scene.ron", "Scene(");
    folder.write("font.scene.ron", r#"(version: 1, children: [(text: (content: "a", font: "No \"Such\" Sans"))])"#);
    folder.write("settings.ron", "not one of ours");
    let outcome = folder.run("check . --json");
    let lines: Vec<Value> = outcome.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let summary: Vec<_> =
        lines.iter().map(|line| json!([line["ok"], line["emitters"], line["notes"][0]["level"]])).collect();
    assert_eq!(json!(summary), json!([[false, 0, null], [true, 1, null], [true, 0, null], [true, 0, "missing"]]));
    assert!(outcome.status == 1 && outcome.messages.contains("1 of 4 files"), "{}", outcome.messages);
    assert_eq!(folder.run("check a.effect.ron").out, "a.effect.ron: ok, 1 emitter\n");
}

#[test]
fn check_lists_states_and_groups_like_notes() {
    let folder = Folder::new();
    let motion = r#"(timelines: [(name: "idle"), (name: "open")], transitions: [(to: "open", trigger: "go")])"#;
    let texts = ["a", "b", "c", "d"].map(|font| format!(r#"(motion: {motion}, text: (content: "a", font: "{font}"))"#));
    folder.write("b.scene.ron", &format!("(version: 1, children: [{}])", texts.join(", ")));
    assert!(folder.run("check b.scene.ron").out.contains("\n  states: idle, open\n  triggers: go\n"));
    for (options, notes) in [("", 1), ("--all", 4)] {
        let line: Value =
            serde_json::from_str(&folder.run(&format!("check b.scene.ron --json {options}")).out).unwrap();
        assert_eq!(json!([line["states"], line["triggers"]]), json!([["idle", "open"], ["go"]]));
        assert_eq!(line["notes"].as_array().unwrap().len(), notes, "{line}");
    }
}

#[test]
fn an_effect_that_shows_nothing_says_why() {
    let folder = Folder::new();
    folder.write("b.effect.ron", "Effect(version: 1, emitters: [(size: 0)])");
    let why = "nothing shows: its particles have a size of 0";
    assert!(folder.run("check b.effect.ron").out.contains(why));
    assert!(folder.run("render b.effect.ron -o b.png --backend cpu").messages.contains(why));
    assert_eq!(folder.run("render a.effect.ron -o b.png --backend cpu").messages, "");
}

#[test]
fn check_goes_on_after_a_damaged_image_or_model() {
    let folder = Folder::new();
    for (field, name, content) in [
        ("image", "0.tif", "II*\0\x08\0\0\0"),
        ("image", "1.psd", "8BPS\0\x01"),
        ("model", "2.glb", "glTF\x02\0\0\0\0\0\0\0"),
        ("model", "3.fbx", "Kaydara FBX Binary  \0"),
        ("model", "4.obj", "mtllib 4.obj\nnewmtl a\nKd 0.3\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"),
    ] {
        folder.write(&format!("art/{name}"), content);
        folder.write(&format!("art/{name}.scene.ron"), &format!("(version: 1, children: [({field}: {name:?})])"));
    }
    let outcome = folder.run("check art");
    assert!(outcome.status == 1 && outcome.out.ends_with("4.obj.scene.ron: ok, 0 emitters\n"), "{}", outcome.out);
    assert!(outcome.messages.contains("4 of 5 files") && !outcome.messages.contains("panic"), "{}", outcome.messages);
}

#[test]
fn the_demo_needs_no_files() {
    let folder = Folder::new();
    assert_eq!(folder.run("demo -o demo.png --size 200x120 --backend cpu --stats stats.json").status, 0);
    assert!(serde_json::from_slice::<Value>(&folder.read("stats.json")).unwrap()["particles"].as_u64().unwrap() > 300);
}

#[test]
fn help_and_completions_know_the_commands() {
    let folder = Folder::new();
    assert!(folder.run("render --help").out.contains("Examples:"));
    assert!(folder.run("completions fish").out.contains("color-space"));
    assert_eq!(folder.run("paint").status, 2);
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn code_blocks(page: &str, language: &str) -> Vec<String> {
    let page = fs::read_to_string(repository().join("docs").join(page)).unwrap().replace("\r\n", "\n");
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language));
    blocks.map(String::from).collect()
}

#[test]
fn every_example_loads_with_nothing_missing_and_is_in_the_gallery() {
    let examples = repository().join("examples");
    let outcome = Folder::new().run_with(["check", "--json", examples.to_str().unwrap()]);
    assert_eq!((outcome.status, &*outcome.messages), (0, ""));
    let gallery = fs::read_to_string(repository().join("docs/gallery.md")).unwrap();
    for line in outcome.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let name = Path::new(line["path"].as_str().unwrap()).file_name().unwrap().to_str().unwrap();
        assert_eq!(line["notes"], json!([]), "{name}");
        assert!(!name.ends_with(".scene.ron") || gallery.contains(name), "{name} is new: run `cargo xtask gallery`");
    }
}

#[test]
fn the_manuals_scenes_load() {
    let (folder, blocks) = (Folder::new(), ["scenes.md", "motion.md"].map(|page| code_blocks(page, "ron")).concat());
    assert!(blocks.len() > 5);
    let examples = repository().join("examples").to_str().unwrap().replace('\\', "/");
    for block in blocks {
        let block =
            block.replace("\"art/", &format!("\"{examples}/art/")).replace("\"fx/", &format!("\"{examples}/fx/"));
        let whole = block.trim_start().starts_with("Scene");
        folder.write("b.scene.ron", &if whole { block } else { format!("(version: 1, children: [{block}])") });
        let outcome = folder.run("check b.scene.ron");
        assert_eq!((outcome.status, &*outcome.messages), (0, ""));
    }
}

#[test]
fn the_manuals_commands_are_well_formed() {
    let (folder, blocks) = (Folder::new(), code_blocks("cli.md", "sh").concat());
    let commands: Vec<_> = blocks.lines().filter_map(|line| line.strip_prefix("emberlay ")).collect();
    let on_files: Vec<_> =
        commands.iter().filter(|line| line.starts_with("render") || line.starts_with("check")).collect();
    assert!(on_files.len() > 5);
    for command in on_files {
        // Their inputs are not there, which is status 1, unless they are ready ones. A mistake in the arguments would be 2.
        let outcome = folder.run(&command.split(" >").next().unwrap().replace('\'', ""));
        assert_eq!(outcome.status, i32::from(!command.contains("preset:")), "{command}: {}", outcome.messages);
    }
}

#[test]
fn a_run_with_no_desktop_prints_nothing_about_one() {
    let outcome = Folder::new().run_in(&[("XDG_RUNTIME_DIR", "")], "render a.scene.ron -o a.png");
    assert_eq!(outcome.status, 0);
    assert!(!outcome.messages.contains("XDG_RUNTIME_DIR"), "{}", outcome.messages);
}
