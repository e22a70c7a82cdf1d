//! Draws with no GPU.

use emberlay::{Color, ColorSpace, Pixmap};
use wasm_bindgen::{Clamped, prelude::*};
use web_sys::ImageData;

use crate::stage::Stage;

#[wasm_bindgen]
#[derive(Default)]
pub struct Cpu {
    renderer: emberlay_cpu::Renderer,
    pixmap: Pixmap,
}

#[wasm_bindgen]
impl Cpu {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The picture of what the stage has painted last.
    pub fn draw(&mut self, stage: &Stage) -> Result<ImageData, JsValue> {
        let list = stage.list();
        self.renderer.render(list, Color::TRANSPARENT, ColorSpace::Gamma, &mut self.pixmap).map_err(JsError::from)?;
        let rgba = self.pixmap.to_rgba8();
        ImageData::new_with_u8_clamped_array(Clamped(&rgba), list.size().x)
    }
}
