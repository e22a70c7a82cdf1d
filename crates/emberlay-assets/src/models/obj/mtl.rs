//! The materials of an MTL file.

use std::{collections::HashMap, path::PathBuf};

use emberlay::{Color, Wrap};
use glam::{Affine2, Vec2};

use super::{
    super::{Reader, textures::names_a_file},
    first_word, full_channel, lenient_text, numbers, unquoted,
};
use crate::{Error, Level};

#[derive(Default)]
pub(super) struct Material {
    /// The MTL file, which its maps are relative to.
    pub file: PathBuf,
    pub diffuse: Option<Color>,
    pub emission: Option<Color>,
    /// `d`
    dissolve: Option<f32>,
    /// `Tr`
    transparency: Option<f32>,
    pub diffuse_map: Option<Map>,
    pub opacity_map: Option<Map>,
    pub emission_map: Option<Map>,
}

/// A texture with its options.
pub(super) struct Map {
    pub name: String,
    pub uv_transform: Affine2,
    pub wrap: Wrap,
}

impl Material {
    pub fn opacity(&self) -> f32 {
        // Some exporters take `Tr` for opacity, and write 1 for every solid material.
        let from_transparency = self.transparency.filter(|&share| share < 1.0).map(|share| 1.0 - share);
        self.dissolve.or(from_transparency).unwrap_or(1.0).clamp(0.0, 1.0)
    }

    /// Gives `None` if the statement cannot be read.
    fn set(&mut self, keyword: &str, values: &str) -> Option<()> {
        let number = || numbers(values.trim_start_matches("-halo")).next()?.filter(|number| number.is_finite());
        match keyword {
            "kd" => self.diffuse = Some(color(values, true)?),
            "ke" => self.emission = Some(color(values, false)?),
            "d" => self.dissolve = Some(number()?),
            "tr" => self.transparency = Some(number()?),
            "map_kd" => self.diffuse_map = map(values),
            "map_d" => self.opacity_map = map(values),
            "map_ke" => self.emission_map = map(values),
            _ => {}
        }
        Some(())
    }
}

/// Adds a file's materials to those of other names.
pub(super) fn read(reader: &mut Reader, file: PathBuf, materials: &mut HashMap<String, Material>) -> Result<(), Error> {
    let text = lenient_text(reader, &file, &reader.bytes(&file)?)?;
    let (mut own, mut first_bad_line) = (Vec::new(), None);
    for (number, line) in (1..).zip(text.lines()) {
        let (keyword, values) = first_word(line);
        let keyword = keyword.to_ascii_lowercase();
        if keyword == "newmtl" {
            own.push((unquoted(values), Material { file: file.clone(), ..Default::default() }));
        } else if own.last_mut().is_some_and(|(_, material)| material.set(&keyword, values).is_none()) {
            first_bad_line.get_or_insert(number);
        }
    }
    if let Some(number) = first_bad_line {
        reader.note(Level::Dropped, format_args!("{}: line {number}: expected numbers such as `0.5`", file.display()));
    }
    for (name, material) in own {
        materials.entry(name.into()).or_insert(material);
    }
    Ok(())
}

/// One number is a grey. `may_be_bytes` is for a colour that cannot be above 1.
fn color(values: &str, may_be_bytes: bool) -> Option<Color> {
    let given = numbers(values).take(3).map(|number| number.filter(|number| number.is_finite()));
    let rgb = match given.collect::<Option<Vec<_>>>()?[..] {
        [grey] => [grey; 3],
        [r, g, b] => [r, g, b],
        _ => return None,
    };
    let full = if may_be_bytes { full_channel(rgb) } else { 1.0 };
    Some(Color::new(rgb[0] / full, rgb[1] / full, rgb[2] / full, 1.0))
}

/// A statement such as `-s 2 2 -clamp on my wood.png`. One with no name means no map.
fn map(mut values: &str) -> Option<Map> {
    let mut scale = Vec2::ONE;
    let mut offset = Vec2::ZERO;
    let mut wrap = Wrap::Repeat;
    loop {
        let (option, mut rest) = first_word(values);
        let mut read_numbers = |into: &mut Vec2| {
            for axis in 0..3 {
                let (word, after) = first_word(rest);
                let Some(number) = word.parse().ok().filter(|number: &f32| number.is_finite()) else { break };
                if axis < 2 {
                    into[axis] = number;
                }
                rest = after;
            }
        };
        match option {
            "-s" => read_numbers(&mut scale),
            "-o" => read_numbers(&mut offset),
            "-t" | "-mm" | "-bm" | "-boost" | "-texres" => read_numbers(&mut Vec2::default()),
            "-clamp" | "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => {
                let (word, after) = first_word(rest);
                if option == "-clamp" && word == "on" {
                    wrap = Wrap::Clamp;
                }
                rest = after;
            }
            _ => break,
        }
        values = rest;
    }
    // A scale of 0 is how some exporters write none.
    let scale = scale.map(|factor| if factor == 0.0 { 1.0 } else { factor });
    let uv_transform = Affine2::from_scale_angle_translation(scale, 0.0, offset);
    // `Map #1.png` is a name, so only a `#` that stands alone starts a comment.
    let name = unquoted(values.split(" # ").next().unwrap_or_default());
    names_a_file(name).then(|| Map { name: name.into(), uv_transform, wrap })
}
