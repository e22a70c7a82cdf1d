//! Rectangles, and the passes that size them. Lengths are canvas units, with y up.

use std::collections::HashMap;

use glam::Vec2;

use super::{Screen, graphic, groups::LayoutGroup};
use crate::source::{GameObject, NodeId};

// An aspect ratio fitter's `m_AspectMode`.
const WIDTH_CONTROLS_HEIGHT: i64 = 1;
const HEIGHT_CONTROLS_WIDTH: i64 = 2;
const FIT_IN_PARENT: i64 = 3;
const ENVELOPE_PARENT: i64 = 4;

/// A `RectTransform`. A plain transform is an empty rectangle at its parent's pivot.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct RectTransform {
    pub anchor_min: Vec2,
    pub anchor_max: Vec2,
    pub pivot: Vec2,
    /// Of the pivot, from the same point of the anchors' span.
    pub position: Vec2,
    /// The size, less that of the anchors' span.
    pub size_delta: Vec2,
}

impl RectTransform {
    pub fn saved(object: &GameObject) -> Self {
        let half = Vec2::splat(0.5);
        let saved = &object.transform;
        Self {
            anchor_min: saved.vec2("m_AnchorMin", half),
            anchor_max: saved.vec2("m_AnchorMax", half),
            pivot: saved.vec2("m_Pivot", half),
            position: object.position().truncate(),
            size_delta: saved.vec2("m_SizeDelta", Vec2::ZERO),
        }
    }

    /// A rectangle of this size in the middle of its parent.
    pub fn centered(size: Vec2) -> Self {
        let half = Vec2::splat(0.5);
        Self { anchor_min: half, anchor_max: half, pivot: half, position: Vec2::ZERO, size_delta: size }
    }

    pub fn filling(self) -> Self {
        Self { anchor_min: Vec2::ZERO, anchor_max: Vec2::ONE, position: Vec2::ZERO, size_delta: Vec2::ZERO, ..self }
    }
}

/// The lengths that something asks for along one axis.
#[derive(Clone, Copy, Default)]
pub(super) struct LayoutLengths {
    pub min: f32,
    pub preferred: f32,
    /// Its share of the space that is left.
    pub flexible: f32,
}

/// The lengths that one pass has worked out.
pub(super) type LayoutCache = HashMap<NodeId, LayoutLengths>;

impl Screen<'_> {
    pub(super) fn size(&self, id: NodeId) -> Vec2 {
        let rect = &self.rects[id];
        match rect.anchor_max - rect.anchor_min {
            Vec2::ZERO => rect.size_delta,
            span => rect.size_delta + span * self.parent_size(id),
        }
    }

    fn parent_size(&self, id: NodeId) -> Vec2 {
        self.object(id).parent.map_or(Vec2::ZERO, |parent| self.size(parent))
    }

    fn set_length(&mut self, id: NodeId, axis: usize, length: f32) {
        self.rects[id].size_delta[axis] += length - self.size(id)[axis];
    }

    /// Lays out a canvas: widths before heights, since text is as high as its width makes it.
    pub(super) fn lay_out(&mut self, root: NodeId) {
        let objects = self.hierarchy.subtree(root);
        // Aspect ratios and scrollbars feed heights back into widths, which the second round settles.
        for _ in 0..2 {
            for axis in 0..2 {
                let mut cache = LayoutCache::new();
                for object in objects {
                    self.fit(object, axis, &mut cache);
                    if let Some(group) = LayoutGroup::of(self, object) {
                        self.arrange(&group, axis, &mut cache);
                    }
                }
            }
            objects.iter().for_each(|object| self.apply_controls(object));
        }
    }

    /// Reports the groups and fitters whose room changes with the screen, since they are not laid out again.
    pub(super) fn report_fixed_layout(&self, canvas: NodeId) {
        const KINDS: [&str; 4] =
            ["HorizontalLayoutGroup", "VerticalLayoutGroup", "GridLayoutGroup", "AspectRatioFitter"];
        for object in self.hierarchy.subtree(canvas) {
            let mut below_canvas = self.hierarchy.ancestry(object.id).take_while(|above| above.id != canvas);
            if let Some(layout) = KINDS.into_iter().find_map(|kind| object.enabled(kind))
                && below_canvas.all(|above| self.rects[above.id].anchor_min != self.rects[above.id].anchor_max)
            {
                layout.approximated("it is laid out for the reference resolution, and not again on another screen");
            }
        }
    }

    fn fit(&mut self, object: &GameObject, axis: usize, cache: &mut LayoutCache) {
        if let Some(fitter) = object.enabled("ContentSizeFitter") {
            let lengths = self.lengths(object.id, axis, cache);
            if let Some(length) = fitter
                .choice(["m_HorizontalFit", "m_VerticalFit"][axis], &[None, Some(lengths.min), Some(lengths.preferred)])
            {
                self.set_length(object.id, axis, length);
            }
        }
        let Some(fitter) = object.enabled("AspectRatioFitter") else { return };
        let ratio = fitter.number("m_AspectRatio", 1.0).clamp(1e-3, 1e3);
        let size = self.size(object.id);
        let parent = self.parent_size(object.id);
        match fitter.integer("m_AspectMode", 0) {
            WIDTH_CONTROLS_HEIGHT => self.set_length(object.id, 1, size.x / ratio),
            HEIGHT_CONTROLS_WIDTH => self.set_length(object.id, 0, size.y * ratio),
            mode @ (FIT_IN_PARENT | ENVELOPE_PARENT) if parent != Vec2::ZERO => {
                let heights = Vec2::new(parent.x / ratio, parent.y);
                let height = if mode == FIT_IN_PARENT { heights.min_element() } else { heights.max_element() };
                self.rects[object.id] = RectTransform {
                    size_delta: Vec2::new(height * ratio, height) - parent,
                    ..self.rects[object.id].filling()
                };
            }
            _ => {}
        }
    }

    /// The greatest lengths of a game object's group and graphic, unless its `LayoutElement` states its own.
    pub(super) fn lengths(&self, id: NodeId, axis: usize, cache: &mut LayoutCache) -> LayoutLengths {
        if let Some(&known) = cache.get(&id) {
            return known;
        }
        let object = self.object(id);
        let mut lengths =
            LayoutGroup::of(self, object).map(|group| self.group_lengths(&group, axis, cache)).unwrap_or_default();
        let natural = match graphic(object) {
            Some(("Image", image)) => self.natural_image_size(object, image)[axis],
            Some(("Text" | "TextMeshProUGUI", _)) => self.natural_text_length(object, axis),
            _ => 0.0,
        };
        lengths.preferred = lengths.preferred.max(natural);
        if let Some(element) = object.enabled("LayoutElement") {
            let limit = format!("m_Max{}", ["Width", "Height"][axis]);
            if element.number(&limit, -1.0) >= 0.0 {
                element.get(&limit).dropped("a layout has no greatest size");
            }
            let priority = element.integer("m_LayoutPriority", 1);
            for (name, length) in
                [("Min", &mut lengths.min), ("Preferred", &mut lengths.preferred), ("Flexible", &mut lengths.flexible)]
            {
                let stated = element.number(&format!("m_{name}{}", ["Width", "Height"][axis]), -1.0);
                if stated >= 0.0 && priority >= 0 {
                    *length = if priority > 0 { stated } else { stated.max(*length) };
                }
            }
        }
        lengths.preferred = lengths.preferred.max(lengths.min);
        cache.insert(id, lengths);
        lengths
    }
}
