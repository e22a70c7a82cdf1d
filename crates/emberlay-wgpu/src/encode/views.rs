//! Views: where a texture's region lies on the GPU at each mip level, and how it is read. `wgsl/texture.wgsl` reads
//! them.

use std::{ops::Range, sync::Arc};

use emberlay::{
    ColorSpace, Filter, Wrap,
    list::{Encoding, SHARED_SIDE, Source, SourceId, TexelAlpha, TexelRect, Texture},
};
use glam::UVec2;

use super::{Encoder, Tile, pictures::Lifetime};
use crate::{
    atlas::Allocation,
    gpu,
    layout::{self, Address, ViewHeader, ViewLevel, flag, halves},
};

/// What reads a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Reader {
    /// A draw, whose batch binds the texture unless that is shared.
    Base,
    /// A mask, a dissolve or a custom material, which read only the atlas.
    Shared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ViewKey {
    source: SourceId,
    region: TexelRect,
    flags: u32,
    /// The bits of the greatest detail that is read.
    max_detail: u32,
    reader: Reader,
}

#[derive(Clone, Debug)]
pub(super) struct View {
    pub address: Address,
    pub flags: u32,
    place: Place,
}

/// What a record needs of a view, or of an array of the addresses of views.
#[derive(Clone, Copy, Debug)]
pub(super) struct ViewRef {
    pub address: Address,
    /// Those that any of the views has.
    pub flags: u32,
}

#[derive(Clone, Debug)]
enum Place {
    /// The texture reads as transparent black.
    Nowhere,
    Atlas(Arc<Allocation>),
    /// Only the region is in the atlas, with this size.
    Tile(Arc<Allocation>, UVec2),
    /// A texture of its own, whose first level is this one of the source's.
    Bound {
        texture: wgpu::TextureView,
        first_level: u32,
    },
    /// A layer or a model's picture, of which the region is this part of a texture.
    Part {
        texture: wgpu::TextureView,
        part: TexelRect,
    },
}

impl View {
    /// Where the view keeps a level's [`ViewLevel`].
    pub fn level_address(&self, texture: &Texture, level: u32) -> Address {
        self.address + layout::texels(size_of::<ViewHeader>()) + level.min(texture.level_count() - 1)
    }

    /// Where a level is. The nearest level that the GPU has stands in for one that it lacks.
    pub fn level(&self, texture: &Texture, level: u32) -> ViewLevel {
        let level = level.min(texture.level_count() - 1);
        let pack = |region: TexelRect, page_or_level, texture_size| ViewLevel {
            origin: halves(region.origin),
            size: halves(region.size),
            page_or_level,
            texture_size: halves(texture_size),
        };
        let page = UVec2::splat(SHARED_SIDE);
        match &self.place {
            Place::Nowhere => pack(texture.region, 0, page),
            Place::Atlas(allocation) => {
                let level = level.max(allocation.first_level);
                let slot = allocation.slots[(level - allocation.first_level) as usize].origin;
                let region = texture.level_region(level);
                pack(TexelRect { origin: slot.truncate() + region.origin, ..region }, slot.z, page)
            }
            Place::Tile(allocation, size) => {
                let slot = allocation.slots[0].origin;
                pack(TexelRect { origin: slot.truncate(), size: *size }, slot.z, page)
            }
            Place::Bound { texture: own, first_level } => {
                let own_level = level.saturating_sub(*first_level);
                let size = (gpu::size_of_texture(own) >> own_level).max(UVec2::ONE);
                pack(texture.level_region(first_level + own_level), own_level, size)
            }
            Place::Part { texture, part } => pack(*part, 0, gpu::size_of_texture(texture)),
        }
    }
}

impl Encoder<'_> {
    pub(super) fn view(&mut self, texture: &Texture, reader: Reader) -> View {
        let max_detail = texture.max_detail.min((texture.level_count() - 1) as f32);
        let key = ViewKey {
            source: texture.source.id(),
            region: texture.region,
            flags: reading_flags(texture),
            max_detail: max_detail.to_bits(),
            reader,
        };
        if let Some(known) = self.written.views.get(&key) {
            return known.clone();
        }
        let place = self.place(texture, reader).unwrap_or(Place::Nowhere);
        let flags = match place {
            Place::Nowhere => 0,
            Place::Atlas(_) | Place::Tile(..) => key.flags | layout::IN_ATLAS,
            Place::Bound { .. } | Place::Part { .. } => key.flags | layout::IS_BOUND,
        };
        let header =
            ViewHeader { flags, level_count: texture.level_count(), size: halves(texture.region.size), max_detail };
        let view = View { address: self.frame.data.push(&[header]), flags, place };
        for level in 0..texture.level_count() {
            self.frame.data.push(&[view.level(texture, level)]);
        }
        self.written.views.insert(key, view.clone());
        view
    }

    /// The view of a draw's one texture. Copies of an effect follow each other, and then need no search.
    pub(super) fn base_view(&mut self, texture: u32) -> ViewRef {
        let known = self.written.last_base_view.filter(|&(index, _)| index == texture).map(|(_, view)| view);
        let view = known.unwrap_or_else(|| {
            let View { address, flags, .. } = self.view(&self.list.textures()[texture as usize], Reader::Base);
            ViewRef { address, flags }
        });
        self.written.last_base_view = Some((texture, view));
        view
    }

    pub(super) fn views(&mut self, textures: Range<u32>, reader: Reader) -> ViewRef {
        let key = (textures.clone(), reader);
        if let Some(&known) = self.written.view_arrays.get(&key) {
            return known;
        }
        self.words.clear();
        let mut flags = 0;
        for index in textures {
            let view = self.view(&self.list.textures()[index as usize], reader);
            self.words.push(view.address);
            flags |= view.flags;
        }
        let array = ViewRef { address: self.frame.data.push(self.words), flags };
        self.written.view_arrays.insert(key, array);
        array
    }

    /// What a batch must bind for a base texture.
    pub(super) fn bound_texture(&mut self, texture: &Texture) -> Option<wgpu::TextureView> {
        match self.view(texture, Reader::Base).place {
            Place::Bound { texture, .. } | Place::Part { texture, .. } => Some(texture),
            Place::Nowhere | Place::Atlas(_) | Place::Tile(..) => None,
        }
    }

    fn place(&mut self, texture: &Texture, reader: Reader) -> Option<Place> {
        let own = |texture: &wgpu::TextureView, first_level| Place::Bound { texture: texture.clone(), first_level };
        Some(match (&texture.source, reader) {
            (Source::Mips(mips), Reader::Base) if !texture.is_shared() => {
                let image = self.images.large(self.gpu, mips);
                own(&image.texture, image.first_level)
            }
            (Source::Mips(mips), _) => {
                let allocation = self.atlas.image(mips)?;
                self.frame.images.push(allocation.clone());
                Place::Atlas(allocation)
            }
            (Source::Layer(index), _) => {
                let placed = self.written.layers[*index as usize].as_ref()?;
                let part = placed.part(texture.region);
                if reader == Reader::Base {
                    return Some(Place::Part { texture: placed.texture.clone(), part });
                }
                let lifetime = Lifetime::until_read(self.first_layer as u32, self.list, *index);
                let allocation = self.frame.pictures.tile(self.atlas, part.size, lifetime)?;
                self.tiles.push(Tile { from: placed.texture.clone(), region: part, to: allocation.slots[0].origin });
                Place::Tile(allocation, part.size)
            }
            (Source::Host(host), Reader::Base) => own(self.images.hosts.get(&host.id)?, 0),
            // A bilinear tap at a pixel's centre is the mean of its four samples.
            (Source::Model(picture), Reader::Base) => Place::Part {
                texture: self.frame.pictures.models.get(&picture.id)?.color.clone()?,
                part: TexelRect { origin: UVec2::ZERO, size: self.size_in_samples(picture) },
            },
            (Source::Host(_) | Source::Model(_), Reader::Shared) => return None,
        })
    }
}

pub(super) fn wrap_flag(wrap: Wrap) -> u32 {
    match wrap {
        Wrap::Clamp => 0,
        Wrap::Repeat => layout::REPEATS,
        Wrap::Mirror => layout::MIRRORS,
    }
}

fn reading_flags(texture: &Texture) -> u32 {
    // The sizes and the detail are in the view's header and levels.
    let Texture { ref source, size: _, region: _, wrap, max_detail: _, filter, encoding } = *texture;
    let Encoding { space, alpha, raw } = encoding;
    let [across, down] = wrap.map(wrap_flag);
    let filter = match filter {
        Filter::Smooth => 0,
        // Such a layer's texels are pixels, which a quicker variant reads as well.
        Filter::Nearest => flag(!matches!(source, Source::Layer(_)), layout::NEAREST),
    };
    let is_white = alpha == TexelAlpha::Premultiplied && matches!(source, Source::Mips(mips) if mips.is_white());
    let alpha = match alpha {
        TexelAlpha::Premultiplied => 0,
        TexelAlpha::Straight => layout::STRAIGHT,
        TexelAlpha::Independent => layout::INDEPENDENT,
    };
    across
        | down << layout::WRAP_DOWN_SHIFT
        | filter
        | alpha
        | flag(space == ColorSpace::Linear, layout::TEXELS_LINEAR)
        | flag(raw || is_white || matches!(source, Source::Layer(_)), layout::NEEDS_NO_CONVERSION)
}
