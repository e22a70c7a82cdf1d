//! Small projects, written out for each test and converted through the public API.

#[cfg(feature = "screens")]
mod animation;
#[cfg(feature = "screens")]
mod cameras;
#[cfg(feature = "screens")]
mod depth;
mod effects;
mod materials;
mod no_disk;
mod packages;
#[cfg(feature = "screens")]
mod pictures;
mod prefabs;
mod report;
#[cfg(feature = "screens")]
mod saving;
#[cfg(feature = "screens")]
mod screens;
mod shaders;
mod streams;
#[cfg(feature = "screens")]
mod texts;
#[cfg(feature = "screens")]
mod ui_effects;
#[cfg(feature = "screens")]
mod widgets;

use std::{fs, path::PathBuf};

use emberlay::particles::{Effect, Emitter};
use emberlay_assets::{DiskFiles, Loader, Pixels};
use tempfile::TempDir;

use crate::{Conversion, Importer, Level, script::Script};

const HEADER: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";
const BUILT_IN: &str = "0000000000000000f000000000000000";

/// The GUID that a test project gives to the file of this name.
fn guid(name: &str) -> String {
    format!("{:032x}", xxhash_rust::xxh64::xxh64(name.as_bytes(), 0))
}

/// A reference to an object in the file of this name.
fn link(name: &str, id: i64) -> String {
    format!("{{fileID: {id}, guid: {}, type: 3}}", guid(name))
}

/// One serialized object. Its fields are written as the inside of a flow mapping.
fn document(class: &str, id: i64, fields: &str) -> String {
    format!("--- !u!1 &{id}\n{class}: {{{fields}}}\n")
}

/// A game object. Its transform has the next id, and its components those after that.
struct Thing {
    id: i64,
    text: String,
    components: i64,
}

impl Thing {
    /// `parent` is the id of a game object, or 0.
    fn new(id: i64, name: &str, parent: i64, transform: &str) -> Self {
        let class = if transform.contains("m_Pivot") { "RectTransform" } else { "Transform" };
        let father = if parent == 0 { 0 } else { parent + 1 };
        let (name, active) = name.strip_prefix('!').map_or((name, 1), |name| (name, 0));
        let links = format!("m_GameObject: {{fileID: {id}}}, m_Father: {{fileID: {father}}}, {transform}");
        let text = document("GameObject", id, &format!("m_Name: {name}, m_IsActive: {active}"))
            + &document(class, id + 1, &links);
        Self { id, text, components: 0 }
    }

    /// Adds a component of a class, or a known script.
    fn with(mut self, kind: &str, fields: &str) -> Self {
        let (class, script) = Script::reference_to(kind)
            .map_or((kind, String::new()), |script| ("MonoBehaviour", format!("m_Script: {script}, ")));
        self.text += &document(
            class,
            self.id + 2 + self.components,
            &format!("m_GameObject: {{fileID: {}}}, {script}{fields}", self.id),
        );
        self.components += 1;
        self
    }

    /// Adds a particle system, as the first component, and its renderer.
    fn emitting(self, system: &str, renderer: &str) -> Self {
        // Of two equal keys the first counts.
        let fields = |own: &str, usual: &str| {
            [own, usual].iter().filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join(", ")
        };
        self.with(
            "ParticleSystem",
            &fields(
                system,
                "serializedVersion: 8, scalingMode: 1, EmissionModule: {enabled: 1, rateOverTime: {scalar: 10}}",
            ),
        )
        .with(
            "ParticleSystemRenderer",
            &fields(renderer, &format!("serializedVersion: 6, m_Materials: [{{fileID: 10308, guid: {BUILT_IN}}}]")),
        )
    }
}

fn file_of(things: impl IntoIterator<Item = Thing>) -> String {
    things.into_iter().fold(HEADER.into(), |file, thing| file + &thing.text)
}

/// A legacy clip that takes one field of a component from 0 to `end` in a second. `class` may also name a script.
#[cfg(feature = "screens")]
fn rising_clip(class: &str, attribute: &str, end: f32) -> String {
    let owner = Script::reference_to(class).map_or(class.into(), |script| format!("114, script: {script}"));
    let keys =
        [0.0, 1.0].map(|time| format!("{{time: {time}, value: {}, inSlope: {end}, outSlope: {end}}}", time * end));
    let curve = format!("{{attribute: {attribute}, classID: {owner}, curve: {{m_Curve: [{}]}}}}", keys.join(", "));
    HEADER.to_owned() + &document("AnimationClip", 7_400_000, &format!("m_Name: Rise, m_FloatCurves: [{curve}]"))
}

fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, pixels.len() as u32 / width);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    bytes
}

struct TestProject(TempDir);

impl TestProject {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("Assets").join(name)
    }

    /// Writes an asset, and a `.meta` file that ends in `settings`.
    fn add_with(&self, name: &str, content: impl AsRef<[u8]>, settings: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &content).unwrap();
        // `fuzz/run` starts from what the tests write.
        if let Some(seeds) =
            std::env::var_os("EMBERLAY_PROJECT_SEEDS").filter(|_| content.as_ref().starts_with(b"%YAML"))
        {
            let seed = PathBuf::from(seeds).join(guid(&self.0.path().to_string_lossy()));
            let entry = [format!("{name} {}\n", guid(name)).as_bytes(), content.as_ref(), b"\0"].concat();
            fs::write(&seed, [fs::read(&seed).unwrap_or_default(), entry].concat()).unwrap();
        }
        if let Some(seeds) = std::env::var_os("EMBERLAY_SEEDS").filter(|_| content.as_ref().starts_with(b"%YAML")) {
            fs::copy(&path, PathBuf::from(seeds).join(guid(&String::from_utf8_lossy(content.as_ref())))).unwrap();
        }
        fs::write(
            path.with_added_extension("meta"),
            format!("fileFormatVersion: 2\nguid: {}\n{settings}\n", guid(name)),
        )
        .unwrap();
        path
    }

    fn add(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        self.add_with(name, content, "")
    }

    fn set(&self, name: &str, fields: &str) {
        let folder = self.0.path().join("ProjectSettings");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("{name}.asset")), HEADER.to_owned() + &document(name, 1, fields)).unwrap();
    }

    /// A prefab of this text, as it was saved.
    fn convert(&self, prefab: String) -> Conversion {
        Importer::new().convert_effect(&DiskFiles, self.add("Main.prefab", prefab)).unwrap()
    }
}

/// The main effect as a host loads it, with every file that it names. Its import must hold the same.
fn effect_of(conversion: &Conversion) -> Effect {
    let effect = conversion.loader().effect(&conversion.main).unwrap().effect().clone();
    assert_eq!(Loader::new(conversion.to_files().unwrap()).effect(&conversion.main).unwrap().effect(), &effect);
    effect
}

/// The main scene, which must load. Its import must hold the same.
#[cfg(feature = "screens")]
fn scene_of(conversion: &Conversion) -> emberlay_scene::desc::SceneDesc {
    conversion.scene().unwrap();
    let files = conversion.to_files().unwrap();
    let document = emberlay_assets::Document::new("", files.get(&conversion.main).unwrap()).unwrap();
    let written = document.parse().unwrap();
    assert_eq!(conversion.scenes[&conversion.main], written);
    written
}

fn emitter_with(system: &str, renderer: &str) -> Emitter {
    effect_of(&TestProject::new().convert(file_of([Thing::new(10, "A", 0, "").emitting(system, renderer)])))
        .emitters
        .remove(0)
}

fn pixels_of(conversion: &Conversion, path: &str) -> Vec<u8> {
    Pixels::decode(path, conversion.resources.get(path).unwrap()).unwrap().rgba
}

#[track_caller]
fn assert_noted(conversion: &Conversion, level: Level, place: &str, what: &str) {
    let found = conversion
        .notes
        .iter()
        .flat_map(crate::Note::each)
        .any(|note| note.level == level && note.place.contains(place) && note.what.contains(what));
    assert!(found, "no {level} note on {place:?} says {what:?}: {:#?}", conversion.notes);
}
