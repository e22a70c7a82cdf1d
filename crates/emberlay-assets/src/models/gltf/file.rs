//! A glTF file's JSON and buffers, with every index and offset checked.
//!
//! The `gltf` crate's own readers panic on a damaged file, so only its JSON types are used.

use std::path::Path;

use gltf::json::{
    Accessor, Index, Root, Value,
    accessor::ComponentType,
    buffer::View,
    root::Get,
    validation::{Checked, USize64},
};

use super::super::Reader;
use crate::{Error, ErrorKind, Location, files::text, limits, resolve};

/// The extensions that a file may require.
const KNOWN_EXTENSIONS: [&str; 4] =
    ["KHR_materials_pbrSpecularGlossiness", "KHR_materials_unlit", "KHR_mesh_quantization", "KHR_texture_transform"];

pub(super) struct File<'a> {
    pub root: Root,
    path: &'a Path,
    buffers: Vec<Vec<u8>>,
}

impl<'a> File<'a> {
    pub fn open(reader: &Reader<'a>, bytes: &[u8]) -> Result<Self, Error> {
        let (root, mut binary) = match bytes.first_chunk::<12>() {
            Some([b'g', b'l', b'T', b'F', 1, ..]) => {
                return Err(reader.unsupported("this is glTF 1.0: export it as 2.0"));
            }
            Some(&[b'g', b'l', b'T', b'F', .., a, b, c, d]) => {
                if u32::from_le_bytes([a, b, c, d]) < 12 {
                    return Err(reader.invalid("the GLB file is damaged: its length is less than its header's"));
                }
                let glb = gltf::Glb::from_slice(bytes)
                    .map_err(|error| reader.invalid(format_args!("the GLB file is damaged: {error}")))?;
                (parse(reader.path, &glb.json)?, glb.bin)
            }
            _ => (parse(reader.path, bytes)?, None),
        };
        if let Some(name) = root.extensions_required.iter().find(|name| !KNOWN_EXTENSIONS.contains(&name.as_str())) {
            return Err(reader.unsupported(format_args!("the model needs {name}: export it again without that")));
        }
        let (mut buffers, mut total) = (Vec::new(), 0);
        for buffer in &root.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => fetch(reader, uri)?,
                None => binary.take().unwrap_or_default().into_owned(),
            };
            total += bytes.len();
            reader.check_limit(total, limits::FILE_BYTES as usize, "bytes in its buffers")?;
            buffers.push(bytes);
        }
        Ok(Self { root, path: reader.path, buffers })
    }

    pub fn get<T>(&self, index: Index<T>) -> Result<&T, Error>
    where
        Root: Get<T>,
    {
        let kind = || std::any::type_name::<T>().rsplit("::").next().unwrap_or_default().to_lowercase();
        self.root.get(index).ok_or_else(|| Error::invalid(self.path, format_args!("there is no {} {index}", kind())))
    }

    pub fn view(&self, index: Index<View>) -> Result<&[u8], Error> {
        let view = self.get(index)?;
        let buffer = self.buffers.get(view.buffer.value());
        let bytes =
            buffer.and_then(|buffer| buffer.get(view.byte_offset.map_or(0, size)..)?.get(..size(view.byte_length)));
        bytes.ok_or_else(|| Error::invalid(self.path, format_args!("buffer view {index} lies outside its buffer")))
    }

    /// How many elements an accessor has. Check it against a limit before reading them.
    pub fn count(&self, index: Index<Accessor>) -> Result<usize, Error> {
        Ok(size(self.get(index)?.count))
    }

    /// An accessor's elements. Where they have fewer than `N` numbers the rest are 1, as a colour's alpha is.
    pub fn floats<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>, Error> {
        self.elements(index, |number| number as f32)
    }

    /// An accessor's indices.
    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>, Error> {
        Ok(self.elements::<_, 1>(index, |number| number as u32)?.into_flattened())
    }

    fn elements<T: Copy, const N: usize>(
        &self,
        index: Index<Accessor>,
        cast: fn(f64) -> T,
    ) -> Result<Vec<[T; N]>, Error> {
        let accessor = self.get(index)?;
        let fault = |what| Error::invalid(self.path, format_args!("accessor {index} {what}"));
        let (Checked::Valid(component), Checked::Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(fault("has an unknown type"));
        };
        let layout = Layout { component: component.0, width: shape.multiplicity(), normalized: accessor.normalized };
        if layout.width != N && (layout.width, N) != (3, 4) {
            return Err(fault("has the wrong type for its use"));
        }
        let rows = |layout: Layout, view, offset, count| {
            let stride = self.get::<View>(view)?.byte_stride.map(|stride| stride.0);
            layout.rows(self.view(view)?, offset, stride, count).ok_or_else(|| fault("lies outside its buffer view"))
        };
        let element = |row: &[u8]| std::array::from_fn(|place| cast(layout.number(row, place)));

        let count = size(accessor.count);
        let mut elements = match accessor.buffer_view {
            Some(view) => rows(layout, view, accessor.byte_offset.map_or(0, size), count)?.map(element).collect(),
            None => vec![[cast(0.0); N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (places, values, count) = (&sparse.indices, &sparse.values, size(sparse.count).min(count));
            let Checked::Valid(component) = places.component_type else { return Err(fault("has an unknown type")) };
            let whole = Layout { component: component.0, width: 1, normalized: false };
            let places = rows(whole, places.buffer_view, size(places.byte_offset), count)?;
            for (place, row) in places.zip(rows(layout, values.buffer_view, size(values.byte_offset), count)?) {
                let replaced = elements.get_mut(whole.number(place, 0) as usize);
                *replaced.ok_or_else(|| fault("replaces an element that it does not have"))? = element(row);
            }
        }
        Ok(elements)
    }
}

/// How an accessor's numbers are stored.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    width: usize,
    normalized: bool,
}

impl Layout {
    fn rows(
        self,
        bytes: &[u8],
        offset: usize,
        stride: Option<usize>,
        count: usize,
    ) -> Option<impl Iterator<Item = &[u8]>> {
        let length = self.width * self.component.size();
        let stride = stride.unwrap_or(length);
        let needed = count.checked_sub(1).map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(length))?;
        let bytes = bytes.get(offset..)?.get(..needed)?;
        (stride >= length).then(|| bytes.chunks(stride))
    }

    fn number(self, row: &[u8], place: usize) -> f64 {
        if place >= self.width {
            return 1.0;
        }
        let at = &row[place * self.component.size()..];
        let (number, full) = match self.component {
            ComponentType::I8 => (f64::from(at[0].cast_signed()), 127.0),
            ComponentType::U8 => (f64::from(at[0]), 255.0),
            ComponentType::I16 => (f64::from(i16::from_le_bytes([at[0], at[1]])), 32_767.0),
            ComponentType::U16 => (f64::from(u16::from_le_bytes([at[0], at[1]])), 65_535.0),
            ComponentType::U32 => return u32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
            ComponentType::F32 => return f32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
        };
        if self.normalized { (number / full).max(-1.0) } else { number }
    }
}

fn size(number: USize64) -> usize {
    number.0.try_into().unwrap_or(usize::MAX)
}

fn parse(path: &Path, json: &[u8]) -> Result<Root, Error> {
    let text = text(path, json)?;
    Root::from_str(text).or_else(|error| with_optional_fields(text).ok_or(error)).map_err(|error| {
        let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = text.floor_char_boundary(lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1));
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        Error::invalid(path, format_args!("this is not glTF 2.0: {message}")).at(Location::new(text, at..at), "")
    })
}

/// The JSON types insist on two fields that the format does not: an empty scene's `nodes`, and a channel's `node`.
fn with_optional_fields(text: &str) -> Option<Root> {
    fn items<'a>(object: &'a mut Value, field: &str) -> Option<&'a mut Vec<Value>> {
        object.get_mut(field)?.as_array_mut()
    }
    let mut root: Value = text.parse().ok()?;
    for scene in items(&mut root, "scenes").into_iter().flatten() {
        scene.as_object_mut()?.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for animation in items(&mut root, "animations").into_iter().flatten() {
        items(animation, "channels")?.retain(|channel| channel.pointer("/target/node").is_some());
    }
    gltf::json::deserialize::from_value(root).ok()
}

/// The file that a URI names, relative to the model, unless the URI holds the data itself.
pub(super) fn file_name(uri: &str) -> Option<String> {
    (!uri.starts_with("data:")).then(|| percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned())
}

pub(super) fn fetch(reader: &Reader, uri: &str) -> Result<Vec<u8>, Error> {
    match file_name(uri) {
        Some(name) if name.contains("://") => {
            Err(Error::new(ErrorKind::Unsupported, reader.path, format_args!("{name} is not a file beside the model")))
        }
        Some(name) => reader.bytes(&resolve(reader.path, &name)).map_err(|error| error.named_by(reader.path)),
        None => {
            let decoded = data_url::DataUrl::process(uri).ok().and_then(|url| url.decode_to_vec().ok());
            decoded.map(|(bytes, _)| bytes).ok_or_else(|| reader.invalid("a `data:` URI is damaged"))
        }
    }
}
