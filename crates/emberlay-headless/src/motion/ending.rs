//! The times that suit a picture and an animation of a scene whose timelines end.

use emberlay::motion::{MotionEvent, MotionPlayer};
use emberlay_scene::Scene;

use super::Script;

/// The frames in which the ending is looked for, and how many of them: 20 seconds.
const STEP: f64 = 0.05;
const MAX_STEPS: u32 = 400;
/// The seconds for which an animation goes on after the last timeline, if the scene then stands still or still moves.
const HOLD_AT_REST: f64 = 0.5;
const HOLD_IN_MOTION: f64 = 2.0;

/// How a scene's timelines end after the last order of a script. Times are those of the scene's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ending {
    /// When the timelines that started with that order, or with the scene, have ended: a popup is open, and not yet gone.
    pub still: f64,
    /// Shortly after those that follow have ended too, and only loops are left. `None` if they go on and on.
    pub end: Option<f64>,
}

impl Ending {
    /// Plays the scene to find out, and then rewinds it. `None` if no timeline with a name ends.
    pub fn find(scene: &mut Scene, script: &mut Script) -> Option<Self> {
        let with_motion: Vec<_> =
            scene.nodes().filter(|node| node.desc().motion.is_some()).map(|node| node.id()).collect();
        if with_motion.is_empty() {
            return None;
        }
        script.play(scene, script.last_time().unwrap_or(0.0), Scene::fast_forward);
        let mut awaited = Vec::new();
        let (mut still, mut first_end, mut end) = (None, None, None);
        for step in 0..MAX_STEPS {
            scene.update(STEP as f32);
            for reported in scene.motion_events() {
                match &reported.event {
                    MotionEvent::Started(name) if step == 0 => awaited.push((reported.node, name.clone())),
                    MotionEvent::Ended(name) => {
                        first_end.get_or_insert(scene.time());
                        if let Some(index) = awaited.iter().position(|it| it.0 == reported.node && it.1 == *name) {
                            awaited.swap_remove(index);
                            still = Some(scene.time());
                        }
                    }
                    _ => {}
                }
            }
            if !with_motion.iter().filter_map(|&id| scene.motion(id)).any(MotionPlayer::has_events_to_come) {
                let moves = scene.has_playing_timelines() || scene.particle_count() > 0;
                end = Some(scene.time() + if moves { HOLD_IN_MOTION } else { HOLD_AT_REST });
                break;
            }
        }
        script.rewind(scene);
        Some(Self { still: still.or(first_end)?, end })
    }
}
