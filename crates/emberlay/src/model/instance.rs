use std::sync::Arc;

use glam::{Affine2, Quat, UVec2, Vec2, Vec3};

use super::{
    Model,
    picture::{Camera, ModelPicture, Projected},
    pose::Posed,
};
use crate::{Color, Rect};

/// One showing of a [`Model`]. Keep it between frames: it remembers its picture, which is drawn again only on a change.
#[derive(Clone, Debug)]
pub struct ModelInstance {
    /// Logical pixels for each of the model's units. With `None` it is centred in its box, and fits it as it spins.
    pub scale: Option<f32>,
    /// Multiplies the model's colours.
    pub color: Color,
    /// Whether a fixed light, from the viewer's upper left, shades it.
    pub lit: bool,
    /// Turns the model, in effect space.
    pub rotation: Quat,
    /// The angle that the height of the model's box takes up, in degrees. With `None` the view is orthographic.
    pub field_of_view: Option<f32>,
    /// The pose. With `None` it is at rest.
    pub playback: Option<Playback>,
    model: Model,
    /// The name that `set_animation` was last given, if the model lacks it.
    unknown_animation: Option<String>,
    posed: Posed,
    projected: Projected,
    /// What `projected` shows.
    view: Option<(Camera, Option<Playback>)>,
    /// The last picture, and its pixels relative to the model's origin. The other is a spare, for its memory.
    pictures: [Arc<ModelPicture>; 2],
    picture_rect: Rect,
}

/// A moment in one of a model's animations.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playback {
    /// The animation's index. One that does not exist leaves the model at rest.
    pub animation: usize,
    /// Seconds since the animation began.
    pub time: f32,
    /// Whether the animation starts again at its end, or holds its last pose.
    pub looping: bool,
}

impl Playback {
    /// A looping animation at this time.
    pub fn new(animation: usize, time: f32) -> Self {
        Self { animation, time, looping: true }
    }
}

/// A model has no animation of the name that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the model has no animation named {name:?}: choose from {available:?}")]
#[non_exhaustive]
pub struct UnknownAnimation {
    /// The name that was asked for.
    pub name: String,
    /// The names of the model's animations.
    pub available: Vec<String>,
}

impl ModelInstance {
    /// The widest field of view, in degrees. Towards 180 the eye would come to lie inside the model.
    pub const MAX_FIELD_OF_VIEW: f32 = 170.0;

    /// Lit, at rest, seen from its front, and fitted to its box.
    pub fn new(model: Model) -> Self {
        Self {
            scale: None,
            color: Color::WHITE,
            lit: true,
            rotation: Quat::IDENTITY,
            field_of_view: None,
            playback: None,
            model,
            unknown_animation: None,
            posed: Posed::default(),
            projected: Projected::default(),
            view: None,
            pictures: Default::default(),
            picture_rect: Rect::NOTHING,
        }
    }

    /// What the instance shows.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Loops the animation of this name from its start, unless it is playing already. `None` puts the model at rest.
    ///
    /// So does an unknown name, which is an error only the first time in a row. A host may thus call this in every
    /// frame, and log each error that it gets.
    pub fn set_animation(&mut self, name: Option<&str>) -> Result<(), UnknownAnimation> {
        let animation = name.and_then(|name| self.model.find_animation(name));
        if self.playback.map(|playback| playback.animation) != animation {
            self.playback = animation.map(|animation| Playback::new(animation, 0.0));
        }
        let unknown = name.filter(|_| animation.is_none());
        if unknown == self.unknown_animation.as_deref() {
            return Ok(());
        }
        self.unknown_animation = unknown.map(str::to_owned);
        let Some(name) = unknown else { return Ok(()) };
        let available = self.model.data().animations.iter().map(|clip| clip.name.clone()).collect();
        Err(UnknownAnimation { name: name.into(), available })
    }

    /// Moves the animation on, or back for negative seconds. A time that is not finite changes nothing.
    pub fn advance(&mut self, seconds: f32) {
        if let Some(playback) = self.playback.as_mut().filter(|_| seconds.is_finite()) {
            playback.time += seconds;
        }
    }

    /// Logical pixels for each of the model's units, in a box of this size.
    pub fn pixels_per_unit(&self, box_size: Vec2) -> f32 {
        self.scale.unwrap_or_else(|| {
            // The model lies in an upright cylinder, whose near side perspective makes larger.
            let room = box_size / 2.0;
            let Vec2 { x: radius, y: half_height } = self.model.0.half_extent;
            let slope = self.view_slope().unwrap_or(0.0);
            let across = room.x / radius / 1.0_f32.hypot(slope * room.x / room.y);
            across.min(room.y / (half_height + radius * slope))
        })
    }

    /// A box around all that the model can draw in `rect`, however it is turned.
    ///
    /// While an animation plays, the box holds every moment of every animation.
    pub fn reach(&self, rect: Rect) -> Rect {
        let Some(camera) = self.camera(Affine2::IDENTITY, rect.size()) else { return Rect::NOTHING };
        let model = &self.model.0;
        let around_center = if self.playback.is_some() { model.animated_radius } else { model.half_extent.length() };
        let radius = (around_center + model.center.distance(camera.pivot)) * camera.scale.abs();
        let nearest = camera.distance.map_or(1.0, |distance| 1.0 - radius / distance);
        let reach = Rect::from_center_size(rect.center(), Vec2::splat(2.0 * radius / nearest));
        if nearest > 0.0 && reach.is_finite() { reach } else { Rect::EVERYTHING }
    }

    /// About how many bytes the instance's pose and its pictures take.
    pub fn bytes(&self) -> usize {
        let posed = size_of_val(&*self.posed.positions) + size_of_val(&*self.posed.normals);
        posed + self.projected.bytes() + self.pictures.iter().map(|picture| picture.bytes()).sum::<usize>()
    }

    /// Frees the instance's pose and its pictures, which the next painting makes again.
    pub fn shrink(&mut self) {
        self.posed = Posed::default();
        self.projected = Projected::default();
        self.view = None;
        self.pictures = Default::default();
    }

    /// Half of the box's height over the eye's distance, in a perspective view.
    fn view_slope(&self) -> Option<f32> {
        self.field_of_view
            .filter(|&degrees| degrees > 0.0)
            .map(|degrees| (degrees.min(Self::MAX_FIELD_OF_VIEW) / 2.0).to_radians().tan())
    }

    /// The picture, and where its top left lies in target space; or none, if it is not in `visible`.
    ///
    /// The model's origin snaps to a whole pixel, so that the picture stays sharp and is kept while it scrolls.
    pub(crate) fn picture(
        &mut self,
        target_from_local: Affine2,
        rect: Rect,
        visible: Rect,
        target_size: UVec2,
    ) -> Option<(Arc<ModelPicture>, Vec2)> {
        // A centre between two pixels goes the same way whatever its rounding error.
        let origin = (target_from_local.transform_point2(rect.center()) + crate::painter::EDGE_ROUNDING).round();
        let camera = self.camera(target_from_local, rect.size()).filter(|_| origin.is_finite())?;
        let view = (camera, self.clamped_playback());
        if self.view != Some(view) {
            self.project(view);
        }
        let in_model = |rect: Rect| Rect::new(rect.min - origin, rect.max - origin);
        let whole = self.projected.bounds.round_out();
        let needed = whole.intersect(in_model(visible));
        if needed.is_empty() {
            return None;
        }
        if !self.picture_rect.contains_rect(needed) {
            let fits = whole.size().cmple(target_size.as_vec2()).all();
            let on_target = whole.intersect(in_model(Rect::from_size(target_size.as_vec2())));
            // Inside a look, what is visible may lie beyond the target.
            let part = if on_target.contains_rect(needed) { on_target } else { needed };
            self.picture_rect = if fits { whole } else { part };
            self.pictures.swap(0, 1);
            if Arc::get_mut(&mut self.pictures[0]).is_none() {
                self.pictures[0] = Arc::default();
            }
            self.projected.write(self.picture_rect, Arc::get_mut(&mut self.pictures[0])?);
        }
        Some((self.pictures[0].clone(), origin + self.picture_rect.min))
    }

    fn camera(&self, target_from_local: Affine2, box_size: Vec2) -> Option<Camera> {
        let scale = self.pixels_per_unit(box_size);
        let height = if box_size.y > 0.0 { box_size.y } else { 2.0 * self.model.0.half_extent.y * scale };
        let camera = Camera {
            pivot: if self.scale.is_some() { Vec3::ZERO } else { self.model.0.center },
            rotation: self.rotation.normalize(),
            scale,
            distance: self.view_slope().map(|slope| height / 2.0 / slope).filter(|&distance| distance > 0.0),
            target_from_local: target_from_local.matrix2,
            lit: self.lit,
        };
        (scale.is_normal() && camera.rotation.is_finite() && camera.target_from_local.is_finite()).then_some(camera)
    }

    /// The playback with its time inside the clip, so that a finished clip counts as unchanged.
    fn clamped_playback(&self) -> Option<Playback> {
        let playback = self.playback.filter(|playback| playback.time.is_finite())?;
        let duration = self.model.data().animations.get(playback.animation)?.duration();
        let loops = playback.looping && duration > 0.0;
        let time = if loops { playback.time.rem_euclid(duration) } else { playback.time.clamp(0.0, duration) };
        Some(Playback { time, ..playback })
    }

    fn project(&mut self, (camera, playback): (Camera, Option<Playback>)) {
        let data = self.model.data();
        if self.view.is_none_or(|(_, posed)| posed != playback) {
            self.posed.update(data, playback.map(|playback| (&data.animations[playback.animation], playback.time)));
        }
        self.projected.update(data, &self.posed, &camera);
        self.view = Some((camera, playback));
        self.picture_rect = Rect::NOTHING;
    }
}
