//! From paths to things that can be drawn, each loaded once.

mod convert;
mod effects;
mod ignored_fields;
mod memory;
mod motions;
#[cfg(test)]
mod tests;

use std::{
    borrow::Cow,
    collections::{BTreeSet, HashMap, HashSet},
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use emberlay::{AssetPath, Image, Mesh, MissingResource, Model, Resources, Shader, effect::EffectAsset};

use self::memory::{MemoryCount, MemoryUse};
pub use self::{
    convert::{Converted, Converter},
    effects::LoadedEffect,
    motions::LoadedMotion,
};
use crate::{
    Document, Error, ErrorKind, Files, Note, RecordedFiles, StoredPixels,
    files::{normalize, text},
    models,
};

/// Loads effects, images, meshes, models and shaders from [`Files`].
///
/// Each file is loaded once, however its path is spelled, and shared from then on. Failures are not remembered.
/// A name that starts with `builtin:` is made by the library and is no file. A clone shares what has been loaded so far,
/// and goes on by itself.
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
#[derive(Clone)]
pub struct Loader {
    files: RecordedFiles<Arc<dyn Files>>,
    converters: Vec<Arc<dyn Converter>>,
    decoders: Decoders,
    cache: Cache,
    budget: usize,
    /// [`RecordedFiles::pending_count`] when the innermost running load began.
    pending_count_at_start: Option<usize>,
}

#[derive(Clone, Default)]
struct Cache {
    effects: HashMap<PathBuf, EffectAsset>,
    sources: HashMap<PathBuf, LoadedEffect>,
    images: HashMap<PathBuf, Image>,
    /// The images that their EXIF orientation has turned or mirrored.
    turned: HashSet<PathBuf>,
    /// The turned images that models use, as they are stored.
    unturned_images: HashMap<PathBuf, Image>,
    meshes: HashMap<PathBuf, Mesh>,
    models: HashMap<PathBuf, Model>,
    shaders: HashMap<PathBuf, Shader>,
    notes: Vec<Note>,
    memory: MemoryCount,
}

/// What reads images and models. A program that never names these functions is linked without them.
#[derive(Clone, Copy)]
struct Decoders {
    pixels: fn(&Path, &[u8]) -> Result<StoredPixels, Error>,
    mesh: fn(&mut Loader, &Path) -> Result<Mesh, Error>,
    model: fn(&mut Loader, &Path) -> Result<Model, Error>,
}

/// Picks the map that keeps things of one type.
type MapOf<T> = fn(&mut Cache) -> &mut HashMap<PathBuf, T>;

impl Loader {
    /// A loader that has loaded nothing yet.
    pub fn new(files: impl Files + 'static) -> Self {
        let decoders = Decoders { pixels: StoredPixels::decode, mesh: models::load_mesh, model: models::load_model };
        Self { decoders, ..Self::without_decoders(files) }
    }

    /// A loader for a program that must be small. Images, meshes and models are [`ErrorKind::Unsupported`], unless they
    /// are built in or [inserted](Self::insert_image).
    pub fn without_decoders(files: impl Files + 'static) -> Self {
        fn refuse<T>(path: &Path) -> Result<T, Error> {
            Err(Error::new(ErrorKind::Unsupported, path, "this loader decodes no images or models"))
        }
        Self {
            decoders: Decoders {
                pixels: |path, _| refuse(path),
                mesh: |_, path| refuse(path),
                model: |_, path| refuse(path),
            },
            files: RecordedFiles::new(Arc::new(files)),
            converters: Vec::new(),
            cache: Cache::default(),
            budget: usize::MAX,
            pending_count_at_start: None,
        }
    }

    /// Loads effects from the files that `converter` accepts, too.
    #[must_use]
    pub fn with_converter(mut self, converter: impl Converter + 'static) -> Self {
        self.converters.push(Arc::new(converter));
        self
    }

    /// Whether one of the loader's converters accepts the file.
    pub fn converts(&self, path: impl AsRef<Path>) -> bool {
        self.converter_for(path.as_ref()).is_some()
    }

    fn converter_for(&self, path: &Path) -> Option<&dyn Converter> {
        self.converters.iter().map(Arc::as_ref).find(|converter| converter.accepts(path))
    }

    /// The whole of a file, such as a font, read anew at each call.
    pub fn bytes(&self, path: impl AsRef<Path>) -> Result<Cow<'_, [u8]>, Error> {
        let path = path.as_ref();
        self.files.read(path).map_err(|error| Error::io(path, &error))
    }

    /// A RON file, read anew at each call.
    pub fn document(&self, path: impl AsRef<Path>) -> Result<Document, Error> {
        Document::new(path.as_ref(), &self.bytes(&path)?)
    }

    /// An image in any format that [`Pixels::decode`](crate::Pixels::decode) reads.
    pub fn image(&mut self, path: impl AsRef<Path>) -> Result<Image, Error> {
        let map: MapOf<_> = |cache| &mut cache.images;
        self.cached(path.as_ref(), map, |loader, path| {
            builtin(path, Resources::image).unwrap_or_else(|| {
                let stored = (loader.decoders.pixels)(path, &loader.bytes(path)?)?;
                if !stored.is_upright() {
                    loader.cache.turned.insert(path.into());
                }
                stored.upright().to_image(path)
            })
        })
    }

    /// An image as a model's texture coordinates mean it: not turned by its EXIF orientation.
    pub(crate) fn texture(&mut self, path: &Path) -> Result<Image, Error> {
        let upright = self.image(path)?;
        if !self.cache.turned.contains(&normalize(path)) {
            return Ok(upright);
        }
        let map: MapOf<_> = |cache| &mut cache.unturned_images;
        self.cached(path, map, |loader, path| StoredPixels::decode(path, &loader.bytes(path)?)?.pixels.to_image(path))
    }

    /// All the triangles of a model's file as one mesh, at rest and without its materials.
    pub fn mesh(&mut self, path: impl AsRef<Path>) -> Result<Mesh, Error> {
        let map: MapOf<_> = |cache| &mut cache.meshes;
        self.cached(path.as_ref(), map, |loader, path| {
            builtin(path, Resources::mesh).unwrap_or_else(|| (loader.decoders.mesh)(loader, path))
        })
    }

    /// A glTF, GLB or OBJ file, or with the `fbx` feature an FBX file, or a built-in mesh.
    ///
    /// A texture or material file that cannot be loaded is left out, with one of the [`notes`](Self::notes).
    pub fn model(&mut self, path: impl AsRef<Path>) -> Result<Model, Error> {
        let map: MapOf<_> = |cache| &mut cache.models;
        self.cached(path.as_ref(), map, |loader, path| match builtin(path, Resources::mesh) {
            Some(mesh) => Ok(Model::from(mesh?)),
            None => (loader.decoders.model)(loader, path),
        })
    }

    /// A WGSL file. The GPU renderer checks the code; the loader does not.
    pub fn shader(&mut self, path: impl AsRef<Path>) -> Result<Shader, Error> {
        let map: MapOf<_> = |cache| &mut cache.shaders;
        self.cached(path.as_ref(), map, |loader, path| {
            Ok(Shader::new(path.to_string_lossy(), text(path, &loader.bytes(path)?)?))
        })
    }

    /// A [`shader`](Self::shader) for a material. One that was written as a filter is refused.
    pub fn material_shader(&mut self, path: impl AsRef<Path>) -> Result<Shader, Error> {
        let problem = "is a filter, but a material must define `fn material(surface: Surface) -> vec4f`";
        self.shader_unless(path.as_ref(), |shader| shader.defines("filtered") && !shader.defines("material"), problem)
    }

    /// A [`shader`](Self::shader) for a custom filter. One that was written as a material is refused.
    pub fn filter_shader(&mut self, path: impl AsRef<Path>) -> Result<Shader, Error> {
        let problem = "is a material, but a filter must define `fn filtered(pixel: Pixel) -> vec4f`";
        self.shader_unless(path.as_ref(), |shader| shader.defines("material") && !shader.defines("filtered"), problem)
    }

    fn shader_unless(&mut self, path: &Path, is_wrong: fn(&Shader) -> bool, problem: &str) -> Result<Shader, Error> {
        let shader = self.shader(path)?;
        if is_wrong(&shader) {
            return Err(Error::new(ErrorKind::Invalid, path, format!("the shader {problem}")));
        }
        Ok(shader)
    }

    /// Every shader loaded so far, in order of name.
    pub fn shaders(&self) -> Vec<Shader> {
        let mut shaders: Vec<_> = self.cache.shaders.values().cloned().collect();
        shaders.sort_by(|a, b| a.name().cmp(b.name()));
        shaders
    }

    /// Makes `path` mean this image, whether or not there is such a file.
    pub fn insert_image(&mut self, path: impl AsRef<Path>, image: Image) {
        self.cache.turned.remove(&normalize(path.as_ref()));
        self.cache.images.insert(normalize(path.as_ref()), image);
    }

    /// Makes `path` mean this mesh, whether or not there is such a file.
    pub fn insert_mesh(&mut self, path: impl AsRef<Path>, mesh: Mesh) {
        self.cache.meshes.insert(normalize(path.as_ref()), mesh);
    }

    /// Makes `path` mean this model, whether or not there is such a file.
    pub fn insert_model(&mut self, path: impl AsRef<Path>, model: Model) {
        self.cache.models.insert(normalize(path.as_ref()), model);
    }

    /// What was loaded otherwise than its file says, each once.
    pub fn notes(&self) -> &[Note] {
        &self.cache.notes
    }

    /// Adds to the notes.
    pub fn note(&mut self, note: Note) {
        // An incomplete load would blame a file that is only late. Its true notes are made when it runs again.
        if !self.is_load_incomplete() && !self.cache.notes.contains(&note) {
            self.cache.notes.push(note);
        }
    }

    /// Every file that was asked for, in order of path: the ones to watch for changes. Missing ones are among them.
    pub fn files_read(&self) -> Vec<PathBuf> {
        let paths: BTreeSet<_> = self.files.paths_read().iter().map(|path| normalize(path)).collect();
        paths.into_iter().collect()
    }

    /// Adds to the files read one that was read in some other way.
    pub fn depend_on(&mut self, path: impl AsRef<Path>) {
        self.files.record(path.as_ref());
    }

    /// Forgets everything that was loaded, inserted, noted and read, so that changed files are loaded afresh.
    pub fn clear(&mut self) {
        self.cache = Cache::default();
        self.files.paths_read().clear();
        self.converters.iter().for_each(|converter| converter.clear());
    }

    /// About how many bytes the loaded files take in memory.
    pub fn bytes_held(&self) -> usize {
        self.cache.memory.bytes
    }

    /// What was last given to [`set_budget`](Self::set_budget).
    pub fn budget(&self) -> usize {
        self.budget
    }

    /// Refuses each further file that would bring [`bytes_held`](Self::bytes_held) above this. At first there is no limit.
    pub fn set_budget(&mut self, bytes: usize) {
        self.budget = bytes;
    }

    /// The thing at `path`, which `load` makes the first time.
    fn cached<T: Clone + MemoryUse>(
        &mut self,
        path: &Path,
        map: MapOf<T>,
        load: impl FnOnce(&mut Self, &Path) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let path = normalize(path);
        if let Some(found) = map(&mut self.cache).get(&path) {
            return Ok(found.clone());
        }
        let loaded = self.load_completely(&path, load)?;
        self.cache.memory.add(&loaded, self.budget).map_err(|needed| {
            let needed = needed.div_ceil(1 << 20);
            let left = self.budget.saturating_sub(self.bytes_held()) >> 20;
            let message = format!("it needs {needed} MiB of memory, but only {left} MiB of the budget are left");
            Error::new(ErrorKind::TooLarge, &path, message)
        })?;
        map(&mut self.cache).insert(path, loaded.clone());
        Ok(loaded)
    }

    /// Runs `load`, and discards its result if that was made without a file that is still to arrive.
    fn load_completely<T>(
        &mut self,
        path: &Path,
        load: impl FnOnce(&mut Self, &Path) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let outer = self.pending_count_at_start.replace(self.files.pending_count());
        let loaded = Error::guard(path, || load(self, path));
        let is_incomplete = self.is_load_incomplete();
        self.pending_count_at_start = outer;
        if is_incomplete { Err(Error::pending(path)) } else { loaded }
    }

    /// Whether the innermost running load has asked for a file that has not arrived.
    fn is_load_incomplete(&self) -> bool {
        self.pending_count_at_start.is_some_and(|count| count != self.files.pending_count())
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Loader").field("files_read", &self.files_read()).finish_non_exhaustive()
    }
}

/// What the library makes under a `builtin:` name, which even empty resources have. `None` for any other path.
fn builtin<T>(path: &Path, find: fn(&Resources, &AssetPath) -> Result<T, MissingResource>) -> Option<Result<T, Error>> {
    let name = path.to_str().map(AssetPath::from).filter(AssetPath::is_builtin)?;
    Some(find(&Resources::default(), &name).map_err(|error| Error::new(ErrorKind::Invalid, path, error)))
}
