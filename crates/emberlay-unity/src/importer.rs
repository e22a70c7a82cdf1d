//! From a path to a conversion.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use emberlay_assets::{Converted, Converter, Files, to_ron};
use emberlay_scene::desc::SceneDesc;

use crate::{
    Cause, Conversion, Error, Level,
    assets::Assets,
    effect::{self, Staging},
    report::Report,
    source::{Asset, Hierarchy, Loader, Project, enclosing_folder, read_package},
    ui,
};

const PACKAGE: &str = "unitypackage";
const MODELS: [&str; 2] = ["fbx", "obj"];

/// Whether the path ends in `.prefab`, `.unity` or `.unitypackage`, in any letter case.
pub fn is_unity_file(path: impl AsRef<Path>) -> bool {
    ["prefab", "unity", PACKAGE].contains(&&*Asset::on_disk(path.as_ref()).extension())
}

/// Converts Unity's files. It indexes each project and unpacks each package once, so keep it for a batch of files,
/// and make a new one to see files that have been added since.
#[derive(Debug, Default)]
pub struct Importer {
    project: Option<PathBuf>,
    entry: Option<String>,
    /// By folder or package.
    projects: Mutex<HashMap<PathBuf, Arc<Project>>>,
}

/// What a caller wants of a file.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Any,
    Effect,
}

impl Importer {
    /// An importer that finds each file's project by itself.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks for materials, textures and nested prefabs in this folder, instead of the file's own project.
    #[must_use]
    pub fn with_project(self, folder: impl Into<PathBuf>) -> Self {
        Self { project: Some(folder.into()), ..self }
    }

    /// Takes this prefab or scene from a package: its path there, or its name with or without the extension.
    #[must_use]
    pub fn with_entry(self, name: impl Into<String>) -> Self {
        Self { entry: Some(name.into()), ..self }
    }

    /// Converts a file to be shown by itself: a scene if it is made of uGUI widgets, and otherwise an effect.
    ///
    /// An effect that only a script would start is started, and one that lies flat is tilted. A package gives its
    /// first entry.
    pub fn convert(&self, path: impl AsRef<Path>) -> Result<Conversion, Error> {
        self.run(path.as_ref(), self.entry.as_deref(), Wanted::Any, 1)
    }

    /// Converts a file to an effect just as it was saved, to be placed in a UI.
    pub fn convert_effect(&self, path: impl AsRef<Path>) -> Result<Conversion, Error> {
        self.run(path.as_ref(), self.entry.as_deref(), Wanted::Effect, 1)
    }

    /// Converts one of a package's [`entries`](Self::entries).
    pub fn convert_entry(&self, package: impl AsRef<Path>, entry: &str) -> Result<Conversion, Error> {
        self.run(package.as_ref(), Some(entry), Wanted::Any, 1)
    }

    /// The same as [`convert`](Self::convert), but all the entries of a package are among the files.
    pub fn convert_all(&self, path: impl AsRef<Path>) -> Result<Conversion, Error> {
        self.run(path.as_ref(), self.entry.as_deref(), Wanted::Any, usize::MAX)
    }

    /// The paths of a package's prefabs and scenes, those with particles first. If it has none, those of its models.
    pub fn entries(&self, package: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        Ok(entries(&*self.project_of(package.as_ref())?).into_iter().map(path_of).collect())
    }

    /// The paths of all the files in a package, in order.
    pub fn contents(&self, package: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        let package = package.as_ref();
        if Asset::on_disk(package).extension() != PACKAGE {
            return Err(Cause::invalid("only a .unitypackage has contents to list").at(package));
        }
        let mut paths: Vec<_> = self.project_of(package)?.assets().values().map(path_of).collect();
        paths.sort();
        Ok(paths)
    }

    fn project_of(&self, path: &Path) -> Result<Arc<Project>, Error> {
        let is_package = Asset::on_disk(path).extension() == PACKAGE;
        let key = match &self.project {
            _ if is_package => path.into(),
            Some(folder) => folder.read_dir().map(|_| folder.clone()).map_err(|error| Cause::Io(error).at(folder))?,
            None => enclosing_folder(path),
        };
        let mut projects = self.projects.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = projects.get(&key) {
            return Ok(known.clone());
        }
        let project = guarded(path, || match is_package {
            true => read_package(path).map_err(|cause| cause.at(path)),
            false => Ok(Project::in_folder(&key)),
        })?;
        Ok(projects.entry(key).or_insert(project.into()).clone())
    }

    fn run(&self, path: &Path, entry: Option<&str>, wanted: Wanted, most: usize) -> Result<Conversion, Error> {
        let (project, file) = (self.project_of(path)?, Asset::on_disk(path));
        let chosen = match file.extension() == PACKAGE {
            true => choose(&project, entry).map_err(|cause| cause.at(path))?,
            false => vec![&file],
        };
        let report = Report::default();
        let (assets, mut loader) = (Assets::new(&project), Loader::new(&project, &report));
        let (mut main, mut first_error) = (None, None);
        for asset in chosen.into_iter().take(most) {
            match guarded(&asset.path, || convert_asset(asset, &mut loader, &assets, &report, wanted)) {
                Ok(name) => main = main.or(Some(name)),
                Err(error) => {
                    report.add(Level::Missing, path_of(asset), error.cause.to_string());
                    first_error = first_error.or(Some(error));
                }
            }
        }
        let main = main.ok_or_else(|| first_error.unwrap_or_else(|| Cause::NoRoot.at(path)))?;
        loader.read.into_iter().chain([&file]).for_each(|asset| assets.record_source(asset));
        let (files, emitters, sources) = assets.finish();
        Ok(Conversion { main: main.into(), files, notes: report.finish(), emitters, sources })
    }
}

/// Lets a [`Loader`](emberlay_assets::Loader) take a Unity file wherever an effect file is named. Unity's files are
/// always read from the disk.
impl Converter for Importer {
    fn accepts(&self, path: &Path) -> bool {
        is_unity_file(path)
    }

    fn convert(&self, path: &Path, _: &dyn Files) -> Result<Converted, emberlay_assets::Error> {
        let Conversion { main, files, notes, sources, .. } = self.convert_effect(path)?;
        let source = emberlay_assets::Loader::new(files).effect_source(main)?;
        let mut converted = Converted::new(Arc::unwrap_or_clone(source.effect));
        (converted.resources, converted.notes, converted.sources) = (source.resources, notes, sources);
        Ok(converted)
    }
}

/// Adds one prefab, scene or model to the output, and gives its name there.
fn convert_asset(
    asset: &Asset,
    loader: &mut Loader,
    assets: &Assets,
    report: &Report,
    wanted: Wanted,
) -> Result<String, Error> {
    let add_scene = |scene: SceneDesc| {
        Ok(assets.add_file("", &asset.stem(), "scene.ron", to_ron(&scene).map_err(Cause::invalid)?.into()))
    };
    if MODELS.contains(&&*asset.extension()) {
        let scene = if wanted == Wanted::Any {
            ui::around_model(asset, assets)
        } else {
            Err(Cause::invalid("it is a model, not an effect"))
        };
        return scene.and_then(add_scene).map_err(|cause| cause.at(&asset.path));
    }
    let objects = loader.load(asset)?;
    let convert = || {
        let hierarchy = Hierarchy::new(&objects, assets.project, report)?;
        if hierarchy.roots.is_empty() && asset.extension() == "prefab" {
            return Err(Cause::NoRoot);
        }
        if wanted == Wanted::Any && ui::is_screen(&hierarchy, asset.extension() != "unity") {
            return add_scene(ui::convert(&hierarchy, assets)?);
        }
        let staging = if wanted == Wanted::Any { Staging::Alone } else { Staging::AsSaved };
        assets.add_effect("", &asset.stem(), &effect::whole_file(&hierarchy, assets, report, staging))
    };
    convert().map_err(|cause| cause.at(&asset.path))
}

/// Reads the file at `path`, and makes an error of a decoder's panic.
fn guarded<T>(path: &Path, read: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    emberlay::guard::decoding(read).unwrap_or_else(|panic| Err(Cause::invalid(panic).at(path)))
}

fn path_of(asset: &Asset) -> String {
    asset.path.to_string_lossy().into_owned()
}

fn entries(package: &Project) -> Vec<&Asset> {
    let with = |extensions: [&str; 2]| {
        Vec::from_iter(package.assets().values().filter(|asset| extensions.contains(&&*asset.extension())))
    };
    let mut found = Some(with(["prefab", "unity"])).filter(|found| !found.is_empty()).unwrap_or_else(|| with(MODELS));
    let has_particles =
        |asset: &Asset| asset.read().is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains("\nParticleSystem:"));
    found.sort_by_cached_key(|asset| (!has_particles(asset), asset.extension(), asset.path.clone()));
    found
}

/// The entry of this name, or without a name all of them.
fn choose<'a>(package: &'a Project, name: Option<&str>) -> Result<Vec<&'a Asset>, Cause> {
    let all = entries(package);
    if all.is_empty() {
        return Err(Cause::Invalid("the package holds no prefab, scene or model".into()));
    }
    let Some(name) = name.map(|name| name.replace('\\', "/")) else { return Ok(all) };
    match all.iter().find(|asset| asset.path.ends_with(&name)).or_else(|| all.iter().find(|asset| asset.stem() == name))
    {
        Some(asset) => Ok(vec![asset]),
        None => Err(Cause::NoSuchEntry { name, available: all.into_iter().map(path_of).collect() }),
    }
}
