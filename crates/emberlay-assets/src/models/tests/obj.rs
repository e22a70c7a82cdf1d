use super::*;

pub(super) const SQUARE: &str = "v 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\nvt 0 0\nvt 1 1\nusemtl wood\nf 1/1 2/1 3/2 4/2\n";

#[test]
fn obj_is_mirrored_into_effect_space_however_it_is_saved() {
    let clean = load("a.obj", SQUARE).unwrap().to_mesh().unwrap();
    assert_eq!(clean.data().positions[2], vec3(1.0, 1.0, -1.0));
    assert_eq!((clean.data().uvs[0], &clean.data().indices[..]), (Vec2::Y, &[0, 1, 2, 0, 2, 3][..]));
    for line_end in [" \r\n", "\r", " # a note\n", " \\\n\n"] {
        let saved = format!("\u{feff}{}", SQUARE.replace('\n', line_end));
        assert_eq!(load("宝 石.OBJ", saved).unwrap().to_mesh().unwrap().data(), clean.data());
    }
}

#[test]
fn obj_takes_colours_and_textures_from_its_library_and_does_without() {
    let obj = format!("mtllib mats\\my lib.mtl\n{SQUARE}usemtl glass\nf 1 2 3\n");
    let mtl = "newmtl wood\nKd 0 0 0\nmap_Kd -s 1 1 1 -clamp off ../2 planks.png\nnewmtl glass\nKd 0 0.5 1\nd 0.25";
    let files = MemoryFiles::new().with("a.obj", obj.into_bytes());
    let mut loader = Loader::new(files.clone().with("mats/my lib.mtl", mtl.as_bytes()).with("2 planks.png", png()));
    let model = loader.model("a.obj").unwrap();
    let [wood, glass] = &model.data().parts[..] else { panic!("{model:?}") };
    assert_eq!((wood.color, wood.image.as_ref().unwrap().size().x), (Color::WHITE, 2));
    assert_eq!((glass.color, glass.alpha), (Color::new(0.0, 0.5, 1.0, 0.25), AlphaMode::Auto));

    assert!(loader.notes().is_empty());

    let mut loader = Loader::new(files.clone().with("mats/my lib.mtl", b""));
    assert!(loader.model("a.obj").is_ok());
    assert_eq!(loader.notes()[0].what, "no MTL file has the material \"wood\"");

    let mut loader = Loader::new(files);
    assert!(loader.mesh("a.obj").is_ok() && loader.notes().is_empty());
    assert!(loader.model("a.obj").is_ok());
    assert_eq!(loader.notes()[0].to_string(), "missing: a.obj: mats/my lib.mtl: there is no such file");
}

#[test]
fn a_concave_face_keeps_its_shape_and_winding() {
    for (face, area) in [("1 2 3 4", 4.0), ("1 4 3 2", -4.0)] {
        let mesh = load("a.obj", format!("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf {face}")).unwrap().to_mesh().unwrap();
        let corners =
            mesh.data().indices.as_chunks().0.iter().map(|part| part.map(|at| mesh.data().positions[at as usize]));
        assert_eq!(corners.map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect::<Vec<_>>(), [area / 2.0; 2]);
    }
    let huge = format!("v 0 0 0\nf{}", " 1".repeat(limits::FACE_CORNERS + 1));
    assert_eq!(load("a.obj", huge).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn obj_in_a_code_page_loads_with_a_note() {
    let mut loader = Loader::new(MemoryFiles::new().with("a.obj", [b"# W\xfcrfel\n", SQUARE.as_bytes()].concat()));
    assert_eq!(loader.mesh("a.obj").unwrap().data().indices.len(), 6);
    assert_eq!(loader.notes()[0].what, "a.obj is not UTF-8, so names in it may be misread");
}

fn with_library(obj: &str, mtl: &str) -> (Vec<Part>, Vec<String>) {
    let files = MemoryFiles::new()
        .with("a.obj", format!("mtllib a.mtl\n{obj}").into_bytes())
        .with("a.mtl", format!("newmtl wood\n{mtl}").into_bytes())
        .with("red.png", png_of([[255, 0, 0, 255]; 2]))
        .with("grey.png", png_of([[51, 51, 51, 255], [255; 4]]))
        .with("clear.png", png_of([[0; 4], [255; 4]]));
    parts_and_notes(files, "a.obj")
}

fn mesh_of(obj: &str) -> MeshData {
    load("a.obj", obj).unwrap().data().parts[0].mesh.data().clone()
}

#[test]
fn materials_are_read_as_exporters_write_them() {
    let cases = [
        ("Kd 0.2", [51, 51, 51, 255]),
        ("\tKD\t1 0 0 # red\nmap_Bump\nmap_Kd\nNs nan\nKa 1\nillum two", [255, 0, 0, 255]),
        ("Kd 255 128 0", [255, 128, 0, 255]),
        ("Tr 0.8", [255, 255, 255, 51]),
        ("Tr 1", [255; 4]),
        ("d -halo 0.2\nTr 0.2", [255, 255, 255, 51]),
        ("Kd 0 0 0\nmap_kd -imfchan r -mm 0 1 \"red.png\"", [255; 4]),
        ("Kd 0 0 0\nmap_Kd red.png # oak", [255; 4]),
        ("Kd 1 0 0\nmap_Kd .\nmap_d C:/art/", [255, 0, 0, 255]),
        ("Kd 0 0 0\nmap_Kd ../../textures/red.png", [255; 4]),
    ];
    for (mtl, color) in cases {
        let (parts, notes) = with_library(SQUARE, mtl);
        assert_eq!((parts[0].color.to_rgba8(), notes), (color, vec![]), "{mtl}");
    }
    let (parts, notes) = with_library(SQUARE, "Kd 0,5 0,5 0,5\nd 0.2");
    assert_eq!((parts[0].color.a, &*notes[0]), (0.2, "a.mtl: line 2: expected numbers such as `0.5`"));
}

#[test]
fn maps_tile_cut_out_and_glow() {
    let part = |mtl| with_library(SQUARE, mtl).0.remove(0);
    let tiled = part("map_Kd -s 2 3 -o 0.5 -clamp on red.png");
    assert_eq!((tiled.mesh.data().uvs[2], tiled.alpha), (vec2(2.5, -2.0), AlphaMode::Opaque));
    assert_eq!(tiled.image.unwrap().texture().wrap, [Wrap::Clamp; 2]);
    assert_eq!(texels(&part("map_Kd red.png\nmap_d grey.png").image), [[51, 0, 0, 51], [255, 0, 0, 255]]);
    assert_eq!(texels(&part("map_Kd red.png\nmap_d clear.png").image)[0], [0; 4]);
    assert_eq!(texels(&part("map_Kd grey.png\nmap_d grey.png").image)[0], [51, 51, 51, 255]);
    assert_eq!(part("map_Kd clear.png").alpha, AlphaMode::Auto);
    assert!(part("Ke 0 0 0").emission.is_none());
    assert_eq!(part("Ke 1 0 0").emission.unwrap().light, Vec3::X);
    assert_eq!(texels(&part("Ke 0 0 0\nmap_Ke red.png").emission.unwrap().image)[0], [255, 0, 0, 255]);
}

#[test]
fn a_line_may_name_several_libraries_and_a_face_no_material() {
    let obj = format!("mtllib my woods.mtl B.MTL\n{SQUARE}usemtl\nf 1 2 3\nusemtl ice\nf 1 2 3\nusemtl wood\nf 1 2 3");
    let files = MemoryFiles::new()
        .with("a.obj", obj.into_bytes())
        .with("my woods.mtl", b"newmtl wood\nKd 1 0 0")
        .with("B.MTL", b"newmtl ice\nKd 0 0 1");
    let (parts, notes) = parts_and_notes(files, "a.obj");
    let found: Vec<_> = parts.iter().map(|part| (part.color, part.mesh.data().indices.len())).collect();
    assert_eq!((found, notes), (vec![(Color::hex(0xff0000), 9), (Color::WHITE, 3), (Color::hex(0x0000ff), 3)], vec![]));
}

#[test]
fn corners_keep_what_they_are_given() {
    let mixed =
        mesh_of("v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5\nvn 1 0 0\nvn nan -1.#IND 0\nf 1/1/1 2/-1/1 -1/1/1\nf 1 2// 3//2");
    assert_eq!(mixed.uvs, [[vec2(0.5, 1.0); 3], [Vec2::Y; 3]].concat());
    assert_eq!(mixed.normals, [[Vec3::X; 3], [Vec3::NEG_Z; 3]].concat());
    for (colors, first) in [("1 0.2 0", 255), ("255 51 0", 255), ("1 0.2 0 0.2", 51), ("255 51 0 51", 51)] {
        let mesh = mesh_of(&format!("f 1 2 3\nv 0 0 0 {colors}\nv 1 0 0 1\nv 0 1 0 0 0 0"));
        assert_eq!(mesh.colors, [[255, 51, 0, first], [255; 4], [0, 0, 0, 255]], "{colors}");
    }
}

#[test]
fn a_smoothing_group_shares_normals() {
    let roof = |group| mesh_of(&format!("v 0 0 1\nv 0 1 1\nv -1 0 0\nv 1 0 0\ns {group}\nf 1 2 3\nf 2 1 4")).normals;
    assert_near(&roof("1")[..2], &[Vec3::NEG_Z; 2]);
    assert_eq!(roof("off"), []);
}

#[test]
fn no_word_in_obj_or_mtl_causes_a_panic() {
    let obj = format!("mtllib a.mtl\nvn 0 0 1\ns 1\n{SQUARE}f 1//1 -1/1/1 3 2 4");
    let mtl = "newmtl wood\nKd 1 1 1\nKe 1 1 1\nd 1\nmap_Kd -s 1 1 1 -clamp on a.png";
    let mut loaded = 0;
    for (name, text) in [("a.obj", &*obj), ("a.mtl", mtl)] {
        let pieces: Vec<_> = text.split_inclusive([' ', '/', '\n']).collect();
        for place in 0..pieces.len() {
            for word in ["", "\n", "0 ", "-9 ", "nan ", "1e38 ", "-9223372036854775808 ", "火\\\n", "/", "# "] {
                let changed = [&pieces[..place], &[word], &pieces[place + 1..]].concat().concat();
                let files = MemoryFiles::new().with("a.obj", obj.clone().into_bytes()).with("a.mtl", mtl.as_bytes());
                let mut loader = Loader::new(files.with(name, changed.into_bytes()));
                loaded += usize::from(load_model(&mut loader, Path::new("a.obj")).is_ok());
            }
        }
    }
    assert!(loaded > 400, "{loaded}");
}
