//! `emberlay check`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use emberlay_assets::{DiskFiles, Loader, Note};
use emberlay_headless::{
    blank,
    input::{self, Opener, UnityOptions},
    wording::{count, printable},
};
use emberlay_scene::Scene;
use emberlay_unity::is_unity_file;
use serde_json::json;

use crate::{messages, states::States};

const EXAMPLES: &str = "\
Examples:
  emberlay check menu.scene.ron sparks.effect.ron
  emberlay check Assets/Effects --json > report.jsonl";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Scenes, effects, motions, Unity's files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Prints one JSON object for each file
    #[arg(long)]
    json: bool,
    /// Lists every note by itself, not like ones in a group
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    unity: UnityOptions,
}

#[derive(Default)]
struct Findings {
    emitters: usize,
    /// For a motion file.
    timelines: Option<usize>,
    states: States,
    notes: Vec<Note>,
}

impl Findings {
    fn of_scene(mut scene: Scene, path: &Path) -> Self {
        let blank = if blank::needs_reason(path) { blank::explain(&mut scene, path) } else { None };
        let notes = Note::summarize(blank.iter().chain(scene.loader().notes()));
        Self { emitters: scene.emitter_count(), timelines: None, states: States::of_scene(&scene), notes }
    }

    fn ungrouped(self) -> Self {
        let single = |note: &Note| Note::new(note.level, &note.place, &note.what);
        Self { notes: self.notes.iter().flat_map(Note::each).map(single).collect(), ..self }
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let opener = Opener::new(&self.unity);
        let files = self.files()?;
        let mut failures = 0;
        for path in &files {
            let outcome = check(&opener, path).map(|found| if self.all { found.ungrouped() } else { found });
            if let Err(error) = &outcome {
                messages::error(error);
                failures += 1;
            }
            if self.json {
                writeln!(io::stdout(), "{}", to_json(path, outcome))?;
            } else if let Ok(findings) = outcome {
                print(path, &findings)?;
            }
        }
        ensure!(failures == 0, "{failures} of {} did not load", count(files.len(), "file"));
        Ok(())
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in &self.paths {
            let found = if path.is_dir() { input::files_in(path) } else { vec![path.clone()] };
            ensure!(!found.is_empty(), "{}: the folder holds no scene, effect, motion or Unity file", path.display());
            files.extend(found);
        }
        Ok(files)
    }
}

fn check(opener: &Opener, path: &Path) -> Result<Findings> {
    if input::is_motion_file(path) {
        let mut loader = Loader::new(DiskFiles);
        let motion = loader.motion(path)?.asset;
        let timelines = Some(motion.description().timelines.len());
        let states = States::of_motions([&motion]);
        return Ok(Findings { emitters: 0, timelines, states, notes: Note::summarize(loader.notes()) });
    }
    if !is_unity_file(path) {
        return Ok(Findings::of_scene(opener.open(path)?, path));
    }
    let conversion = opener.importer().convert_all(&DiskFiles, path)?;
    Ok(Findings { emitters: conversion.emitters, ..Findings::of_scene(conversion.scene()?, path) })
}

fn print(path: &Path, findings: &Findings) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    let name = printable(&path.to_string_lossy());
    let contents = findings.timelines.map_or(count(findings.emitters, "emitter"), |number| count(number, "timeline"));
    writeln!(out, "{name}: ok, {contents}")?;
    for (heading, names) in findings.states.lists() {
        writeln!(out, "  {heading}: {}", printable(&names.join(", ")))?;
    }
    findings.notes.iter().try_for_each(|note| writeln!(out, "  {note}"))
}

fn to_json(path: &Path, outcome: Result<Findings>) -> serde_json::Value {
    let error = outcome.as_ref().err().map(|error| format!("{error:#}"));
    let findings = outcome.unwrap_or_default();
    let note = |note: &Note| json!({ "level": note.level.to_string(), "where": note.group_place(), "what": note.group_what() });
    let notes: Vec<_> = findings.notes.iter().map(note).collect();
    let mut line =
        json!({ "path": path.to_string_lossy(), "ok": error.is_none(), "emitters": findings.emitters, "notes": notes });
    for (key, names) in findings.states.lists() {
        line[key] = names.into();
    }
    if let Some(error) = error {
        line["error"] = error.into();
    }
    line
}
