use emberlay::{
    MaterialDesc,
    list::Source,
    particles::{Effect, Emitter},
};

use super::*;
use crate::{Level, MemoryFiles};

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
            files.read(path).map_err(|error| Error::io(path, &error))?;
            let emitter = |name: &str| Emitter::new().material(MaterialDesc::new().texture(AssetPath::from(name)));
            let mut converted = Converted::new(Effect::new([emitter("made"), emitter("spark.png")]));
            converted.resources.insert_image("made", Image::from_alpha8(3, 3, &[9; 9]).unwrap());
            converted.notes.push(Note::new(Level::Dropped, "Torch", "lights"));
            converted.sources.push("fx/a.mat".into());
            Ok(converted)
        }
    }
    let files = MemoryFiles::new().with("fx/a.prefab", b"").with("fx/spark.png", png());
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
