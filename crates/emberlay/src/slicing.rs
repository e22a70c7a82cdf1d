//! Where the slices of a nine-slice or a tiled image lie in a box, and which texels each shows.

use std::ops::Range;

use glam::{UVec2, Vec2};
use smallvec::SmallVec;

use crate::{
    Rect, Sides,
    list::{LevelMix, MIN_DIVISOR, Slices},
};

/// Less than this share of a pixel or of a tile is a rounding error.
const ROUNDING: f32 = 1e-3;
/// A middle that is drawn this many times smaller than the borders would alias at the borders' mip level.
const MAX_SQUEEZE: f32 = 1.5;
/// The most texels that a blending band takes from each side.
const MAX_BLEND_TEXELS: usize = 16;

/// An image over a box. Lengths are in the box's units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slicing {
    pub rect: Rect,
    pub texels: UVec2,
    /// In texels.
    pub border: Sides,
    /// The length of a border's texel.
    pub scale: f32,
    /// The length of a pixel.
    pub pixel: Vec2,
    /// Where a whole tile lies, if the middle repeats.
    pub tiles: Option<Vec2>,
}

/// A row or column of slices, which reads only its own texels.
#[derive(Clone, Debug)]
pub(crate) struct Band {
    pub place: Range<f32>,
    pub texels: Range<u32>,
    pub repeats: bool,
    /// The place at which the band's texture coordinate is 0.
    origin: f32,
    uv_per_unit: f32,
}

impl Band {
    /// The texture coordinate at a place. Whole tiles before `near` are left out, so that it keeps its precision.
    pub fn uv(&self, place: f32, near: f32) -> f32 {
        let at = |place: f32| (f64::from(place) - f64::from(self.origin)) * f64::from(self.uv_per_unit);
        (at(place) - if self.repeats { at(near).floor() } else { 0.0 }) as f32
    }

    /// How many times the band's texels are halved, where a pixel is this long.
    pub fn detail(&self, pixel: f32) -> f32 {
        (self.texels.len() as f32 * self.uv_per_unit * pixel).max(1.0).log2()
    }
}

/// What borders leave of a size, from its top left. Those that do not fit shrink together, so that they never cross.
pub(crate) fn middle(border: Sides, scale: f32, size: Vec2) -> Rect {
    let before = border.top_left() * scale;
    let after = border.bottom_right() * scale;
    let shrink = (size / (before + after).max(Vec2::splat(MIN_DIVISOR))).min(Vec2::ONE);
    Rect::new(before * shrink, (size - after * shrink).max(before * shrink))
}

impl Slicing {
    /// How many times the borders are halved. A nine-slice's detail is in them, so they choose the mip level.
    pub fn detail(&self) -> f32 {
        (self.pixel.max_element() / self.scale.max(MIN_DIVISOR)).max(1.0).log2()
    }

    /// The middle in the box, from the box's top left, and in the image.
    fn middles(&self) -> (Rect, Rect) {
        (middle(self.border, self.scale, self.rect.size()), middle(self.border, 1.0, self.texels.as_vec2()))
    }

    /// How many texels inside the middle the filter still reads the border's.
    fn filter_reach(&self) -> f32 {
        let levels = LevelMix::at(self.detail());
        // A level's texel mixes 2^level of the first level's, and the bilinear filter reads half a texel further.
        let reach = |level: u32| 1.5 * (level as f32).exp2() - 1.0;
        reach(levels.level) + (reach(levels.level + 1) - reach(levels.level)) * (LevelMix::RATE * levels.next).min(1.0)
    }

    /// Whether [`as_one_picture`](Self::as_one_picture) keeps the slices apart and does not alias.
    pub fn suits_one_picture(&self) -> bool {
        let (in_box, in_image) = self.middles();
        let has_room = LevelMix::at(self.detail()).last() == 0
            || in_image.size().cmpge(Vec2::splat(2.0 * self.filter_reach())).all();
        let is_squeezed = (in_image.size() * self.scale).cmpgt(MAX_SQUEEZE * in_box.size()).all();
        self.tiles.is_none() && has_room && !is_squeezed
    }

    /// The slices as one stretch of the whole image. What the filter mixes with the border is not stretched.
    pub fn as_one_picture(&self) -> Slices {
        let (in_box, in_image) = self.middles();
        let most = in_image.size().min(in_box.size() / self.scale.max(MIN_DIVISOR)) / 2.0;
        let beside = |border: Vec2| {
            Vec2::select(border.cmpgt(Vec2::ZERO), most.min(Vec2::splat(self.filter_reach())), Vec2::ZERO)
        };
        let before = beside(self.border.top_left());
        let after = beside(self.border.bottom_right());
        let shares = |middle: Rect, scale: f32, size: Vec2| {
            Rect::new((middle.min + before * scale) / size, (middle.max - after * scale) / size)
        };
        Slices {
            in_box: shares(in_box, self.scale, self.rect.size()),
            in_image: shares(in_image, 1.0, self.texels.as_vec2()),
        }
    }

    /// The bands along an axis, the first and last without end. With `blends`, a pixel between two mixes them.
    pub fn bands(&self, axis: usize, blends: bool) -> SmallVec<[Band; 5]> {
        let (in_box, in_image) = self.middles();
        let start = self.rect.min[axis];
        let count = self.texels[axis];
        let places = [start, start + in_box.min[axis], start + in_box.max[axis], self.rect.max[axis]];
        let cuts = [0, in_image.min[axis].round() as u32, in_image.max[axis].round() as u32, count];
        let mut bands = SmallVec::<[Band; 5]>::new();
        for index in (0..3).filter(|&index| places[index + 1] - places[index] > ROUNDING * self.pixel[axis]) {
            let place = places[index]..places[index + 1];
            let texels = cuts[index]..cuts[index + 1];
            let mut band = self.band(place, texels, count, self.tiles.filter(|_| index == 1).map(|align| align[axis]));
            if let Some(before) = bands.last_mut().filter(|_| blends)
                && let Some(between) = self.blend(before, &band, self.pixel[axis])
            {
                before.place.end = between.place.start;
                band.place.start = between.place.end;
                bands.push(between);
            }
            if let Some(before) = bands.last() {
                band.place.start = before.place.end;
            }
            bands.push(band);
        }
        bands.first_mut().into_iter().for_each(|first| first.place.start = f32::NEG_INFINITY);
        bands.last_mut().into_iter().for_each(|last| last.place.end = f32::INFINITY);
        bands
    }

    fn band(&self, place: Range<f32>, texels: Range<u32>, count: u32, align: Option<f32>) -> Band {
        let length = place.end - place.start;
        let tile = texels.len() as f32 * self.scale;
        match align {
            Some(align) if tile > 0.0 => {
                let origin = place.start + (length - tile) * align;
                Band { place, texels, repeats: true, origin, uv_per_unit: tile.recip() }
            }
            _ => {
                // Borders that meet in the image leave no middle, so the texel before the cut stands in.
                let first = if texels.is_empty() { texels.start.clamp(1, count) - 1 } else { texels.start };
                let texels = first..texels.end.max(first + 1);
                Band { origin: place.start, place, texels, repeats: false, uv_per_unit: length.recip() }
            }
        }
    }

    /// A band of one pixel that leads from one's last texel to the other's first, so that their edge moves smoothly.
    fn blend(&self, before: &Band, after: &Band, pixel: f32) -> Option<Band> {
        let at = after.place.start;
        let cut = after.texels.start;
        let ends_whole = |band: &Band| (band.uv(at, at) - band.uv(at, at).round()).abs() < ROUNDING;
        let has_room = at - before.place.start >= pixel && after.place.end - at >= pixel;
        (before.texels.end == cut && ends_whole(before) && ends_whole(after) && has_room).then(|| {
            // A power of two on each side keeps the sides apart in the band's mips.
            let reach = 1u32 << before.texels.len().min(after.texels.len()).min(MAX_BLEND_TEXELS).ilog2();
            let texel = (LevelMix::at(self.detail()).last() as f32).exp2().min(reach as f32);
            let uv_per_unit = texel / (2 * reach) as f32 / pixel;
            let place = at - pixel / 2.0..at + pixel / 2.0;
            let texels = cut - reach..cut + reach;
            Band { place, texels, repeats: false, origin: at - 0.5 / uv_per_unit, uv_per_unit }
        })
    }
}
