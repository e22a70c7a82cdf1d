//! Cuts the light engine into a core and parts that a page fetches when it needs them.
//!
//! A part has all that only its entries lead to: functions, their slots in the function table, and constants. It shares
//! the core's memory and tables, and fills in its share when it is instantiated. The core has a stub for each entry, which
//! traps until then. What two parts need and the core does not is in both, so that they load in any order.
//!
//! That a page comes to no entry before it has the part is what `web/test/parts.spec.ts` checks.

mod graph;
mod module;
mod order;
mod writing;

use std::{collections::BTreeSet, fs, path::Path};

use anyhow::{Result, ensure};

use self::{
    graph::{Graph, Node},
    module::Module,
    writing::Layout,
};

/// `web/src/parts.ts` says when each is fetched.
const PARTS: [Part; 4] = [
    Part { name: "gpu", class: Some("gpu"), functions: &[] },
    Part { name: "cpu", class: Some("cpu"), functions: &[] },
    // With what no preset has and no parameter can add: meshes, props, inheriting, and modules that are off.
    Part {
        name: "files",
        class: Some("load"),
        functions: &[
            "emberlay::effect::asset::add_mesh",
            "emberlay::effect::asset::add_shape_image",
            "emberlay::effect::surface::sprite_mask",
            "emberlay_particles::copies::MeshSet::new",
            "emberlay_particles::draw::particles::draw_copies",
            "emberlay_particles::draw::props::CompiledProp::new",
            "emberlay_particles::draw::props::CompiledProp::smoothed",
            "emberlay_particles::geometry::Geometry>::copy_bounds",
            "emberlay_particles::modules::emitter::Emitter::without_off_modules",
            "emberlay_particles::modules::quad::QuadMesh::new",
            "emberlay_particles::modules::surface::Surface::of_mesh",
            "emberlay_particles::modules::surface::on_mesh",
            "emberlay_particles::simulate::appearance::AppearanceCache::of_one",
            "emberlay_wgpu::encode::Encoder>::mesh_set",
        ],
    },
    // An effect with no mask is painted with no link, fill or layer.
    Part {
        name: "masks",
        class: None,
        functions: &[
            "emberlay::list::passes::least_memory_order",
            "emberlay::painter::Painter>::bake_long_chain",
            "emberlay::painter::Painter>::close_layer",
            "emberlay::painter::Painter>::flatten_in_stages",
            "emberlay::painter::Painter>::mask",
            "emberlay::painter::Painter>::mend_seams",
            "emberlay_wgpu::encode::Encoder>::chain_entry",
            "emberlay_wgpu::encode::Encoder>::pass",
            "emberlay_wgpu::encode::Encoder>::place_mask",
        ],
    },
];

/// What no effect comes to: outlines, looks and models. It is in no file.
const UNUSED: Part = Part {
    name: "unused",
    class: None,
    functions: &[
        "emberlay::list::signature::Signer::sign",
        "emberlay::outline::Outline::rasterize",
        "emberlay::painter::Painter>::close_look",
        "emberlay::painter::Painter>::resolve_backdrops",
        "emberlay_wgpu::encode::Encoder>::model",
    ],
};

/// What editors and timelines call on a `dyn Describe`, and the light engine never does. Every type has code for them.
const TOOL_METHODS: [&str; 5] = ["Debug>::fmt", "Erased>::equals", "::insert_key", "::insert_part", "::remove_part"];

struct Part {
    name: &'static str,
    /// An exported class in lower case, whose methods are entries.
    class: Option<&'static str>,
    /// Further entries, by the ends of their paths. Each is `#[inline(never)]`.
    functions: &'static [&'static str],
}

impl Part {
    fn entries(&self, module: &Module) -> Result<BTreeSet<u32>> {
        let is_method = |name: &str| self.class.is_some_and(|class| name.split('_').any(|word| word == class));
        let mut entries: BTreeSet<_> =
            module.exported_functions().filter(|(name, _)| is_method(name)).map(|(_, function)| function).collect();
        for path in self.functions {
            let found: Vec<_> = module.functions_ending_in(path).collect();
            ensure!(!found.is_empty(), "the part `{}` starts at `{path}`, which is inlined or gone", self.name);
            entries.extend(found);
        }
        Ok(entries)
    }
}

/// Replaces `light_bg.wasm` in `folder` by its core, and writes the parts beside it.
///
/// That file must have its mangled names. `linked` is what it was made from, which still has the relocations.
pub fn light_engine(linked: &Path, folder: &Path) -> Result<()> {
    let core_path = folder.join("light_bg.wasm");
    let (linked, bound) = (fs::read(linked)?, fs::read(&core_path)?);
    let (linked, bound) = (Module::parse(&linked)?, Module::parse(&bound)?);
    let graph = Graph::new(&linked, &bound)?;

    let entries = PARTS.iter().map(|part| part.entries(&bound)).collect::<Result<Vec<_>>>()?;
    let stubs: BTreeSet<_> = entries.iter().flatten().copied().chain(UNUSED.entries(&bound)?).collect();
    let mut core: BTreeSet<_> = stubs.iter().copied().chain(0..bound.imported_functions).map(Node::Function).collect();
    core.extend(graph.reach(graph.roots.iter().copied().filter(|root| !core.contains(root)), &core));
    let parts: Vec<_> = entries.iter().map(|own| graph.reach(own.iter().copied().map(Node::Function), &core)).collect();

    let layout = Layout::new(&bound, &graph, &stubs, &core, &parts);
    for (part, nodes) in PARTS.iter().zip(&parts) {
        fs::write(folder.join(format!("light-{}.wasm", part.name)), layout.part(nodes)?)?;
    }
    fs::write(core_path, layout.core()?)?;
    number_imports(&bound, &folder.join("light.js"))
}

/// wasm-bindgen ends the name of each import with a hash, which does not compress.
fn number_imports(module: &Module, script_path: &Path) -> Result<()> {
    let mut script = fs::read_to_string(script_path)?;
    for (number, import) in module.imports.iter().enumerate() {
        let key = format!(" {}:", import.name);
        ensure!(script.matches(&key).count() == 1, "the bindings do not define `{}` once", import.name);
        script = script.replace(&key, &format!(" {number}:"));
    }
    Ok(fs::write(script_path, script)?)
}
