//! Reads Unity's files, knowing nothing of what their objects mean.

mod field;
mod hierarchy;
mod instances;
mod package;
mod project;
mod settings;
mod value;
mod yaml;

pub(crate) use field::Field;
pub(crate) use hierarchy::{GameObject, Hierarchy, NodeId};
pub(crate) use instances::{Loader, Objects};
pub(crate) use package::read_package;
pub(crate) use project::{Asset, Project, enclosing_folder, name_table};
pub(crate) use settings::Settings;
pub(crate) use value::{FileId, Guid, Reference, Value};
pub(crate) use yaml::{Object, parse_objects, parse_yaml};
