//! What a tree needs to know of a node's description.

use std::collections::BTreeMap;

use emberlay::look::{LookView, Tilt};

use super::{EffectDesc, Look, NodeDesc, ShapeOutline, Variation};

impl NodeDesc {
    /// Sets `filters`, `backdrop`, `tilt`, `perspective`, `hide_back`, `face` and `blend` together.
    #[must_use]
    pub fn look(mut self, look: impl Into<Look>) -> Self {
        self.set_look(&look.into());
        self
    }

    /// A copy of the fields that [`look`](Self::look) sets.
    pub fn to_look(&self) -> Look {
        let Self { ref filters, ref backdrop, tilt, perspective, hide_back, face, blend, .. } = *self;
        Look { filters: filters.clone(), backdrop: backdrop.clone(), tilt, perspective, hide_back, face, blend }
    }

    pub(crate) fn set_look(&mut self, look: &Look) {
        let Look { ref filters, ref backdrop, tilt, perspective, hide_back, face, blend } = *look;
        self.filters.clone_from(filters);
        self.backdrop.clone_from(backdrop);
        self.tilt = tilt;
        self.perspective = perspective;
        self.hide_back = hide_back;
        self.face = face;
        self.blend = blend;
    }

    pub(crate) fn look_view(&self) -> LookView<'_> {
        let Self { ref filters, ref backdrop, tilt: angles, perspective, hide_back, origin, face, blend, .. } = *self;
        LookView { filters, backdrop, tilt: Tilt { angles, perspective, hide_back, origin }, face, blend }
    }

    /// The nodes that draw this node's mask.
    pub(crate) fn drawn_mask(&self) -> &[Self] {
        self.mask.as_ref().map_or(&[], |mask| &mask.drawn)
    }

    /// The node's own effect, and then those of its model.
    pub(crate) fn effects(&self) -> impl Iterator<Item = &EffectDesc> {
        self.effect.as_deref().into_iter().chain(self.model.iter().flat_map(|model| &model.effects))
    }

    /// Visits each reference to another node by name, with the reference's field.
    pub fn for_each_reference(&mut self, mut visit: impl FnMut(&'static str, &mut String)) {
        let mut optional = |field, name: Option<&mut String>| name.into_iter().for_each(|name| visit(field, name));
        optional("ride", self.ride.as_mut().map(|ride| &mut ride.line));
        optional("clip.node", self.clip.as_mut().and_then(|clip| clip.node.as_mut()));
        if let Some(mask) = &mut self.mask {
            optional("mask.node", mask.node.as_mut());
            mask.shapes.iter_mut().for_each(|shape| optional("mask.shapes", shape.node.as_mut()));
        }
        if let Some(line) = &mut self.line {
            optional("line.from", line.from.as_mut());
            optional("line.to", line.to.as_mut());
        }
        if let Some(effect) = &mut self.effect {
            optional("effect.space", effect.space.as_mut());
            optional("effect.attractor", effect.attractor.as_mut().map(|attractor| &mut attractor.target));
        }
        for effect in self.model.iter_mut().flat_map(|model| &mut model.effects) {
            optional("model.effects", effect.space.as_mut());
            optional("model.effects", effect.attractor.as_mut().map(|attractor| &mut attractor.target));
        }
    }

    /// Takes the changes that the repeats around the node make, from the outermost, and then the copy's number.
    pub(crate) fn become_copy<'a>(
        &mut self,
        variations: impl IntoIterator<Item = &'a BTreeMap<String, Variation>>,
        number: Option<u32>,
    ) {
        for changes in variations {
            changes.get(&self.name).into_iter().for_each(|changes| self.vary(changes));
        }
        number.into_iter().for_each(|number| self.number(number));
    }

    /// Puts the number of a copy in the place of `{n}`.
    fn number(&mut self, number: u32) {
        let fill_in = |text: &mut String| {
            if text.contains("{n}") {
                *text = text.replace("{n}", &number.to_string());
            }
        };
        fill_in(&mut self.name);
        if let Some(text) = &mut self.text {
            fill_in(&mut text.content);
            text.spans.iter_mut().for_each(|span| fill_in(&mut span.content));
        }
        self.scene.iter_mut().for_each(|scene| scene.number_texts(number));
        self.for_each_reference(|_, name| fill_in(name));
        for timeline in self.motion.iter_mut().flat_map(|motion| &mut motion.timelines) {
            timeline.tracks.iter_mut().for_each(|track| fill_in(&mut track.node));
            timeline.cues.iter_mut().for_each(|cue| fill_in(&mut cue.node));
            timeline.markers.iter_mut().for_each(|(_, name)| fill_in(name));
        }
    }

    pub(crate) fn vary(&mut self, changes: &Variation) {
        let changes = changes.clone();
        if let Some(content) = changes.text {
            self.text.get_or_insert_default().set_content(content);
        }
        if let Some(value) = changes.number {
            self.text.get_or_insert_default().number.get_or_insert_default().value = value;
        }
        if let Some(path) = changes.image {
            self.image.get_or_insert_default().path = path;
        }
        if let (Some(region), Some(image)) = (changes.region, &mut self.image) {
            image.region = Some(region);
        }
        if let Some(color) = changes.fill {
            self.fill.get_or_insert_default().color = color;
        }
        if let (Some(color), Some(fill)) = (changes.border, &mut self.fill) {
            fill.border.get_or_insert_default().color = color;
        }
        if let Some(effect) = changes.effect {
            self.effect = Some(effect.into());
        }
        if let Some(scene) = changes.scene {
            self.scene = Some(scene.into());
        }
        if let Some(color) = changes.color {
            self.text.iter_mut().for_each(|text| text.color = color);
            self.image.iter_mut().for_each(|image| image.tint = color);
            self.mesh.iter_mut().for_each(|mesh| mesh.color = color);
            self.line.iter_mut().for_each(|line| line.color = color);
            self.model.iter_mut().for_each(|model| model.color = color);
            self.effect.iter_mut().for_each(|effect| *effect.color.as_mut().unwrap_or(&mut effect.tint) = color);
        }
        if let Some(filters) = changes.filters {
            self.filters = filters;
        }
        for shape in self.mask.iter_mut().flat_map(|mask| &mut mask.shapes) {
            if let (ShapeOutline::Wipe(wipe), Some(amount)) = (&mut shape.shape, changes.wipe) {
                wipe.amount = amount;
            }
        }
        self.tilt = changes.tilt.unwrap_or(self.tilt);
        self.pos = changes.pos.unwrap_or(self.pos);
        self.size = changes.size.unwrap_or(self.size);
        self.hidden = changes.hidden.unwrap_or(self.hidden);
    }
}
