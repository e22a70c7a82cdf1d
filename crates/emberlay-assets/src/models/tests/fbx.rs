use super::*;

#[test]
fn fbx_is_read_in_metres_with_y_up_and_with_its_skin_and_take() {
    let bytes = include_bytes!("../../../fixtures/flag.fbx");
    let files = MemoryFiles::new().with("art/flag.FBX", bytes);
    let mut loader = Loader::new(files.clone());
    let model = loader.model("art/flag.FBX").unwrap();
    let (mesh, part) = (model.to_mesh().unwrap(), &model.data().parts[0]);
    let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
    assert_near(&mesh.data().positions, &corners.map(|(x, y)| vec3(x, y, -0.25)));
    assert_eq!((mesh.data().uvs[0], part.color), (Vec2::Y, Color::hex(0xff0000)));
    assert_eq!(part.skin.as_ref().unwrap().influences[2].joints[0], 1);
    assert_eq!(model.data().animations[model.find_animation("Wave").unwrap()].duration(), 1.0);
    assert_eq!(loader.notes()[0].what, "art/cloth.png: there is no such file");

    let textured = Loader::new(files.with("art/cloth.png", png())).model("art/flag.FBX").unwrap();
    assert!(textured.data().parts[0].image.is_some());
    assert_eq!(load("a.fbx", &bytes[..900]).unwrap_err().kind(), ErrorKind::Invalid);
}

/// The flag, with more properties for its material, more objects and more connections.
fn flag_with(properties: &str, objects: &str, connections: &str) -> Model {
    let text = include_str!("../../../fixtures/flag.fbx")
        .replace("P: \"DiffuseColor\"", &format!("{properties}\nP: \"DiffuseColor\""))
        .replace("Objects:  {", &format!("Objects:  {{\n{objects}"))
        .replace("Connections:  {", &format!("Connections:  {{\n{connections}"));
    let files = MemoryFiles::new().with("a.fbx", text.into_bytes()).with("cloth.png", png_of([[0, 0, 255, 255]; 2]));
    Loader::new(files.with("holes.png", png_of([[0, 0, 0, 255], [255; 4]]))).model("a.fbx").unwrap()
}

#[test]
fn a_material_can_be_translucent_cut_out_or_glowing() {
    let properties = r#"P: "Opacity", "double", "Number", "",0.25
        P: "EmissiveColor", "Color", "", "A",0,1,0
        P: "EmissiveFactor", "Number", "", "A",0.5"#;
    let glass = flag_with(properties, "", "").data().parts[0].clone();
    assert_eq!((glass.color.a, glass.alpha, glass.emission.unwrap().light), (0.25, AlphaMode::Auto, 0.5 * Vec3::Y));

    let holes = r#"Texture: 32, "Texture::Holes", "" {
        RelativeFilename: "/home/ann/holes.png"
    }"#;
    let lace = flag_with("", holes, r#"C: "OP",32,30, "TransparentColor""#).data().parts[0].clone();
    assert_eq!((texels(&lace.image), lace.alpha), (&[[0; 4], [0, 0, 255, 255]][..], AlphaMode::Auto));
}

#[test]
fn a_blend_shape_has_its_weight_and_its_take() {
    let objects = r#"Geometry: 60, "Geometry::Wide", "Shape" {
        Indexes: *1 {
            a: 1
        }
        Vertices: *3 {
            a: 100,0,0
        }
    }
    Deformer: 61, "Deformer::", "BlendShape" {
    }
    Deformer: 62, "SubDeformer::Wide", "BlendShapeChannel" {
        Properties70:  {
            P: "DeformPercent", "Number", "", "A",25
        }
    }
    AnimationCurveNode: 63, "AnimCurveNode::DeformPercent", "" {
    }"#;
    let connections = r#"C: "OO",61,10
        C: "OO",62,61
        C: "OO",60,62
        C: "OO",63,51
        C: "OP",63,62, "DeformPercent"
        C: "OP",53,63, "d|DeformPercent""#;
    let model = flag_with("", objects, connections);
    assert_near(&model.to_mesh().unwrap().data().positions[1..2], &[vec3(1.25, 0.0, -0.25)]);
    let weight = model.data().animations[0].channels.last().unwrap();
    assert_eq!((weight.property, weight.values.last().unwrap().x), (Property::MorphWeight(0), 0.5));
}
