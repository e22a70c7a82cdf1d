use std::sync::Arc;

use crate::Image;

/// A [`Shader`] with its inputs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CustomShading {
    /// The function.
    pub shader: Shader,
    /// What `parameter(i)` returns; zeros beyond the last.
    pub parameters: Vec<[f32; 4]>,
    /// What `sample_texture(i, uv)` reads; white beyond the last. None can be a host's texture.
    pub images: Vec<Image>,
}

impl CustomShading {
    /// The shader with no parameters or images yet.
    pub fn new(shader: Shader) -> Self {
        Self { shader, parameters: Vec::new(), images: Vec::new() }
    }
}

/// WGSL source that defines `fn material(surface: Surface) -> vec4f`, which returns a colour with straight alpha.
///
/// For a [`Custom`](crate::look::Custom) filter it defines `fn filtered(pixel: Pixel) -> vec4f` instead.
///
/// Clips, masks and blending are applied to the result. Keep it between frames: each new one is compiled again.
#[derive(Clone, Debug)]
pub struct Shader(Arc<ShaderSource>);

#[derive(Debug)]
struct ShaderSource {
    id: u64,
    name: String,
    wgsl: String,
    reads_time: bool,
    reads_position: bool,
}

impl Shader {
    /// A shader, and the name by which messages call it.
    pub fn new(name: impl Into<String>, wgsl: impl Into<String>) -> Self {
        let wgsl = wgsl.into();
        let reads_time = wgsl.contains("time");
        let reads_position = wgsl.contains(".position");
        Self(Arc::new(ShaderSource { id: crate::unique_id(), name: name.into(), wgsl, reads_time, reads_position }))
    }

    /// The same for all clones, and never used for another shader.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// The name by which messages call the shader.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Whether the source has a function of this name, as far as its words tell.
    pub fn defines(&self, function: &str) -> bool {
        let words = self.wgsl().split(|letter: char| letter.is_whitespace() || "(;}".contains(letter));
        let words = words.filter(|word| !word.is_empty());
        words.clone().zip(words.skip(1)).any(|pair| pair == ("fn", function))
    }

    /// Whether the result may depend on the clock.
    pub(crate) fn reads_time(&self) -> bool {
        self.0.reads_time
    }

    /// Whether a material's result may depend on where it is on the target.
    pub(crate) fn reads_position(&self) -> bool {
        self.0.reads_position
    }

    /// The source.
    pub fn wgsl(&self) -> &str {
        &self.0.wgsl
    }
}
