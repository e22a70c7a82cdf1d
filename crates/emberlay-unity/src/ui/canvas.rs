//! The top of a scene: its canvases, their scalers, and the camera.

use emberlay::particles::Color;
use emberlay_scene::desc::{Anchor, ColorSpace, NodeDesc, Scaling, SceneDesc, SortDesc};
use glam::{Affine3A, Vec2, Vec3};

use super::{Screen, layout::Frame, with};
use crate::{
    Cause,
    effect::{is_part, sorting_order, tidy},
    source::{Field, GameObject},
};

/// The screen for canvases that state no size of their own.
const FULL_HD: Vec2 = Vec2::new(1920.0, 1080.0);
/// The least that is shown around a widget that has no canvas.
const MARGIN: f32 = 80.0;
/// For a widget that has no canvas and no size.
const UNSIZED: Vec2 = Vec2::splat(320.0);
/// Canvases over the screen are drawn after everything that a camera sees.
const OVERLAY_QUEUE: i32 = 4000;

/// Where a canvas is drawn.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Overlay,
    Camera,
    /// In the world, or a widget that has no canvas.
    Free,
}

/// The camera that shows a scene.
pub(super) struct Camera<'a> {
    fields: &'a Field<'a>,
    pub camera_from_world: Affine3A,
}

impl Camera<'_> {
    /// The height of what it sees, at this distance.
    pub fn height_at(&self, distance: f32) -> f32 {
        match self.fields.flag("orthographic", false) {
            true => 2.0 * self.fields.number("orthographic size", 5.0).abs(),
            false => {
                2.0 * distance * (self.fields.number("field of view", 60.0).clamp(1.0, 179.0) / 2.0).to_radians().tan()
            }
        }
    }
}

impl<'a> Screen<'a> {
    pub(super) fn scene(&mut self) -> Result<SceneDesc, Cause> {
        let is_top = |object: &&GameObject| {
            object.is_rect() && self.hierarchy.ancestry(object.id).skip(1).all(|above| !above.is_rect())
        };
        let tops: Vec<_> = self.hierarchy.nodes.iter().filter(is_top).collect();
        let on_screen = || tops.iter().filter(|top| self.mode(top) != Mode::Free);
        let first = on_screen().find(|top| self.is_shown(top)).or(on_screen().next());
        let (size, scaling) = match first.map(|top| scaler(top)) {
            Some(Scaler::Design(size, scaling)) => (size, scaling),
            Some(Scaler::Constant(_)) => (FULL_HD, Scaling::Constant),
            None => (tops.first().map_or(FULL_HD, |top| self.size_around(top)), Scaling::Expand),
        };
        let camera =
            self.hierarchy.nodes.iter().filter(|object| self.is_shown(object)).find_map(|object| self.camera(object));
        let mut children = self.world_effects(camera.as_ref(), size)?;
        let sorts = tops.len() > 1 || !children.is_empty();
        for top in &tops {
            let mut nodes = self.top_nodes(top, size, tops.len() == 1 && self.hierarchy.roots.len() == 1)?;
            let is_sorted = |canvas: &&Field| sorts || sorting_order(canvas, &self.assets.settings) != 0;
            if let Some(canvas) = top.component("Canvas").filter(is_sorted) {
                let queue = (self.mode(top) == Mode::Overlay).then_some(OVERLAY_QUEUE);
                let order = Some(sorting_order(canvas, &self.assets.settings));
                let z = if self.mode(top) == Mode::Camera { canvas.number("m_PlaneDistance", 100.0) } else { 0.0 };
                nodes.iter_mut().for_each(|node| {
                    node.sort = Some(with(|sort: &mut SortDesc| (sort.queue, sort.order, sort.z) = (queue, order, z)))
                });
            }
            children.extend(nodes);
        }
        Ok(with(|scene: &mut SceneDesc| {
            (scene.size, scene.scaling, scene.children) = (size, scaling, children);
            if let Some(Camera { fields, .. }) = camera {
                scene.background = fields.color("m_BackGroundColor", Color::BLACK).with_alpha(1.0);
                if fields.integer("m_ClearFlags", 1) == 1 {
                    fields.get("m_ClearFlags").approximated("the camera's background colour stands in for the sky");
                }
            }
            if self.assets.settings.is_linear {
                scene.color_space = ColorSpace::Linear;
            }
        }))
    }

    pub(super) fn is_shown(&self, object: &GameObject) -> bool {
        self.hierarchy.ancestry(object.id).all(|above| above.active)
    }

    fn camera(&self, object: &GameObject) -> Option<Camera<'a>> {
        let fields = self.object(object.id).enabled("Camera")?;
        let (_, rotation, position) = self.hierarchy.world_from_local(object.id).to_scale_rotation_translation();
        Some(Camera { fields, camera_from_world: Affine3A::from_rotation_translation(rotation, position).inverse() })
    }

    fn mode(&self, top: &GameObject) -> Mode {
        match top.component("Canvas").map(|canvas| (canvas.integer("m_RenderMode", 0), canvas.reference("m_Camera"))) {
            Some((1, Some(_))) => Mode::Camera,
            Some((0 | 1, _)) => Mode::Overlay,
            _ => Mode::Free,
        }
    }

    /// The size of a scene that shows a widget or a canvas of the world.
    fn size_around(&mut self, top: &GameObject) -> Vec2 {
        let frame = self.frames[top.id];
        if frame.anchor_min != frame.anchor_max {
            return FULL_HD;
        }
        self.lay_out(top.id);
        // Such a widget gets its size from the layout that it is put in.
        if self.size(top.id).abs().min_element() < 1.0 {
            self.frames[top.id].size_delta = UNSIZED;
        }
        let has_effects = self.hierarchy.subtree(top.id).iter().any(is_part);
        (2.0 * (self.reach(top) + MARGIN))
            .ceil()
            .max(if has_effects { UNSIZED } else { Vec2::ZERO })
            .min(Vec2::splat(8192.0))
    }

    /// How far a rectangle, and the widgets in it that no mask cuts, reach from its middle.
    fn reach(&self, object: &GameObject) -> Vec2 {
        let size = self.size(object.id);
        let is_cut = ["Mask", "RectMask2D", "SoftMask"].iter().any(|kind| object.enabled(kind).is_some());
        let children = object.children.iter().map(|&child| self.object(child));
        children.filter(|child| !is_cut && child.active && child.is_rect()).fold(size.abs() / 2.0, |reach, child| {
            let (frame, scale) = (self.frames[child.id], child.scale().truncate());
            let anchor = frame.anchor_min + (frame.anchor_max - frame.anchor_min) * frame.pivot;
            let middle = (anchor - 0.5) * size + frame.position + (0.5 - frame.pivot) * self.size(child.id) * scale;
            reach.max(middle.abs() + self.reach(child) * scale.abs())
        })
    }

    /// A canvas, or a widget without one. `is_alone` shows it even if it is saved as inactive, as dialogs are.
    fn top_nodes(&mut self, top: &GameObject, screen: Vec2, is_alone: bool) -> Result<Vec<NodeDesc>, Cause> {
        let (mode, saved) = (self.mode(top), self.frames[top.id]);
        let scale = match scaler(top) {
            _ if mode == Mode::Free => 1.0,
            Scaler::Design(design, scaling) => scaling.factor(screen, design),
            Scaler::Constant(factor) => factor,
        };
        let span = saved.anchor_max - saved.anchor_min;
        self.frames[top.id] =
            Frame::centered(if mode == Mode::Free { saved.size_delta + span * screen } else { screen / scale });
        self.is_hidden[top.id] = !is_alone && !self.is_shown(top);
        self.lay_out(top.id);
        if mode != Mode::Free {
            self.report_fixed_layout(top.id);
        }
        if mode == Mode::Camera {
            self.report_turns_in_depth(top);
        }

        let size = self.size(top.id);
        let canvas = top.component("Canvas");
        let camera = canvas.filter(|_| mode == Mode::Camera).and_then(|canvas| {
            Some(
                self.camera(self.object(self.target(canvas, "m_Camera")?))?
                    .height_at(canvas.number("m_PlaneDistance", 100.0)),
            )
        });
        let world_unit = match camera {
            Some(height) => size.y / height,
            None if mode == Mode::Free && canvas.is_some() => 1.0 / top.scale().y,
            None => 1.0 / scale,
        };
        let mut nodes = self.nodes(top, if (1e-4..1e6).contains(&world_unit) { world_unit } else { 1.0 })?;
        let scale = if mode == Mode::Free { (screen / size.abs()).min_element().min(1.0) } else { scale };
        if let Some(canvas) = canvas.filter(|_| mode == Mode::Free) {
            canvas.get("m_RenderMode").approximated("a canvas in the world is shown flat, in the middle of the screen");
        }
        if let Some(canvas) = canvas {
            canvas.dropped_if_set("m_PixelPerfect", "widgets are not moved to whole pixels");
        }
        // Unity overwrites the saved transform of a canvas on the screen.
        if let Some(node) = nodes.last_mut() {
            (node.rotation, node.skew, node.scale) = (0.0, Vec2::ZERO, Vec2::splat(tidy(scale)));
            if mode != Mode::Free && scale == 1.0 {
                (node.anchor, node.size) = (Some(Anchor::Fill), Default::default());
            }
        }
        Ok(nodes)
    }

    fn report_turns_in_depth(&self, top: &GameObject) {
        let camera =
            top.component("Canvas").and_then(|canvas| self.camera(self.object(self.target(canvas, "m_Camera")?)));
        if camera.is_some_and(|camera| camera.fields.flag("orthographic", false)) {
            return;
        }
        let widgets = self.hierarchy.subtree(top.id)[1..].iter().filter(|it| it.is_rect() && !self.is_in_effect(it));
        for widget in widgets.filter(|widget| (widget.rotation() * Vec3::Z).z.abs() < 0.999) {
            widget.transform.get("m_LocalRotation").approximated("a turn in depth has no perspective");
        }
    }

    /// The canvas units that one unit of a sprite covers. Only the outermost canvas has a say.
    pub(super) fn sprite_unit(&self, object: &GameObject) -> f32 {
        let root = self.hierarchy.ancestry(object.id).filter(|above| above.component("Canvas").is_some()).last();
        let Some((root, scaler)) = root.and_then(|root| Some((root, root.enabled("CanvasScaler")?))) else {
            return 100.0;
        };
        let unit = scaler.number("m_ReferencePixelsPerUnit", 100.0).max(1e-3);
        match scaler.integer("m_UiScaleMode", 0) {
            2 if self.mode(root) != Mode::Free => {
                unit * units_in_an_inch(scaler) / scaler.number("m_DefaultSpriteDPI", 96.0).max(1.0)
            }
            _ => unit,
        }
    }
}

fn units_in_an_inch(scaler: &Field) -> f32 {
    scaler.choice("m_PhysicalUnit", &[2.54, 25.4, 1.0, 72.0, 6.0])
}

enum Scaler {
    /// A reference resolution, and how it is matched.
    Design(Vec2, Scaling),
    Constant(f32),
}

fn scaler(canvas: &GameObject) -> Scaler {
    let Some(scaler) = canvas.enabled("CanvasScaler") else { return Scaler::Constant(1.0) };
    match scaler.integer("m_UiScaleMode", 0) {
        0 => Scaler::Constant(scaler.number("m_ScaleFactor", 1.0).max(0.01)),
        1 => {
            let modes = [Scaling::Match(scaler.share("m_MatchWidthOrHeight", 0.0)), Scaling::Expand, Scaling::Shrink];
            let size = scaler.vec2("m_ReferenceResolution", FULL_HD).clamp(Vec2::ONE, Vec2::splat(1e6));
            Scaler::Design(size, scaler.choice("m_ScreenMatchMode", &modes))
        }
        _ => {
            scaler.get("m_UiScaleMode").approximated("physical sizes are those of a screen with the fallback DPI");
            Scaler::Constant(scaler.number("m_FallbackScreenDPI", 96.0).max(1.0) / units_in_an_inch(scaler))
        }
    }
}
