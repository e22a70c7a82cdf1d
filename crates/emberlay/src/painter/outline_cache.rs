//! Keeps the images of outlines that are used as masks, so that each is rasterised once for each scale.

use glam::Mat2;
use rustc_hash::FxHashMap;

use crate::{Image, Outline, Rect, raster_scale};

/// The outlines that the last frame rasterised, by the outline's id and the scale's bits.
#[derive(Debug, Default)]
pub(super) struct OutlineCache {
    rasters: FxHashMap<(u64, u32), Raster>,
    texels: usize,
    /// Whether the last frame was painted in two steps, as the next will then be.
    was_resumed: bool,
}

#[derive(Debug)]
struct Raster {
    image: Option<(Image, Rect)>,
    used: bool,
}

impl Raster {
    fn texels(&self) -> usize {
        self.image.as_ref().map_or(0, |(image, _)| image.size().element_product() as usize)
    }
}

impl OutlineCache {
    /// Beyond this many texels, further outlines get [`Self::COARSE_SIDE`] at most.
    const MAX_TEXELS: usize = 32 << 20;
    const COARSE_SIDE: f32 = 64.0;

    pub fn get(&mut self, outline: &Outline, target_from_local: Mat2) -> Option<(Image, Rect)> {
        let mut scale = raster_scale(target_from_local);
        let raster = self.rasters.entry((outline.id(), scale.to_bits())).or_insert_with(|| {
            if self.texels > Self::MAX_TEXELS {
                scale = scale.min(Self::COARSE_SIDE / outline.bounds().size().max_element());
            }
            let raster = Raster { image: outline.rasterize(scale), used: true };
            self.texels += raster.texels();
            raster
        });
        raster.used = true;
        raster.image.clone()
    }

    /// Call it whenever a painter finishes.
    pub fn forget_unused(&mut self, is_resumed: bool) {
        // The second step may use what the first has not.
        if std::mem::replace(&mut self.was_resumed, is_resumed) && !is_resumed {
            return;
        }
        self.rasters.retain(|_, raster| std::mem::take(&mut raster.used));
        self.texels = self.rasters.values().map(Raster::texels).sum();
    }
}
