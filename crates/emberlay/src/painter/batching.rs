//! What draws must have in common to share a draw call.

use crate::{
    BatchState, Segment,
    list::{Blending, DrawCommand, Extras, SourceId, Texture},
};

/// The state that a draw needs. A binding that it does not use agrees with any.
#[derive(Clone, Copy, Debug)]
pub(super) struct BatchKey {
    pub segment: Segment,
    blending: Blending,
    shader: Option<u64>,
    texture: Option<SourceId>,
    occluder: Option<u64>,
}

impl BatchKey {
    #[inline]
    pub fn of(draw: &DrawCommand, segment: Segment, textures: &[Texture], extras: &[Extras]) -> Self {
        let texture = draw.texture.map(|index| &textures[index as usize]).filter(|texture| !texture.is_shared());
        let texture = texture.map(|texture| texture.source.id());
        let mut key = Self { segment, blending: draw.blending, shader: None, texture, occluder: None };
        // A blend of frames, a cutoff, a dissolve and filters are data, and need no state.
        if let Some(Extras { frame_blend: _, cutoff: _, dissolve: _, occluder, shader, ops: _ }) =
            draw.extras.map(|at| &extras[at as usize])
        {
            key.shader = shader.as_ref().map(|custom| custom.shader.id());
            key.occluder = occluder.as_ref().map(|occluder| occluder.picture.id);
        }
        key
    }
}

impl BatchState for BatchKey {
    #[inline]
    fn merged(self, other: Self) -> Option<Self> {
        fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.is_none() || b.is_none() || a == b
        }
        let fits = (self.segment, self.blending, self.shader) == (other.segment, other.blending, other.shader)
            && agree(self.texture, other.texture)
            && agree(self.occluder, other.occluder);
        fits.then(|| Self {
            texture: self.texture.or(other.texture),
            occluder: self.occluder.or(other.occluder),
            ..self
        })
    }
}
