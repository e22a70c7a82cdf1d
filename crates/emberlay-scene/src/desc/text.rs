//! Text, and the parts of it that have styles of their own.

use emberlay::{AssetPath, Color};
use emberlay_base::describe::Describe;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Align, CountDesc, GradientDesc, Sides, Stroke};

/// Text in the node's box. In files a string alone will do.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct TextDesc {
    /// The string to show. It is never read as markup.
    #[describe(short)]
    pub content: String,
    /// Parts that follow the content, each in a style of its own.
    pub spans: Vec<SpanDesc>,
    /// A number that takes the place of `{}` in the content, and in the spans that ask for it.
    pub number: Option<Box<CountDesc>>,
    /// The font's size, in logical pixels.
    #[describe(default = 16.0, range = 0.01..=2000, unit = Pixels)]
    pub size: f32,
    /// The colour of the letters, which multiplies the gradient.
    pub color: Color,
    /// Colours that change over the letters.
    pub gradient: Option<GradientDesc>,
    /// What the gradient is stretched over.
    pub gradient_box: GradientBox,
    /// Font files for this text alone. Each letter comes from the first that has it, or else from `font`.
    #[describe(asset = Font)]
    pub fonts: Vec<AssetPath>,
    /// The name of a font family: of the scene's `fonts`, or of the system. Left out: the scene's first font.
    pub font: Option<String>,
    /// Uses the family's bold face, or thickens the one that there is.
    pub bold: bool,
    /// Uses the family's italic face, or slants the one that there is.
    pub italic: bool,
    /// Draws a line under the letters.
    pub underline: bool,
    /// Draws a line through the letters.
    pub strikethrough: bool,
    /// Where each line lies across the box.
    pub align: Align,
    /// Where the text lies between the top and the bottom of the box.
    pub vertical_align: Align,
    /// The room between the node's box and the text's. A negative side lies outside the node.
    #[describe(unit = Pixels)]
    pub margin: Sides,
    /// Whether lines break at the box's width.
    #[describe(default = true)]
    pub wrap: bool,
    /// Whether a text that does not fit its box is scaled down until it does, to a tenth at least.
    pub shrink: bool,
    /// Multiplies the font's own distance between lines.
    #[describe(default = 1.0, range = 0..=100)]
    pub line_height: f32,
    /// Added between letters, in logical pixels.
    #[describe(range = -2000..=2000, unit = Pixels)]
    pub letter_spacing: f32,
    /// Moves the letters' edges outward, in logical pixels. Below 0 it thins them.
    #[describe(range = -200..=200, unit = Pixels)]
    pub dilate: f32,
    /// A line around the letters.
    pub outline: Option<Stroke>,
    /// A copy behind the letters.
    pub shadow: Option<Shadow>,
}

/// A part of a text. What it leaves out is as in the text. In files a string alone will do.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(name = "Span")]
#[non_exhaustive]
pub struct SpanDesc {
    /// The string to show. It is never read as markup.
    #[describe(short)]
    pub content: String,
    /// Whether the text's `number` takes the place of `{}` here, or of an empty content.
    pub number: bool,
    /// The font's size, in logical pixels.
    #[describe(range = 0.01..=2000, unit = Pixels)]
    pub size: Option<f32>,
    /// Takes the place of the text's colour and gradient. The text's alpha multiplies it, so that all fades together.
    pub color: Option<Color>,
    /// Fades the letters with their outline, shadow and highlight.
    #[describe(default = 1.0, range = 0..=1)]
    pub opacity: f32,
    /// The colour of a box behind the letters.
    pub highlight: Option<Color>,
    /// Font files that come before the text's.
    #[describe(asset = Font)]
    pub fonts: Vec<AssetPath>,
    /// The name of a font family that comes before the text's fonts.
    pub font: Option<String>,
    /// Uses the family's bold face, or thickens the one that there is.
    pub bold: Option<bool>,
    /// Uses the family's italic face, or slants the one that there is.
    pub italic: Option<bool>,
    /// Draws a line under the letters.
    pub underline: Option<bool>,
    /// Draws a line through the letters.
    pub strikethrough: Option<bool>,
    /// Added between letters, in logical pixels.
    #[describe(range = -2000..=2000, unit = Pixels)]
    pub letter_spacing: Option<f32>,
    /// How far the letters lie above the baseline, in logical pixels. The line keeps its height.
    #[describe(range = -2000..=2000, unit = Pixels)]
    pub rise: f32,
}

/// What a text's gradient is stretched over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Describe)]
#[non_exhaustive]
pub enum GradientBox {
    /// Each line, from the top of its capitals to its baseline.
    #[default]
    Line,
    /// All those lines together.
    Text,
    /// The ink of each letter.
    Letter,
}

/// A copy of a text and its outline, drawn behind the letters.
#[derive(Clone, Debug, PartialEq, Describe)]
#[non_exhaustive]
pub struct Shadow {
    /// In logical pixels.
    #[describe(default = Vec2::Y, unit = Pixels)]
    pub offset: Vec2,
    /// The colour of the copy.
    #[describe(default = Color::BLACK.with_alpha(0.5))]
    pub color: Color,
    /// Moves the copy's edges outward, in logical pixels. Below 0 it thins the copy.
    #[describe(range = -200..=200, unit = Pixels)]
    pub spread: f32,
    /// The deviation of a Gaussian blur, in logical pixels.
    #[describe(range = 0..=200, unit = Pixels)]
    pub blur: f32,
}

impl TextDesc {
    /// Makes this string the whole text, in the text's own style: the spans are removed.
    pub fn set_content(&mut self, content: impl Into<String>) {
        self.content = content.into();
        self.spans.clear();
    }
}
