//! The project's settings that change how its prefabs look.

use super::{Project, Value};

/// Unity's default, in units a second squared.
const DEFAULT_GRAVITY: f32 = 9.81;
/// A gravity beyond this is taken for damage to the file.
const MAX_GRAVITY: f32 = 1e6;
/// Unity's default Maximum Particle Timestep, in seconds, which is also the step that effects take.
const DEFAULT_STEP: f32 = 0.03;
const COLOR_SPACE_LINEAR: i64 = 1;

/// Each has Unity's default where the project's settings are not to be had.
pub(crate) struct Settings {
    /// Units a second squared, downward.
    pub gravity: f32,
    /// The same, of the 2D physics.
    pub gravity_2d: f32,
    /// Whether either also pulls sideways.
    pub has_side_gravity: bool,
    /// Whether the longest step of particles is other than the default.
    pub has_own_step: bool,
    /// The ids of the sorting layers, from back to front.
    pub sorting_layers: Vec<u32>,
    /// Whether colours are blended as light.
    pub is_linear: bool,
    /// Whether the project says so, one way or the other.
    pub states_color_space: bool,
}

impl Settings {
    pub fn of(project: &Project) -> Self {
        let physics = ["DynamicsManager", "Physics2DSettings"].map(|name| project.settings(name));
        let pull = |physics: &Value, axis| physics.get("m_Gravity").get(axis).text().parse::<f32>().ok();
        let down = |physics| pull(physics, "y").filter(|up| up.abs() < MAX_GRAVITY).map_or(DEFAULT_GRAVITY, |up| -up);
        let is_slanted =
            |physics| ["x", "z"].into_iter().any(|axis| pull(physics, axis).is_some_and(|pull| pull != 0.0));
        let tags = project.settings("TagManager");
        let layers = tags.get("m_SortingLayers").items().iter().filter_map(|layer| layer.get("uniqueID").integer());
        let color_space = project.settings("ProjectSettings").get("m_ActiveColorSpace").integer();
        let step = project.settings("TimeManager").get("Maximum Particle Timestep").text().parse::<f32>();
        Self {
            has_own_step: step.is_ok_and(|seconds| (seconds - DEFAULT_STEP).abs() > 1e-4),
            gravity: down(&physics[0]),
            gravity_2d: down(&physics[1]),
            has_side_gravity: physics.iter().any(is_slanted),
            sorting_layers: layers.map(|id| id as u32).collect(),
            is_linear: color_space == Some(COLOR_SPACE_LINEAR),
            states_color_space: color_space.is_some(),
        }
    }
}
