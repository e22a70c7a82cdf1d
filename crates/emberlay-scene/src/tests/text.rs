use super::*;

fn darkest(list: &DrawList) -> f32 {
    alphas(list).into_iter().fold(0.0, f32::max)
}

#[test]
fn translucent_letters_outlines_and_shadows_blend_once() {
    for fields in [
        r##"text: (color: "#0000", outline: (width: 5, color: "#00000080"), "##,
        r##"text: (color: "#ffffff80", outline: (width: 5, color: "#00000080"), "##,
        r##"text: (color: "#ffffff80", letter_spacing: -12, "##,
        r##"text: (color: "#ffffff80", line_height: 0.3, "##,
        r##"text: (color: "#0000", letter_spacing: -12, shadow: (color: "#00000080"), "##,
        r##"text: (color: "#0000", outline: (width: 4, color: "#0000"), shadow: (color: "#00000080"), "##,
        r##"opacity: 0.5, text: (outline: (width: 5, color: "#000"), "##,
        r##"opacity: 0.5, rotation: 10, scale: 1.3, text: (letter_spacing: -12, "##,
    ] {
        let list = scene(&format!(r#"(pos: (9, 4), {fields} content: "WAVE\nWAY", size: 36, bold: true))"#)).painted();
        assert!((darkest(&list) - 0.5).abs() < 0.01, "{fields}: {}", darkest(&list));
    }
}

#[test]
fn an_outline_does_not_show_through_its_letter() {
    let list = scene(
        r##"(text: (content: "I", size: 300, bold: true, color: "#ff000080", outline: (width: 9, color: "#0f0")))"##,
    )
    .painted();
    let row: Vec<_> = (0..100).map(|x| rgb(&list, x, 90)).collect();
    assert!(row.contains(&[0, 255, 0]) && row.iter().filter(|&&color| color == [128, 0, 0]).count() > 20, "{row:?}");
}

#[test]
fn plain_translucent_text_needs_no_layer() {
    let list = scene(r##"(text: (content: "Sword of Dawn", color: "#fff8", shadow: ()))"##).painted();
    assert!(ink(&list).is_some() && list.layers().len() == 1);
}

#[test]
fn a_thick_outline_around_a_dot_is_a_whole_disc() {
    let list = scene(r#"(pos: (80, 10), text: (content: ".", size: 36, outline: (width: 14)))"#).painted();
    let [x, y, width, height] = ink(&list).unwrap();
    assert!((31..=33).contains(&width) && width.abs_diff(height) <= 1, "{width} {height}");
    let center = vec2(x as f32 + width as f32 / 2.0, y as f32 + height as f32 / 2.0);
    let mut inside = pixels(&list).filter(|&(x, y)| center.distance(vec2(x as f32, y as f32) + 0.5) < 14.0);
    assert_eq!(inside.find(|&(x, y)| alpha(&list, x, y) < 0.99), None);
}

/// A font in which `letter` is a layer of pure green.
fn color_font(letter: char, colr_version: u16) -> Vec<u8> {
    let mut font = epaint_default_fonts::HACK_REGULAR.to_vec();
    let glyph = swash::FontRef::from_index(&font, 0).unwrap().charmap().map(letter);
    let colr: &[u16] = &[colr_version, 1, 0, 14, 0, 20, 1, glyph, 0, 1, glyph, 0];
    let cpal: &[u16] = &[0, 1, 1, 1, 0, 14, 0, 0x00ff, 0x00ff];
    // They take the records of the first two tables, which nothing here needs, so that the tags stay in order.
    for (record, (tag, words)) in [(b"COLR", colr), (b"CPAL", cpal)].into_iter().enumerate() {
        let fields = [*tag, [0; 4], (font.len() as u32).to_be_bytes(), (2 * words.len() as u32).to_be_bytes()];
        font[12 + 16 * record..][..16].copy_from_slice(fields.as_flattened());
        font.extend(words.iter().flat_map(|word| word.to_be_bytes()));
    }
    font
}

#[test]
fn a_letter_with_colours_of_its_own_keeps_them() {
    let text = br##"(version: 1, size: (200, 100), fonts: ["a.ttf"], children: [(text: (content: "IH", size: 90, color: "#f00"))])"##;
    let load = |version| {
        let files = MemoryFiles::new().with("a.scene.ron", text).with("a.ttf", color_font('I', version));
        Scene::load(Loader::new(files), "a.scene.ron").unwrap()
    };
    let list = load(0).painted();
    let row: Vec<_> = (0..100).map(|x| rgb(&list, x, 40)).collect();
    assert!(
        row[..54].iter().any(|color| color[0] == 0 && color[1] > 250) && row[54..].contains(&[255, 0, 0]),
        "{row:?}"
    );
    assert!(load(0).loader().notes().is_empty() && load(1).loader().notes()[0].what.contains("COLRv1"));
}

/// Scenes in Hack, whose letters are all 0.602 of its size wide. It has a full block.
fn in_hack(fields: &str) -> Scene {
    let text = format!(r#"(version: 1, size: (200, 100), children: [(name: "a", {fields})])"#);
    let text = text.replace("text: (", r#"text: (fonts: ["a.ttf"], "#).into_bytes();
    let files = MemoryFiles::new().with("a.scene.ron", text).with("a.ttf", epaint_default_fonts::HACK_REGULAR);
    Scene::load(Loader::new(files), "a.scene.ron").unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_texts_own_font_file_serves_no_other_text() {
    let mut scene = in_hack(r#"text: (content: "iiiii", size: 100)), (name: "b", text: "iiiii""#);
    assert_eq!(scene.place_of("a")[2].round(), 301.0);
    assert_eq!(scene.place_of("b"), super::scene(r#"(name: "b", text: "iiiii")"#).place_of("b"));
    let error = try_scene(r#"(text: (spans: [(fonts: ["square.effect.ron"])]))"#).unwrap_err();
    assert_eq!(error.field(), Some("children[0].text.spans[0].fonts[0]"));
}

#[test]
fn spans_have_their_own_colours_sizes_and_opacities_and_fade_with_the_text() {
    let spans = r##"[(content: "█", color: "#0f0", size: 80), (content: "█", opacity: 0.5), "█"]"##;
    let mut scene = in_hack(&format!(r##"text: (content: "█", size: 40, color: "#f00", spans: {spans})"##));
    assert_eq!(scene.place_of("a")[2].round(), 120.0);
    let row = |scene: &mut Scene| [12, 48, 84, 108].map(|x| rgb(&scene.painted(), x, 60));
    assert_eq!(row(&mut scene), [[255, 0, 0], [0, 255, 0], [128, 0, 0], [255, 0, 0]]);
    scene.set("a", "text.color", Color::new(1.0, 0.0, 0.0, 0.2)).unwrap();
    scene.set("a", "text.spans[1].opacity", 0.0).unwrap();
    scene.update(FRAME);
    assert_eq!(row(&mut scene), [[51, 0, 0], [0, 51, 0], [0; 3], [51, 0, 0]]);
}

#[test]
fn plain_spans_wrap_and_draw_as_one_string_does() {
    let painted = |text| {
        let look = "size: 24, align: Center, underline: true, outline: (color: \"#f008\"), shadow: ()";
        alphas(&scene(&format!("(size: (110, 100), text: ({text}, {look}))")).painted())
    };
    let whole = painted(r#"content: "Sword of the Dawn""#);
    let parts = painted(r#"content: "Sword o", spans: ["f the", "", " Dawn"]"#);
    assert!(whole.iter().zip(parts).all(|(whole, parts)| (whole - parts).abs() < 0.15));
    assert_ne!(whole, painted(r#"content: "Sword o""#));
}

#[test]
fn only_a_span_that_asks_gets_the_number_and_setting_a_text_removes_its_spans() {
    let spans = r#"spans: ["{} got ", (number: true), (content: " or {}", number: true)]"#;
    let mut text = node(&format!("(text: (number: 7, {spans}))")).text.unwrap();
    assert_eq!(text.shown(), "{} got 7 or 7");
    text.set_content("<b>Ann</b>");
    assert_eq!(text.shown(), "<b>Ann</b>");
}

#[test]
fn translucent_spans_and_bars_blend_once() {
    for fields in [
        r##"color: "#fff8", strikethrough: true, underline: true, spans: ["WAVy"]"##,
        r##"outline: (width: 4), shadow: (color: "#0000"), spans: [(content: "WAVy", underline: true, opacity: 0.53)]"##,
        r##"outline: (width: 4, color: "#0008"), spans: [(content: "WAVy", color: "#f008")]"##,
        r##"outline: (width: 4, color: "#0008"), content: "I", gradient: (stops: ["#f008", "#00f8"])"##,
    ] {
        let list = scene(&format!("(pos: (9, 4), text: (size: 60, bold: true, {fields}))")).painted();
        assert!((darkest(&list) - 0.533).abs() < 0.01, "{fields}: {}", darkest(&list));
    }
}

#[test]
fn bars_and_highlights_end_with_the_last_letter_of_a_line() {
    for style in ["underline: true", "strikethrough: true", "highlight: \"#fff\""] {
        let list = in_hack(&format!(r#"size: (60, 100), text: (size: 20, spans: [(content: "a a   aaaa", {style})])"#))
            .painted();
        let longest_run = |rows: std::ops::Range<u32>| {
            rows.map(|y| (0..200).take_while(|&x| alpha(&list, x, y) > 0.99).count()).max().unwrap()
        };
        assert_eq!([longest_run(0..23), longest_run(24..47)], [36, 48], "{style}");
    }
}

#[test]
fn an_underline_is_straight_across_fonts_and_as_long_as_a_justified_line() {
    let list =
        in_hack(r#"size: (90, 100), text: (content: "a 🔥 a aaaaaa", size: 20, align: Stretch, underline: true)"#)
            .painted();
    assert!((0..30).any(|y| (0..90).all(|x| alpha(&list, x, y) > 0.99)));
}

#[test]
fn a_gradient_runs_over_each_letter_each_line_or_all_and_needs_no_layer() {
    let reds = |gradient_box| {
        let gradient = format!(r##"gradient: (shape: Across, stops: ["#000", "#f00"]), gradient_box: {gradient_box}"##);
        let list = in_hack(&format!(r#"text: (content: "████\n██", size: 40, {gradient})"#)).painted();
        assert_eq!(list.layers().len(), 1);
        [rgb(&list, 36, 20)[0], rgb(&list, 36, 70)[0]].map(|red| (f32::from(red) / 255.0 * 8.0).round())
    };
    assert_eq!([reds("Letter"), reds("Line"), reds("Text")], [[4.0, 4.0], [3.0, 6.0], [3.0, 3.0]]);
}

#[test]
fn dilation_spread_margin_and_rise_move_the_ink() {
    let ink_with = |fields: &str| {
        ink(&in_hack(&format!(r#"pos: (40, 20), text: (size: 40, {fields})"#)).painted())
            .unwrap()
            .map(|side| side as i32)
    };
    let plain = ink_with(r#"content: "█""#);
    for (fields, change) in [
        (r#"content: "█", dilate: 3"#, [-3, -3, 6, 6]),
        (r#"content: "█", dilate: -3"#, [3, 3, -6, -6]),
        (r#"content: "█", dilate: -3, outline: (width: 3)"#, [0; 4]),
        (r##"content: "█", shadow: (offset: (0, 0), spread: 5, color: "#000")"##, [-5, -5, 10, 10]),
        (r#"content: "█", margin: (7, -9, 0, 0)"#, [7, -9, 0, 0]),
        (r#"spans: [(content: "█", rise: 8)]"#, [0, -8, 0, 0]),
    ] {
        let ink = ink_with(fields);
        assert_eq!([0, 1, 2, 3].map(|side| ink[side] - plain[side]), change, "{fields}");
    }
}

#[test]
fn a_blurred_shadow_is_that_of_the_blur_filter() {
    let shadow = in_hack(r##"pos: (40, 20), text: (content: "a", size: 40, color: "#0000", shadow: (offset: (0, 0), blur: 3, color: "#fff"))"##).painted();
    let filtered = in_hack(r#"pos: (40, 20), filters: [Blur(3)], text: (content: "a", size: 40)"#).painted();
    let row = |list| Vec::from_iter((30..75).map(|x| alpha(list, x, 46)));
    assert!(row(&shadow).iter().any(|&alpha| alpha > 0.2));
    assert!(row(&shadow).iter().zip(row(&filtered)).all(|(own, other)| (own - other).abs() < 0.02));
}

#[test]
fn a_text_shrinks_only_as_far_as_it_must() {
    let width = |content: &str| {
        let fields = format!(r#"size: (120, 50), text: (content: "{content}", size: 40, shrink: true)"#);
        ink(&in_hack(&fields).painted()).unwrap()[2]
    };
    assert!((48..=50).contains(&width("██")));
    assert!((120..=122).contains(&width("██████████")));
    // Two lines of five fit the height at 0.54 of the size, and one line of eleven only at 0.45.
    assert!((64..=67).contains(&width("█████ █████")), "{}", width("█████ █████"));
}
