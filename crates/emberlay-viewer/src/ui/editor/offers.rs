//! The offer of work that was never saved.

use std::path::Path;

use egui::Context;
use emberlay_headless::wording::count;
use web_time::SystemTime;

use super::prompts;
use crate::system::{
    Surroundings,
    recovery::{self, Orphan},
    source::name_of,
};

/// Work that a crash, a kill or a closed tab has left behind, to be offered one piece at a time.
#[derive(Default)]
pub struct Offers(Vec<Orphan>);

#[derive(Clone, Copy)]
enum Reply {
    Restore,
    Discard,
    Later,
}

impl Offers {
    /// All of it, or that on one file. A file with no place yet is known by its name.
    pub fn find(surroundings: &Surroundings, file: Option<&Path>) -> Self {
        let is_about_it = |orphan: &Orphan| {
            file.is_none_or(|file| {
                orphan.project.documents().any(|(_, document)| {
                    if orphan.project.is_placed() {
                        document.path() == file
                    } else {
                        Some(file.as_os_str()) == document.path().file_name()
                    }
                })
            })
        };
        Self(recovery::orphans(surroundings).into_iter().filter(is_about_it).collect())
    }

    /// Returns the work that the artist wants back.
    pub fn show(&mut self, ctx: &Context) -> Option<Orphan> {
        let Orphan { project, kept_at, .. } = self.0.first()?;
        let path = project.main().path();
        let name = if project.is_placed() { path.to_string_lossy().into() } else { name_of(path) };
        let text = format!("The editor ended {} with unsaved changes to {name}.", age(*kept_at));
        let replies = [("Restore", Reply::Restore), ("Discard", Reply::Discard), ("Later", Reply::Later)];
        let reply = prompts::ask(ctx, "Unsaved work was found", &text, &replies)?;
        let orphan = self.0.remove(0);
        ctx.request_repaint();
        match reply {
            Reply::Restore => {
                self.0.clear();
                return Some(orphan);
            }
            Reply::Discard => orphan.slot.discard(),
            Reply::Later => {}
        }
        None
    }
}

fn age(time: SystemTime) -> String {
    let seconds = time.elapsed().unwrap_or_default().as_secs();
    let (length, unit) =
        [(86_400, "day"), (3600, "hour")].into_iter().find(|(length, _)| seconds >= *length).unwrap_or((60, "minute"));
    format!("{} ago", count((seconds / length).max(1) as usize, unit))
}
