//! The project's settings that change how its prefabs look.

use super::Project;

/// Each has Unity's default where the project's settings are not to be had.
pub(crate) struct Settings {
    /// Units a second squared, downward.
    pub gravity: f32,
    /// The ids of the sorting layers, from back to front.
    pub sorting_layers: Vec<u32>,
    /// Whether colours are blended as light.
    pub is_linear: bool,
}

impl Settings {
    pub fn of(project: &Project) -> Self {
        let gravity = project.settings("DynamicsManager").get("m_Gravity").get("y").text().parse::<f32>();
        let tags = project.settings("TagManager");
        let layers = tags.get("m_SortingLayers").items().iter().filter_map(|layer| layer.get("uniqueID").integer());
        Self {
            gravity: gravity.ok().filter(|up| up.abs() < 1e6).map_or(9.81, |up| -up),
            sorting_layers: layers.map(|id| id as u32).collect(),
            is_linear: project.settings("ProjectSettings").get("m_ActiveColorSpace").integer() == Some(1),
        }
    }
}
