#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod obj;

use emberlay::{
    Filter, Image, Wrap,
    list::Source,
    model::{AlphaMode, Part, Property},
};
use glam::{vec2, vec3};

use super::*;
use crate::{MemoryFiles, Pixels};

/// An image of two pixels side by side.
fn png_of(texels: [[u8; 4]; 2]) -> Vec<u8> {
    Pixels { width: 2, height: 1, rgba: texels.concat(), has_alpha: true }.to_png().unwrap()
}

/// Premultiplied.
fn texels(image: &Option<Image>) -> &[[u8; 4]] {
    let Source::Mips(mips) = &image.as_ref().unwrap().texture().source else { panic!("{image:?}") };
    &mips.levels()[0].texels
}

/// The parts of the model `name`, and the loader's notes.
fn parts_and_notes(files: MemoryFiles, name: &str) -> (Vec<Part>, Vec<String>) {
    let mut loader = Loader::new(files);
    let parts = loader.model(name).unwrap().data().parts.clone();
    (parts, loader.notes().iter().map(|note| note.what.clone()).collect())
}

fn png() -> Vec<u8> {
    png_of([[255; 4]; 2])
}

/// Without the loader's guard, so that a panic fails the test.
fn load(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Model, Error> {
    load_model(&mut Loader::new(MemoryFiles::new().with(name, bytes.into())), Path::new(name))
}

fn assert_near(found: &[Vec3], wanted: &[Vec3]) {
    let is_near = found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| a.abs_diff_eq(*b, 1e-5));
    assert!(is_near, "{found:?} is not {wanted:?}");
}

#[test]
fn faults_in_a_model_are_named() {
    let cases: [(&str, &[u8], &str); 9] = [
        ("a.obj", b"v 0 0 0\nv 1,5 0 0\nv 0 0 0", "a.obj:2:1: expected three numbers"),
        ("a.obj", b"v 0 0 0\nf 1 2 3", "a.obj: a face names a vertex that does not exist"),
        ("a.obj", b"v 0 0 nan\nf 1 1 1", "a.obj: the mesh has a coordinate that is not finite"),
        ("a.obj", b"# nothing", "a.obj: the model has no triangles"),
        ("a.obj", b"\xff\xfev\0", "a.obj: line 1 is not UTF-8 text"),
        ("a.glb", b"version https://git-lfs.github.com/spec/v1", "a.glb: this is a Git LFS pointer"),
        ("a.glb", b"glTF\x02\0\0\0\0\0\0\0", "a.glb: the GLB file is damaged"),
        ("a.gltf", b"{\n  \"nodes\": 3\n}", "a.gltf:2:12: this is not glTF 2.0: expected a sequence"),
        ("a.blend", b"BLENDER", "a.blend: a model must be a .gltf, .glb, .obj or .fbx file"),
    ];
    for (name, bytes, start) in cases {
        let message = load(name, bytes).unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn an_absolute_path_is_looked_for_by_name_beside_the_file() {
    let folders = [
        "/home/ann/",
        r"C:\Users\ann\",
        "c:/art/",
        "D:",
        r"\\server\share\",
        r"\art\",
        r"\\?\C:\art\",
        "./C:/art/",
        "file:///home/ann/",
        "FILE:/home/ann/",
        "file://server/share/",
        "https://example.com/",
    ];
    for folder in folders {
        let (mut root, buffer) = gltf::sample();
        root["buffers"][0]["uri"] = format!("{folder}a.bin").into();
        root["images"][0] = serde_json::json!({"uri": format!("{}a.png", folder.replace('/', "%2F"))});
        let files = MemoryFiles::new()
            .with("art/a.gltf", root.to_string().into_bytes())
            .with("art/a.obj", format!("mtllib {folder}a.mtl\n{}", obj::SQUARE).into_bytes())
            .with("art/a.mtl", format!("newmtl wood\nmap_Kd {folder}a.png").into_bytes())
            .with("art/a.bin", buffer)
            .with("art/a.png", png());
        let mut loader = Loader::new(files.clone());
        for name in ["art/a.gltf", "art/a.obj"] {
            assert!(loader.model(name).unwrap().data().parts[0].image.is_some(), "{folder}");
        }
        assert_eq!(loader.files_read(), files.iter().map(|(path, _)| path).collect::<Vec<_>>(), "{folder}");
    }
}

#[test]
fn an_error_quotes_no_value_of_a_gltf_file() {
    for json in [r#""hunter2""#, r#"{"nodes": "hunter2, expected hunter2"}"#, r#"{"scene": "hunter2"}"#, "hunter2"] {
        let error = load("a.gltf", json).unwrap_err();
        assert!(!format!("{error:?}").contains("hunter2"), "{error}");
    }
}

#[test]
fn a_texture_is_not_turned_by_its_exif_though_the_same_image_is() {
    use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

    const HALF_TURN: &[u8] = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x03\0\0\0\0\0\0";
    let mut photo = Vec::new();
    let mut encoder = PngEncoder::new(&mut photo);
    encoder.set_exif_metadata(HALF_TURN.into()).unwrap();
    encoder.write_image(&[40, 200], 2, 1, ExtendedColorType::L8).unwrap();
    for maps in ["map_Kd a.png", "map_Kd a.png\nmap_d white.png"] {
        let files = MemoryFiles::new()
            .with("a.obj", format!("mtllib a.mtl\n{}", obj::SQUARE).into_bytes())
            .with("a.mtl", format!("newmtl wood\n{maps}").into_bytes())
            .with("a.png", photo.clone())
            .with("white.png", png());
        let mut loader = Loader::new(files);
        assert_eq!(texels(&loader.model("a.obj").unwrap().data().parts[0].image)[0][0], 40, "{maps}");
        assert_eq!(texels(&loader.image("a.png").ok())[0][0], 200);
    }
}
