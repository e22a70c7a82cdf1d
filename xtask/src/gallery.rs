//! `cargo xtask gallery`: renders every example scene, and writes the page that shows them.
//!
//! A scene's first comment line is its title, and the comment lines after it are its caption.

use std::{
    env,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};

const INTRODUCTION: &str = "\
# Gallery

Each picture is a scene under [examples/](../examples). Play one with `emberlay view FILE`, or write an animation of it
with `emberlay render FILE -o out.gif`. `cargo xtask gallery` rebuilds this page and its pictures.
";
/// These come first and in this order. The others follow by name.
const FIRST: [&str; 3] = ["summon", "inventory", "skill-tree"];
const ANIMATED: [&str; 2] = ["summon", "inventory"];

#[derive(clap::Args)]
pub struct Options {
    /// Renders with this build of `emberlay`, instead of making a release build.
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// The scenes to render again, such as `clips` or `effects-trails`. Left out: all of them.
    names: Vec<String>,
}

struct Example {
    /// From the repository's root, with forward slashes.
    path: String,
    name: String,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(Path::new("."))
}

pub fn run(options: &Options) -> Result<()> {
    let mut examples = examples_in("examples")?;
    let rank = |name: &str| FIRST.iter().position(|first| *first == name).unwrap_or(FIRST.len());
    examples.sort_by_key(|example| (rank(&example.name), example.path.matches('/').count(), example.name.clone()));
    for name in &options.names {
        ensure!(examples.iter().any(|example| example.name == *name), "there is no example named {name:?}");
    }
    let mut page = INTRODUCTION.to_owned();
    for Example { path, name } in &examples {
        let source = fs::read_to_string(repository().join(path))?;
        let mut comments = source.lines().map_while(|line| line.strip_prefix("//")).map(str::trim);
        let title = comments.next().with_context(|| format!("{path} must start with a comment, its title"))?;
        let caption = comments.collect::<Vec<_>>().join("\n");
        let picture = format!("images/{name}.{}", if ANIMATED.contains(&name.as_str()) { "gif" } else { "png" });
        if options.names.is_empty() || options.names.contains(name) {
            println!("{picture}");
            // Only the GPU renderer runs shaders.
            render(options, path, &picture, if source.contains(".wgsl") { "gpu" } else { "cpu" })?;
        }
        write!(page, "\n## {title}\n\n![{title}]({picture})\n\n{}\n\nSource: [{path}](../{path})\n", caption.trim())?;
    }
    Ok(fs::write(repository().join("docs/gallery.md"), page)?)
}

fn examples_in(folder: &str) -> Result<Vec<Example>> {
    let mut found = Vec::new();
    for entry in repository().join(folder).read_dir()? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            found.extend(examples_in(&path)?);
        } else if let Some(stem) = path.strip_suffix(".scene.ron") {
            found.push(Example { name: stem.trim_start_matches("examples/").replace('/', "-"), path });
        }
    }
    Ok(found)
}

fn render(options: &Options, scene: &str, picture: &str, backend: &str) -> Result<()> {
    let mut command = match &options.program {
        Some(program) => Command::new(program),
        None => Command::new(env::var_os("CARGO").unwrap_or("cargo".into())),
    };
    if options.program.is_none() {
        command.args(["run", "--quiet", "--release", "--package", "emberlay-cli", "--"]);
    }
    command.arg("render").arg(repository().join(scene)).args(["--backend", backend]);
    if picture.ends_with(".gif") {
        command.args(["--fps", "20"]);
    }
    let status = command.arg("-o").arg(repository().join("docs").join(picture)).status()?;
    ensure!(status.success(), "{scene} did not render");
    Ok(())
}
