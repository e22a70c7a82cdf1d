//! What a [widget](crate::SceneWidget) needs of its scene beyond the public face.

use emberlay::{
    AssetPath, DrawList, Embedded, Image, MaterialDesc, Painter, Rect, Viewport,
    effect::{EffectCommand, FrameTime},
    motion::MotionPlayer,
};
use glam::{Affine2, Vec2};

use super::Scene;
use crate::{
    NodeId,
    paint::WalkPurpose,
    tree::{Node, Tree},
};

/// The least coverage that counts as a hit.
const HIT_THRESHOLD: f32 = 0.5;

impl Scene {
    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Makes a path of the scene's nodes mean an image that is in no file, or nothing any more.
    pub(crate) fn give_image(&mut self, path: &AssetPath, image: Option<Image>) {
        match image {
            Some(image) => self.assets.given_images.insert(path.clone(), image),
            None => self.assets.given_images.remove(path),
        };
    }

    /// A box around all that the scene may draw, in the output's pixels, as it was last laid out.
    pub(crate) fn measure_reach(&mut self) -> Rect {
        let reach = self.tree.measure_reaches();
        if reach.is_finite() { reach.transform(Affine2::from_scale(Vec2::splat(self.scale()))) } else { reach }
    }

    /// Paints the output at the painter's origin, with one of its pixels to each of the painter's units.
    pub(crate) fn paint_embedded(&mut self, painter: &mut Painter, id: u64) {
        let embedded = Embedded { id, time: self.time as f32, scale: self.scale() };
        painter.embed(embedded, |painter| self.paint_with(painter));
    }

    /// The topmost node at a point of the output. `list` is for its memory.
    ///
    /// The hit areas around the point are painted into a single pixel. With the `pixel_ratio` of the last painting,
    /// that leaves the triangles of lines as they are.
    pub(crate) fn node_at(&mut self, point: Vec2, pixel_ratio: f32, list: &mut DrawList) -> Option<NodeId> {
        let center = Vec2::splat(0.5);
        let viewport = Viewport::new(1, 1).with_scale(self.scale() * pixel_ratio).with_time(self.time as f32);
        let mut painter = Painter::new(list, viewport);
        let target_from_scene = Affine2::from_translation(center - point * pixel_ratio) * painter.target_from_local();
        painter.set_target_from_local(target_from_scene);
        self.tree.budget.begin_painting();
        self.lay_out();
        self.tree.measure_reaches();
        self.walk_nodes(&mut painter, WalkPurpose::FindHits);
        painter.finish();
        self.nodes_at(list, center, HIT_THRESHOLD).next()
    }

    /// Moves the clock, the timelines and the effects on, with no posing or layout.
    pub(crate) fn update_asleep(&mut self, time: FrameTime) {
        let time = self.frame_time(time);
        self.tree.budget.begin_frame();
        let before = self.time;
        self.time += f64::from(time.scaled());
        self.tree.bind_motions(&mut self.assets);
        self.tree.advance_motions(self.time);
        // Only the tracks' values tell when such a node is shown, and so when its markers are due.
        if self.tree.motions.has_restarts {
            self.tree.apply_motions();
            self.tree.restart_shown(before);
        }
        // Nothing is looked for in this view, so every effect that can sleep does.
        self.tree.effects.begin_painting();
        self.tree.effects.update(time, &mut self.tree.budget);
    }

    /// Tells the effects that their nodes have not travelled to where they are now.
    pub(crate) fn wake(&mut self) {
        let pool = &mut self.tree.effects.pool;
        for effect in pool.active().collect::<Vec<_>>() {
            pool.command(effect, EffectCommand::Teleport);
        }
    }

    /// Whether time would change what the last painting has shown.
    pub(crate) fn is_moving(&self) -> bool {
        let tree = &self.tree;
        let pool = &tree.effects.pool;
        self.has_playing_timelines()
            || tree.has_clips_to_end()
            || tree.effects.are_new
            || pool.active().any(|effect| pool.is_moving(effect))
            || tree.nodes.values().any(|node| node.painted_in == tree.paintings && node.moves_by_itself())
    }

    /// Whether an event will come with no further call, which the host must hear even from out of view.
    pub(crate) fn has_events_to_come(&self) -> bool {
        let pool = &self.tree.effects.pool;
        self.tree.awake_players().any(MotionPlayer::has_events_to_come)
            || self.tree.has_clips_to_end()
            || pool.active().any(|effect| pool.is_in_flight(effect))
    }
}

impl Node {
    /// Whether the node's look, materials or model follow the clock.
    fn moves_by_itself(&self) -> bool {
        let moves = |material: &MaterialDesc| material.scroll != Vec2::ZERO || material.shader.is_some();
        let mask_image = self.desc.mask.as_ref().and_then(|mask| mask.image.as_ref());
        self.look().is_animated()
            || self.desc.image.as_deref().into_iter().chain(mask_image).flat_map(|image| &image.material).any(moves)
            || self.desc.mesh.as_ref().is_some_and(|mesh| moves(&mesh.material))
            || self.content.line.as_ref().is_some_and(|line| line.is_animated())
            || self.content.model.as_ref().is_some_and(|model| model.is_moving())
    }
}
