//! FBX, binary or text. No other module calls ufbx.
//!
//! A file is opened and its faces are triangulated in one way, for two results: [`model`] makes a model to draw, and
//! [`authored`] keeps the named hierarchy for importers that apply another engine's rules to it.

pub mod authored;
mod corners;
mod material;
mod model;

use std::path::Path;

use emberlay::Color;

pub(super) use self::model::read;
use crate::{Error, ErrorKind, limits};

/// Parses a file within the memory limit, and turns it to be right-handed with y up.
fn load(path: &Path, bytes: &[u8], options: ufbx::LoadOpts) -> Result<ufbx::SceneRoot, Error> {
    let options = ufbx::LoadOpts {
        temp_allocator: limited_memory(),
        result_allocator: limited_memory(),
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        ..options
    };
    ufbx::load_memory(bytes, options).map_err(|error| explain(path, &error))
}

fn limited_memory() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: limits::FBX_MEMORY, ..Default::default() }
}

fn explain(path: &Path, error: &ufbx::Error) -> Error {
    match error.type_ {
        ufbx::ErrorType::MemoryLimit | ufbx::ErrorType::OutOfMemory => {
            let message = format!("the model unpacks to more than {} MiB", limits::FBX_MEMORY >> 20);
            Error::new(ErrorKind::TooLarge, path, message)
        }
        _ => Error::invalid(path, format_args!("the model is damaged: {}", error.description)),
    }
}

fn floats(vector: ufbx::Vec3) -> [f32; 3] {
    [vector.x as f32, vector.y as f32, vector.z as f32]
}

fn color(rgba: ufbx::Vec4) -> Color {
    Color::new(rgba.x as f32, rgba.y as f32, rgba.z as f32, rgba.w as f32)
}
