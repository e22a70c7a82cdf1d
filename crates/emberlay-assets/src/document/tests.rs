use emberlay_particles::{Blend, Color, MaterialDesc};
use serde::{Deserialize, Serialize};

use super::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Sheet {
    version: u32,
    #[serde(default)]
    title: String,
    #[serde(default)]
    materials: Vec<MaterialDesc>,
    #[serde(default)]
    points: Vec<(f32, f32)>,
}

fn read(bytes: &[u8]) -> Result<Sheet, Error> {
    let document = Document::new("a.ron", bytes)?;
    document.check_version(1)?;
    document.parse()
}

#[test]
fn files_read_the_same_however_they_are_saved() {
    let clean = read(b"Sheet(version: 1,\nmaterials: [Material(texture: Some(\"a\"), intensity: 2.0)])").unwrap();
    let saved = "\u{feff}// 火 (\r\n(version: 1,\r\n materials: [(texture: \"a\", /* ] */ intensity: 2,)])\r\n";
    assert_eq!(read(saved.as_bytes()).unwrap(), clean);
    for line_end in ["\r\n", "\r"] {
        let saved = "// Two lines.\n(version: 1, title: \"a\nb\")".replace('\n', line_end);
        assert_eq!(read(saved.as_bytes()).unwrap().title, "a\nb");
    }
}

#[test]
fn errors_give_place_field_and_cure() {
    let cases = [
        ("blnd: Alpha", "2:2: materials[1].blnd: unknown field `blnd`: did you mean `blend`?"),
        ("blend: additive", "2:9: materials[1].blend: unknown choice `additive`: did you mean `Additive`?"),
        ("wrap: Zzz", "2:8: materials[1].wrap: unknown choice `Zzz`: the choices are Clamp, Repeat, Mirror"),
        ("cutoff: \"x\"", "2:10: materials[1].cutoff: expected a number, found `\"x\"`"),
        ("tiling: (1, x)", "2:14: materials[1].tiling: expected a number, found `x`"),
        ("cutoff: 1 blend: Alpha", "2:12: materials[1].cutoff: expected a comma or a closing bracket, found `blend`"),
        ("tiling: (1，2)", "2:12: materials[1].tiling: found `，` (U+FF0C)"),
        ("cutoff: 1,\u{3000}blend: Alpha", "2:12: materials[1]"),
        ("cutoff: 1, cutoff: 2", "2:13: materials[1].cutoff: the field `cutoff` is given twice"),
        ("tint: (1, -1, 1)", "2:8: materials[1].tint: a colour's channels must be finite and at least 0"),
        ("texture: \"火\", tint: \"red\"", "2:22: materials[1].tint: \"red\" is not a colour"),
        (r#"texture: "art\spark.png""#, "2:11: materials[1].texture: a backslash in text starts an escape"),
        ("cutoff: 0,5", "2:10: materials[1].cutoff: a comma ends the value: write 0.5 with a decimal point"),
        ("intensity: 10,000", "2:13: materials[1].intensity: a comma ends the value: write 10000 with no comma"),
        ("intensity: 1, 2", "2:13: materials[1].intensity: a comma ends the value: a pair goes in brackets"),
        ("tiling: (1,5, 2)", "2:16: materials[1].tiling: expected fewer numbers (a comma is no decimal point)"),
        ("texture: a.png", "2:11: materials[1].texture: found `a.png`, but a path goes in double quotes"),
        ("cutoff: 50%", "2:10: materials[1].cutoff: found `50%`, but write a share"),
        ("cutoff: 0.5f", "2:10: materials[1].cutoff: found `0.5f`, but a number has no unit"),
        ("tint: #fff", "2:8: materials[1].tint: found `#fff`, but a colour goes in double quotes"),
        ("tint: Red", "2:8: materials[1].tint: expected a colour such as \"#ffcc66\" or (1, 0.8, 0.4, 1), found `Red`"),
        ("texture: 'a.png'", "2:11: materials[1].texture: found `'a.png'`, but text goes in double quotes"),
        ("shader: \"a.wgsl\"", "2:10: materials[1].shader: expected fields in round brackets, as in `(path:"),
        ("tiling: [1, 2]", "2:10: materials[1].tiling: expected two numbers in round brackets"),
        ("dissolve: (amount: 1, cutoff: 1", "2:34: this `]` does not close the `(` of line 2"),
        ("texture: \"a, tint: \"#fff\"", "2:11: the text has no closing quote"),
    ];
    for (fields, expected) in cases {
        let error = read(format!("(version: 1, materials: [(),\r\n({fields})])").as_bytes()).unwrap_err();
        assert!(error.to_string().starts_with(&format!("a.ron:{expected}")), "{error}");
    }
}

#[test]
fn faults_of_the_whole_file_are_named() {
    let utf16: Vec<u8> = "\u{feff}(version: 1)".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], &str); 8] = [
        (b"(version: 1,\nmaterials: [(tiling:", "2:20: the file ends before the `(` of line 2 is closed"),
        (b"(shiny: true, version: 2)", "upgrade Emberlay"),
        (b"(version: 1.5)", "1:11: version: expected a whole number, found `1.5`"),
        (b"()", "the field `version` is missing"),
        (b"", "found the end of the file"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (&utf16, "UTF-16"),
        (&[b'['; 100_000], "nested more than"),
    ];
    for (bytes, expected) in cases {
        let error = read(bytes).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_long_line_gives_a_short_message() {
    let points = "(1, 2), ".repeat(5000);
    let text = format!("(version: 1, points: [{points}\"\u{1b}{}\", {points}])", "火".repeat(5000));
    let error = read(text.as_bytes()).unwrap_err();
    let location = error.location().unwrap();
    assert_eq!((error.field(), location.column), (Some("points[5000]"), 40_023));
    assert!(error.to_string().chars().count() < 120 && location.excerpt.chars().count() < 160, "{error:?}");
    assert!(location.excerpt[location.highlight.clone()].starts_with("\"\\u{1b}火"));
}

#[test]
fn every_cut_and_slip_of_a_file_is_handled() {
    let text = "#![enable(implicit_some)] /* 火 */ (version: 1, title: r#\"\"火\"#, materials: [(tint: \"#fff\")])";
    assert_eq!(read(text.as_bytes()).unwrap().title, "\"火");
    for (cut, _) in text.char_indices() {
        assert!(read(&text.as_bytes()[..cut]).is_err());
        for slip in [":", "::", "'", "\"", "\\", ")", "/", "\r"] {
            let slipped = format!("{}{slip}{}", &text[..cut], &text[cut..]);
            assert!(read(slipped.as_bytes()).err().is_none_or(|error| error.location().is_some()));
        }
    }
}

#[test]
fn a_field_path_finds_its_line() {
    let text = "(materials: [\n(),\n(dissolve: Some((\n  amount: 7)))])";
    let document = Document::new("a.ron", text.as_bytes()).unwrap();
    let place = |field| document.error_at(field, "bad").location().map(|at| (at.line, at.column));
    assert_eq!(place("materials[1].dissolve.amount"), Some((4, 11)));
    assert_eq!(place("materials[0].cutoff"), Some((2, 1)));
}

#[test]
fn written_files_are_short_and_read_back_equal() {
    let mut glow = MaterialDesc::default();
    (glow.blend, glow.tint, glow.intensity) = (Blend::Additive, Color::hex(0xffcc66), 2.0);
    let sheet = Sheet {
        version: 1,
        title: "\"), x: 1.0\n".into(),
        materials: vec![glow, MaterialDesc::default()],
        points: vec![(100.0, 0.125); 10],
    };
    let text = to_ron(&sheet).unwrap();
    let expected = r##"Sheet(
    version: 1,
    title: "\"), x: 1.0\n",
    materials: [Material(blend: Additive, tint: "#ffcc66", intensity: 2), ()],
    points: [
        (100, 0.125), (100, 0.125), (100, 0.125), (100, 0.125), (100, 0.125), (100, 0.125), (100, 0.125), (100, 0.125),
        (100, 0.125), (100, 0.125),
    ],
)
"##;
    assert_eq!(text, expected);
    assert_eq!(read(text.as_bytes()).unwrap(), sheet);
}
