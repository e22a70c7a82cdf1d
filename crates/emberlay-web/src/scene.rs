//! What `<emberlay-scene>` asks of its widget.

use emberlay::{
    DrawList, Image, Painter, Rect, Viewport,
    effect::Event,
    motion::{KeyValue, MotionEvent},
};
use emberlay_scene::{SceneEvent, SceneEventKind, SceneWidget};
use glam::{Vec2, vec2};
use wasm_bindgen::prelude::*;

use crate::{
    effect::{Order, color_of},
    loading::Asset,
    stage::{Happening, Item, Stage},
};

pub(crate) fn happenings(id: u32, widget: &SceneWidget) -> impl Iterator<Item = Happening> {
    widget.events().iter().filter_map(move |SceneEvent { node, kind, .. }| {
        let (kind, name) = match kind {
            SceneEventKind::Motion(MotionEvent::Started(name)) => ("timelinestart", &**name),
            SceneEventKind::Motion(MotionEvent::Marker(name)) => ("marker", &**name),
            SceneEventKind::Motion(MotionEvent::Ended(name)) => ("timelineend", &**name),
            SceneEventKind::Effect(Event::Arrived { .. }) => ("arrive", ""),
            SceneEventKind::Effect(Event::Finished) => ("finish", ""),
            SceneEventKind::AnimationEnded(name) => ("clipend", &**name),
            _ => return None,
        };
        Some(Happening { id, kind: kind.into(), name: name.into(), node: node.clone() })
    })
}

/// A scene's reach is far wider than what it shows, so this paints it into `list` to see.
pub(crate) fn bounds(widget: &mut SceneWidget, within: Rect, list: &mut DrawList) -> Rect {
    let size = within.size().ceil().as_uvec2();
    let mut painter = Painter::new(list, Viewport::new(size.x, size.y));
    painter.translate(-within.min);
    widget.paint(&mut painter);
    painter.finish();
    let draws = list.layers().last().into_iter().flat_map(|target| list.draws_of(target));
    let bounds = draws.map(|draw| draw.bounds).fold(Rect::NOTHING, Rect::union);
    Rect::new(bounds.min + within.min, bounds.max + within.min)
}

#[wasm_bindgen]
impl Stage {
    /// Returns the scene's design size.
    #[wasm_bindgen(js_name = addScene)]
    pub fn add_scene(&mut self, id: u32, asset: &Asset) -> Result<Vec<f32>, JsError> {
        let asset = asset.scene()?;
        self.items.insert(id, Item::Scene(SceneWidget::new(asset).into()));
        Ok(asset.design_size().to_array().into())
    }

    pub fn trigger(&mut self, id: u32, name: &str) -> Result<(), JsError> {
        self.call(id, |widget| widget.trigger(name))
    }

    #[wasm_bindgen(js_name = crossFade)]
    pub fn cross_fade(&mut self, id: u32, timeline: &str, seconds: f32) -> Result<(), JsError> {
        self.call(id, |widget| widget.cross_fade(timeline, seconds))
    }

    pub fn restart(&mut self, id: u32) -> Result<(), JsError> {
        self.call(id, SceneWidget::restart)
    }

    #[wasm_bindgen(js_name = orderNode)]
    pub fn order_node(&mut self, id: u32, node: &str, order: Order, amount: f32) -> Result<(), JsError> {
        let command = order.command(amount, None)?;
        self.call(id, |widget| widget.command(node, command))
    }

    #[wasm_bindgen(js_name = setText)]
    pub fn set_text(&mut self, id: u32, node: &str, text: &str) -> Result<(), JsError> {
        self.call(id, |widget| widget.set_text(node, text))
    }

    #[wasm_bindgen(js_name = setNumber)]
    pub fn set_number(&mut self, id: u32, node: &str, number: f64) -> Result<(), JsError> {
        self.call(id, |widget| widget.set_number(node, number))
    }

    #[wasm_bindgen(js_name = setColor)]
    pub fn set_color(&mut self, id: u32, node: &str, rgba: u32) -> Result<(), JsError> {
        self.call(id, |widget| widget.set_color(node, color_of(rgba)))
    }

    #[wasm_bindgen(js_name = setImage)]
    pub fn set_image(&mut self, id: u32, node: &str, width: u32, height: u32, rgba: &[u8]) -> Result<(), JsError> {
        let image = Image::from_rgba8(width, height, rgba)?;
        self.call(id, |widget| widget.set_image(node, &image))
    }

    #[wasm_bindgen(js_name = setHidden)]
    pub fn set_hidden(&mut self, id: u32, node: &str, hidden: bool) -> Result<(), JsError> {
        self.call(id, |widget| widget.set_hidden(node, hidden))
    }

    #[wasm_bindgen(js_name = setFlag)]
    pub fn set_flag(&mut self, id: u32, name: &str, flag: bool) -> Result<(), JsError> {
        self.call(id, |widget| widget.set_flag(name, flag))
    }

    #[wasm_bindgen(js_name = setValue)]
    pub fn set_value(&mut self, id: u32, name: &str, value: f32) -> Result<(), JsError> {
        self.call(id, |widget| widget.set_value(name, value))
    }

    #[wasm_bindgen(js_name = setProperty)]
    pub fn set_property(&mut self, id: u32, node: &str, property: &str, value: &JsValue) -> Result<(), JsError> {
        let numbers = || KeyValue::Numbers(js_sys::Float32Array::new(value).to_vec().into());
        let single = value.as_f64().map(KeyValue::Number).or(value.as_bool().map(KeyValue::Flag));
        let value = single.or(value.as_string().map(KeyValue::Text)).unwrap_or_else(numbers);
        self.call(id, |widget| widget.set(node, property, value))
    }

    /// The names of the topmost node at a point of the box and of those above it, from the innermost.
    pub fn hit(&mut self, id: u32, x: f32, y: f32) -> Option<Vec<String>> {
        Some(self.widget(id)?.hit(vec2(x, y))?.names().map(String::from).collect())
    }

    /// The left, top, width and height of a node in the box.
    #[wasm_bindgen(js_name = nodeRect)]
    pub fn node_rect(&mut self, id: u32, node: &str) -> Option<Vec<f32>> {
        let rect = self.widget(id)?.node_rect(node)?;
        Some([rect.min, rect.size()].iter().flat_map(Vec2::to_array).collect())
    }
}

impl Stage {
    fn widget(&mut self, id: u32) -> Option<&mut SceneWidget> {
        match self.items.get_mut(&id)? {
            Item::Scene(widget) => Some(widget),
            Item::Effect(_) => None,
        }
    }

    /// The error is a mistake that the call has added to the widget's.
    fn call(&mut self, id: u32, call: impl FnOnce(&mut SceneWidget)) -> Result<(), JsError> {
        let Some(widget) = self.widget(id) else { return Ok(()) };
        let known = widget.errors().len();
        call(widget);
        widget.errors().get(known).map_or(Ok(()), |mistake| Err(JsError::new(mistake.message())))
    }
}
