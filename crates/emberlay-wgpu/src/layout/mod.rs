//! All that `encode` and the shaders must agree on: the flags, the kinds and the structs in the data texture.
//!
//! WGSL gets each constant `NAME` as `EL_NAME`. For each struct `LinkHeader` it gets `ElLinkHeader`, its length
//! `EL_LINK_HEADER_TEXELS`, `el_read_link_header(address)` and `el_unpack_link_header(texels)`. The parts of a
//! [`CallUniform`] also get the like of `el_call_fade(offset)`. A shader compiler drops the reads of the texels whose fields go unused.

pub(crate) mod filters;
mod wgsl;

use std::mem::offset_of;

use emberlay::{
    Section, Sprite, Vertex,
    list::{self, LevelMix, ModelVertex, Quad},
    particles::{Fan, Feathering, InstancedFace, InstancedVertex, MeshCopy, Spoke},
};
use glam::{Mat2, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

pub(crate) use self::wgsl::TEXEL_BYTES;

/// A place in the data texture, in texels.
pub(crate) type Address = u32;

wgsl::constants! {
    /// The address of something that is absent.
    NONE: Address = u32::MAX;
    /// The width of the data texture: the most that WebGL2 guarantees.
    DATA_WIDTH: u32 = 2048;
    /// The side of the atlas's pages.
    PAGE_SIDE: f32 = list::SHARED_SIDE as f32;
    /// Vertices for each entry of [`CallHeader::blocks`].
    VERTICES_PER_BLOCK: u32 = 512;
    /// For a sprite, or from one section of a strip to the next: two triangles, in the order of [`Section::TRIANGLES`].
    VERTICES_PER_QUAD: u32 = 6;
    /// The bits of a depth that hold a frame.
    FRAME_BITS: u32 = Sprite::FRAMES - 1;
    /// How many [`Fade`]s a draw call can have. `wgsl/slots.wgsl` names each.
    FADES_PER_CALL: u32 = 3;

    // The numbers in the formulas of `emberlay::list`.
    MIN_DIVISOR: f32 = list::MIN_DIVISOR;
    LEVEL_MIX_START: f32 = LevelMix::START;
    LEVEL_MIX_RATE: f32 = LevelMix::RATE;
    SLIVER_SLOPE: f32 = Quad::SLIVER_SLOPE;

    // The flags of a `Section`.
    SECTION_STARTS: u32 = Section::STARTS;
    SECTION_MIRRORED: u32 = Section::MIRRORED;
    SECTION_HARD: u32 = Section::HARD;
    SECTION_FROM_MIDDLE: u32 = Section::FROM_MIDDLE;
    SECTION_APEX_SHIFT: u32 = Section::APEX_SHIFT;
    SECTION_APEX_STEPS: u32 = Section::APEX_STEPS;

    // The numbers in the formulas of `Geometry::copy_face`, and the parts of a `Fan`.
    MAX_ZOOM: f32 = MeshCopy::MAX_ZOOM;
    EDGE_ON: f32 = Feathering::EDGE_ON;
    REACH: f32 = Feathering::REACH;
    ON_OUTLINE: f32 = Feathering::ON_OUTLINE;
    CLEARLY_BETTER: f32 = Feathering::CLEARLY_BETTER;
    MAX_OVERHANG: f32 = Feathering::MAX_OVERHANG;
    FAR: f32 = Feathering::FAR;
    FAN_COUNT: u32 = Fan::COUNT;
    FAN_CLOSED: u32 = Fan::CLOSED;
    FAN_REVERSED: u32 = Fan::REVERSED;
    FAN_FIRST_SHIFT: u32 = Fan::FIRST_SHIFT;

    // The sides of a `CopiesHeader`: one or both of the first two, or the third.
    FRONT_SIDE: u32 = 1 << 0;
    BACK_SIDE: u32 = 1 << 1;
    BACK_THEN_FRONT: u32 = 1 << 2;

    // Flags, which the shaders keep in one word. A pipeline leaves out the code for those that its `Variant` lacks.
    // Those of a `ViewHeader`:
    IN_ATLAS: u32 = 1 << 0;
    /// The texture is the one that the batch binds.
    IS_BOUND: u32 = 1 << 1;
    NEAREST: u32 = 1 << 2;
    TEXELS_LINEAR: u32 = 1 << 3;
    STRAIGHT: u32 = 1 << 4;
    INDEPENDENT: u32 = 1 << 5;
    NEEDS_NO_CONVERSION: u32 = 1 << 6;
    /// No view has both of these, so together they mark a record whose colours are premultiplied.
    PREMULTIPLIED: u32 = STRAIGHT | INDEPENDENT;
    REPEATS: u32 = 1 << 7;
    MIRRORS: u32 = 1 << 8;
    /// [`REPEATS`] and [`MIRRORS`] are for across. Shifted by this, they are for down.
    WRAP_DOWN_SHIFT: u32 = 2;

    // Those that the vertex stage gives a primitive, so that the pixels of the others skip some work:
    /// The smaller level is mixed in.
    TWO_LEVELS: u32 = 1 << 11;
    /// A sprite has anti-aliased edges.
    SMOOTH: u32 = 1 << 12;

    // Those of a `Record` that say what covers it. The shared ones are parts of the `CallUniform`.
    UNDER_SHARED_RECT: u32 = 1 << 13;
    /// The first fade. The next two bits are for the others.
    UNDER_SHARED_FADE: u32 = 1 << 14;
    UNDER_SHARED_BOX: u32 = 1 << 17;
    UNDER_SHARED_IMAGE: u32 = 1 << 18;
    /// [`Record::clip`] cuts the draw.
    UNDER_OWN_RECT: u32 = 1 << 19;
    /// A [`RoundedBox`] lies right before the chain.
    UNDER_OWN_BOX: u32 = 1 << 20;
    UNDER_CHAIN: u32 = 1 << 21;
    UNDER_ANY: u32 = 2 * UNDER_CHAIN - UNDER_SHARED_RECT;

    // The rest of a `Record`'s:
    /// The tint is above 1 or below 0, so that the pixels must be limited.
    NEEDS_LIMITING: u32 = 1 << 22;
    RADIAL: u32 = 1 << 23;
    ADDITIVE: u32 = 1 << 24;
    HAS_EXTRAS: u32 = 1 << 25;
    /// For a part of a model, which has no use for the bit's other meaning.
    TRANSLUCENT: u32 = HAS_EXTRAS;
    /// A pixel gets its level's page in place of the flags from this bit on, which it does not need or its pipeline
    /// knows.
    PAGE_SHIFT: u32 = 26;
    BLENDS_LINEAR: u32 = 1 << 26;
    /// The target holds no colour above 1.
    CLAMPS: u32 = 1 << 27;
    /// Each frame is a texture of its own.
    TEXTURE_FRAMES: u32 = 1 << 28;
    /// The pixels need the edge and the opacity, and a colour with straight alpha. Those of a plain sprite do not: they
    /// find the edge from the texture's coordinates, and the vertex stage has faded their colour.
    DETAILED: u32 = 1 << 29;
    /// The kind of primitive.
    PRIMITIVE: u32 = 0b11 << 30;
    SPRITES: u32 = 0;
    TRIANGLES: u32 = 1 << 30;
    STRIPS: u32 = 2 << 30;
    COPIES: u32 = 3 << 30;

    // Where the parts of a `CallUniform` are, in texels.
    CALL_TEXELS: u32 = texels(size_of::<CallUniform>());
    CALL_FADES: u32 = texels(offset_of!(CallUniform, fades));
    CALL_BOX: u32 = texels(offset_of!(CallUniform, rounded_box));
    CALL_IMAGE: u32 = texels(offset_of!(CallUniform, image));

    // An entry of a chain: the address of a `LinkHeader`, the link's kind, and flags.
    LINK_ADDRESS: u32 = (1 << 25) - 1;
    LINK_KIND: u32 = 0b11 << 25;
    /// The header is followed by a [`BoxLink`].
    LINK_BOX: u32 = link_kind(0);
    /// The header is followed by an [`EllipseLink`].
    LINK_ELLIPSE: u32 = link_kind(1);
    /// The header is followed by an [`ImageLink`].
    LINK_IMAGE: u32 = link_kind(2);
    /// The header is followed by a [`WedgeLink`].
    LINK_WEDGE: u32 = link_kind(3);
    SUBTRACTS: u32 = 1 << 27;
    FINISHES: u32 = 1 << 28;
    INVERTS: u32 = 1 << 29;
    // Each kind has its own use for the last two bits.
    BOX_ROUNDED: u32 = 1 << 30;
    BOX_SOFT: u32 = 1 << 31;
    IMAGE_SLICED: u32 = 1 << 30;
    IMAGE_RADIAL: u32 = 1 << 31;
    WEDGE_NARROW: u32 = 1 << 30;
    WEDGE_REFLEX: u32 = 1 << 31;
}

/// The flags of a view that are not about converting its texels, which a mask does not do.
pub(crate) const SAMPLING_FLAGS: u32 = !(TEXELS_LINEAR | STRAIGHT | INDEPENDENT | NEEDS_NO_CONVERSION);

wgsl::structs! {
    /// The start of a [`CallUniform`].
    CallHeader {
        /// For each block of vertices, the index of the draw that holds the first one.
        blocks: Address,
        /// Each draw's first vertex.
        starts: Address,
        records: Address,
        /// For a call of filters' steps, the first [`Step`](filters::Step).
        steps: Address,
        /// The origin and the size of the texture that is drawn into, in target space.
        picture: Vec4,
        /// The shared rectangle: left, top, right and bottom.
        rect: Vec4,
    }

    /// One draw, or one part of a model.
    Record {
        transform: Mat2,
        translation: Vec2,
        opacity: f32,
        flags: u32,
        /// Left, top, right and bottom.
        clip: Vec4,
        tint: Vec4,
        /// The sprites, the sections, the copies or the indices.
        primitives: Address,
        /// For copies, a [`CopiesHeader`].
        vertices: Address,
        /// The number of vertices: of the triangles, or of each copy. For sprites, the bits of `DrawCommand::smooth_below`.
        vertex_count_or_smooth_below: u32,
        custom_data: Address,
        /// A [`ViewHeader`], or with [`TEXTURE_FRAMES`] an array of their addresses.
        texture: Address,
        /// Columns and rows, as halves.
        frames: u32,
        chain: Address,
        chain_length: u32,
        uv_transform: Mat2,
        uv_translation: Vec2,
        /// The draw's [`Extras`], or the part's [`ModelMaterial`].
        extras: Address,
        /// From a vertex's number in the frame to that in its geometry, wrapping.
        vertex_shift: u32,
    }

    /// What a draw's copies of meshes have in common.
    CopiesHeader {
        /// Zero with no perspective.
        eye: Vec3,
        sides: u32,
        /// An array of [`MeshHeader`].
        meshes: Address,
        mesh_count: u32,
        /// An array of left, top, right and bottom.
        regions: Address,
        region_count: u32,
    }

    MeshHeader {
        faces: Address,
        face_count: u32,
        vertices: Address,
        /// [`NONE`] for a mesh with hard edges.
        spokes: Address,
        center: Vec3,
        padding: u32,
        half_size: Vec3,
        more_padding: u32,
    }

    Extras {
        cutoff: f32,
        dissolve: Address,
        occluder: Address,
        shader_inputs: Address,
        /// The [`Ops`](filters::Ops).
        ops: Address,
        frame_blend: Address,
    }

    /// What a pixel needs to read the next frame of a sheet. The first five are as in the draw's [`Record`].
    FrameBlend {
        uv_transform: Mat2,
        uv_translation: Vec2,
        texture: Address,
        frames: u32,
        flags: u32,
        /// The frames of the sheet, those of a run, and the steps from one frame to the next.
        frame_count: u32,
        run: u32,
        steps: u32,
    }

    Dissolve {
        /// In the blending space.
        edge_color: Vec3,
        edge_alpha: f32,
        map: Address,
        amount: f32,
        softness: f32,
    }

    Occluder {
        origin: Vec2,
        depth_scale: f32,
        depth_offset: f32,
        soft_distance: f32,
        /// Along each side of a pixel.
        samples_per_pixel: f32,
    }

    /// What a custom material reads.
    ShaderInputs {
        parameters: Address,
        parameter_count: u32,
        /// An array of the addresses of views.
        textures: Address,
        texture_count: u32,
        time: f32,
    }

    ModelMaterial {
        /// In linear light.
        emission: Vec3,
        cutoff: f32,
        emission_view: Address,
        emission_uvs: Address,
        /// The picture's least depth, and one over the range of its depths.
        near: f32,
        inverse_depth_range: f32,
    }

    /// How a texture's region is read. A [`ViewLevel`] follows for each mip level.
    ViewHeader {
        flags: u32,
        level_count: u32,
        /// Of the region, as halves.
        size: u32,
        max_detail: f32,
    }

    /// Where a region lies at one mip level. The pairs are halves.
    ViewLevel {
        origin: u32,
        size: u32,
        /// The atlas's page, or the bound texture's mip level.
        page_or_level: u32,
        texture_size: u32,
    }

    /// An upright clip with one radius, in target space.
    RoundedBox {
        /// Left, top, right and bottom.
        rect: Vec4,
        radius: f32,
        padding: UVec3,
    }

    /// An upright soft clip, whose ramps are linear in the position.
    /// Each vector is for the left, top, right and bottom ramps.
    Fade {
        slope: Vec4,
        bias: Vec4,
    }

    /// An upright image mask that reads one level of the atlas. The edges of its box are a clip of their own.
    PlainMask {
        /// From target space to the atlas's coordinates.
        transform: Mat2,
        translation: Vec2,
        threshold_scale: f32,
        threshold_bias: f32,
        /// The middles of the region's first and last texels.
        limits: Vec4,
        page: u32,
        padding: UVec3,
    }

    /// What all kinds of link have.
    LinkHeader {
        local_from_target: Mat2,
        translation: Vec2,
        half_size: Vec2,
        threshold_scale: f32,
        threshold_bias: f32,
        pixels_per_unit: Vec2,
    }

    BoxLink {
        /// Clockwise from the top left.
        radii: Vec4,
        /// One over the softness of the left, top, right and bottom sides; 0 for a hard one.
        steepness: Vec4,
    }

    EllipseLink {
        softness: f32,
    }

    /// Each side as `Link::wedge_ramps` gives it.
    WedgeLink {
        first: Vec4,
        second: Vec4,
    }

    /// With [`IMAGE_SLICED`] a [`NineSlice`] follows.
    ImageLink {
        uv_transform: Mat2,
        uv_translation: Vec2,
        smaller_share: f32,
        view_flags: u32,
        /// A [`ViewLevel`].
        larger: UVec4,
        /// One over the size of the link's box.
        share_per_unit: Vec2,
        /// The smaller [`ViewLevel`].
        smaller: Address,
        padding: u32,
    }

    /// The middle slice's left, top, right and bottom, as shares.
    NineSlice {
        in_box: Vec4,
        in_image: Vec4,
    }
}

/// What all draws of one call have in common. It holds the clips and masks that cover the most, which then need no
/// varyings.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct CallUniform {
    pub header: CallHeader,
    pub fades: [Fade; FADES_PER_CALL as usize],
    pub rounded_box: RoundedBox,
    pub image: PlainMask,
}

// Geometry is uploaded as the core holds it. What may be NaN, or has a frame in its bits, is read as integers: a GPU
// need not keep such floats.
wgsl::describe_structs! {
    GEOMETRY:
    Sprite { center: UVec2, right: UVec2, up: UVec2, color: u32, depth_and_frame: u32 }
    Section { center: UVec2, up: UVec2, color: u32, u: f32, edge: f32, depth_and_flags: u32 }
    Vertex { position: UVec3, color: u32, uv: Vec2, edge: Vec2 }
    MeshCopy { x: UVec3, color: u32, y: UVec3, frame: u32, z: UVec3, mesh: u32, origin: UVec3 }
    InstancedFace { corners: UVec3 }
    InstancedVertex { position: Vec3, fan: u32, uv: Vec2, color: u32 }
    Spoke { end: Vec3, fan: u32 }
    ModelVertex { position: Vec2, depth: f32, color: u32, uv: Vec2, inverse_w: f32 }
}

pub(crate) const fn texels(bytes: usize) -> u32 {
    (bytes / TEXEL_BYTES) as u32
}

/// The bits of a chain's entry for the kind of this number.
const fn link_kind(number: u32) -> u32 {
    let bits = number << LINK_KIND.trailing_zeros();
    assert!(bits & !LINK_KIND == 0, "another kind of link needs another bit in LINK_KIND");
    bits
}

/// The bit, if the condition holds.
pub(crate) fn flag(condition: bool, bit: u32) -> u32 {
    if condition { bit } else { 0 }
}

/// Left, top, right and bottom.
pub(crate) fn edges(rect: emberlay::Rect) -> Vec4 {
    (rect.min, rect.max).into()
}

/// Two numbers below 65,536 in one word, as `el_halves` takes them apart.
pub(crate) fn halves(pair: UVec2) -> u32 {
    pair.x | pair.y << 16
}

pub(crate) fn from_halves(word: u32) -> UVec2 {
    UVec2::new(word & 0xffff, word >> 16)
}

/// The WGSL for all of the above.
pub(crate) fn declarations() -> String {
    let in_uniform = ["CallHeader", "Fade", "RoundedBox", "PlainMask"];
    wgsl::declare(all_constants(), all_structs(), &in_uniform)
}

fn all_constants() -> impl Iterator<Item = &'static wgsl::Constant> {
    CONSTANTS.iter().chain(filters::CONSTANTS)
}

fn all_structs() -> impl Iterator<Item = &'static wgsl::Struct> {
    STRUCTS.iter().chain(filters::STRUCTS).chain(GEOMETRY)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shaders;

    /// A flag, a kind of link or a struct that is added here must be read by a shader too.
    #[test]
    fn the_shaders_use_all_that_is_declared() {
        let source = [shaders::plain(), shaders::custom_prelude(shaders::CustomKind::Material)]
            .concat()
            .replace(&declarations(), "");
        let code = source.lines().map(|line| line.split("//").next().unwrap_or_default());
        let words: Vec<_> = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        let is_used = |name: String| words.contains(&name.as_str());
        for constant in all_constants() {
            assert!(is_used(format!("EL_{}", constant.name)), "no shader uses {}", constant.name);
        }
        for each in all_structs() {
            let snake = each.snake_case();
            let mut uses = ["read", "unpack", "call"].map(|how| format!("el_{how}_{snake}")).into_iter();
            assert!(uses.any(is_used), "no shader reads {}", each.name);
        }
    }

    #[test]
    fn a_field_is_read_from_where_rust_puts_it() {
        let wgsl = declarations();
        let values = "ElOccluder(bitcast<vec2f>(texel0.xy), bitcast<f32>(texel0.z), bitcast<f32>(texel0.w), \
                      bitcast<f32>(texel1.x), bitcast<f32>(texel1.y))";
        assert!(wgsl.contains(values) && wgsl.contains("const EL_OCCLUDER_TEXELS = 2u;"), "{wgsl}");
    }

    #[test]
    fn the_plain_module_is_valid() {
        let module = naga::front::wgsl::parse_str(&shaders::plain()).unwrap();
        let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
        validator.validate(&module).unwrap();
    }
}
