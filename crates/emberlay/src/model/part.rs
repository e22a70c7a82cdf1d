//! A mesh with its material, and what deforms it.

use glam::{Affine3A, Vec2, Vec3};

use crate::{Color, ColorSpace, Image, Mesh};

/// A mesh with one material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// The part's triangles.
    pub mesh: Mesh,
    /// The index of the node that places the part, unless it has a skin. That node's channels weigh its morph targets.
    pub node: Option<usize>,
    /// Joints that bend the part.
    pub skin: Option<Skin>,
    /// Other shapes that the mesh blends towards, before its node or skin moves it.
    pub morph_targets: Vec<MorphTarget>,
    /// The base colour, which multiplies the vertex colours and the image.
    pub color: Color,
    /// The base-colour texture.
    pub image: Option<Image>,
    /// The space in which vertex colours mix across a triangle and multiply the base colour.
    pub vertex_color_space: ColorSpace,
    /// Light that the surface gives off, added to its lit colour.
    pub emission: Option<Emission>,
    /// What the part's alpha does.
    pub alpha: AlphaMode,
    /// Whether the backs of the part's triangles are drawn too.
    pub double_sided: bool,
    /// Whether the part ignores the light.
    pub unlit: bool,
}

impl Part {
    /// White, double-sided, lit, at the model's origin, and opaque wherever its colours and image are.
    pub fn new(mesh: Mesh) -> Self {
        Self {
            mesh,
            node: None,
            skin: None,
            morph_targets: Vec::new(),
            color: Color::WHITE,
            image: None,
            vertex_color_space: ColorSpace::Gamma,
            emission: None,
            alpha: AlphaMode::Auto,
            double_sided: true,
            unlit: false,
        }
    }
}

/// What a part's alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// The part is opaque where its alpha is 1, and translucent elsewhere. A [`Model`](super::Model) turns this into
    /// `Opaque` for a part whose alpha is 1 everywhere.
    #[default]
    Auto,
    /// Nothing: a clear texel shows the colour that is stored in it.
    Opaque,
    /// Below this value there is a hole.
    Cutoff(f32),
    /// The part is translucent, and hides no effect behind it.
    Blend,
}

/// Light that a surface gives off, however it is lit.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Emission {
    /// Red, green and blue in linear light, where 1 is white. Values above 1 brighten the image.
    pub light: Vec3,
    /// Multiplies the light. Its alpha is not read, and neither is a host's texture.
    pub image: Option<Image>,
    /// Where each of the mesh's vertices reads the image. Empty, for the mesh's own coordinates.
    pub uvs: Vec<Vec2>,
}

/// A shape that a mesh blends towards, also called a blend shape.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MorphTarget {
    /// The share of the offsets that is added while no clip sets it.
    pub weight: f32,
    /// One for each vertex that moves.
    pub offsets: Vec<MorphOffset>,
}

/// What a [`MorphTarget`] adds to one vertex at weight 1.
#[derive(Clone, Copy, Debug)]
pub struct MorphOffset {
    /// The index of one of the mesh's positions.
    pub vertex: u32,
    /// Added to the position.
    pub position: Vec3,
    /// Added to the normal, if the mesh has normals.
    pub normal: Vec3,
}

/// Binds a part's vertices to nodes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Skin {
    /// The nodes that bend the mesh.
    pub joints: Vec<Joint>,
    /// One for each of the mesh's positions.
    pub influences: Vec<Influence>,
}

/// A node that bends a mesh.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    /// The node's index.
    pub node: usize,
    /// From the mesh's space to the node's, in the pose in which they were bound.
    pub inverse_bind: Affine3A,
}

/// The joints that move one vertex.
#[derive(Clone, Copy, Debug, Default)]
pub struct Influence {
    /// Indices into [`Skin::joints`]. Those with weight 0 are not read.
    pub joints: [u16; 4],
    /// The joints' shares, which need not add up to 1.
    pub weights: [f32; 4],
}
