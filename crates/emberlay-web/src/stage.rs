//! All that plays on a page, by the numbers that the elements have.

use std::collections::HashMap;

use emberlay::{
    DrawList, Painter, Rect, RoundedRect, Viewport,
    effect::{EffectId, EffectPool, Placement, World},
};
use glam::{Affine2, DAffine2, DVec2, Vec2, vec2};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** Where an element is, in CSS pixels. `a` to `f` lead from its box to the window, as in a DOMMatrix. */
export interface Place {
    width: number; height: number; radii: number[];
    a: number; b: number; c: number; d: number; e: number; f: number;
    /** The scrolled content that particles in world space stay in, and where that begins in the window. */
    world: number; worldX: number; worldY: number;
    targetX: number | undefined; targetY: number | undefined;
    windowWidth: number; windowHeight: number;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Place")]
    pub type Place;
    #[wasm_bindgen(method, getter)]
    fn width(this: &Place) -> f32;
    #[wasm_bindgen(method, getter)]
    fn height(this: &Place) -> f32;
    #[wasm_bindgen(method, getter)]
    fn radii(this: &Place) -> Vec<f32>;
    #[wasm_bindgen(method, getter)]
    fn a(this: &Place) -> f32;
    #[wasm_bindgen(method, getter)]
    fn b(this: &Place) -> f32;
    #[wasm_bindgen(method, getter)]
    fn c(this: &Place) -> f32;
    #[wasm_bindgen(method, getter)]
    fn d(this: &Place) -> f32;
    #[wasm_bindgen(method, getter)]
    fn e(this: &Place) -> f32;
    #[wasm_bindgen(method, getter)]
    fn f(this: &Place) -> f32;
    #[wasm_bindgen(method, getter)]
    fn world(this: &Place) -> u32;
    #[wasm_bindgen(method, getter, js_name = worldX)]
    fn world_x(this: &Place) -> f64;
    #[wasm_bindgen(method, getter, js_name = worldY)]
    fn world_y(this: &Place) -> f64;
    #[wasm_bindgen(method, getter, js_name = targetX)]
    fn target_x(this: &Place) -> Option<f32>;
    #[wasm_bindgen(method, getter, js_name = targetY)]
    fn target_y(this: &Place) -> Option<f32>;
    #[wasm_bindgen(method, getter, js_name = windowWidth)]
    fn window_width(this: &Place) -> f32;
    #[wasm_bindgen(method, getter, js_name = windowHeight)]
    fn window_height(this: &Place) -> f32;
}

impl Place {
    fn size(&self) -> Vec2 {
        vec2(self.width(), self.height())
    }

    fn placement(&self) -> Placement {
        let radii: [f32; 4] = self.radii().try_into().unwrap_or_default();
        let world = DAffine2::from_translation(DVec2::new(self.world_x(), self.world_y()));
        Placement::new(RoundedRect::new(Rect::from_size(self.size()), radii))
            .with_transform(Affine2::from_cols_array(&[self.a(), self.b(), self.c(), self.d(), self.e(), self.f()]))
            .in_world(World::precise(self.world().into(), world))
            .with_target(self.target_x().zip(self.target_y()).map(Vec2::from))
            .with_screen(vec2(self.window_width(), self.window_height()))
    }
}

/// What an element needs after an update.
#[wasm_bindgen]
pub enum Activity {
    /// No frame, until something is changed.
    Resting,
    /// Frames while it is in view.
    Moving,
    /// Frames even out of view, since its end is to be reported.
    Ending,
}

/// Something that an element has done.
#[wasm_bindgen(getter_with_clone)]
pub struct Happening {
    pub id: u32,
    /// The type of the DOM event.
    pub kind: String,
    /// That of the marker, timeline or clip.
    pub name: String,
    pub node: String,
}

pub(crate) enum Item {
    Effect(EffectId),
    #[cfg(feature = "full")]
    Scene(Box<emberlay_scene::SceneWidget>),
}

/// A part of an element, and where that goes in the picture.
struct Cell {
    id: u32,
    target: Rect,
    target_from_element: Affine2,
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Stage {
    pub(crate) pool: EffectPool,
    pub(crate) items: HashMap<u32, Item>,
    pub(crate) happenings: Vec<Happening>,
    seconds: f64,
    cells: Vec<Cell>,
    list: DrawList,
}

#[wasm_bindgen]
impl Stage {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn remove(&mut self, id: u32) {
        if let Some(Item::Effect(effect)) = self.items.remove(&id) {
            self.pool.remove(effect);
        }
        // The list holds the images of what it has shown.
        self.list.clear();
    }

    #[wasm_bindgen(js_name = beginFrame)]
    pub fn begin_frame(&mut self, seconds: f64) {
        self.seconds = seconds;
        self.pool.set_time(seconds);
    }

    /// Moves an element on to the frame's time.
    pub fn update(&mut self, id: u32, place: &Place) -> Activity {
        match self.items.get_mut(&id) {
            Some(&mut Item::Effect(effect)) => {
                self.pool.place(effect, place.placement());
                self.update_effect(id, effect)
            }
            #[cfg(feature = "full")]
            Some(Item::Scene(widget)) => {
                widget.set_size(place.size());
                widget.update_to(self.seconds);
                self.happenings.extend(crate::scene::happenings(id, widget));
                if widget.is_moving() { Activity::Moving } else { Activity::Resting }
            }
            None => Activity::Resting,
        }
    }

    #[wasm_bindgen(js_name = takeHappenings)]
    pub fn take_happenings(&mut self) -> Vec<Happening> {
        std::mem::take(&mut self.happenings)
    }

    /// The left, top, right and bottom of what an element shows within a part of its coordinates. Empty if that is nothing.
    pub fn bounds(&mut self, id: u32, left: f32, top: f32, right: f32, bottom: f32) -> Vec<f32> {
        let within = Rect::new(vec2(left, top), vec2(right, bottom));
        let bounds = match self.items.get_mut(&id) {
            Some(Item::Effect(effect)) => self.pool.bounds(*effect).intersect(within),
            #[cfg(feature = "full")]
            Some(Item::Scene(widget)) => crate::scene::bounds(widget, within, &mut self.list),
            None => Rect::NOTHING,
        };
        edges(bounds)
    }

    /// The same for all that an element can ever show, if that has a bound.
    pub fn reach(&self, id: u32) -> Vec<f32> {
        let reach = match self.items.get(&id) {
            Some(Item::Effect(effect)) => self.pool.reach(*effect),
            #[cfg(feature = "full")]
            Some(Item::Scene(widget)) => Some(widget.reach()),
            None => None,
        };
        reach.filter(|reach| reach.is_finite()).map(edges).unwrap_or_default()
    }

    /// Has the next painting show an element in some of its pixels: from a point of the element on, at a scale.
    #[wasm_bindgen(js_name = addCell)]
    #[expect(clippy::too_many_arguments, reason = "numbers cross to WebAssembly with no allocation")]
    pub fn add_cell(&mut self, id: u32, x: f32, y: f32, width: f32, height: f32, left: f32, top: f32, scale: f32) {
        let offset = vec2(x, y) - scale * vec2(left, top);
        let target_from_element = Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, offset);
        self.cells.push(Cell { id, target: Rect::xywh(x, y, width, height), target_from_element });
    }

    /// Paints the cells that have been added, for a renderer to draw.
    pub fn paint(&mut self, width: u32, height: u32) {
        let mut painter = Painter::new(&mut self.list, Viewport::new(width, height).with_time(self.seconds as f32));
        for cell in self.cells.drain(..) {
            painter.scoped(|painter| {
                painter.clip(cell.target);
                painter.transform(cell.target_from_element);
                match self.items.get_mut(&cell.id) {
                    Some(Item::Effect(effect)) => self.pool.paint(*effect, painter),
                    #[cfg(feature = "full")]
                    Some(Item::Scene(widget)) => widget.paint(painter),
                    None => {}
                }
            });
        }
    }
}

fn edges(rect: Rect) -> Vec<f32> {
    if rect.is_empty() { Vec::new() } else { [rect.min.to_array(), rect.max.to_array()].concat() }
}

impl Stage {
    pub(crate) fn list(&self) -> &DrawList {
        &self.list
    }
}
