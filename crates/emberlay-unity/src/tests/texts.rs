//! Fonts, the materials of TextMesh Pro, and rich text.

use emberlay::particles::Color;
use emberlay_assets::{FetchedFiles, MemoryFiles};
use emberlay_scene::desc::{Align, GradientBox, GradientShape, Length, Sides, SpanDesc, TextDesc};
use epaint_default_fonts::{EMOJI_ICON, HACK_REGULAR, NOTO_EMOJI_REGULAR, UBUNTU_LIGHT};
use glam::Vec2;

use super::{
    no_disk::fetching,
    packages::packed,
    screens::{CANVAS, named, widget},
    *,
};
use crate::Existing;

/// The width of every letter of Hack, in font sizes.
const ADVANCE: f32 = 1233.0 / 2048.0;
/// Hack's own measures, for a font asset.
const FACE: &str =
    "m_FaceInfo: {m_PointSize: 100, m_Scale: 1, m_LineHeight: 116.4, m_AscentLine: 92.8, m_DescentLine: -23.6}";
const RED: Color = Color::hex(0xff0000);

fn font_asset(source: &str, fields: &str) -> String {
    let fields = format!("m_SourceFontFileGUID: {}, {fields}", guid(source));
    HEADER.to_owned() + &document("MonoBehaviour", 11_400_000, &fields)
}

fn material(id: i64, fields: &str, floats: &str, colors: &str) -> String {
    let saved = format!("m_SavedProperties: {{m_Floats: [_GradientScale: 10, {floats}], m_Colors: [{colors}]}}");
    document("Material", id, &format!("{saved}, {fields}"))
}

fn legacy(font: &str, text: &str, fields: &str) -> Thing {
    let font = format!("m_Font: {}, m_FontSize: 20, {fields}", link(font, 12_800_000));
    widget(20, "Label", CANVAS, [200, 100]).with("Text", &format!("m_Text: '{text}', m_FontData: {{{font}}}"))
}

fn pro_in(size: [i32; 2], text: &str, fields: &str) -> Thing {
    let own = format!("m_text: '{text}', m_fontSize: 20, m_fontAsset: {}, {fields}", link("Mono.asset", 11_400_000));
    widget(20, "Label", CANVAS, size).with("TextMeshProUGUI", &own)
}

fn pro(text: &str, fields: &str) -> Thing {
    pro_in([200, 100], text, fields)
}

impl TestProject {
    /// Has `Mono.ttf`, and `Mono.asset` with these fields.
    fn with_font(fields: &str) -> Self {
        let project = Self::new();
        project.add("Mono.ttf", HACK_REGULAR);
        project.add("Mono.asset", font_asset("Mono.ttf", fields));
        project
    }

    fn text(&self, label: Thing) -> (TextDesc, Conversion) {
        let (scene, conversion) = self.screen([label]);
        (*named(&scene, "Label").text.clone().unwrap(), conversion)
    }
}

fn files(paths: &[emberlay::particles::AssetPath]) -> Vec<&str> {
    paths.iter().map(|path| path.as_str()).collect()
}

fn span(content: &str) -> SpanDesc {
    SpanDesc::default().content(content)
}

#[test]
fn fitters_measure_a_text_in_its_own_font_which_an_import_copies() {
    let project = TestProject::with_font(FACE);
    for label in [legacy("Mono.ttf", "iiiiiiiiii", ""), pro("iiiiiiiiii", "")] {
        let (scene, conversion) = project.screen([label.with("ContentSizeFitter", "m_HorizontalFit: 2")]);
        let node = named(&scene, "Label");
        assert_eq!(node.size.width, Length::Px((200.0 * ADVANCE).ceil()));
        assert_eq!(files(&node.text.as_ref().unwrap().fonts), ["fonts/Mono.ttf"]);
        assert_eq!(conversion.to_files().unwrap().get("fonts/Mono.ttf").unwrap(), HACK_REGULAR);
        assert_eq!(conversion.notes, []);
    }
}

#[test]
fn a_saved_font_whose_name_is_taken_gets_a_number() {
    let (_, conversion) = TestProject::with_font(FACE).text(pro("a", ""));
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("fonts")).unwrap();
    fs::write(folder.path().join("fonts/Mono.ttf"), UBUNTU_LIGHT).unwrap();
    conversion.save(folder.path(), Existing::Refuse).unwrap();
    assert!(fs::read_to_string(folder.path().join(&conversion.main)).unwrap().contains("\"fonts/Mono-2.ttf\""));
    assert_eq!(fs::read(folder.path().join("fonts/Mono-2.ttf")).unwrap(), HACK_REGULAR);
}

#[test]
fn fonts_come_from_packages_and_from_files_that_arrive_late() {
    let panel = Thing::new(CANVAS, "Panel", 0, "m_Pivot: {}");
    let assets = [
        ("Panel.prefab", file_of([panel, pro("a", "")]).into_bytes()),
        ("Mono.asset", font_asset("Mono.ttf", FACE).into()),
        ("Mono.ttf", HACK_REGULAR.to_vec()),
    ];
    let package = MemoryFiles::new().with("a.unitypackage", packed(&assets));
    let with_meta = |(name, content): (&str, Vec<u8>)| {
        [(format!("Assets/{name}"), content), (format!("Assets/{name}.meta"), format!("guid: {}\n", guid(name)).into())]
    };
    let project: MemoryFiles = assets.into_iter().flat_map(with_meta).collect();
    for (server, path) in [(package, "a.unitypackage"), (project, "Assets/Panel.prefab")] {
        let late = FetchedFiles::new();
        let importer = Importer::new();
        let conversion = fetching(&server, &late, || importer.convert(&late, path)).0.unwrap();
        assert_eq!(files(&named(&scene_of(&conversion), "Label").text.as_ref().unwrap().fonts), ["fonts/Mono.ttf"]);
    }
}

#[test]
fn a_font_that_cannot_be_had_has_one_note_for_all_its_texts() {
    let lfs = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";
    for (name, content) in [
        ("Other.ttf", HACK_REGULAR),
        ("Mono.ttf", &HACK_REGULAR[..300]),
        ("Mono.ttf", b"".as_slice()),
        ("Mono.ttf", lfs),
    ] {
        let project = TestProject::new();
        project.add(name, content);
        project.add("Mono.asset", font_asset("Mono.ttf", FACE));
        let fields = format!("m_text: a, m_fontAsset: {}", link("Mono.asset", 11_400_000));
        let label = |id| widget(id, &format!("Label {id}"), CANVAS, [99, 99]).with("TextMeshProUGUI", &fields);
        let (_, conversion) = project.screen([20, 30, 40].map(label));
        assert_noted(&conversion, Level::Missing, "Mono.asset", "the built-in font stands in");
        assert_eq!((conversion.notes.len(), conversion.resources.iter().count()), (1, 0));
    }
}

#[test]
fn a_font_with_damaged_tables_still_gives_a_scene_that_loads() {
    let project = TestProject::with_font(FACE);
    // The table directory, and the tables' first bytes.
    for start in (0..600).step_by(40) {
        let mut font = HACK_REGULAR.to_vec();
        font[start..][..12].fill(0xff);
        project.add("Mono.ttf", font);
        assert_eq!(project.text(pro("Hamburg <b>12</b>", "")).0.shown(), "Hamburg 12");
    }
}

#[test]
fn an_old_font_asset_finds_its_file_by_name_and_its_atlas_is_not_read() {
    let project = TestProject::new();
    project.add("Old.ttf", HACK_REGULAR);
    let fields = "  m_fontInfo: {PointSize: 50, Scale: 2, LineHeight: 58.2, Ascender: 46.4, Descender: -11.8}\n";
    let bulk = "  m_glyphInfoList:\n  - id: ]\n    x: ]\n";
    project.add("Old SDF.asset", format!("{HEADER}--- !u!114 &1\nMonoBehaviour:\n{bulk}{fields}"));
    let settings = format!("m_defaultFontAsset: {}", link("Old SDF.asset", 1));
    project.add("TMP Settings.asset", HEADER.to_owned() + &document("MonoBehaviour", 1, &settings));
    let (text, _) = project.text(widget(20, "Label", CANVAS, [99, 99]).with("TextMeshProUGUI", "m_fontSize: 10"));
    assert_eq!((files(&text.fonts), text.size, text.line_height), (vec!["fonts/Old.ttf"], 20.0, 1.0));
}

#[test]
fn fallbacks_are_copied_only_for_letters_that_need_them() {
    let fallbacks = |name| format!("m_FallbackFontAssetTable: [{}, {}]", link("Mono.asset", 1), link(name, 1));
    let project = TestProject::with_font(&fallbacks("Light.asset"));
    project.add("Light.asset", font_asset("Light.ttf", &fallbacks("Emoji.asset")));
    project.add("Emoji.asset", font_asset("Emoji.ttf", &fallbacks("Light.asset")));
    project.add("Light.ttf", UBUNTU_LIGHT);
    project.add("Emoji.ttf", NOTO_EMOJI_REGULAR);
    let references = format!("TrueTypeFontImporter: {{fallbackFontReferences: [{}]}}", link("Emoji.ttf", 1));
    project.add_with("Mono.ttf", HACK_REGULAR, &references);
    for (content, wanted) in [("a", &["fonts/Mono.ttf"][..]), ("a🔥", &["fonts/Mono.ttf", "fonts/Emoji.ttf"])] {
        for label in [pro(content, ""), legacy("Mono.ttf", content, "")] {
            let (text, conversion) = project.text(label);
            assert_eq!((&*files(&text.fonts), conversion.resources.iter().count()), (wanted, wanted.len()));
        }
    }
}

#[test]
fn a_font_assets_weights_take_the_place_of_thickening() {
    let mut table = vec!["{}".to_owned(); 10];
    table[7] = format!("{{regularTypeface: {}}}", link("Heavy.asset", 1));
    table[3] = format!("{{regularTypeface: {}}}", link("Absent.asset", 1));
    let project = TestProject::with_font(&format!("m_FontWeightTable: [{}]", table.join(", ")));
    project.add("Heavy.asset", font_asset("Heavy.ttf", ""));
    project.add("Heavy.ttf", UBUNTU_LIGHT);
    let heavy = |content| span(content).fonts(["fonts/Heavy.ttf"]);
    let (text, _) = project.text(pro("a<b>b<i>c</i></b><font=\"Heavy\">d</font><font-weight=300>e", ""));
    // Unity spaces thickened letters by 7% of their size, and a scene by 2.8%.
    let imitated = span("c").bold(true).italic(true).letter_spacing(0.84);
    assert_eq!(text.spans, [heavy("b"), imitated, heavy("d"), span("e")]);
    let (text, _) = project.text(pro("a", "m_fontStyle: 1"));
    assert_eq!((files(&text.fonts), text.bold), (vec!["fonts/Heavy.ttf"], false));
}

#[test]
fn a_bold_text_takes_the_bold_face_of_its_family_from_the_fallbacks() {
    let mut bold = HACK_REGULAR.to_vec();
    let record = bold.windows(4).position(|tag| tag == b"OS/2").unwrap();
    let table = u32::from_be_bytes(*bold[record + 8..].first_chunk().unwrap()) as usize;
    bold[table + 4..][..2].copy_from_slice(&700_u16.to_be_bytes());
    let project = TestProject::new();
    project.add("Bold.ttf", bold);
    project.add("Icons.ttf", EMOJI_ICON);
    let references = format!("[{}, {}]", link("Icons.ttf", 1), link("Bold.ttf", 1));
    project.add_with(
        "Mono.ttf",
        HACK_REGULAR,
        &format!("TrueTypeFontImporter: {{fallbackFontReferences: {references}}}"),
    );
    for (style, wanted) in [(1, ("fonts/Bold.ttf", false)), (3, ("fonts/Mono.ttf", true))] {
        let (text, _) = project.text(legacy("Mono.ttf", "a", &format!("m_FontStyle: {style}")));
        assert_eq!((text.fonts[0].as_str(), text.bold), wanted);
    }
}

#[test]
fn line_spacing_lies_only_between_lines_and_margins_stay_on_the_node() {
    let project = TestProject::with_font(FACE);
    let label = pro(r"a\nb\nc", "m_lineSpacing: 50, m_margin: {x: 1, y: 2, z: 3, w: 4}");
    let (scene, _) = project.screen([label.with("ContentSizeFitter", "m_VerticalFit: 2")]);
    let node = named(&scene, "Label");
    assert_eq!(node.size.height, Length::Px((3.0 * 1.164 * 20.0 + 2.0 * 10.0 + 6.0_f32).ceil()));
    let Sides { left, top, right, bottom } = node.text.as_ref().unwrap().margin;
    assert_eq!([left, top, right, bottom].map(f32::round), [1.0, -3.0, 3.0, -1.0]);
}

#[test]
fn a_fitted_text_takes_the_largest_size_that_fits() {
    let project = TestProject::with_font(FACE);
    for (least, most, wanted) in [(8, 72, (33.25, true)), (8, 30, (30.0, true)), (40, 72, (40.0, false))] {
        let sizes = format!("m_enableAutoSizing: 1, m_fontSizeMin: {least}, m_fontSizeMax: {most}");
        let (text, _) = project.text(pro("iiiiiiiiii", &sizes));
        assert_eq!((text.size, text.shrink), wanted);
    }
    let (text, _) = project.text(legacy("Mono.ttf", "iiiiiiiiii", "m_BestFit: 1, m_MinSize: 8, m_MaxSize: 72"));
    assert_eq!(text.size, (200.0 / 10.0 / ADVANCE).floor());
}

#[test]
fn what_overflows_is_cut_as_the_text_asks() {
    let project = TestProject::with_font(FACE);
    // Eight letters fit a line, and one line the box.
    for (fields, wanted) in [
        ("m_overflowMode: 3", "one to"),
        ("m_overflowMode: 1", "one to…"),
        ("m_overflowMode: 3, m_enableWordWrapping: 0", "one to t"),
        ("m_overflowMode: 0", "one to three"),
    ] {
        assert_eq!(project.text(pro_in([100, 30], "one <u>to three</u>", fields)).0.shown(), wanted);
    }
}

#[test]
fn a_material_gives_its_outline_and_underlay_in_shares_of_the_padding() {
    let floats = "_OutlineWidth: 0.5, _FaceDilate: 0.25, _ScaleRatioA: 0.8, _ScaleRatioC: 0.5, _UnderlayOffsetX: 1, \
                  _UnderlayOffsetY: -0.5, _UnderlayDilate: 1, _UnderlaySoftness: 1";
    let colors = "_FaceColor: {r: 1, g: 0, b: 1, a: 1}, _OutlineColor: {r: 1, g: 0, b: 0, a: 1}";
    let project = TestProject::with_font(FACE);
    project.add(
        "Mono.asset",
        font_asset("Mono.ttf", FACE) + &material(5, "m_ValidKeywords: [UNDERLAY_ON]", floats, colors),
    );
    let mobile = "m_Shader: {fileID: 1, guid: fe393ace9b354375a9cb14cdbbc28be4}";
    project.add("Mobile.mat", HEADER.to_owned() + &material(5, mobile, floats, colors));
    let with = |file| {
        let fields = format!("m_fontColor: {{r: 1, g: 1, b: 0, a: 0.4}}, m_sharedMaterial: {}", link(file, 5));
        project.text(pro("a<#0ff>b", &fields))
    };
    // The field reaches 2 pixels.
    let (text, _) = with("Mono.asset");
    let outline = text.outline.unwrap();
    assert_eq!((text.dilate, outline.width, outline.color), (-0.4, 1.6, RED.with_alpha(0.4)));
    assert_eq!((text.color, text.spans[0].color), (RED.with_alpha(0.4), Some(Color::hex(0x0000ff))));
    let shadow = text.shadow.unwrap();
    assert_eq!((shadow.offset, shadow.spread, shadow.blur, shadow.color.a), (Vec2::new(1.0, 0.5), 0.2, 0.578, 0.2));
    let (text, _) = with("Mobile.mat");
    assert_eq!((text.dilate, text.outline, text.shadow), (0.4, None, None));
    assert_noted(&with("Absent.mat").1, Level::Missing, "Text material", "no outline");
    project.add("Mono.ttf", "");
    let (text, _) = with("Mono.asset");
    assert_eq!((text.dilate, text.outline.unwrap().width), (0.0, 1.2));
}

#[test]
fn corner_colours_become_a_gradient_on_each_letter() {
    let corners = |[a, b, c, d]: [u8; 4]| {
        format!("topLeft: {{g: {a}}}, topRight: {{g: {b}}}, bottomLeft: {{g: {c}}}, bottomRight: {{g: {d}}}")
    };
    let project = TestProject::with_font(FACE);
    project.add("Preset.asset", HEADER.to_owned() + &document("MonoBehaviour", 1, &corners([0, 1, 0, 1])));
    let own = |greens| format!("m_fontColorGradient: {{{}}}", corners(greens));
    for (fields, shape, notes) in [
        (own([0, 0, 1, 1]), GradientShape::Down, 0),
        (
            format!("{}, m_fontColorGradientPreset: {}", own([0, 0, 1, 1]), link("Preset.asset", 1)),
            GradientShape::Across,
            0,
        ),
        (own([0, 1, 1, 1]), GradientShape::Linear { from: Vec2::ZERO, to: Vec2::ONE }, 0),
        (own([0, 0, 1, 1]).replace("topRight: {", "topRight: {b: 0.9, "), GradientShape::Down, 1),
    ] {
        let (text, conversion) = project.text(pro("a", &format!("m_enableVertexGradient: 1, {fields}")));
        let gradient = text.gradient.unwrap();
        assert_eq!((gradient.shape, text.gradient_box, conversion.notes.len()), (shape, GradientBox::Letter, notes));
        assert_eq!(
            [gradient.stops[0], *gradient.stops.last().unwrap()].map(|(at, color)| (at, color.g)),
            [(0.0, 0.0), (1.0, 1.0)]
        );
    }
    assert_eq!(project.text(pro("a", &own([0, 0, 1, 1]))).0.gradient, None);
}

#[test]
fn the_tags_of_text_mesh_pro_become_spans() {
    let project = TestProject::with_font("boldSpacing: 2.8");
    for (content, wanted) in [
        ("<b>a<I>b</b>c", vec![span("a").bold(true), span("b").bold(true).italic(true), span("c").italic(true)]),
        ("<u>a</u><s>b</s>", vec![span("a").underline(true), span("b").strikethrough(true)]),
        ("<color=\"red\">a<#00ff0033>b</color>c", {
            vec![span("a").color(RED), span("b").color(Color::hex(0x00ff00)).opacity(0.2), span("c").color(RED)]
        }),
        ("<#f00><alpha=#33>a</color>b", vec![span("a").color(RED).opacity(0.2), span("b")]),
        ("<size=30>a<size=+4>b<size=-4>c<size=50%>d<size=2em>e", {
            ["a", "b", "c", "d", "e"].iter().zip([30.0, 24.0, 16.0, 10.0, 40.0]).map(|(a, b)| span(a).size(b)).collect()
        }),
        ("<sup>a</sup><voffset=-1em>b", vec![span("a").size(10.0).rise(9.0), span("b").rise(-20.0)]),
        ("<cspace=0.5em>a</cspace><mark=#ff0000>b", vec![span("a").letter_spacing(10.0), span("b").highlight(RED)]),
        ("<smallcaps>aB", vec![span("A").size(16.0), span("B")]),
    ] {
        let (text, conversion) = project.text(pro(content, ""));
        assert_eq!((&*text.content, text.spans, conversion.notes), ("", wanted, vec![]), "{content}");
    }
}

#[test]
fn other_tags_change_the_letters_and_what_is_no_tag_stays() {
    let project = TestProject::with_font(FACE);
    let same = |text| (text, text);
    for (content, wanted) in [
        (r"a<br>b\nc\u00e9\q", "a\nb\ncé\\q"),
        ("<uppercase>a</uppercase>b<lowercase>C</lowercase><allcaps>d", "AbcD"),
        ("<nobr>a b</nobr> <link=\"x\">c</link>", "a\u{a0}b c"),
        (r"a\tb\r\nc\vd\u0003", "a    b\nc\nd"),
        ("<noparse><b></NoParse>a", "<b>a"),
        same("1 < 2 > 0 <Player> <> </> <color=nothing> <size=big> <#12345> <é> <b"),
    ] {
        let (text, conversion) = project.text(pro(content, ""));
        assert_eq!((&*text.content, text.spans, conversion.notes), (wanted, vec![], vec![]));
    }
    assert_eq!(project.text(pro("<b>a", "m_isRichText: 0, m_fontStyle: 16")).0.content, "<B>A");
    let (text, conversion) = project.text(pro("<align=right>a<sprite=0><indent=5%>b</indent>", ""));
    assert_eq!((&*text.content, text.align), ("ab", Align::End));
    ["sprite", "indent"].iter().for_each(|tag| assert_noted(&conversion, Level::Dropped, "m_text", tag));
}

#[test]
fn a_legacy_text_knows_fewer_tags_and_shows_all_after_a_slip() {
    let project = TestProject::with_font(FACE);
    let (text, _) = project.text(legacy("Mono.ttf", "a<color=green>b<size=9><i>c</i></size></color><u>", ""));
    let green = |content| span(content).color(Color::hex(0x008000));
    assert_eq!((&*text.content, text.spans), ("a", vec![green("b"), green("c").size(9.0).italic(true), span("<u>")]));
    for slip in ["<b>a", "a</b>", "<b><i>a</b></i>", "<#f00>a"] {
        assert_eq!(project.text(legacy("Mono.ttf", slip, "")).0.content, slip);
    }
}

#[test]
fn a_clip_that_fades_a_text_fades_its_spans_and_outline_too() {
    let project = TestProject::with_font(FACE);
    project.add("Look.mat", HEADER.to_owned() + &material(5, "", "_OutlineWidth: 0.5", ""));
    let script = Script::reference_to("TextMeshProUGUI").unwrap();
    let keys = "{m_Curve: [{time: 0, value: 1}, {time: 1, value: 0}]}";
    let curve = format!("{{curve: {keys}, attribute: m_fontColor.a, path: '', classID: 114, script: {script}}}");
    let clip =
        format!("m_Name: Fade, m_Legacy: 1, m_FloatCurves: [{curve}], m_AnimationClipSettings: {{m_StopTime: 1}}");
    project.add("Fade.anim", HEADER.to_owned() + &document("AnimationClip", 7_400_000, &clip));
    let clip = link("Fade.anim", 7_400_000);
    let label =
        pro("a<#f00>b", &format!("m_fontColor: {{r: 1, g: 1, b: 1, a: 1}}, m_sharedMaterial: {}", link("Look.mat", 5)));
    let (scene, _) = project.screen([label.with("Animation", &format!("m_Animation: {clip}, m_Animations: [{clip}]"))]);
    let tracks = &named(&scene, "Label").motion.as_ref().unwrap().timelines[0].tracks;
    let properties: Vec<_> = tracks.iter().map(|track| track.property.to_string()).collect();
    assert_eq!(properties, ["text.color.a", "text.outline.color.a"]);
}
