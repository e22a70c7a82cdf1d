//! One UI painted inside another, as a scene is in a host's widget.

use glam::{Affine2, Vec2};

use super::{Painter, coverage::Coverage, looks::Side, order::Group};
use crate::Viewport;

/// A UI that is painted inside another, for [`Painter::embed`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Embedded {
    /// Differs between the UIs in one list, and stays the same from frame to frame.
    pub id: u64,
    /// The UI's own clock, in seconds.
    pub time: f32,
    /// How many of the painter's present units make one of the UI's logical pixels.
    pub scale: f32,
}

/// What the painter knows of the innermost embedded UI.
#[derive(Clone, Copy, Debug)]
pub(super) struct Embedding {
    /// Mixed into the ids of looks and shown masks.
    salt: u64,
    pub flat_from_ui: Affine2,
}

/// What covered the innermost enclosed part when it began.
#[derive(Clone, Copy, Debug)]
pub(super) struct Enclosure {
    pub coverage: Coverage,
    /// How many layers were open.
    pub layers: usize,
}

impl Painter<'_> {
    /// Like [`scoped`](Self::scoped), for a part that nothing may leave. It needs no layer.
    ///
    /// [Sort groups](Self::sort) inside are ordered inside, and [`unmask`](Self::unmask) lifts only the clips and masks
    /// that began inside.
    pub fn enclosed<R>(&mut self, paint: impl FnOnce(&mut Self) -> R) -> R {
        let enclosure = Enclosure { coverage: self.state.coverage, layers: self.list.scratch.open_layers.len() };
        let outer = self.enclosure.replace(enclosure);
        let first = self.list.scratch.pending.len();
        let groups_before = self.list.scratch.groups;
        let result = self.scoped(|painter| {
            painter.state.group = Group::ROOT;
            paint(painter)
        });
        if self.list.scratch.groups != groups_before {
            self.put_pending_in_order(first);
        }
        let group = self.state.group;
        self.list.scratch.pending[first..].iter_mut().for_each(|pending| pending.group = group);
        self.enclosure = outer;
        result
    }

    /// Paints another UI at the present origin, [enclosed](Self::enclosed), so that it looks as it would by itself.
    ///
    /// Inside, the [viewport](Self::viewport) has that UI's time and scale. Its looks and shown masks have ids of their
    /// own, and it adds no hit areas.
    pub fn embed<R>(&mut self, embedded: Embedded, paint: impl FnOnce(&mut Self) -> R) -> R {
        /// 2⁶⁴ over the golden ratio, which spreads neighbouring ids over all bits.
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

        let outer_viewport = self.viewport;
        let outer_embedding = self.embedding;
        let salt = self.own_id(embedded.id).wrapping_add(1).wrapping_mul(SPREAD);
        let result = self.enclosed(|painter| {
            painter.transform(Affine2::from_scale(Vec2::splat(embedded.scale)));
            painter.state.side = Side::Front;
            let flat_from_ui = painter.state.target_from_flat.inverse() * painter.state.transform;
            painter.embedding = Some(Embedding { salt, flat_from_ui });
            painter.viewport =
                Viewport { time: embedded.time, scale: outer_viewport.scale * embedded.scale, ..outer_viewport };
            paint(painter)
        });
        self.viewport = outer_viewport;
        self.embedding = outer_embedding;
        result
    }

    /// An id that the UI which is being painted has given, made distinct from those of other UIs.
    pub(super) fn own_id(&self, id: u64) -> u64 {
        self.embedding.map_or(id, |embedding| id ^ embedding.salt)
    }
}
