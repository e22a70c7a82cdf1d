//! Keeps the images of outlines that are used as masks, so that each is rasterised once for each scale.

use glam::Mat2;
use rustc_hash::FxHashMap;

use crate::{Image, Outline, Rect};

/// The outlines that the last frame rasterised, by outline and scale.
#[derive(Debug, Default)]
pub(super) struct OutlineCache {
    rasters: FxHashMap<(u64, i32), Raster>,
    texels: usize,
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
    /// Scales come in steps, so that an outline that grows is not rasterised in every frame.
    const STEPS_PER_DOUBLING: f32 = 4.0;
    /// A scale that rounding has taken this far beyond a step stays on that step.
    const STEP_SLACK: f32 = 0.01;

    pub fn get(&mut self, outline: &Outline, scale: Mat2) -> Option<(Image, Rect)> {
        let scale = scale.x_axis.length().max(scale.y_axis.length());
        let step = (scale.log2() * Self::STEPS_PER_DOUBLING - Self::STEP_SLACK).ceil();
        let raster = self.rasters.entry((outline.id(), step as i32)).or_insert_with(|| {
            let mut scale = (step / Self::STEPS_PER_DOUBLING).exp2();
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

    pub fn forget_unused(&mut self) {
        self.rasters.retain(|_, raster| std::mem::take(&mut raster.used));
        self.texels = self.rasters.values().map(Raster::texels).sum();
    }
}
