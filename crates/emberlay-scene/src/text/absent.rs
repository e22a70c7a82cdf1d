//! What stands for the text module without the cargo feature `text`: texts take no room and draw nothing.

use emberlay::{AssetPath, Color, Gradient, Painter, Rect};
use glam::Vec2;

use crate::{budget::Budget, content::FontRole, desc::TextDesc};

#[derive(Clone, Default)]
pub(crate) struct Typesetter(());

impl Typesetter {
    pub fn add_font(&mut self, _: &AssetPath, _: Vec<u8>, _: FontRole, _dropped: impl FnMut(&str)) -> Option<String> {
        Some(String::new())
    }

    pub fn text(&mut self, _: &TextDesc, _: Option<Gradient>, mut missing: impl FnMut(&str)) -> Text {
        missing("its texts are left out: turn on the cargo feature `text`");
        Text
    }

    pub fn copy(&mut self, _: &TextDesc, text: Text) -> Text {
        text
    }

    pub fn begin_painting(&mut self, _: &mut Budget) {}
}

#[derive(Clone)]
pub(crate) struct Text;

impl Text {
    pub fn measure(&mut self, _: &TextDesc, _width: Option<f32>, _: &mut Typesetter) -> Vec2 {
        Vec2::ZERO
    }

    pub fn reach(&self) -> Rect {
        Rect::NOTHING
    }

    pub fn set_size(&mut self, _: &TextDesc, _: Vec2, _: &mut Typesetter) {}

    pub fn bytes(&self, _: &TextDesc) -> usize {
        0
    }

    pub fn shrink(&mut self) {}

    pub fn paint(&mut self, _: &mut Painter, _: &TextDesc, _tint: Color, _: &mut Typesetter, _: &mut Budget) {}
}
