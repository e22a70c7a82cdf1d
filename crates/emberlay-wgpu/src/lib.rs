//! Draws Emberlay's draw lists with wgpu, in the host's own render pass.
