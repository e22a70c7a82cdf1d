use std::sync::Arc;

use glam::{Affine2, Quat, UVec2, Vec2, Vec3};

use super::{
    Bone, BonePlace, Light, Model, ModelFraming, Playback,
    light::Lighting,
    picture::{Camera, ModelPicture, Projected},
    playback::{Blend, ClipState},
    pose::Posed,
    skeleton::model_from_node,
};
use crate::{Color, Rect, motion::UnknownName};

/// One showing of a [`Model`]. Keep it between frames: it remembers its picture, which is drawn again only on a change.
#[derive(Clone, Debug)]
pub struct ModelInstance {
    /// Logical pixels for each of the model's units. With `None` it is centred in its box, and fits it as it spins.
    pub scale: Option<f32>,
    /// Multiplies the model's colours.
    pub color: Color,
    /// Whether the `light` shades the model.
    pub lit: bool,
    /// By default it is white, and comes from the viewer's upper left.
    pub light: Light,
    /// Turns the model, in effect space.
    pub rotation: Quat,
    /// The angle that the height of the model's box takes up, in degrees. With `None` the view is orthographic.
    pub field_of_view: Option<f32>,
    /// The clip that plays, or that is fading in. With `None` the model is at rest.
    pub playback: Option<Playback>,
    pub(super) model: Model,
    pub(super) clips: ClipState,
    frame: Option<Frame>,
    lacks_framed_bone: bool,
    posed: Posed,
    projected: Projected,
    /// What `projected` shows.
    view: Option<(Camera, Blend)>,
    /// The last picture, and its pixels relative to the model's origin. The other is a spare, for its memory.
    pictures: [Arc<ModelPicture>; 2],
    picture_rect: Rect,
}

/// A [`ModelFraming`] whose bone has been found.
#[derive(Clone, Copy, Debug)]
struct Frame {
    height: f32,
    top: f32,
    /// The bone's node, and the offset from it.
    bone: Option<(usize, Vec3)>,
    follows: bool,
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
            light: Light::default(),
            rotation: Quat::IDENTITY,
            field_of_view: None,
            playback: None,
            model,
            clips: ClipState::default(),
            frame: None,
            lacks_framed_bone: false,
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

    /// Has a part of the model fill the box. `None` shows all of it.
    ///
    /// A bone that the model lacks is left out, and is an error only the first time in a row.
    pub fn set_framing(&mut self, framing: Option<&ModelFraming>) -> Result<(), UnknownName> {
        let bone = framing.and_then(|framing| framing.bone.as_ref());
        let found = bone.map(|bone| self.model.find_bone(&bone.name).map(|node| (node, bone.offset))).transpose();
        let frame = |framing: &ModelFraming| Frame {
            height: framing.height,
            top: framing.top,
            bone: found.as_ref().ok().copied().flatten(),
            follows: framing.follow,
        };
        self.frame = framing.map(frame);
        let is_reported = std::mem::replace(&mut self.lacks_framed_bone, found.is_err());
        if is_reported { Ok(()) } else { found.map(drop) }
    }

    /// Where a bone is seen now, when the model is drawn in a box of this size.
    pub fn bone_place(&self, bone: &Bone, box_size: Vec2) -> Result<BonePlace, UnknownName> {
        let node = self.model.find_bone(&bone.name)?;
        let transform = model_from_node(self.model.data(), self.blend().layers(), node);
        Ok(self.place_of(transform.transform_point3(bone.offset), box_size))
    }

    /// Where the point is seen that lies at the centre of the box when the model is not framed.
    pub(crate) fn center_place(&self, box_size: Vec2) -> BonePlace {
        if self.frame.is_some() { self.place_of(self.unframed_pivot(), box_size) } else { BonePlace::default() }
    }

    /// A point that cannot be seen, as one behind the eye, counts as the centre.
    fn place_of(&self, point: Vec3, box_size: Vec2) -> BonePlace {
        let seen = self.camera(Affine2::IDENTITY, box_size).map(|camera| camera.project(point));
        let seen = seen.filter(|seen| seen.position.is_finite() && seen.depth.is_finite());
        seen.map_or_else(BonePlace::default, |seen| BonePlace { offset: seen.position, depth: seen.depth })
    }

    fn unframed_pivot(&self) -> Vec3 {
        if self.scale.is_some() { Vec3::ZERO } else { self.model.0.center }
    }

    /// The point of the model that lies at the centre of the box, and that it turns about.
    fn pivot(&self) -> Vec3 {
        let model = &self.model.0;
        match self.frame {
            None => self.unframed_pivot(),
            Some(Frame { bone: Some((node, offset)), follows, .. }) => {
                let blend = if follows { self.blend() } else { Blend::default() };
                model_from_node(&model.data, blend.layers(), node).transform_point3(offset)
            }
            Some(Frame { height, top, .. }) => {
                model.center + Vec3::Y * model.half_extent.y * (2.0 * top - height - 1.0)
            }
        }
    }

    /// Logical pixels for each of the model's units, in a box of this size.
    pub fn pixels_per_unit(&self, box_size: Vec2) -> f32 {
        let framed = |frame: Frame| box_size.y / (frame.height * 2.0 * self.model.0.half_extent.y);
        self.scale.or(self.frame.map(framed)).unwrap_or_else(|| {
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
        let around_center = if self.is_posed() { model.animated_radius } else { model.half_extent.length() };
        let pivot_moves = self.frame.is_some_and(|frame| frame.follows && frame.bone.is_some());
        let to_pivot = model.center.distance(camera.pivot).max(if pivot_moves { around_center } else { 0.0 });
        let radius = (around_center + to_pivot) * camera.scale.abs();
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
        let view = (camera, self.blend());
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
            pivot: self.pivot(),
            rotation: self.rotation.normalize(),
            scale,
            distance: self.view_slope().map(|slope| height / 2.0 / slope).filter(|&distance| distance > 0.0),
            target_from_local: target_from_local.matrix2,
            lighting: self.lit.then(|| Lighting::new(&self.light)),
        };
        (scale.is_normal()
            && camera.pivot.is_finite()
            && camera.rotation.is_finite()
            && camera.target_from_local.is_finite())
        .then_some(camera)
    }

    fn project(&mut self, (camera, blend): (Camera, Blend)) {
        let data = self.model.data();
        if self.view.is_none_or(|(_, posed)| posed != blend) {
            self.posed.update(data, blend.layers());
        }
        self.projected.update(data, &self.posed, &camera);
        self.view = Some((camera, blend));
        self.picture_rect = Rect::NOTHING;
    }
}
