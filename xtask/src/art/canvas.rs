//! Paints SVG paths in the art's style: a dark outline, a gradient, and a bevel lit from the upper left.

use emberlay::{
    Color,
    glam::{Vec2, Vec3, Vec4, vec2},
};
use zeno::{Cap, Fill, Join, Mask, Stroke, Style, Transform};

const INK: u32 = 0x16101f;
const OUTLINE: f32 = 2.2;

/// The colours at the top and at the bottom of a shape.
pub type Shades = [u32; 2];

pub struct Canvas {
    width: usize,
    height: usize,
    texels_per_unit: f32,
    transform: Transform,
    /// Premultiplied.
    texels: Vec<Vec4>,
}

impl Canvas {
    pub fn new(width: usize, height: usize, texels_per_unit: f32) -> Self {
        let transform = Transform::scale(texels_per_unit, texels_per_unit);
        Self { width, height, texels_per_unit, transform, texels: vec![Vec4::ZERO; width * height] }
    }

    /// A square of 100 units.
    pub fn icon() -> Self {
        Self::new(160, 160, 1.6)
    }

    /// Turns and enlarges what follows, about the middle.
    pub fn turn(&mut self, degrees: f32, zoom: f32) -> &mut Self {
        let middle = vec2(self.width as f32, self.height as f32) / 2.0;
        let x = Vec2::from_angle(degrees.to_radians()) * zoom * self.texels_per_unit;
        let origin = middle - x.rotate(middle / self.texels_per_unit);
        self.transform = Transform::new(x.x, x.y, -x.y, x.x, origin.x, origin.y);
        self
    }

    /// An outlined, bevelled shape.
    pub fn solid(&mut self, path: &str, shades: Shades) -> &mut Self {
        self.line(path, 2.0 * OUTLINE, INK, 1.0);
        self.shade(self.coverage(path, Fill::EvenOdd.into()), shades, 1.0, 1.0)
    }

    /// An outlined, bevelled stroke.
    pub fn rod(&mut self, path: &str, width: f32, shades: Shades) -> &mut Self {
        self.line(path, width + 2.0 * OUTLINE, INK, 1.0);
        self.shade(self.coverage(path, round(width)), shades, 1.0, 1.0)
    }

    /// A shape with neither outline nor bevel.
    pub fn flat(&mut self, path: &str, shades: Shades, alpha: f32) -> &mut Self {
        self.shade(self.coverage(path, Fill::EvenOdd.into()), shades, alpha, 0.0)
    }

    pub fn line(&mut self, path: &str, width: f32, color: u32, alpha: f32) -> &mut Self {
        self.shade(self.coverage(path, round(width)), [color; 2], alpha, 0.0)
    }

    fn coverage(&self, path: &str, style: Style) -> Vec<f32> {
        assert_eq!(zeno::validate_svg(path), Ok(()), "{path}");
        let mut mask = Mask::new(path);
        let (bytes, _) =
            mask.style(style).transform(Some(self.transform)).size(self.width as u32, self.height as u32).render();
        bytes.into_iter().map(|byte| f32::from(byte) / 255.0).collect()
    }

    fn shade(&mut self, coverage: Vec<f32>, [top, bottom]: Shades, alpha: f32, bevel: f32) -> &mut Self {
        let rows = || (0..coverage.len()).filter(|&at| coverage[at] > 0.0).map(|at| (at / self.width) as f32);
        let (first, last) = (rows().next().unwrap_or(0.0), rows().next_back().unwrap_or(0.0));
        let radius = (1.3 * self.texels_per_unit).round() as isize;
        let height =
            if bevel > 0.0 { self.blurred(&self.blurred(&coverage, radius), radius) } else { coverage.clone() };
        for at in (0..coverage.len()).filter(|&at| coverage[at] > 0.0) {
            let slope = |x, y| self.read(&height, at, x, y) - self.read(&height, at, -x, -y);
            let light = vec2(slope(1, 0), slope(0, 1)).dot(vec2(0.55, 0.85)) * radius as f32 * bevel;
            let base =
                Color::hex(top).lerp(Color::hex(bottom), ((at / self.width) as f32 - first) / (last - first + 1.0));
            let base = Vec4::from(base.to_array()).truncate();
            let color = base.lerp(if light > 0.0 { Vec3::ONE } else { base * base * 0.35 }, light.abs().min(0.8));
            self.texels[at] = self.texels[at].lerp(color.extend(1.0), coverage[at] * alpha);
        }
        self
    }

    fn blurred(&self, values: &[f32], radius: isize) -> Vec<f32> {
        let along = |values: &[f32], x: isize, y: isize| -> Vec<f32> {
            let sum = |at| (-radius..=radius).map(|step| self.read(values, at, step * x, step * y)).sum::<f32>();
            (0..values.len()).map(|at| sum(at) / (2 * radius + 1) as f32).collect()
        };
        along(&along(values, 1, 0), 0, 1)
    }

    fn read(&self, values: &[f32], at: usize, right: isize, down: isize) -> f32 {
        let x = (at % self.width).checked_add_signed(right).filter(|&x| x < self.width);
        let y = (at / self.width).checked_add_signed(down).filter(|&y| y < self.height);
        x.zip(y).map_or(0.0, |(x, y)| values[y * self.width + x])
    }

    pub fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let straight = |texel: &Vec4| {
            let rgb = texel.truncate() / texel.w.max(1e-6);
            Color::new(rgb.x, rgb.y, rgb.z, texel.w).to_rgba8()
        };
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::High);
        encoder.write_header()?.write_image_data(&Vec::from_iter(self.texels.iter().flat_map(straight)))?;
        Ok(file)
    }
}

fn round(width: f32) -> Style<'static> {
    (*Stroke::new(width).cap(Cap::Round).join(Join::Round)).into()
}

pub fn circle(x: f32, y: f32, radius: f32) -> String {
    let corner = |step: u8| vec2(x, y) + Vec2::from_angle(f32::from(step) * std::f32::consts::TAU / 64.0) * radius;
    polygon((0..64).map(corner))
}

pub fn polygon(corners: impl IntoIterator<Item = Vec2>) -> String {
    let corners: Vec<_> = corners.into_iter().map(|corner| format!("{:.2} {:.2}", corner.x, corner.y)).collect();
    format!("M{} Z ", corners.join(" L"))
}

pub fn rounded(x: f32, y: f32, width: f32, height: f32, radius: f32) -> String {
    let (right, bottom) = (x + width, y + height);
    let [x1, x2, y1, y2] = [x + radius, right - radius, y + radius, bottom - radius];
    format!(
        "M{x1} {y} L{x2} {y} Q{right} {y} {right} {y1} L{right} {y2} Q{right} {bottom} {x2} {bottom} L{x1} {bottom} \
         Q{x} {bottom} {x} {y2} L{x} {y1} Q{x} {y} {x1} {y} Z "
    )
}
