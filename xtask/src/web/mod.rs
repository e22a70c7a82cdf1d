//! Builds the npm package and the playground in `target/web`.

mod split;
mod types;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
const PROFILE: &str = "web";

/// The name of each engine's files, and its cargo features.
const ENGINES: [(&str, &str); 2] = [("light", ""), ("full", "full")];

pub fn run() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask lies in the repository")?;
    let (web, built) = (root.join("web"), root.join("target/wasm"));
    let generated = web.join("generated");
    for (name, features) in ENGINES {
        let module = compile(root, "emberlay-web", features, &built)?;
        let mut bindings = Bindgen::new();
        bindings.input_path(&module).out_name(name).web(true)?.typescript(true).omit_default_module_path(true);
        let is_split = name == "light";
        bindings.demangle(!is_split).remove_name_section(!is_split);
        bindings.remove_producers_section(true).generate(&generated)?;
        if is_split {
            split::light_engine(&module, &generated)?;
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

fn compile(root: &Path, package: &str, features: &str, folder: &Path) -> Result<PathBuf> {
    let mut cargo = Command::new("cargo");
    // Where rustup cannot add the target, this names the `bin` folder of a toolchain that has it.
    if let Some(toolchain) = env::var_os("EMBERLAY_WASM_TOOLCHAIN").map(PathBuf::from) {
        cargo = Command::new(toolchain.join("cargo"));
        cargo.env("RUSTC", toolchain.join("rustc"));
    }
    cargo.args(["rustc", "--locked", "--package", package, "--features", features]).current_dir(root);
    cargo.args(["--target", TARGET, "--profile", PROFILE, "--target-dir"]).arg(folder);
    // Stripping all would take the list of WebAssembly features that the bindings go by.
    finish(cargo.args(["--", "-C", "strip=debuginfo"]))
        .with_context(|| format!("the engine was not built (it needs `rustup target add {TARGET}`)"))?;
    Ok(folder.join(TARGET).join(PROFILE).join(package.replace('-', "_")).with_extension("wasm"))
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
