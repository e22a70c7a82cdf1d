//! Builds the npm package and the playground in `target/web`.

mod split;
mod types;

use std::{env, fs, path::Path, process::Command};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

/// The modules that one run of cargo builds.
struct Build {
    profile: &'static str,
    features: &'static str,
    modules: &'static [Module],
}

struct Module {
    package: &'static str,
    /// That of its files.
    name: &'static str,
    /// Whether it is cut into a core and parts.
    is_split: bool,
}

const BUILDS: [Build; 2] = [
    Build {
        profile: "web",
        features: "",
        modules: &[Module { package: "emberlay-web", name: "light", is_split: true }],
    },
    Build {
        profile: "web-large",
        features: "emberlay-web/full",
        modules: &[
            Module { package: "emberlay-web", name: "full", is_split: false },
            Module { package: "emberlay-playground", name: "editor", is_split: false },
        ],
    },
];

pub fn run() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask lies in the repository")?;
    let (web, built) = (root.join("web"), root.join("target/wasm"));
    let generated = web.join("generated");
    for build in BUILDS {
        compile(root, &build, &built)?;
        for module in build.modules {
            module.bind(&built.join(TARGET).join(build.profile), &generated)?;
        }
    }
    fs::write(generated.join("schema.ts"), types::declarations())?;
    if !web.join("node_modules").exists() {
        finish(npm().args(["ci", "--ignore-scripts"]).current_dir(&web))?;
    }
    finish(
        npm().args(["run", "--silent", "build"]).env("EMBERLAY_VERSION", env!("CARGO_PKG_VERSION")).current_dir(&web),
    )
}

impl Module {
    /// Writes the module that is in `built`, and its script, to `generated`.
    fn bind(&self, built: &Path, generated: &Path) -> Result<()> {
        let linked = built.join(self.package.replace('-', "_")).with_extension("wasm");
        let mut bindings = Bindgen::new();
        bindings.input_path(&linked).out_name(self.name).web(true)?.typescript(true).omit_default_module_path(true);
        // Splitting goes by the functions' names.
        bindings.demangle(!self.is_split).remove_name_section(!self.is_split);
        bindings.remove_producers_section(true).generate(generated)?;
        if self.is_split { split::light_engine(&linked, generated) } else { Ok(()) }
    }
}

fn compile(root: &Path, build: &Build, folder: &Path) -> Result<()> {
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--locked", "--features", build.features]).current_dir(root);
    cargo.args(build.modules.iter().flat_map(|module| ["--package", module.package]));
    cargo.args(["--target", TARGET, "--profile", build.profile, "--target-dir"]).arg(folder);
    finish(&mut cargo).with_context(|| format!("the engine was not built (it needs `rustup target add {TARGET}`)"))
}

fn npm() -> Command {
    Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
}

fn finish(command: &mut Command) -> Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    let status = command.status().with_context(|| format!("{program} cannot be run"))?;
    ensure!(status.success(), "{program} has failed");
    Ok(())
}
