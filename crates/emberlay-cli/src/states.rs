//! The states of a file, as `check` lists them.

use emberlay::motion::MotionAsset;
use emberlay_scene::Scene;

/// The names that `render` takes for `--state` and `--trigger`, each once.
#[derive(Default)]
pub struct States {
    pub timelines: Vec<String>,
    pub triggers: Vec<String>,
}

impl States {
    pub fn of_scene(scene: &Scene) -> Self {
        Self::of_motions(scene.nodes().filter_map(|node| scene.motion(node.id())).map(|player| player.asset()))
    }

    pub fn of_motions<'a>(motions: impl IntoIterator<Item = &'a MotionAsset>) -> Self {
        let add = |names: &mut Vec<String>, name: &str| {
            if !name.is_empty() && !names.iter().any(|known| known == name) {
                names.push(name.into());
            }
        };
        let mut states = Self::default();
        for motion in motions {
            motion.description().timelines.iter().for_each(|timeline| add(&mut states.timelines, &timeline.name));
            motion.triggers().for_each(|trigger| add(&mut states.triggers, trigger));
        }
        states
    }

    /// The lists that are not empty, each with its heading.
    pub fn lists(&self) -> impl Iterator<Item = (&'static str, &[String])> {
        [("states", &self.timelines[..]), ("triggers", &self.triggers[..])]
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
    }
}
