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
