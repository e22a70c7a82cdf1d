//! Views: where a texture's region lies on the GPU at each mip level, and how it is read. `wgsl/texture.wgsl` reads them.

use std::{ops::Range, sync::Arc};

use emberlay::{
    ColorSpace, Filter, Wrap,
    list::{Encoding, SHARED_SIDE, Source, TexelAlpha, TexelRect, Texture},
};
use glam::UVec2;

use super::{Encoder, Tile, flag, halves, pictures::Span};
use crate::{atlas::Lease, data::Address, gpu};

const IN_ATLAS: u32 = 0x100;
const IS_OWN: u32 = 0x200;
const REPEATS: u32 = 0x400;
const MIRRORS: u32 = 0x800;
const NEAREST: u32 = 0x1000;
const TEXELS_LINEAR: u32 = 0x2000;
const STRAIGHT: u32 = 0x4000;
const INDEPENDENT: u32 = 0x8000;
const NEEDS_NO_CONVERSION: u32 = 0x10000;
/// The shift from a flag for wrapping across to that for wrapping down.
const DOWN: u32 = 7;

/// What reads a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Reader {
    /// A draw, whose batch binds it unless it is shared.
    Base,
    /// A mask, a dissolve or a custom material, which read only the atlas.
    Shared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ViewKey {
    source: SourceKey,
    region: TexelRect,
    flags: u32,
    /// The bits of the greatest detail that it is read at.
    most_detail: u32,
    reader: Reader,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum SourceKey {
    Unique(u64),
    Layer(u32),
    Unknown,
}

#[derive(Clone, Debug)]
pub(super) struct View {
    pub address: Address,
    pub flags: u32,
    place: Place,
}

#[derive(Clone, Debug)]
enum Place {
    /// It reads as transparent black.
    Nowhere,
    Atlas(Arc<Lease>),
    /// Only the region is in the atlas.
    Tile(Arc<Lease>),
    /// A texture of its own, whose first level is this one of the source's.
    Own {
        texture: wgpu::TextureView,
        first_level: u32,
    },
    /// A model's picture, which fills this much of its texture.
    Samples {
        texture: wgpu::TextureView,
        size: UVec2,
    },
}

impl View {
    /// The texel that says where a level is. A level that the GPU lacks is stood in for by the nearest that it has.
    pub fn level(&self, texture: &Texture, level: u32) -> [u32; 4] {
        let level = level.min(texture.level_count() - 1);
        let pack = |region: TexelRect, index, size| [halves(region.origin), halves(region.size), index, halves(size)];
        let page = UVec2::splat(SHARED_SIDE);
        match &self.place {
            Place::Nowhere => pack(texture.region, 0, page),
            Place::Atlas(lease) => {
                let level = level.max(lease.first_level);
                let (slot, region) =
                    (lease.slots[(level - lease.first_level) as usize].origin, texture.level_region(level));
                pack(TexelRect { origin: slot.truncate() + region.origin, ..region }, slot.z, page)
            }
            Place::Tile(lease) => {
                let slot = lease.slots[0].origin;
                pack(TexelRect { origin: slot.truncate(), ..texture.region }, slot.z, page)
            }
            Place::Own { texture: own, first_level } => {
                let own_level = level.saturating_sub(*first_level);
                let size = (gpu::size_of_texture(own) >> own_level).max(UVec2::ONE);
                pack(texture.level_region(first_level + own_level), own_level, size)
            }
            // A bilinear tap at a pixel's centre is the mean of its four samples.
            Place::Samples { texture, size } => {
                pack(TexelRect { origin: UVec2::ZERO, size: *size }, 0, gpu::size_of_texture(texture))
            }
        }
    }
}

impl Encoder<'_> {
    pub(super) fn view(&mut self, texture: &Texture, reader: Reader) -> View {
        let source = match &texture.source {
            Source::Mips(mips) => SourceKey::Unique(mips.id()),
            Source::Host(host) => SourceKey::Unique(host.id),
            Source::Model(picture) => SourceKey::Unique(picture.id),
            Source::Layer(index) => SourceKey::Layer(*index),
            _ => SourceKey::Unknown,
        };
        let most_detail = texture.most_detail.min((texture.level_count() - 1) as f32).to_bits();
        let key = ViewKey { source, region: texture.region, flags: reading_flags(texture), most_detail, reader };
        if let Some(known) = self.known.views.get(&key) {
            return known.clone();
        }
        let place = self.place(texture, reader).unwrap_or(Place::Nowhere);
        let flags = match place {
            Place::Nowhere => 0,
            Place::Atlas(_) | Place::Tile(_) => key.flags | IN_ATLAS,
            Place::Own { .. } | Place::Samples { .. } => key.flags | IS_OWN,
        };
        let header = [flags, texture.level_count(), halves(texture.region.size), most_detail];
        let view = View { address: self.data.push(&header), flags, place };
        for level in 0..texture.level_count() {
            self.data.push(&view.level(texture, level));
        }
        self.known.views.insert(key, view.clone());
        view
    }

    /// An array of the addresses of these textures' views.
    pub(super) fn views(&mut self, textures: Range<u32>, reader: Reader) -> Address {
        let key = (textures.clone(), reader);
        if let Some(&known) = self.known.view_arrays.get(&key) {
            return known;
        }
        self.words.clear();
        for index in textures {
            let address = self.view(&self.list.textures()[index as usize], reader).address;
            self.words.push(address);
        }
        let address = self.data.push(self.words);
        self.known.view_arrays.insert(key, address);
        address
    }

    /// What a batch must bind for a base texture.
    pub(super) fn own_texture(&mut self, texture: &Texture) -> Option<wgpu::TextureView> {
        match self.view(texture, Reader::Base).place {
            Place::Own { texture, .. } | Place::Samples { texture, .. } => Some(texture),
            _ => None,
        }
    }

    fn place(&mut self, texture: &Texture, reader: Reader) -> Option<Place> {
        let own = |texture: &wgpu::TextureView, first_level| Place::Own { texture: texture.clone(), first_level };
        Some(match (&texture.source, reader) {
            (Source::Mips(mips), Reader::Base) if !texture.is_shared() => {
                let image = self.images.large(self.gpu, mips);
                own(&image.texture, image.first_level)
            }
            (Source::Mips(mips), _) => {
                let lease = self.atlas.image(mips)?;
                self.frame.images.push(lease.clone());
                Place::Atlas(lease)
            }
            (Source::Layer(index), _) => {
                let pass = self.passes.get(self.first_layer_pass + *index as usize)?;
                if reader == Reader::Base {
                    return Some(own(&pass.texture, 0));
                }
                let span = Span::until_read((self.passes.len() - self.first_layer_pass) as u32, self.list, *index);
                let lease = self.frame.pictures.tile(self.atlas, texture.region.size, span)?;
                self.tiles.push(Tile { from: pass.texture.clone(), region: texture.region, to: lease.slots[0].origin });
                Place::Tile(lease)
            }
            (Source::Host(host), Reader::Base) => own(self.images.hosts.get(&host.id)?, 0),
            (Source::Model(picture), Reader::Base) => Place::Samples {
                texture: self.frame.pictures.models.get(&picture.id)?.color.clone()?,
                size: self.size_in_samples(picture),
            },
            _ => return None,
        })
    }
}

fn reading_flags(texture: &Texture) -> u32 {
    let Encoding { space, alpha, raw, .. } = texture.encoding;
    let [across, down] =
        texture.wrap.map(|wrap| flag(wrap == Wrap::Repeat, REPEATS) | flag(wrap == Wrap::Mirror, MIRRORS));
    across
        | down << DOWN
        | flag(texture.filter == Filter::Nearest, NEAREST)
        | flag(space == ColorSpace::Linear, TEXELS_LINEAR)
        | flag(alpha == TexelAlpha::Straight, STRAIGHT)
        | flag(alpha == TexelAlpha::Independent, INDEPENDENT)
        | flag(raw || matches!(texture.source, Source::Layer(_)), NEEDS_NO_CONVERSION)
}
