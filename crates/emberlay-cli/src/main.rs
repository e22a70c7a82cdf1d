//! The `emberlay` program.

mod check;
mod demo;
#[cfg(feature = "viewer")]
mod edit;
mod import;
mod messages;
mod orders;
mod process;
mod render;
mod states;
mod trace;
#[cfg(feature = "viewer")]
mod view;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::{CommandFactory, Parser};

const EXAMPLES: &str = "\
Examples:
  emberlay demo -o demo.gif                       See what it can do
  emberlay edit                                   Make an effect or an animated scene
  emberlay view menu.scene.ron                    A window that reloads on save
  emberlay render menu.scene.ron -o menu.png      A picture of a scene
  emberlay view preset:reward-popup               A ready scene, with its triggers as buttons
  emberlay render Fire.prefab -o fire.gif         An animation of a Unity prefab
  emberlay check Assets/Effects                   What loads, and what differs from Unity

Exit status: 0 done, 1 bad input or failure, 2 bad usage.";

/// Edits, renders, checks and imports effects that behave like widgets.
#[derive(Parser)]
#[command(name = "emberlay", version, after_help = EXAMPLES)]
enum Command {
    /// Draws a scene, an effect or a Unity file as a picture or an animation
    Render(render::Args),
    /// Plays a file or a folder in a window, and reloads what is saved
    #[cfg(feature = "viewer")]
    View(view::Args),
    /// Opens an effect or a scene in the editor
    #[cfg(feature = "viewer")]
    Edit(edit::Args),
    /// Plays the inventory scene that is built into this program
    Demo(demo::Args),
    /// Loads files or folders, and reports errors and what could not be honoured
    Check(check::Args),
    /// Converts a Unity prefab, scene or package to Emberlay's own files
    Import(import::Args),
    /// Prints the state of an effect's particles after each step, as JSON lines
    Trace(trace::Args),
    /// Prints a script that completes this program's arguments in a shell
    #[command(
        after_help = "Example:\n  emberlay completions bash > ~/.local/share/bash-completion/completions/emberlay"
    )]
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    process::limit_arenas();
    process::quieten_wayland();
    messages::show_library_warnings();
    emberlay::guard::silence_caught_panics();
    let outcome = match Command::parse() {
        Command::Render(args) => args.run(),
        #[cfg(feature = "viewer")]
        Command::View(args) => args.run(),
        #[cfg(feature = "viewer")]
        Command::Edit(args) => args.run(),
        Command::Demo(args) => args.run(),
        Command::Check(args) => args.run(),
        Command::Import(args) => args.run(),
        Command::Trace(args) => args.run(),
        Command::Completions { shell } => print_completions(shell),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            messages::error(&error);
            ExitCode::FAILURE
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "emberlay", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
