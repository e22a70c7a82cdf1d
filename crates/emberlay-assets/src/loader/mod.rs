//! From paths to things that can be drawn, each loaded once.

mod convert;
mod effects;
mod held;
mod idle;
#[cfg(test)]
mod tests;

use std::{
    borrow::Cow,
    collections::{BTreeSet, HashMap, HashSet},
    fmt, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use emberlay::{AssetPath, Image, Mesh, MissingResource, Model, Resources, Shader, effect::EffectAsset};

use self::held::{Held, Weighed};
pub use self::{
    convert::{Converted, Converter},
    effects::EffectSource,
};
use crate::{
    Document, Error, ErrorKind, Files, Note, StoredPixels,
    files::{normalize, text},
    models,
};

/// Loads effects, images, meshes, models and shaders from [`Files`].
///
/// Each file is loaded once, however its path is spelled, and shared from then on. Failures are not remembered.
/// A name that starts with `builtin:` is made by the library and is no file.
///
/// ```
/// # fn main() -> Result<(), emberlay_assets::Error> {
/// use emberlay_assets::{Loader, MemoryFiles};
///
/// let files = MemoryFiles::new().with("gem.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
/// let mut loader = Loader::new(files);
/// assert_eq!(loader.mesh("gem.obj")?.data().indices.len(), 3);
/// assert_eq!(loader.image("gem.png").unwrap_err().to_string(), "gem.png: there is no such file");
/// # Ok(()) }
/// ```
pub struct Loader {
    files: Recorded,
    converters: Vec<Box<dyn Converter>>,
    loaded: Loaded,
    budget: usize,
}

#[derive(Default)]
struct Loaded {
    effects: HashMap<PathBuf, EffectAsset>,
    sources: HashMap<PathBuf, EffectSource>,
    images: HashMap<PathBuf, Image>,
    /// The images that their EXIF orientation has turned or mirrored.
    turned: HashSet<PathBuf>,
    /// Those of them that models use, as they are stored.
    unturned_images: HashMap<PathBuf, Image>,
    meshes: HashMap<PathBuf, Mesh>,
    models: HashMap<PathBuf, Model>,
    shaders: HashMap<PathBuf, Shader>,
    notes: Vec<Note>,
    held: Held,
}

/// Where things of one type are kept.
type Shelf<T> = fn(&mut Loaded) -> &mut HashMap<PathBuf, T>;

/// Files that remember what they were asked for.
struct Recorded {
    files: Arc<dyn Files>,
    asked: Mutex<BTreeSet<PathBuf>>,
}

impl Recorded {
    fn asked(&self) -> MutexGuard<'_, BTreeSet<PathBuf>> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Recorded {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        self.asked().insert(normalize(path));
        self.files.read(path)
    }
}

impl Loader {
    /// A loader that has loaded nothing yet.
    pub fn new(files: impl Files + 'static) -> Self {
        let files = Recorded { files: Arc::new(files), asked: Mutex::default() };
        Self { files, converters: Vec::new(), loaded: Loaded::default(), budget: usize::MAX }
    }

    /// Loads effects from the files that `converter` accepts, too.
    #[must_use]
    pub fn with_converter(mut self, converter: impl Converter + 'static) -> Self {
        self.converters.push(Box::new(converter));
        self
    }

    /// The whole of a file, such as a font. It is read at each call.
    pub fn bytes(&self, path: impl AsRef<Path>) -> Result<Cow<'_, [u8]>, Error> {
        let path = path.as_ref();
        self.files.read(path).map_err(|error| Error::io(path, &error))
    }

    /// A RON file. It is read at each call.
    pub fn document(&self, path: impl AsRef<Path>) -> Result<Document, Error> {
        Document::new(path.as_ref(), &self.bytes(&path)?)
    }

    /// An image in any format that [`Pixels::decode`](crate::Pixels::decode) reads.
    pub fn image(&mut self, path: impl AsRef<Path>) -> Result<Image, Error> {
        let shelf: Shelf<_> = |loaded| &mut loaded.images;
        self.cached(path.as_ref(), shelf, |loader, path| {
            builtin(path, Resources::image).unwrap_or_else(|| {
                let stored = StoredPixels::decode(path, &loader.bytes(path)?)?;
                if !stored.is_upright() {
                    loader.loaded.turned.insert(path.into());
                }
                stored.upright().to_image(path)
            })
        })
    }

    /// An image as a model's texture coordinates mean it: not turned by its EXIF orientation.
    pub(crate) fn texture(&mut self, path: &Path) -> Result<Image, Error> {
        let upright = self.image(path)?;
        if !self.loaded.turned.contains(&normalize(path)) {
            return Ok(upright);
        }
        let shelf: Shelf<_> = |loaded| &mut loaded.unturned_images;
        self.cached(path, shelf, |loader, path| StoredPixels::decode(path, &loader.bytes(path)?)?.pixels.to_image(path))
    }

    /// All the triangles of a model's file as one mesh, at rest and without its materials.
    pub fn mesh(&mut self, path: impl AsRef<Path>) -> Result<Mesh, Error> {
        let shelf: Shelf<_> = |loaded| &mut loaded.meshes;
        self.cached(path.as_ref(), shelf, |loader, path| {
            builtin(path, Resources::mesh).unwrap_or_else(|| models::load_mesh(loader, path))
        })
    }

    /// A glTF, GLB or OBJ file, or with the `fbx` feature an FBX file, or a built-in mesh.
    ///
    /// A texture or material file that cannot be loaded is left out, with one of the [`notes`](Self::notes).
    pub fn model(&mut self, path: impl AsRef<Path>) -> Result<Model, Error> {
        let shelf: Shelf<_> = |loaded| &mut loaded.models;
        self.cached(path.as_ref(), shelf, |loader, path| match builtin(path, Resources::mesh) {
            Some(mesh) => Ok(Model::from(mesh?)),
            None => models::load_model(loader, path),
        })
    }

    /// A WGSL file. It is the GPU renderer that checks it.
    pub fn shader(&mut self, path: impl AsRef<Path>) -> Result<Shader, Error> {
        let shelf: Shelf<_> = |loaded| &mut loaded.shaders;
        self.cached(path.as_ref(), shelf, |loader, path| {
            Ok(Shader::new(path.to_string_lossy(), text(path, &loader.bytes(path)?)?))
        })
    }

    /// Every shader that it has loaded, in order of name.
    pub fn shaders(&self) -> Vec<Shader> {
        let mut shaders: Vec<_> = self.loaded.shaders.values().cloned().collect();
        shaders.sort_by(|a, b| a.name().cmp(b.name()));
        shaders
    }

    /// Makes `path` mean this image, whether or not there is such a file.
    pub fn insert_image(&mut self, path: impl AsRef<Path>, image: Image) {
        self.loaded.turned.remove(&normalize(path.as_ref()));
        self.loaded.images.insert(normalize(path.as_ref()), image);
    }

    /// Makes `path` mean this mesh, whether or not there is such a file.
    pub fn insert_mesh(&mut self, path: impl AsRef<Path>, mesh: Mesh) {
        self.loaded.meshes.insert(normalize(path.as_ref()), mesh);
    }

    /// Makes `path` mean this model, whether or not there is such a file.
    pub fn insert_model(&mut self, path: impl AsRef<Path>, model: Model) {
        self.loaded.models.insert(normalize(path.as_ref()), model);
    }

    /// What was loaded otherwise than its file says, each once.
    pub fn notes(&self) -> &[Note] {
        &self.loaded.notes
    }

    /// Adds to the notes.
    pub fn note(&mut self, note: Note) {
        if !self.loaded.notes.contains(&note) {
            self.loaded.notes.push(note);
        }
    }

    /// Every file that was asked for, in order of path: the ones to watch for changes. Missing ones are among them.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.files.asked().iter().cloned().collect()
    }

    /// Adds to the files read one that was read in some other way.
    pub fn depend_on(&mut self, path: impl AsRef<Path>) {
        self.files.asked().insert(normalize(path.as_ref()));
    }

    /// Forgets everything that was loaded, inserted, noted and read, so that changed files are loaded afresh.
    pub fn clear(&mut self) {
        self.loaded = Loaded::default();
        self.files.asked().clear();
    }

    /// About how many bytes the files that it has loaded take in memory.
    pub fn bytes_held(&self) -> usize {
        self.loaded.held.bytes
    }

    /// Refuses each further file that would bring [`bytes_held`](Self::bytes_held) above this. At first there is no limit.
    pub fn set_budget(&mut self, bytes: usize) {
        self.budget = bytes;
    }

    fn cached<T: Clone + Weighed>(
        &mut self,
        path: &Path,
        shelf: Shelf<T>,
        load: impl FnOnce(&mut Self, &Path) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let path = normalize(path);
        if let Some(found) = shelf(&mut self.loaded).get(&path) {
            return Ok(found.clone());
        }
        let loaded = Error::guard(&path, || load(self, &path))?;
        self.loaded.held.add(&loaded, self.budget).map_err(|needed| {
            let (needed, left) = (needed.div_ceil(1 << 20), self.budget.saturating_sub(self.bytes_held()) >> 20);
            let message = format!("it needs {needed} MiB of memory, but only {left} MiB of the budget are left");
            Error::new(ErrorKind::TooLarge, &path, message)
        })?;
        shelf(&mut self.loaded).insert(path, loaded.clone());
        Ok(loaded)
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Loader").field("files_read", &self.files_read()).finish_non_exhaustive()
    }
}

/// What the library makes under this name, if it is a built-in name. Even empty resources have those.
fn builtin<T>(path: &Path, find: fn(&Resources, &AssetPath) -> Result<T, MissingResource>) -> Option<Result<T, Error>> {
    let name = path.to_str().map(AssetPath::from).filter(AssetPath::is_builtin)?;
    Some(find(&Resources::default(), &name).map_err(|error| Error::new(ErrorKind::Invalid, path, error)))
}
