//! The public face: playing and painting here, and loading, changing and inspecting beside it.

mod adjust;
mod change;
mod embedded;
mod inspect;
mod load;
mod motion;
mod play;
mod reload;
mod stage;

use std::{fmt, path::Path};

use emberlay::{
    Color, ColorSpace, DrawList, Painter, Scaling, Viewport,
    effect::{EffectPool, FrameTime},
    particles::Simulation,
};
use emberlay_assets::{Error, ErrorKind, Loader};
use glam::{UVec2, Vec2};

pub(crate) use self::stage::stage;
pub use self::{
    change::TreeError,
    inspect::{NodeClip, NodeRef},
};
use crate::{
    budget::Budget,
    content::Assets,
    desc::SceneDesc,
    motion::Jump,
    paint::{PaintWalk, WalkPurpose},
    tree::Tree,
};

/// An hour, which bounds how long [`Scene::fast_forward`] can take.
const MAX_FAST_FORWARD_SECONDS: f64 = 3600.0;
const FAST_FORWARD_FPS: f64 = 60.0;
/// A time that rounding has taken this far beyond a whole number of frames, in frames, needs no further one.
const FRAME_ROUNDING: f64 = 1e-4;

/// A tree of nodes that plays.
pub struct Scene {
    /// Without its children.
    desc: SceneDesc,
    tree: Tree,
    assets: Assets,
    /// In a widget, its box, which need not be whole pixels.
    output: Vec2,
    pixel_ratio: f32,
    /// The seconds that have been played, after `time_scale`.
    time: f64,
    time_scale: f32,
}

impl Scene {
    /// Sets the output's size in its own pixels, and how many of those make a device-independent one.
    ///
    /// Until this is called, the output has the design size.
    pub fn resize(&mut self, output: UVec2, pixel_ratio: f32) {
        let pixel_ratio = if pixel_ratio.is_normal() && pixel_ratio > 0.0 { pixel_ratio } else { 1.0 };
        self.set_output(output.as_vec2(), pixel_ratio);
    }

    pub(crate) fn set_output(&mut self, output: Vec2, pixel_ratio: f32) {
        if (self.output, self.pixel_ratio) != (output, pixel_ratio) {
            self.output = output;
            self.pixel_ratio = pixel_ratio;
            self.tree.invalidate_layout(self.tree.root);
        }
    }

    /// The output's size, the UI scale times the pixel ratio, and the time.
    pub fn viewport(&self) -> Viewport {
        let size = self.output.ceil().as_uvec2();
        Viewport::new(size.x, size.y).with_scale(self.scale()).with_time(self.time() as f32)
    }

    /// The output's pixels for each logical one.
    fn scale(&self) -> f32 {
        let output = self.output.map(|side| if side > 0.0 { side } else { 1.0 });
        self.desc.scaling.factor(output / self.pixel_ratio, self.desc.size) * self.pixel_ratio
    }

    /// The output's size in logical pixels, which the root fills.
    fn screen(&self) -> Vec2 {
        self.output / self.scale()
    }

    /// Moves on by one frame of this many seconds, of which at most a third of a second counts.
    ///
    /// Effects that are out of view sleep, whether or not the frames are painted.
    pub fn update(&mut self, seconds: f32) {
        self.update_by(seconds.into());
    }

    /// What counts of a frame's time, with the scene's own time scale.
    fn frame_time(&self, time: FrameTime) -> FrameTime {
        let bounded = |seconds: f32| seconds.min(Simulation::MAX_FRAME);
        FrameTime::new(bounded(bounded(time.scaled()) * self.time_scale), bounded(time.unscaled()))
    }

    pub(crate) fn update_by(&mut self, time: FrameTime) {
        let time = self.frame_time(time);
        // A timeline can bring a sleeping effect into view in any frame, and seeking must wake it when playing would.
        if self.tree.effects.is_view_stale() || (self.tree.effects.have_missed_a_view() && self.tree.plays_a_motion()) {
            self.walk(&mut Painter::new(&mut DrawList::default(), self.viewport()), WalkPurpose::FindEffects);
        }
        self.tree.budget.begin_frame();
        // Effects that were added since the last frame start before this one's time passes.
        if self.tree.is_restructured() || self.tree.effects.are_new {
            self.lay_out();
            self.tree.effects.within(&mut self.tree.budget, EffectPool::settle);
        }
        let before = self.time;
        self.time += f64::from(time.scaled());
        self.tree.bind_motions(&mut self.assets);
        self.tree.advance_motions(self.time);
        self.tree.apply_motions();
        self.tree.restart_shown(before);
        self.pose();
        self.plan_jumps(before);
        self.tree.place_effects(self.screen());
        self.tree.effects.update(time, &mut self.tree.budget);
    }

    /// Finds the effects that tracks have made jump since `since`, by posing the tree on both sides of the jumps.
    fn plan_jumps(&mut self, since: f64) {
        if !self.tree.effects.are_played() || self.time <= since {
            return;
        }
        let mut plan = std::mem::take(&mut self.tree.effects.jump_plan);
        plan.jumps.clear();
        plan.jumps.extend(self.tree.jumps());
        if !plan.jumps.is_empty() {
            let sides: [fn(&Jump) -> f64; 2] = [|jump| jump.leaves, |jump| jump.lands];
            for (side, places) in sides.into_iter().zip(&mut plan.places) {
                self.tree.apply_motions_around(&plan.jumps, side);
                self.settle();
                places.clear();
                places.extend(self.tree.placed_effects(self.screen()));
            }
            self.tree.teleport_effects(&mut plan, since..self.time);
            self.pose();
        }
        self.tree.effects.jump_plan = plan;
    }

    /// Updates in equal frames of at most a sixtieth of a second until this many seconds have passed, up to an hour.
    ///
    /// Playing ends early if the scene [runs out of memory](Self::check_budget) on the way.
    pub fn fast_forward(&mut self, seconds: f64) {
        if seconds.is_finite() && seconds > 0.0 {
            let seconds = seconds.min(MAX_FAST_FORWARD_SECONDS);
            let frames = (seconds * FAST_FORWARD_FPS - FRAME_ROUNDING).ceil().max(1.0);
            let had_run_out = self.tree.budget.has_run_out();
            for _ in 0..frames as u64 {
                self.update((seconds / frames) as f32);
                if self.tree.budget.has_run_out() != had_run_out {
                    break;
                }
            }
        }
    }

    /// Brings every node's box up to date with the changes so far. Updating and painting do so too.
    pub fn lay_out(&mut self) {
        self.pose();
        self.tree.place_effects(self.screen());
    }

    fn pose(&mut self) {
        self.tree.bind_motions(&mut self.assets);
        self.tree.apply_motions();
        self.tree.restart_shown(self.time);
        self.settle();
    }

    /// Does all that follows from the nodes' descriptions.
    fn settle(&mut self) {
        self.tree.refresh_content(&mut self.assets);
        self.tree.relink();
        self.tree.lay_out(self.screen(), &mut self.assets.typesetter);
        self.tree.follow();
    }

    /// Fills the list with the scene as it is now, at its [`viewport`](Self::viewport).
    pub fn paint(&mut self, list: &mut DrawList) {
        self.paint_with(&mut Painter::new(list, self.viewport()));
    }

    /// Paints the root at the origin of a painter that the host has begun, under its transform, clips and masks.
    ///
    /// The scene's hit areas have ids from 2³² up, so give your own smaller ones.
    pub fn paint_with(&mut self, painter: &mut Painter) {
        self.walk(painter, WalkPurpose::Draw);
    }

    fn walk(&mut self, painter: &mut Painter, purpose: WalkPurpose) {
        self.tree.budget.begin_painting();
        self.assets.typesetter.begin_painting(&mut self.tree.budget);
        self.lay_out();
        self.tree.measure_reaches();
        self.tree.trim_memory();
        self.tree.paintings += 1;
        self.tree.effects.begin_painting();
        self.walk_nodes(painter, purpose);
    }

    fn walk_nodes(&mut self, painter: &mut Painter, purpose: WalkPurpose) {
        let root = self.tree.root;
        let target_from_scene = painter.target_from_local().as_daffine2();
        if !self.tree[root].desc.hidden {
            let mut walk = PaintWalk {
                tree: &mut self.tree,
                typesetter: &mut self.assets.typesetter,
                filter_resources: &self.assets.filter_resources,
                target_from_scene,
                is_back_seen: false,
                purpose,
            };
            walk.node(painter, root, target_from_scene);
        }
    }

    /// An error if anything has been left out since the scene last [restarted](Self::restart), for want of memory.
    ///
    /// Particles and triangles are made as a scene plays, so one that has loaded can still outgrow
    /// [`MAX_BYTES`](crate::desc::MAX_BYTES). It then stops effects and leaves nodes out, and logs one warning.
    pub fn check_budget(&self) -> Result<(), Error> {
        if self.tree.budget.has_run_out() {
            return Err(Error::new(
                ErrorKind::TooLarge,
                &self.assets.file,
                format!("the scene {}", Budget::shortage()),
            ));
        }
        Ok(())
    }

    /// About how many bytes of its [budget](crate::desc::MAX_BYTES) the scene uses now.
    pub fn bytes(&self) -> usize {
        self.tree.budget.used()
    }

    /// The file that messages name.
    pub(crate) fn file(&self) -> &Path {
        &self.assets.file
    }

    #[cfg(all(test, feature = "text"))]
    pub(crate) fn tree_mut(&mut self) -> &mut Tree {
        &mut self.tree
    }

    /// The seconds that the scene has played.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Multiplies the time that passes, by 0 to 100, for all but the effects on `unscaled_time`.
    pub fn set_time_scale(&mut self, scale: f32) {
        self.time_scale = if scale > 0.0 { scale.min(Simulation::MAX_TIME_SCALE) } else { 0.0 };
    }

    /// How the scene adapts to the output's size.
    pub fn scaling(&self) -> Scaling {
        self.desc.scaling
    }

    /// Changes how the scene adapts to the output's size.
    pub fn set_scaling(&mut self, scaling: Scaling) {
        self.desc.scaling = match scaling {
            Scaling::Match(share) => Scaling::Match(if share > 0.0 { share.min(1.0) } else { 0.0 }),
            other => other,
        };
        self.tree.invalidate_layout(self.tree.root);
    }

    /// The size that the scene was designed for.
    pub fn design_size(&self) -> Vec2 {
        self.desc.size
    }

    /// The colour to render the scene over.
    pub fn background(&self) -> Color {
        self.desc.background
    }

    /// The colour space to blend the scene in.
    pub fn color_space(&self) -> ColorSpace {
        self.desc.color_space
    }

    /// The time at which an animation of the scene starts, in seconds.
    pub fn start_time(&self) -> f32 {
        self.desc.start
    }

    /// The time that a single picture of the scene shows.
    pub fn still_time(&self) -> f32 {
        self.desc.still.unwrap_or(self.desc.start)
    }

    /// Whether the file chooses the [`still_time`](Self::still_time), by a `still` or a `start`.
    pub fn has_still_time(&self) -> bool {
        self.desc.still.is_some() || self.desc.start > 0.0
    }

    /// The seconds that an animation of the scene lasts, if the file says so.
    pub fn duration(&self) -> Option<f32> {
        self.desc.duration
    }

    /// The scene's loader, which knows the [files read](Loader::files_read) and the [notes](Loader::notes) on them.
    pub fn loader(&self) -> &Loader {
        &self.assets.loader
    }

    /// The scene's loader, to give images, models and effects a path before a node names it.
    pub fn loader_mut(&mut self) -> &mut Loader {
        &mut self.assets.loader
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Scene");
        fields.field("file", &self.assets.file).field("nodes", &self.tree.nodes.len()).field("time", &self.time());
        fields.finish_non_exhaustive()
    }
}
