//! Reads Unity's files, knowing nothing of what their objects mean.

mod asset;
mod field;
mod hierarchy;
mod instances;
mod live;
mod package;
mod project;
mod search;
mod settings;
mod value;
mod yaml;

pub(crate) use asset::{Asset, name_table};
pub(crate) use field::Field;
#[cfg(feature = "screens")]
pub(crate) use hierarchy::Component;
#[cfg(feature = "screens")]
pub(crate) use hierarchy::EULER_ANGLES;
pub(crate) use hierarchy::{GameObject, Hierarchy, NodeId};
pub(crate) use instances::{Objects, PrefabReader};
pub(crate) use live::{Live, Setting};
pub(crate) use project::{IndexCache, Project};
pub(crate) use settings::Settings;
pub(crate) use value::{FileId, Guid, Reference, Value};
pub(crate) use yaml::{Object, parse_objects, parse_yaml};
