//! Rectangles, and the passes that size them. Lengths are canvas units, with y up.

use std::collections::HashMap;

use glam::Vec2;

use super::{Screen, graphic, groups::Group};
use crate::source::{GameObject, NodeId};

/// A `RectTransform`. A plain transform is an empty rectangle at its parent's pivot.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Frame {
    pub anchor_min: Vec2,
    pub anchor_max: Vec2,
    pub pivot: Vec2,
    /// Of the pivot, from the same point of the anchors' span.
    pub position: Vec2,
    /// The size, less that of the anchors' span.
    pub size_delta: Vec2,
}

impl Frame {
    pub fn saved(object: &GameObject) -> Self {
        let (half, saved) = (Vec2::splat(0.5), &object.transform);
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
pub(super) struct Wish {
    pub min: f32,
    pub preferred: f32,
    /// Its share of the space that is left.
    pub flexible: f32,
}

/// The wishes that one pass has worked out.
pub(super) type Wishes = HashMap<NodeId, Wish>;

impl Screen<'_> {
    pub(super) fn size(&self, id: NodeId) -> Vec2 {
        let frame = &self.frames[id];
        match frame.anchor_max - frame.anchor_min {
            Vec2::ZERO => frame.size_delta,
            span => frame.size_delta + span * self.parent_size(id),
        }
    }

    fn parent_size(&self, id: NodeId) -> Vec2 {
        self.object(id).parent.map_or(Vec2::ZERO, |parent| self.size(parent))
    }

    fn set_length(&mut self, id: NodeId, axis: usize, length: f32) {
        self.frames[id].size_delta[axis] += length - self.size(id)[axis];
    }

    /// Lays out a canvas: widths before heights, since text is as high as its width makes it.
    pub(super) fn lay_out(&mut self, root: NodeId) {
        let objects = self.hierarchy.subtree(root);
        // Aspect ratios and scrollbars feed heights back into widths, which the second round settles.
        for _ in 0..2 {
            for axis in 0..2 {
                let mut wishes = Wishes::new();
                for object in objects {
                    self.fit(object, axis, &mut wishes);
                    if let Some(group) = Group::of(self, object) {
                        self.arrange(&group, axis, &mut wishes);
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
                && below_canvas.all(|above| self.frames[above.id].anchor_min != self.frames[above.id].anchor_max)
            {
                layout.approximated("it is laid out for the reference resolution, and not again on another screen");
            }
        }
    }

    fn fit(&mut self, object: &GameObject, axis: usize, wishes: &mut Wishes) {
        if let Some(fitter) = object.enabled("ContentSizeFitter") {
            let wish = self.wish(object.id, axis, wishes);
            if let Some(length) =
                fitter.choice(["m_HorizontalFit", "m_VerticalFit"][axis], &[None, Some(wish.min), Some(wish.preferred)])
            {
                self.set_length(object.id, axis, length);
            }
        }
        let Some(fitter) = object.enabled("AspectRatioFitter") else { return };
        let (ratio, size, parent) =
            (fitter.number("m_AspectRatio", 1.0).clamp(1e-3, 1e3), self.size(object.id), self.parent_size(object.id));
        match fitter.integer("m_AspectMode", 0) {
            1 => self.set_length(object.id, 1, size.x / ratio),
            2 => self.set_length(object.id, 0, size.y * ratio),
            mode @ (3 | 4) if parent != Vec2::ZERO => {
                let heights = Vec2::new(parent.x / ratio, parent.y);
                let height = if mode == 3 { heights.min_element() } else { heights.max_element() };
                self.frames[object.id] = Frame {
                    size_delta: Vec2::new(height * ratio, height) - parent,
                    ..self.frames[object.id].filling()
                };
            }
            _ => {}
        }
    }

    /// The greatest wish of a game object's group and graphic, unless its `LayoutElement` states one.
    pub(super) fn wish(&self, id: NodeId, axis: usize, wishes: &mut Wishes) -> Wish {
        if let Some(&known) = wishes.get(&id) {
            return known;
        }
        let object = self.object(id);
        let mut wish = Group::of(self, object).map(|group| self.group_wish(&group, axis, wishes)).unwrap_or_default();
        let natural = match graphic(object) {
            Some(("Image", image)) => self.natural_image_size(object, image)[axis],
            Some(("Text" | "TextMeshProUGUI", _)) => self.natural_text_length(object, axis),
            _ => 0.0,
        };
        wish.preferred = wish.preferred.max(natural);
        if let Some(element) = object.enabled("LayoutElement") {
            let limit = format!("m_Max{}", ["Width", "Height"][axis]);
            if element.number(&limit, -1.0) >= 0.0 {
                element.get(&limit).dropped("a layout has no greatest size");
            }
            let priority = element.integer("m_LayoutPriority", 1);
            for (name, length) in
                [("Min", &mut wish.min), ("Preferred", &mut wish.preferred), ("Flexible", &mut wish.flexible)]
            {
                let stated = element.number(&format!("m_{name}{}", ["Width", "Height"][axis]), -1.0);
                if stated >= 0.0 && priority >= 0 {
                    *length = if priority > 0 { stated } else { stated.max(*length) };
                }
            }
        }
        wish.preferred = wish.preferred.max(wish.min);
        wishes.insert(id, wish);
        wish
    }
}
