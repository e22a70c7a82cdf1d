//! Images that are no items: things to mask, to mask with, to slice and to tile.

use emberlay::glam::vec2;

use super::{
    canvas::{Canvas, circle, polygon, rounded},
    icons::GOLD,
};

pub fn all() -> Vec<(&'static str, Canvas)> {
    vec![("dusk", dusk()), ("frame", frame()), ("brush", brush()), ("runes", runes()), ("scales", scales())]
}

/// Hills under a setting sun.
fn dusk() -> Canvas {
    let mut canvas = Canvas::new(256, 256, 2.56);
    canvas.flat("M0 0 L100 0 L100 35 L0 35 Z", [0x3a2c8f, 0xd9558f], 1.0);
    canvas.flat("M0 34 L100 34 L100 100 L0 100 Z", [0xd9558f, 0xffff9a], 1.0);
    for (radius, alpha) in [(27.0, 0.12), (20.0, 0.18), (14.0, 1.0)] {
        canvas.flat(&circle(60.0, 46.0, radius), [0xfff6d0, 0xffd080], alpha);
    }
    let ridges = [(60.0, [0xb04a8f, 0xe8708a]), (72.0, [0x66358a, 0x9a4690]), (86.0, [0x2c2466, 0x3c2a70])];
    for (index, (level, shades)) in ridges.into_iter().enumerate() {
        let phase = 2.1 * index as f32;
        let height = |x: f32| level - 7.0 + 9.0 * (x * 0.055 + phase).sin().abs() + 2.0 * (x * 0.21 + phase).sin();
        let ridge = (0..=100_u8).map(f32::from).map(|x| vec2(x, height(x)));
        canvas.flat(&polygon(ridge.chain([vec2(100.0, 100.0), vec2(0.0, 100.0)])), shades, 1.0);
    }
    canvas
}

/// A nine-slice with borders of 32 texels.
fn frame() -> Canvas {
    let mut canvas = Canvas::new(96, 96, 1.0);
    canvas.solid(&rounded(6.0, 6.0, 84.0, 84.0, 18.0), GOLD);
    canvas.solid(&rounded(14.0, 14.0, 68.0, 68.0, 12.0), [0x28305a; 2]);
    for (x, y) in [(14.0, 14.0), (82.0, 14.0), (14.0, 82.0), (82.0, 82.0)] {
        canvas.solid(&polygon([vec2(x, y - 11.0), vec2(x + 11.0, y), vec2(x, y + 11.0), vec2(x - 11.0, y)]), GOLD);
    }
    canvas
}

/// Dry strokes of a wide brush.
fn brush() -> Canvas {
    let mut canvas = Canvas::new(256, 256, 2.56);
    let mut random = fastrand::Rng::with_seed(7);
    for bristle in 0..90_u8 {
        let y = 16.0 + f32::from(bristle) * 0.8;
        let inset = 3.0 + ((y - 52.0) / 9.5).powi(2);
        let (left, right) = (inset + 14.0 * random.f32(), 100.0 - inset - 14.0 * random.f32());
        let path = format!("M{left} {} Q50 {} {right} {}", y + 6.0, y - 6.0, y - 7.0);
        canvas.line(&path, 1.0 + 2.4 * random.f32(), 0xffffff, 0.6 + 0.4 * random.f32());
    }
    canvas
}

/// A strip of signs between two lines, which tiles across.
fn runes() -> Canvas {
    let mut canvas = Canvas::new(256, 64, 1.0);
    canvas.line("M-9 5 L265 5 M-9 59 L265 59", 4.0, 0xffffff, 1.0);
    let signs = [
        "M22 48 L22 16 L42 26 L22 34 L42 48",
        "M96 16 L110 32 L96 48 L82 32 Z",
        "M160 48 L160 16 M146 18 L160 34 L174 18",
        "M212 16 L236 16 L212 48 L236 48 Z",
    ];
    canvas.line(&signs.join(" "), 4.5, 0xffffff, 1.0);
    canvas
}

/// Overlapping scales, which tile both ways.
fn scales() -> Canvas {
    let mut canvas = Canvas::new(64, 64, 1.0);
    for row in (-1..=3_i8).rev() {
        for column in -1..=1_i8 {
            let (x, y) = (64.0 * f32::from(column) + 32.0 * f32::from(row.rem_euclid(2)), 32.0 * f32::from(row));
            canvas.flat(&circle(x, y, 34.0), [0x14584f; 2], 1.0).flat(&circle(x, y - 1.0, 31.0), [0x3fd0a0; 2], 1.0);
            canvas.flat(&circle(x, y - 8.0, 28.0), [0x27a088; 2], 1.0);
        }
    }
    canvas
}
