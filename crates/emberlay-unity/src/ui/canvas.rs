//! The top of a scene: its canvases, their scalers, and the camera.

use emberlay::particles::Color;
use emberlay_scene::desc::{Anchor, ColorSpace, NodeDesc, Scaling, SceneDesc};
use glam::Vec2;

use super::{
    Screen,
    camera::{Camera, is_seen_by_camera},
    default_with,
    layout::RectTransform,
    world::Turn,
};
use crate::{
    Cause,
    assets::queue,
    effect::{is_part, sorting_order, tidy},
    source::{Field, GameObject},
};

/// The screen for canvases that state no size of their own.
pub(super) const FULL_HD: Vec2 = Vec2::new(1920.0, 1080.0);
/// The least that is shown around a widget that has no canvas.
const MARGIN: f32 = 80.0;
/// For a widget that has no canvas and no size.
const UNSIZED: Vec2 = Vec2::splat(320.0);
/// A widget or a canvas that is shown by itself is scaled down to this longest side.
const MAX_FITTED_SIDE: f32 = FULL_HD.x;
/// A canvas that is shown by itself is enlarged if its longest side is less than this.
const MIN_CANVAS_SIDE: f32 = 32.0;
const DEFAULT_PIXELS_PER_UNIT: f32 = 100.0;

// Choices of a canvas, its scaler and a camera, by Unity's numbers.
const SCREEN_OVERLAY: i64 = 0;
const SCREEN_CAMERA: i64 = 1;
const CONSTANT_PIXEL_SIZE: i64 = 0;
const SCALE_WITH_SCREEN: i64 = 1;
const CONSTANT_PHYSICAL_SIZE: i64 = 2;
const CLEAR_TO_SKYBOX: i64 = 1;

/// Where a canvas is drawn.
#[derive(Clone, Copy, PartialEq)]
enum CanvasMode {
    Overlay,
    Camera,
    /// In the world, or a widget that has no canvas.
    Free,
}

/// How a canvas or a widget that is not on the screen is shown.
#[derive(Clone, Copy)]
enum FreeView<'a> {
    /// Where this camera sees it.
    Seen(Camera<'a>),
    /// In the middle, at this scale or as much less as makes it fit.
    Flat(f32),
}

impl<'a> Screen<'a> {
    pub(super) fn scene(&mut self) -> Result<SceneDesc, Cause> {
        let is_top = |object: &&GameObject| {
            object.is_rect() && self.hierarchy.ancestry(object.id).skip(1).all(|above| !above.is_rect())
        };
        let tops: Vec<_> = self.hierarchy.nodes.iter().filter(is_top).collect();
        let on_screen = || tops.iter().filter(|top| self.mode(top) != CanvasMode::Free);
        let first = on_screen().find(|top| self.is_shown(top)).or(on_screen().next());
        let cameras = Camera::on_screen(self.hierarchy);
        let camera = cameras.first().copied();
        // A camera that only a script would aim, as in VR, must not leave the picture empty.
        let is_framed = first.is_some() || is_seen_by_camera(self.hierarchy);
        let mut zoom = 1.0;
        let (size, scaling) = match (first.map(|top| scaler(top)), tops.first()) {
            (Some(Scaler::Design(size, scaling)), _) => (size, scaling),
            (Some(Scaler::Constant(_)), _) => (FULL_HD, Scaling::Constant),
            // A camera keeps the height of what it sees.
            (None, _) if is_framed => (FULL_HD, Scaling::Match(1.0)),
            (None, Some(top)) => {
                let size;
                (size, zoom) = self.size_around(top);
                (size, Scaling::Expand)
            }
            (None, None) => (FULL_HD, Scaling::Expand),
        };
        let view_of = |top: &GameObject| {
            let seeing = cameras
                .iter()
                .find(|camera| is_framed && top.component("Canvas").is_some() && camera.draws_layer_of(top));
            seeing.map_or(FreeView::Flat(zoom), |&camera| FreeView::Seen(camera))
        };
        let turns: Vec<_> = tops.iter().map(|top| self.turn(top, view_of(top))).collect();
        let among_world = tops.iter().zip(&turns).filter(|(top, _)| self.mode(top) != CanvasMode::Overlay);
        let among_world: Vec<_> = among_world.filter_map(|(_, &turn)| turn).collect();
        let mut children = self.world_nodes(camera, &among_world, size)?;
        let sorts = tops.len() > 1 || !children.is_empty();
        for (top, turn) in tops.iter().zip(turns) {
            let is_alone = tops.len() == 1 && self.hierarchy.roots.len() == 1;
            let mut nodes = self.top_nodes(top, size, view_of(top), is_alone)?;
            if let Some(turn) = turn.filter(|turn| sorts || turn.order != 0) {
                let mut sort = turn.sort();
                // Canvases over the screen are drawn after everything that a camera sees.
                sort.queue = (self.mode(top) == CanvasMode::Overlay).then_some(queue::OVERLAY);
                nodes.iter_mut().for_each(|node| node.sort = Some(sort.clone()));
            }
            children.extend(nodes);
        }
        Ok(default_with(|scene: &mut SceneDesc| {
            scene.size = size;
            scene.scaling = scaling;
            scene.children = children;
            if let Some(Camera { fields, .. }) = camera {
                scene.background = fields.color("m_BackGroundColor", Color::BLACK).with_alpha(1.0);
                if fields.integer("m_ClearFlags", CLEAR_TO_SKYBOX) == CLEAR_TO_SKYBOX {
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

    /// When a canvas is drawn among the things of the world.
    fn turn(&self, top: &GameObject, view: FreeView) -> Option<Turn> {
        let canvas = top.component("Canvas")?;
        let depth = match (self.mode(top), view) {
            (CanvasMode::Camera, _) => canvas.number("m_PlaneDistance", 100.0),
            (CanvasMode::Free, FreeView::Seen(camera)) => camera.place_of(top).z,
            _ => 0.0,
        };
        Some(Turn { order: sorting_order(canvas, &self.assets.settings), depth })
    }

    fn camera(&self, object: &GameObject) -> Option<Camera<'a>> {
        Camera::of(self.hierarchy, object)
    }

    fn mode(&self, top: &GameObject) -> CanvasMode {
        match top.component("Canvas").map(|canvas| (canvas.integer("m_RenderMode", 0), canvas.reference("m_Camera"))) {
            Some((SCREEN_CAMERA, Some(_))) => CanvasMode::Camera,
            Some((SCREEN_OVERLAY | SCREEN_CAMERA, _)) => CanvasMode::Overlay,
            _ => CanvasMode::Free,
        }
    }

    /// The size of a scene that shows a widget or a canvas of the world, and the scale to show it at.
    fn size_around(&mut self, top: &GameObject) -> (Vec2, f32) {
        let rect = self.rects[top.id];
        if rect.anchor_min != rect.anchor_max {
            return (FULL_HD, 1.0);
        }
        self.lay_out(top.id);
        // Such a widget gets its size from the layout that it is put in.
        if self.size(top.id).abs().min_element() < if top.component("Canvas").is_some() { f32::EPSILON } else { 1.0 } {
            self.rects[top.id].size_delta = UNSIZED;
        }
        let has_effects = self.hierarchy.subtree(top.id).iter().any(is_part);
        let size = 2.0 * self.reach(top);
        let zoom = match size.max_element() {
            side if side > MAX_FITTED_SIDE => MAX_FITTED_SIDE / side,
            // A canvas may be measured in metres.
            side if top.component("Canvas").is_some() && (f32::EPSILON..MIN_CANVAS_SIDE).contains(&side) => {
                UNSIZED.x / side
            }
            _ => 1.0,
        };
        ((size * zoom + 2.0 * MARGIN).ceil().max(if has_effects { UNSIZED } else { Vec2::ZERO }), zoom)
    }

    /// How far a rectangle, and the widgets in it that no mask cuts, reach from its middle.
    fn reach(&self, object: &GameObject) -> Vec2 {
        let size = self.size(object.id);
        let is_cut = ["Mask", "RectMask2D", "SoftMask"].iter().any(|kind| object.enabled(kind).is_some());
        let children = object.children.iter().map(|&child| self.object(child));
        children.filter(|child| !is_cut && child.active && child.is_rect()).fold(size.abs() / 2.0, |reach, child| {
            let rect = self.rects[child.id];
            let scale = child.scale().truncate();
            let anchor = rect.anchor_min + (rect.anchor_max - rect.anchor_min) * rect.pivot;
            let middle = (anchor - 0.5) * size + rect.position + (0.5 - rect.pivot) * self.size(child.id) * scale;
            reach.max(middle.abs() + self.reach(child) * scale.abs())
        })
    }

    /// A canvas, or a widget without one. `is_alone` shows it even if it is saved as inactive, as dialogs are.
    fn top_nodes(
        &mut self,
        top: &GameObject,
        screen: Vec2,
        view: FreeView,
        is_alone: bool,
    ) -> Result<Vec<NodeDesc>, Cause> {
        let mode = self.mode(top);
        let saved = self.rects[top.id];
        let scale = match scaler(top) {
            _ if mode == CanvasMode::Free => 1.0,
            Scaler::Design(design, scaling) => scaling.factor(screen, design),
            Scaler::Constant(factor) => factor,
        };
        let span = saved.anchor_max - saved.anchor_min;
        self.rects[top.id] = RectTransform::centered(if mode == CanvasMode::Free {
            saved.size_delta + span * screen
        } else {
            screen / scale
        });
        self.is_hidden[top.id] = !is_alone && !self.is_shown(top);
        self.lay_out(top.id);
        if mode != CanvasMode::Free {
            self.report_fixed_layout(top.id);
        }

        let size = self.size(top.id);
        let canvas = top.component("Canvas");
        let camera = canvas.filter(|_| mode == CanvasMode::Camera).and_then(|canvas| {
            Some(
                self.camera(self.object(self.target(canvas, "m_Camera")?))?
                    .height_at(canvas.number("m_PlaneDistance", 100.0)),
            )
        });
        let world_unit = match camera {
            Some(height) => size.y / height,
            None if mode == CanvasMode::Free && canvas.is_some() => 1.0 / top.scale().y,
            None => 1.0 / scale,
        };
        let mut nodes = self.nodes(top, if (1e-4..1e6).contains(&world_unit) { world_unit } else { 1.0 })?;
        let scale = match view {
            FreeView::Flat(zoom) if mode == CanvasMode::Free => (screen / size.abs()).min_element().min(zoom),
            _ => scale,
        };
        if let Some(canvas) = canvas.filter(|_| mode == CanvasMode::Free && matches!(view, FreeView::Flat(_))) {
            canvas
                .get("m_RenderMode")
                .approximated("no camera sees this canvas of the world; it is shown flat, in the middle");
        }
        if let Some(canvas) = canvas {
            canvas.dropped_if_set("m_PixelPerfect", "widgets are not moved to whole pixels");
        }
        if mode == CanvasMode::Free && canvas.is_some() && top.transform.value.is_animated() {
            return Ok(vec![self.moving_canvas(top, nodes, view, scale, screen)]);
        }
        // Unity overwrites the saved transform of a canvas on the screen.
        if let Some(node) = nodes.last_mut() {
            node.rotation = 0.0;
            node.skew = Vec2::ZERO;
            node.scale = Vec2::splat(tidy(scale));
            if mode != CanvasMode::Free && scale == 1.0 {
                node.anchor = Some(Anchor::Fill);
                node.size = Default::default();
            }
            if let (CanvasMode::Free, FreeView::Seen(camera)) = (mode, view) {
                camera.place_canvas(top, Some(top.id), size, screen, node);
            }
        }
        Ok(nodes)
    }

    /// Holds the nodes of a canvas in the world that keep its own rotation and scale, since a clip changes those.
    fn moving_canvas(
        &self,
        top: &GameObject,
        nodes: Vec<NodeDesc>,
        view: FreeView,
        fit: f32,
        screen: Vec2,
    ) -> NodeDesc {
        let own = top.scale().truncate();
        let size = self.size(top.id) * own;
        let mut holder = NodeDesc::new().anchor(Anchor::Center).size(size.abs().map(tidy)).children(nodes);
        match view {
            FreeView::Seen(camera) => camera.place_canvas(top, top.parent, size.abs(), screen, &mut holder),
            FreeView::Flat(_) => holder.scale = own.map(|own| tidy(if own == 0.0 { fit } else { fit / own.abs() })),
        }
        holder
    }

    /// The canvas units that one unit of a sprite covers. Only the outermost canvas has a say.
    pub(super) fn sprite_unit(&self, object: &GameObject) -> f32 {
        let root = self.hierarchy.ancestry(object.id).filter(|above| above.component("Canvas").is_some()).last();
        let Some((root, scaler)) = root.and_then(|root| Some((root, root.enabled("CanvasScaler")?))) else {
            return DEFAULT_PIXELS_PER_UNIT;
        };
        let unit = scaler.number("m_ReferencePixelsPerUnit", DEFAULT_PIXELS_PER_UNIT).max(1e-3);
        match scaler.integer("m_UiScaleMode", 0) {
            CONSTANT_PHYSICAL_SIZE if self.mode(root) != CanvasMode::Free => {
                unit * units_in_an_inch(scaler) / scaler.number("m_DefaultSpriteDPI", 96.0).max(1.0)
            }
            _ => unit,
        }
    }
}

fn units_in_an_inch(scaler: &Field) -> f32 {
    // Centimetres, millimetres, inches, points and picas.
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
        CONSTANT_PIXEL_SIZE => Scaler::Constant(scaler.number("m_ScaleFactor", 1.0).max(0.01)),
        SCALE_WITH_SCREEN => {
            let modes =
                [Scaling::Match(scaler.fraction("m_MatchWidthOrHeight", 0.0)), Scaling::Expand, Scaling::Shrink];
            let size = scaler.vec2("m_ReferenceResolution", FULL_HD).clamp(Vec2::ONE, Vec2::splat(1e6));
            Scaler::Design(size, scaler.choice("m_ScreenMatchMode", &modes))
        }
        _ => {
            scaler.get("m_UiScaleMode").approximated("physical sizes are those of a screen with the fallback DPI");
            Scaler::Constant(scaler.number("m_FallbackScreenDPI", 96.0).max(1.0) / units_in_an_inch(scaler))
        }
    }
}
