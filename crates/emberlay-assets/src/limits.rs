//! What loading refuses, with [`ErrorKind::TooLarge`](crate::ErrorKind::TooLarge), before taking the memory.

/// Bytes in any file.
pub const FILE_BYTES: u64 = 512 << 20;
/// Bytes in a RON file.
pub const DOCUMENT_BYTES: usize = 32 << 20;
/// Brackets open at once in a RON file. Each level of a scene's nodes takes two.
pub const DOCUMENT_DEPTH: usize = 272;
/// An image's width or height.
pub const IMAGE_SIDE: u32 = 16_384;
/// An image's width times its height.
pub const IMAGE_PIXELS: u64 = 8192 * 8192;
/// Vertices in a model, and triangles too.
pub const MODEL_VERTICES: usize = 4 << 20;
