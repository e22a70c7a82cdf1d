//! From a path to a conversion.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use emberlay_assets::{Converted, Converter, Files, extension, is_unity_file};

#[cfg(feature = "screens")]
use crate::ui;
use crate::{
    Cause, Conversion, ImportError, Level,
    assets::Assets,
    effect::{self, Staging},
    error::guarded,
    report::Report,
    source::{Asset, Hierarchy, IndexCache, PrefabReader, Project},
    unknown_scripts::report_unknown_scripts,
};

const PACKAGE: &str = "unitypackage";
const MODELS: [&str; 2] = ["fbx", "obj"];

/// Converts Unity's files, from any [`Files`] that can [list](Files::list) folders. A package needs no listing.
///
/// An importer indexes each project and unpacks each package once, and knows them by their paths. So keep one for a
/// batch, and make a new one for other `Files`, or to see files that have been added since.
#[derive(Debug, Default)]
pub struct Importer {
    project: Option<PathBuf>,
    entry: Option<String>,
    indexes: IndexCache,
}

/// What a caller wants of a file.
#[derive(Clone, Copy)]
struct Options<'a> {
    staging: Staging,
    /// The one entry to take from a package.
    entry: Option<&'a str>,
    /// How many entries to take from a package, if none is named.
    max_entries: usize,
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

    /// Converts a file to be shown by itself: a scene if it has uGUI widgets or is framed by a camera, else an effect.
    ///
    /// An effect that only a script would start is started, and one that lies flat is tilted. A package gives its
    /// first entry.
    pub fn convert(&self, files: &dyn Files, path: impl AsRef<Path>) -> Result<Conversion, ImportError> {
        self.run(files, path.as_ref(), self.options())
    }

    /// Converts a file to an effect just as it was saved, to be placed in a UI.
    pub fn convert_effect(&self, files: &dyn Files, path: impl AsRef<Path>) -> Result<Conversion, ImportError> {
        self.run(files, path.as_ref(), Options { staging: Staging::AsSaved, ..self.options() })
    }

    /// Converts one of a package's [`entries`](Self::entries).
    pub fn convert_entry(
        &self,
        files: &dyn Files,
        package: impl AsRef<Path>,
        entry: &str,
    ) -> Result<Conversion, ImportError> {
        self.run(files, package.as_ref(), Options { entry: Some(entry), ..self.options() })
    }

    /// The same as [`convert`](Self::convert), but the conversion holds all the entries of a package.
    pub fn convert_all(&self, files: &dyn Files, path: impl AsRef<Path>) -> Result<Conversion, ImportError> {
        self.run(files, path.as_ref(), Options { max_entries: usize::MAX, ..self.options() })
    }

    /// The paths of a package's prefabs and scenes, those with particles first. If it has none, those of its models.
    pub fn entries(&self, files: &dyn Files, package: impl AsRef<Path>) -> Result<Vec<String>, ImportError> {
        Ok(entries(&self.package(files, package.as_ref())?).into_iter().map(path_of).collect())
    }

    /// The paths of all the files in a package, in order.
    pub fn contents(&self, files: &dyn Files, package: impl AsRef<Path>) -> Result<Vec<String>, ImportError> {
        let mut paths: Vec<_> = self.package(files, package.as_ref())?.assets().values().map(path_of).collect();
        paths.sort();
        Ok(paths)
    }

    fn options(&self) -> Options<'_> {
        Options { staging: Staging::Preview, entry: self.entry.as_deref(), max_entries: 1 }
    }

    fn package<'a>(&'a self, files: &'a dyn Files, path: &Path) -> Result<Project<'a>, ImportError> {
        if extension(path) != PACKAGE {
            return Err(Cause::invalid("only a .unitypackage has contents to list").at(path));
        }
        Project::in_package(files, &self.indexes, path)
    }

    fn run(&self, files: &dyn Files, path: &Path, options: Options) -> Result<Conversion, ImportError> {
        let file = Asset::at(path);
        if file.extension() == PACKAGE {
            let package = self.package(files, path)?;
            let mut chosen = choose(&package, options.entry).map_err(|cause| cause.at(path))?;
            chosen.truncate(options.max_entries);
            return convert_assets(&package, path, &chosen, options.staging);
        }
        let project = Project::around(files, &self.indexes, path, self.project.as_deref())?;
        let conversion = convert_assets(&project, path, &[&file], options.staging);
        project.check_complete().map_err(|cause| cause.at(path))?;
        conversion
    }
}

/// Lets a [`Loader`](emberlay_assets::Loader) take a Unity file wherever an effect file is named.
impl Converter for Importer {
    fn accepts(&self, path: &Path) -> bool {
        is_unity_file(path)
    }

    fn convert(&self, path: &Path, files: &dyn Files) -> Result<Converted, emberlay_assets::Error> {
        let conversion = self.convert_effect(files, path)?;
        let source = conversion.loader().effect_source(&conversion.main)?;
        let mut converted = Converted::new(Arc::unwrap_or_clone(source.effect));
        converted.resources = source.resources;
        converted.notes = conversion.notes;
        Ok(converted)
    }

    fn clear(&self) {
        self.indexes.clear();
    }
}

/// The first asset that converts is the main one, and each that fails has a note. If all fail, so does `input`.
fn convert_assets(
    project: &Project,
    input: &Path,
    chosen: &[&Asset],
    staging: Staging,
) -> Result<Conversion, ImportError> {
    let report = Report::default();
    let assets = Assets::new(project);
    let mut reader = PrefabReader::new(project, &report);
    let mut main = None;
    let mut first_error = None;
    for asset in chosen {
        match guarded(&asset.path, || convert_asset(asset, &mut reader, &assets, &report, staging)) {
            Ok(path) => main = main.or(Some(path)),
            Err(error) => {
                report.add(Level::Missing, path_of(asset), error.cause.to_string());
                first_error = first_error.or(Some(error));
            }
        }
    }
    let main = main.ok_or_else(|| first_error.unwrap_or_else(|| Cause::NoRoot.at(input)))?;
    Ok(Conversion { main: main.into(), notes: report.finish(), sources: project.sources(), ..assets.finish() })
}

/// Adds one prefab, scene or model to the output, and gives its path there.
fn convert_asset(
    asset: &Asset,
    reader: &mut PrefabReader,
    assets: &Assets,
    report: &Report,
    staging: Staging,
) -> Result<String, ImportError> {
    if MODELS.contains(&&*asset.extension()) {
        return convert_model(asset, assets, staging).map_err(|cause| cause.at(&asset.path));
    }
    let objects = reader.load(asset)?;
    let convert = || {
        let hierarchy = Hierarchy::new(&objects, assets.project, report)?;
        if hierarchy.roots.is_empty() && asset.extension() == "prefab" {
            return Err(Cause::NoRoot);
        }
        report.weigh_by(&hierarchy);
        report_unknown_scripts(&hierarchy, assets.project, report);
        let is_prefab = asset.extension() != "unity";
        #[cfg(feature = "screens")]
        if staging == Staging::Preview
            && let Some(scene) = ui::convert(&hierarchy, assets, report, is_prefab)?
        {
            return Ok(assets.add_scene(&asset.stem(), scene));
        }
        #[cfg(not(feature = "screens"))]
        if staging == Staging::Preview && crate::widgets::is_screen(&hierarchy, is_prefab) {
            return Err(Cause::FeatureOff { what: "converting a uGUI screen", feature: "screens" });
        }
        assets.add_effect("", &asset.stem(), &effect::whole_file(&hierarchy, assets, report, staging))
    };
    convert().map_err(|cause| cause.at(&asset.path))
}

#[cfg_attr(not(feature = "screens"), expect(unused_variables, reason = "only a scene can show a model"))]
fn convert_model(asset: &Asset, assets: &Assets, staging: Staging) -> Result<String, Cause> {
    match staging {
        Staging::AsSaved => Err(Cause::invalid("it is a model, not an effect")),
        #[cfg(feature = "screens")]
        Staging::Preview => Ok(assets.add_scene(&asset.stem(), ui::around_model(asset, assets)?)),
        #[cfg(not(feature = "screens"))]
        Staging::Preview => Err(Cause::FeatureOff { what: "showing a model by itself", feature: "screens" }),
    }
}

fn path_of(asset: &Asset) -> String {
    asset.path.to_string_lossy().into_owned()
}

fn entries<'a>(package: &'a Project) -> Vec<&'a Asset> {
    let with = |extensions: [&str; 2]| {
        Vec::from_iter(package.assets().values().filter(|asset| extensions.contains(&&*asset.extension())))
    };
    let mut found = Some(with(["prefab", "unity"])).filter(|found| !found.is_empty()).unwrap_or_else(|| with(MODELS));
    let has_particles = |asset: &Asset| {
        package.read(asset).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains("\nParticleSystem:"))
    };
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
