//! What loading refuses, with [`ErrorKind::TooLarge`](crate::ErrorKind::TooLarge), before taking the memory.

/// Bytes in any file.
pub const FILE_BYTES: u64 = 512 << 20;
/// Bytes in a RON file.
pub const DOCUMENT_BYTES: usize = 32 << 20;
/// Brackets open at once in a RON file. Each level of a scene's nodes takes two.
pub const DOCUMENT_DEPTH: usize = 272;
/// Values in a RON file, counted by the commas between them.
pub const DOCUMENT_VALUES: usize = 1 << 22;
/// Structs in a RON file. Two brackets in a file can stand for hundreds of bytes in memory.
pub const DOCUMENT_STRUCTS: usize = 1 << 20;
/// Notes of one level on a RON file. Further ones are left out.
pub(crate) const DOCUMENT_NOTES: usize = 32;
/// An image's width or height.
pub const IMAGE_SIDE: u32 = 16_384;
/// An image's width times its height.
pub const IMAGE_PIXELS: u64 = 8192 * 8192;
/// Vertices in a model, and triangles too.
pub const MODEL_VERTICES: usize = 4 << 20;
/// Corners of one face in an OBJ file.
pub const FACE_CORNERS: usize = 4096;
/// Nodes in a model, and parts too.
pub const MODEL_NODES: usize = 1 << 16;
/// Animation keys in a model, over all its clips.
pub const MODEL_KEYS: usize = 4 << 20;
/// Vertices of a model's morph targets, counting a mesh's once for each of its targets.
pub const MODEL_MORPH_VERTICES: usize = 16 << 20;
/// Pixels in the images inside a model's file, together.
pub const MODEL_PIXELS: u64 = 4 * IMAGE_PIXELS;
/// Bytes that an FBX file unpacks to.
pub const FBX_MEMORY: usize = 1 << 30;
