//! A glTF file's JSON and buffers, with every index and offset checked.

use std::path::{Path, PathBuf};

use super::{
    super::Reader,
    extensions,
    json::{Accessor, BufferView, DataLocation, Integer, Listed, Root},
};
use crate::{Error, Location, files::text, limits};

pub(super) struct File<'a> {
    pub root: Root,
    path: &'a Path,
    buffers: Vec<Vec<u8>>,
}

impl<'a> File<'a> {
    pub fn open(reader: &mut Reader<'a>, bytes: &[u8]) -> Result<Self, Error> {
        let (json, mut binary) = match bytes {
            [b'g', b'l', b'T', b'F', 1, ..] => return Err(reader.unsupported("this is glTF 1.0: export it as 2.0")),
            [b'g', b'l', b'T', b'F', ..] => {
                glb_chunks(bytes).ok_or_else(|| reader.invalid("the GLB file is damaged: it is cut short"))?
            }
            _ => (bytes, None),
        };
        let root = parse(reader.path, json)?;
        extensions::check(reader, &root)?;
        let (mut buffers, mut total) = (Vec::new(), 0);
        for buffer in &root.buffers {
            let bytes = match buffer.uri.as_deref().map(|uri| follow(reader, uri)).transpose()? {
                Some(Target::File(path)) => reader.bytes(&path).map_err(|error| error.named_by(reader.path))?,
                Some(Target::Data(bytes)) => bytes,
                None => binary.take().unwrap_or_default().to_vec(),
            };
            total += bytes.len();
            reader.check_limit(total, limits::FILE_BYTES as usize, "bytes in its buffers")?;
            buffers.push(bytes);
        }
        Ok(Self { root, path: reader.path, buffers })
    }

    pub fn get<T: Listed>(&self, index: Integer) -> Result<&T, Error> {
        let missing = || Error::invalid(self.path, format_args!("there is no {} {index}", T::NAME));
        T::list(&self.root).get(index.0).ok_or_else(missing)
    }

    pub fn view(&self, index: Integer) -> Result<&[u8], Error> {
        let view: &BufferView = self.get(index)?;
        let buffer = self.buffers.get(view.buffer.0);
        let bytes = buffer.and_then(|buffer| buffer.get(view.byte_offset.0..)?.get(..view.byte_length.0));
        bytes.ok_or_else(|| Error::invalid(self.path, format_args!("buffer view {index} lies outside its buffer")))
    }

    /// How many elements an accessor has. Check it against a limit before reading them.
    pub fn count(&self, accessor: Integer) -> Result<usize, Error> {
        Ok(self.get::<Accessor>(accessor)?.count.0)
    }

    /// An accessor's elements. Where they have fewer than `N` numbers the rest are 1, as a colour's alpha is.
    pub fn floats<const N: usize>(&self, accessor: Integer) -> Result<Vec<[f32; N]>, Error> {
        self.elements(accessor, false, |number| number as f32)
    }

    /// The same for colours, whose integers are fractions even where an exporter forgot to say so.
    pub fn colors(&self, accessor: Integer) -> Result<Vec<[f32; 4]>, Error> {
        self.elements(accessor, true, |number| number as f32)
    }

    /// An accessor's indices.
    pub fn indices(&self, accessor: Integer) -> Result<Vec<u32>, Error> {
        Ok(self.elements::<_, 1>(accessor, false, |number| number as u32)?.into_flattened())
    }

    fn elements<T: Copy, const N: usize>(
        &self,
        index: Integer,
        always_normalized: bool,
        cast: fn(f64) -> T,
    ) -> Result<Vec<[T; N]>, Error> {
        let accessor: &Accessor = self.get(index)?;
        let fault = |what| Error::invalid(self.path, format_args!("accessor {index} {what}"));
        let component =
            |stored: &DataLocation| Component::of(stored.component_type).ok_or_else(|| fault("has an unknown type"));
        let width = match (&*accessor.shape, N) {
            ("SCALAR", 1) | ("VEC2", 2) | ("VEC4", 4) | ("MAT4", 16) => N,
            ("VEC3", 3 | 4) => 3,
            _ => return Err(fault("has the wrong type for its use")),
        };
        let normalized = accessor.normalized || always_normalized;
        let layout = Layout { component: component(&accessor.stored)?, width, normalized };
        let rows = |layout: Layout, stored: &DataLocation, count| {
            let view = stored.buffer_view.ok_or_else(|| fault("has no buffer view"))?;
            let stride = self.get::<BufferView>(view)?.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0);
            let rows = layout.rows(self.view(view)?, stored.byte_offset.0, stride, count);
            rows.ok_or_else(|| fault("lies outside its buffer view"))
        };
        let element = |row: &[u8]| std::array::from_fn(|place| cast(layout.number(row, place)));

        let count = accessor.count.0;
        let mut elements = match accessor.stored.buffer_view {
            Some(_) => rows(layout, &accessor.stored, count)?.map(element).collect(),
            None => vec![[cast(0.0); N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            let count = sparse.count.0.min(count);
            let whole = Layout { component: component(&sparse.indices)?, width: 1, normalized: false };
            for (place, row) in rows(whole, &sparse.indices, count)?.zip(rows(layout, &sparse.values, count)?) {
                let replaced = elements.get_mut(whole.number(place, 0) as usize);
                *replaced.ok_or_else(|| fault("replaces an element that it does not have"))? = element(row);
            }
        }
        Ok(elements)
    }
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: Integer) -> Option<Self> {
        Some(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return None,
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

/// How an accessor's numbers are stored.
#[derive(Clone, Copy)]
struct Layout {
    component: Component,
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
            Component::I8 => (f64::from(at[0].cast_signed()), 127.0),
            Component::U8 => (f64::from(at[0]), 255.0),
            Component::I16 => (f64::from(i16::from_le_bytes([at[0], at[1]])), 32_767.0),
            Component::U16 => (f64::from(u16::from_le_bytes([at[0], at[1]])), 65_535.0),
            Component::U32 => return u32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
            Component::F32 => return f32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
        };
        if self.normalized { (number / full).max(-1.0) } else { number }
    }
}

fn parse(path: &Path, json: &[u8]) -> Result<Root, Error> {
    // Some exporters pad the JSON of a GLB file with zeros.
    let text = text(path, json)?.trim_end_matches('\0');
    serde_json::from_str(text).map_err(|error| {
        let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = text.floor_char_boundary(lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1));
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        // Before these words serde quotes the value, and only our own formats may be quoted.
        let message = message.rfind(", expected ").map_or(message, |comma| &message[comma + 2..]);
        Error::invalid(path, format_args!("this is not glTF 2.0: {message}")).at(Location::new(text, at..at), "")
    })
}

/// The JSON of a GLB file, and its binary chunk if it has one. Chunks of other types may follow.
fn glb_chunks(bytes: &[u8]) -> Option<(&[u8], Option<&[u8]>)> {
    const HEADER: usize = 12;
    let mut rest = bytes.get(HEADER..)?;
    let mut next_chunk = || {
        let (length, after) = rest.split_first_chunk()?;
        let (kind, after) = after.split_first_chunk::<4>()?;
        rest = after;
        Some((kind, rest.split_off(..u32::from_le_bytes(*length) as usize)))
    };
    let json = next_chunk()?.1?;
    match next_chunk() {
        Some((b"BIN\0", binary)) => Some((json, Some(binary?))),
        _ => Some((json, None)),
    }
}

/// What a URI leads to.
pub(super) enum Target {
    File(PathBuf),
    Data(Vec<u8>),
}

pub(super) fn follow(reader: &Reader, uri: &str) -> Result<Target, Error> {
    if uri.starts_with("data:") {
        let decoded = data_url::DataUrl::process(uri).ok().and_then(|url| url.decode_to_vec().ok());
        return decoded.map(|(bytes, _)| Target::Data(bytes)).ok_or_else(|| reader.invalid("a `data:` URI is damaged"));
    }
    Ok(Target::File(reader.find(reader.path, &percent_encoding::percent_decode_str(uri).decode_utf8_lossy())))
}
