//! What an editor does to effect and scene files, with no widget, disk, thread or clock.
//!
//! A [`Project`] holds a file and the effect files that it names. An [`Edit`] changes a description at once, and
//! [`commit`](Project::commit) carries the edits so far into the file's text as one step to undo.
//!
//! ```
//! use emberlay::particles::Value;
//! use emberlay_edit::{DocumentId, Edit, Project};
//!
//! let text = "Effect(version: 1, emitters: [\n    (rate: 40.0, size: 8.0), // Sparks.\n])\n";
//! let mut project = Project::open("sparks.effect.ron", text.as_bytes())?;
//! for rate in [50.0, 60.0] {
//!     project.apply(DocumentId::MAIN, Edit::set("emitters[0].rate", Value::Constant(rate)))?;
//! }
//! project.commit()?;
//! assert_eq!(project.main().text(), text.replace("40.0", "60"));
//!
//! project.undo();
//! assert_eq!(project.main().text(), text);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bundle;
mod clipboard;
mod description;
mod document;
mod edit;
mod history;
pub mod keys;
pub mod names;
mod paths;
mod project;
mod recovery;
mod references;
mod saving;
mod starters;
#[cfg(test)]
mod tests;
pub mod walk;

pub use crate::{
    description::Description,
    document::{Document, DocumentId, Place},
    edit::{Edit, EditError},
    project::Project,
    recovery::RecoveryError,
    saving::UnsavedFile,
};
