//! The camera that shows a scene, and where it sees the things of the world.

use emberlay::{look::Tilt, particles::View};
use emberlay_scene::desc::NodeDesc;
use glam::{EulerRot, Quat, Vec2, Vec3};

use super::canvas::FULL_HD;
use crate::{
    effect::{is_part, tidy},
    source::{Field, GameObject, Hierarchy, NodeId, Value},
};

/// A thing counts as in view within this many times the picture's size, since particles and sprites reach in from outside.
const VIEW_SLACK: f32 = 2.0;
/// Pixels a unit. A scale outside this comes from a thing at the eye, or from a damaged file.
const USABLE_SCALES: std::ops::Range<f32> = 1e-3..1e6;
/// The width of an ultrawide screen over its height.
const WIDEST_ASPECT: f32 = 2.4;
const DEFAULT_NEAR_PLANE: f32 = 0.3;
const WORLD_SPACE_CANVAS: i64 = 2;

/// A camera that is switched on.
#[derive(Clone, Copy)]
pub(super) struct Camera<'a> {
    pub fields: &'a Field<'a>,
    hierarchy: &'a Hierarchy<'a>,
    object: NodeId,
    rotation: Quat,
    position: Vec3,
}

/// Whether a scene has a camera that sees one of its renderers or world canvases.
pub(super) fn is_seen_by_camera<'a>(hierarchy: &'a Hierarchy<'a>) -> bool {
    let is_world_canvas = |object: &GameObject| {
        object.enabled("Canvas").is_some_and(|canvas| canvas.integer("m_RenderMode", 0) == WORLD_SPACE_CANVAS)
    };
    let mut things =
        hierarchy.nodes.iter().filter(|it| (is_part(it) || is_world_canvas(it)) && may_show(hierarchy, it));
    Camera::main(hierarchy).is_some_and(|camera| things.any(|object| camera.sees(object)))
}

/// Notes that a scene's camera is of no use, if it has one.
pub(super) fn report_unused_camera<'a>(hierarchy: &'a Hierarchy<'a>) {
    if let Some(camera) = Camera::main(hierarchy) {
        camera.fields.approximated("it sees nothing from where it was saved, so the effects are framed to fit");
    }
}

/// Whether a game object is switched on, or clips can switch it on.
pub(super) fn may_show(hierarchy: &Hierarchy, object: &GameObject) -> bool {
    hierarchy.ancestry(object.id).all(GameObject::may_be_active)
}

fn is_on(hierarchy: &Hierarchy, object: &GameObject) -> bool {
    hierarchy.ancestry(object.id).all(|above| above.active)
}

/// A field of the game object itself.
fn own_field<'a>(hierarchy: &Hierarchy<'a>, object: &GameObject, key: &str) -> &'a Value {
    let own = object.transform.value.get("m_GameObject").local_id().and_then(|id| hierarchy.objects.get(&id));
    own.map_or(&Value::Absent, |own| own.body.get(key))
}

impl<'a> Camera<'a> {
    pub fn of(hierarchy: &'a Hierarchy<'a>, object: &GameObject) -> Option<Self> {
        let fields = hierarchy.nodes[object.id].enabled("Camera")?;
        // A camera takes no notice of scale.
        let rotation = hierarchy.ancestry(object.id).fold(Quat::IDENTITY, |below, above| above.rotation() * below);
        Some(Self {
            fields,
            hierarchy,
            object: object.id,
            rotation,
            position: hierarchy.world_from_local(object.id).translation.into(),
        })
    }

    /// The cameras that draw to the screen: first those tagged as the main one, and then in the order that they draw.
    pub fn on_screen(hierarchy: &'a Hierarchy<'a>) -> Vec<Self> {
        let cameras = hierarchy.nodes.iter().filter_map(|object| Some((object, Self::of(hierarchy, object)?)));
        let shown =
            cameras.filter(|(it, camera)| is_on(hierarchy, it) && camera.fields.reference("m_TargetTexture").is_none());
        let ranked = shown.map(|(object, camera)| {
            let is_other = own_field(hierarchy, object, "m_TagString").text() != "MainCamera";
            (is_other, camera.fields.number("m_Depth", 0.0), camera)
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by(|first, second| first.0.cmp(&second.0).then(first.1.total_cmp(&second.1)));
        ranked.into_iter().map(|(.., camera)| camera).collect()
    }

    pub fn main(hierarchy: &'a Hierarchy<'a>) -> Option<Self> {
        Self::on_screen(hierarchy).first().copied()
    }

    /// Notes what would change the camera's view of the world, and does not.
    pub fn report(&self) {
        if self.fields.rect("m_NormalizedViewPortRect", Vec2::ONE) != (Vec2::ZERO, Vec2::ONE) {
            self.fields.get("m_NormalizedViewPortRect").dropped("the camera fills the screen");
        }
        if self.fields.value.is_animated()
            || self.hierarchy.ancestry(self.object).any(|it| it.transform.value.is_animated())
        {
            self.fields.dropped("a clip changes the camera, which stays as it was saved");
        }
    }

    pub fn is_orthographic(&self) -> bool {
        self.fields.flag("orthographic", false)
    }

    /// The height of what it sees, at this distance.
    pub fn height_at(&self, distance: f32) -> f32 {
        match self.is_orthographic() {
            true => 2.0 * self.fields.number("orthographic size", 5.0).abs(),
            false => {
                2.0 * distance * (self.fields.number("field of view", 60.0).clamp(1.0, 179.0) / 2.0).to_radians().tan()
            }
        }
    }

    /// The pixels of a screen in one unit of the world at this depth. `None` if nothing shows there.
    pub fn scale_at(&self, depth: f32, screen: Vec2) -> Option<f32> {
        let nearest =
            if self.is_orthographic() { self.fields.number("near clip plane", DEFAULT_NEAR_PLANE) } else { 0.0 };
        Some(screen.y / self.height_at(depth)).filter(|scale| depth >= nearest && USABLE_SCALES.contains(scale))
    }

    /// Where a game object's origin lies: to the camera's right, above its axis, and in front of it.
    pub fn place_of(&self, object: &GameObject) -> Vec3 {
        self.rotation.inverse() * (Vec3::from(self.hierarchy.world_from_local(object.id).translation) - self.position)
    }

    /// The point of the world in the middle of the picture, at this depth.
    pub fn point_at(&self, depth: f32) -> Vec3 {
        self.position + self.rotation * Vec3::Z * depth
    }

    /// Whether its culling mask has a game object's layer.
    pub fn draws_layer_of(&self, object: &GameObject) -> bool {
        let layer = own_field(self.hierarchy, object, "m_Layer").integer().unwrap_or(0).clamp(0, 31);
        self.fields.get("m_CullingMask").integer("m_Bits", -1) >> layer & 1 == 1
    }

    /// Whether a ball around a game object's origin lies beside, above or below the view of the widest screen.
    pub fn misses(&self, object: &GameObject, radius: f32) -> bool {
        let place = self.place_of(object);
        let half_view = Vec2::new(WIDEST_ASPECT, 1.0) * self.height_at(place.z + radius) / 2.0;
        (place.truncate().abs() - radius).cmpgt(half_view).any()
    }

    /// Whether a game object's origin is in view, or near it.
    pub fn sees(&self, object: &GameObject) -> bool {
        let place = self.place_of(object);
        let is_near_view = |scale: f32| (place.truncate().abs() * scale).cmple(FULL_HD * VIEW_SLACK / 2.0).all();
        self.draws_layer_of(object) && self.scale_at(place.z, FULL_HD).is_some_and(is_near_view)
    }

    /// The view of an effect whose origin is the [point](Self::point_at) at this depth, and the degrees that the camera's
    /// roll turns the effect's node.
    pub fn view(&self, depth: f32) -> (View, f32) {
        let (turn, tilt, roll) = self.rotation.normalize().to_euler(EulerRot::YXZ);
        let mut view = View::new().tilt(degrees(tilt)).turn(degrees(turn));
        view.distance = (!self.is_orthographic()).then_some(tidy(depth));
        (view, degrees(roll))
    }

    /// Puts the node of a canvas in the world, which lies in the middle of the screen, where the camera sees it.
    ///
    /// The node gets the rotation and scale of `frame`: the canvas, or its parent if a node below has the canvas's own.
    pub fn place_canvas(
        &self,
        canvas: &GameObject,
        frame: Option<NodeId>,
        size: Vec2,
        screen: Vec2,
        node: &mut NodeDesc,
    ) {
        let place = self.place_of(canvas);
        let Some(pixels_per_unit) = self.scale_at(place.z, screen) else {
            canvas.transform.dropped("it lies behind the camera");
            node.hidden = true;
            return;
        };
        let above = || frame.into_iter().flat_map(|frame| self.hierarchy.ancestry(frame));
        let scale = above().map(GameObject::scale).product::<Vec3>().truncate() * pixels_per_unit;
        let pivot = canvas.transform.vec2("m_Pivot", Vec2::splat(0.5));
        node.origin = Vec2::new(pivot.x, 1.0 - pivot.y);
        node.pos = (place.truncate() * Vec2::new(1.0, -1.0) * pixels_per_unit + (0.5 - node.origin) * size).map(tidy);
        node.scale = scale.map(tidy);
        let rotation = above().fold(Quat::IDENTITY, |below, above| above.rotation() * below);
        // A node's y and z run the other way, which reverses the turns about them.
        let (z, x, y) = (self.rotation.inverse() * rotation).normalize().to_euler(EulerRot::ZXY);
        node.rotation = degrees(-z);
        node.tilt = Vec2::new(degrees(x), degrees(-y));
        if node.tilt != Vec2::ZERO {
            let distance = place.z * pixels_per_unit / scale.y.abs().max(f32::MIN_POSITIVE);
            let distance = if self.is_orthographic() { Tilt::MAX_PERSPECTIVE } else { distance };
            node.perspective = tidy(distance).clamp(Tilt::MIN_PERSPECTIVE, Tilt::MAX_PERSPECTIVE);
            if !self.is_orthographic() {
                canvas.transform.approximated("it is turned in depth as if it lay in the middle of the picture");
            }
        }
    }
}

/// Without the noise that turning there and back leaves.
fn degrees(radians: f32) -> f32 {
    (radians.to_degrees() * 100.0).round() / 100.0 + 0.0
}
