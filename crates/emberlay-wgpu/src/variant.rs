//! The few forms in which the shader is compiled. A draw call takes the first that has all the flags of its draws.

use crate::layout::*;

/// What the draws of a call need between them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    pub flags: u32,
    /// Whether there are copies of meshes, whose code is most of a vertex stage that has it.
    pub copies: bool,
}

/// Each has the code for fewer flags than [`Variant::Full`], and so shades a pixel sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variant {
    /// Sprites with images from the atlas, which nothing cuts.
    Bare,
    /// The same under the call's clips: an effect in a scroll view or a rounded panel.
    Clipped,
    /// The same under the call's image mask too.
    Masked,
    /// The same as `Clipped`, where draws also have clips of their own: fills, images, text and effects in a list.
    Widgets,
    /// Trails alone, which nothing cuts.
    Strips,
    /// The same as `Clipped`, with trails, lines, flat meshes and tiled images.
    Triangles,
    /// The same with mesh particles and props.
    Meshes,
    /// The same as `Widgets`, with triangles and a bound texture: nine-slices, layers, and a host's own images and text.
    Panels,
    /// All but the rare: also radial gradients, any sampling, and any clips and masks.
    Everyday,
    /// Also blended frames, dissolves, cutoffs, filters, models' depth and custom materials.
    Full,
}

impl Variant {
    /// From the quickest to the slowest.
    pub const ALL: [Self; 10] = [
        Self::Bare,
        Self::Clipped,
        Self::Masked,
        Self::Widgets,
        Self::Strips,
        Self::Triangles,
        Self::Meshes,
        Self::Panels,
        Self::Everyday,
        Self::Full,
    ];
    /// Those of the blendings and targets that are too seldom used to be worth compiling them all.
    pub const GENERAL: [Self; 2] = [Self::Everyday, Self::Full];

    /// The flags that the variant's draws, and the views that they read, may have.
    pub const fn flags(self) -> u32 {
        const FADES: u32 = UNDER_SHARED_FADE * ((1 << FADES_PER_CALL) - 1);
        const ATLAS_TEXTURE: u32 = IN_ATLAS | TEXTURE_FRAMES | INDEPENDENT | NEEDS_NO_CONVERSION;
        const TILED: u32 = REPEATS | REPEATS << WRAP_DOWN_SHIFT;
        match self {
            Self::Bare => ATLAS_TEXTURE | TWO_LEVELS | SMOOTH | NEEDS_LIMITING | ADDITIVE | BLENDS_LINEAR | CLAMPS,
            Self::Clipped => Self::Bare.flags() | UNDER_SHARED_RECT | FADES | UNDER_SHARED_BOX,
            Self::Masked => Self::Clipped.flags() | UNDER_SHARED_IMAGE,
            Self::Widgets => Self::Clipped.flags() | UNDER_OWN_RECT | UNDER_OWN_BOX,
            Self::Strips => (Self::Bare.flags() & !(SMOOTH | NEEDS_LIMITING)) | DETAILED | STRIPS | TILED,
            Self::Panels => Self::Widgets.flags() | DETAILED | TRIANGLES | IS_BOUND | TEXELS_LINEAR | STRAIGHT,
            Self::Triangles | Self::Meshes => Self::Clipped.flags() | DETAILED | PRIMITIVE | TILED,
            Self::Everyday => !HAS_EXTRAS,
            Self::Full => !0,
        }
    }

    /// The most that the variant can draw.
    pub const fn meets(self) -> Needs {
        Needs { flags: self.flags(), copies: matches!(self, Self::Meshes | Self::Everyday | Self::Full) }
    }

    /// The first of `choices` that meets these needs.
    pub fn having(needs: Needs, choices: &[Self]) -> Self {
        let suits = |met: Needs| needs.flags & !met.flags == 0 && (met.copies || !needs.copies);
        choices.iter().copied().find(|variant| suits(variant.meets())).unwrap_or(Self::Full)
    }
}
