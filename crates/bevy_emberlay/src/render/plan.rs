//! The order of Bevy's entries and our commands in the phase, and the draw list that the commands draw from.

use std::ops::Range;

use bevy::math::{UVec2, Vec2};
use emberlay::{
    BatchState, Batcher, Image, Painter, Segment,
    list::{Encoding, HostTexture, TexelAlpha},
};

use super::{
    UI_SPACE,
    compose::{Composer, ForeignLayer},
    groups::{Groups, MemberKind},
    items::ItemPainter,
};
use crate::{look::LookTimes, tree::Tree};

/// Layers grow in steps of this many pixels, so that one that changes a little finds its texture again.
///
/// A device's largest texture is a multiple of the step too, so a layer fits wherever the viewport does.
const LAYER_STEP: u32 = 128;

#[derive(Clone, Copy, Debug)]
pub(super) enum Entry {
    /// By its index in the phase as Bevy sorted it.
    Bevy(usize),
    /// Draws a part of our list.
    Paint(Segment),
    /// Draws nothing, and makes Bevy pass over this many further entries. It also ends Bevy's batch.
    Skip(usize),
}

pub(super) struct Layer {
    pub name: HostTexture,
    /// Where its top left lies in the viewport.
    pub origin: Vec2,
    /// Its part of [`Plan::entries`].
    pub entries: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Drawer {
    Bevy,
    Painter,
}

impl BatchState for Drawer {
    fn merged(self, other: Self) -> Option<Self> {
        (self == other).then_some(self)
    }
}

#[derive(Default)]
pub(super) struct Plan {
    pub entries: Vec<Entry>,
    /// Those of foreign entries, which are drawn before our list is prepared.
    pub layers: Vec<Layer>,
    batcher: Batcher<Drawer>,
}

impl Plan {
    /// `foreign` has all foreign entries in order. Those that are not drawn stay in the phase, since another plugin may
    /// keep its entries from frame to frame.
    pub fn build(
        &mut self,
        groups: &Groups,
        foreign: &[usize],
        tree: &Tree,
        items: ItemPainter,
        times: LookTimes,
        mut painter: Painter,
    ) {
        let layers = &groups.foreign_layers.0;
        let size = |pixels: UVec2| pixels.map(|side| side.next_multiple_of(LAYER_STEP));
        let names: Vec<_> =
            layers.iter().map(|layer| HostTexture::new(size(layer.bounds.size().as_uvec2()), 1)).collect();
        let encoding = Encoding::new(UI_SPACE, TexelAlpha::Premultiplied);
        let images = names
            .iter()
            .zip(layers)
            .map(|(&name, layer)| ForeignLayer { image: Image::from_host(name, encoding), origin: layer.bounds.min });
        let images: Vec<_> = images.collect();
        self.plan_ui_pass(groups, Composer::new(tree, groups, &images, items, times), &mut painter);

        let skip = self.entries.len();
        self.entries.push(Entry::Skip(0));
        self.layers.clear();
        for (layer, name) in layers.iter().zip(names) {
            let first = self.entries.len();
            self.entries.extend(layer.members.iter().map(|&(entry, _)| Entry::Bevy(entry)));
            self.layers.push(Layer { name, origin: layer.bounds.min, entries: first..self.entries.len() });
            self.entries.push(Entry::Skip(0));
        }
        let mut is_hidden = vec![true; foreign.len()];
        for entry in &self.entries {
            if let Entry::Bevy(index) = entry
                && let Ok(place) = foreign.binary_search(index)
            {
                is_hidden[place] = false;
            }
        }
        let hidden = foreign.iter().zip(is_hidden).filter(|&(_, is_hidden)| is_hidden);
        self.entries.extend(hidden.map(|(&entry, _)| Entry::Bevy(entry)));
        self.entries[skip] = Entry::Skip(self.entries.len() - skip - 1);
    }

    /// Bevy and the painter take as few turns as the overlaps allow.
    fn plan_ui_pass<'a>(&mut self, groups: &'a Groups<'a>, mut composer: Composer<'a, '_>, painter: &mut Painter) {
        let members = &groups.top;
        let direct =
            |index: u32| if let MemberKind::Direct(entry) = members[index as usize].kind { Some(entry) } else { None };
        self.batcher.clear();
        for (index, member) in (0..).zip(members) {
            self.batcher.add(
                index,
                if direct(index).is_some() { Drawer::Bevy } else { Drawer::Painter },
                member.bounds,
            );
        }
        self.entries.clear();
        for (drawer, indices) in self.batcher.batches() {
            match drawer {
                Drawer::Bevy => self.entries.extend(indices.iter().copied().filter_map(direct).map(Entry::Bevy)),
                Drawer::Painter => {
                    self.entries.push(Entry::Paint(painter.split()));
                    composer.paint(indices.iter().map(|&index| &members[index as usize]), painter);
                }
            }
        }
    }
}
