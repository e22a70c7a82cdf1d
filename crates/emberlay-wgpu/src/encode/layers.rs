//! Gives each layer a place, and a part in a pass.

use std::ops::Range;

use emberlay::list::{Layer, LayerContent, LayerKind, LayerTask, Source, TexelRect, Texture};
use glam::{Vec2, Vec4};

use super::{
    Canvas, Encoder, Pass, PassPart,
    pictures::Lifetime,
    sheets::{Placed, Sheet, pack},
};
use crate::{Background, Target, gpu};

impl<'a> Encoder<'a> {
    pub(super) fn layers(&mut self, target: Target) {
        let list = self.list;
        self.frame.pictures.kept.plan(list, target, self.background, &mut self.written.tasks);
        self.written.layers.resize(list.layers().len(), None);
        let Some((output, layers)) = list.layers().split_last() else { return };
        for pass in layers.chunk_by(|a, b| a.pass == b.pass) {
            let target = match pass[0].kind {
                LayerKind::Color => target.layer(),
                LayerKind::Mask => Target::MASK,
            };
            let indices = self.first_layer..self.first_layer + pass.len();
            self.pass(indices.clone(), target);
            self.first_layer = indices.end;
        }
        self.forget_incomplete_pictures();
        self.frame.first_output_call = self.frame.calls.len();
        let picture = Vec4::from((Vec2::ZERO, list.size().as_vec2()));
        self.calls(output, Canvas { target, picture, bounds: output.bounds, is_opaque: self.background.is_opaque() });
    }

    /// Lets go of the pictures that show a texture which the host has yet to set. The list will be the same once it has.
    fn forget_incomplete_pictures(&mut self) {
        let list = self.list;
        let is_missing = |texture: &Texture| matches!(texture.source, Source::Host(host) if !self.images.hosts.contains_key(&host.id));
        if !list.textures().iter().any(is_missing) {
            return;
        }
        let mut are_incomplete = Vec::new();
        for (index, layer) in list.layers().iter().enumerate() {
            let mut textures = list.draws_of(layer).iter().filter_map(|draw| draw.texture);
            let is_incomplete = textures.any(|texture| is_missing(&list.textures()[texture as usize]))
                || list.reads_of(index).any(|read| are_incomplete[read]);
            if let (LayerTask::DrawAndKeep(id), true) = (self.written.tasks[index], is_incomplete) {
                self.frame.pictures.kept.forget(id);
            }
            are_incomplete.push(is_incomplete);
        }
    }

    /// The part of the host's picture that lies under a layer, if the host has given one.
    pub(super) fn background_of(&self, layer: &Layer) -> Option<Placed> {
        let Background::Texture { view, origin } = self.background else { return None };
        let region = TexelRect { origin: origin + layer.bounds.min.as_uvec2(), size: layer.bounds.size().as_uvec2() };
        Some(Placed { texture: view.clone(), region, density: Vec2::ONE })
    }

    #[inline(never)]
    fn pass(&mut self, indices: Range<usize>, target: Target) {
        let layers = self.list.layers();
        for index in indices.clone() {
            // With nothing drawn over it, the host's picture is read where it is; but not by the output, which may be drawn
            // on that very texture.
            let layer = &layers[index];
            let is_read_by_output = layer.last_reader as usize == layers.len() - 1;
            let is_bare =
                layer.content == LayerContent::DrawsOverBackground && layer.batches.is_empty() && !is_read_by_output;
            self.written.layers[index] = is_bare.then(|| self.background_of(layer)).flatten();
        }
        let drawn =
            indices.clone().filter(|&index| self.written.tasks[index].draws() && self.written.layers[index].is_none());
        for sheet in pack(drawn.map(|index| (index, layers[index].bounds.size().as_uvec2())), self.gpu.max_side) {
            self.sheet(&sheet, target);
        }
        for index in indices {
            if let LayerTask::Reuse(id) = self.written.tasks[index] {
                self.written.layers[index] = self.frame.pictures.kept.reuse(self.gpu, id, &mut self.copies);
            }
        }
    }

    fn sheet(&mut self, sheet: &Sheet, target: Target) {
        let layers = self.list.layers();
        let free_from = |&(index, _): &(usize, TexelRect)| match self.written.tasks[index].kept() {
            Some(_) => u32::MAX,
            None => layers[index].last_reader + 1,
        };
        let lifetime = Lifetime {
            first: self.first_layer as u32,
            free_from: sheet.regions.iter().map(free_from).max().unwrap_or(0),
        };
        let texture = self.frame.pictures.layer(self.gpu, sheet.size, target.format, lifetime, sheet.regions.len() > 1);
        let size = gpu::size_of_texture(&texture).as_vec2();
        let placed = sheet.regions.iter().map(|&(index, region)| {
            let density = region.size.as_vec2() / layers[index].bounds.size();
            (index, Placed { texture: texture.clone(), region, density })
        });

        let first_call = self.frame.calls.len();
        self.steps(placed.clone().map(|(index, placed)| (&layers[index], placed)), target, size);
        let whole = TexelRect { origin: Default::default(), size: sheet.size };
        let mut parts = vec![PassPart { scissor: whole, calls: first_call..self.frame.calls.len() }];
        for (index, placed) in placed {
            let layer = &layers[index];
            let first_call = self.frame.calls.len();
            let picture = (layer.bounds.min - placed.region.origin.as_vec2() / placed.density, size / placed.density);
            let is_opaque = layer.content == LayerContent::DrawsOverBackground && self.background.is_opaque();
            self.calls(layer, Canvas { target, picture: picture.into(), bounds: layer.bounds, is_opaque });
            parts.push(PassPart { scissor: placed.region, calls: first_call..self.frame.calls.len() });
            if let LayerTask::DrawAndKeep(id) = self.written.tasks[index] {
                self.frame.pictures.kept.insert(id, placed.clone());
                self.frame.pictures.has_new_pictures = true;
            }
            self.written.layers[index] = Some(placed);
        }
        parts.retain(|part| !part.calls.is_empty());
        self.passes.push(Pass { texture, depth_buffer: None, parts, tiles: std::mem::take(&mut self.tiles) });
    }
}
