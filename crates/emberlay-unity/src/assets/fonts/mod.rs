//! Font files, and the TextMesh Pro font assets that are made from them.

mod font_asset;
mod material;

use std::{
    cell::{OnceCell, RefCell},
    collections::{HashMap, HashSet},
    rc::Rc,
};

use emberlay::particles::AssetPath;
use emberlay_scene::{FontFace, TextMeasurer, desc::TextDesc};
use glam::Vec2;

pub(crate) use self::material::TextMaterial;
use super::{Assets, Cache};
use crate::{
    Cause,
    source::{Asset, Field, Guid, Object, Value},
};

/// The font asset that comes with TextMesh Pro, which many copies of a project leave out.
const STOCK_FONT_ASSET: Guid = Guid::known("8f586378b4e144a9851e7b34d9b748ee");
/// The first letter beyond the Latin alphabets, which the built-in font has.
const BEYOND_LATIN: char = '\u{250}';
/// The letters that only steer line breaks, joining or direction, and that a font need not have.
const INVISIBLE: std::ops::RangeInclusive<char> = '\u{200b}'..='\u{200f}';
/// A font whose lines are not within these heights, in font sizes, is damaged.
const LINE_HEIGHTS: std::ops::RangeInclusive<f32> = 0.1..=20.0;
pub(crate) const REGULAR_WEIGHT: u32 = 400;
const BOLD_WEIGHT: u32 = 700;

/// What has been read of a project's fonts.
pub(super) struct FontCache {
    measurer: RefCell<TextMeasurer>,
    fonts: Cache<Guid, Rc<Font>>,
    files: Cache<Guid, Rc<FontFile>>,
    /// The objects in font assets and gradient presets.
    documents: Cache<Guid, Rc<[Object]>>,
    materials: Cache<(Guid, i64), Rc<material::Saved>>,
    /// Font files and `.asset` files by their names, in lower case.
    by_name: OnceCell<HashMap<String, Guid>>,
    built_in_line: OnceCell<LineMetrics>,
}

impl FontCache {
    pub fn new() -> Self {
        Self {
            measurer: RefCell::default(),
            fonts: Cache::new(),
            files: Cache::new(),
            documents: Cache::new(),
            materials: Cache::new(),
            by_name: OnceCell::new(),
            built_in_line: OnceCell::new(),
        }
    }
}

/// What a text names as its font: a font file with its import settings, or a font asset.
pub(crate) struct Font {
    guid: Guid,
    name: String,
    /// The font file.
    source: Option<Guid>,
    fallbacks: Vec<Guid>,
    /// Only a font asset has these.
    pub settings: Option<FontSettings>,
}

/// What a font asset adds to its font file.
pub(crate) struct FontSettings {
    /// The font size at which the atlas was drawn, in texels.
    pub point_size: f32,
    /// Multiplies the size of every text.
    pub scale: f32,
    pub line: Option<LineMetrics>,
    /// Added between all letters, and between thickened ones, in font sizes.
    pub spacing: f32,
    pub bold_spacing: f32,
    /// The upright and the italic font asset for each hundred of weight.
    weights: Vec<[Option<Guid>; 2]>,
}

/// In font sizes.
#[derive(Clone, Copy)]
pub(crate) struct LineMetrics {
    /// The room above the first baseline, and below the last.
    pub ascent: f32,
    pub descent: f32,
    /// From one baseline to the next.
    pub height: f32,
}

struct FontFile {
    /// In the output, which gets the file when a text first uses it.
    path: AssetPath,
    face: FontFace,
    line: LineMetrics,
}

/// The style that letters ask of a font.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FontStyle {
    pub bold: bool,
    pub italic: bool,
    /// From 100 to 900. It counts if the style is not bold.
    pub weight: u32,
}

/// The font that sets a style, and what is left of the style for the scene to imitate.
#[derive(Clone)]
pub(crate) struct Typeface {
    /// `None` is the built-in font.
    pub font: Option<Rc<Font>>,
    pub thickened: bool,
    pub slanted: bool,
}

impl Assets<'_> {
    /// The font that a field points at. `None` is the built-in font.
    pub fn font(&self, field: &Field) -> Option<Rc<Font>> {
        self.font_of(field.value.reference()?.guid.filter(|guid| !guid.is_built_in())?, field)
    }

    fn font_of(&self, guid: Guid, user: &Field) -> Option<Rc<Font>> {
        let read = |asset: &Asset| match &*asset.extension() {
            "asset" => self.read_font_asset(guid, asset, user),
            _ => Ok(self.read_font_settings(guid, asset)),
        };
        let font = self.fonts.fonts.get(guid, || self.load(guid, "font", read).map(Rc::new));
        let report = |why: &String| match guid {
            STOCK_FONT_ASSET => at(user, "LiberationSans SDF").approximated("the built-in font stands in"),
            _ => at(user, "Font").missing(format!("{why}; the built-in font stands in")),
        };
        font.inspect_err(report).ok()
    }

    fn read_font_settings(&self, guid: Guid, asset: &Asset) -> Font {
        let settings = self.project.import_settings(asset, "TrueTypeFontImporter").unwrap_or_default();
        let fallbacks = guids(settings.get("fallbackFontReferences"));
        Font { guid, name: asset.name().into(), source: Some(guid), fallbacks, settings: None }
    }

    /// The note on a file that cannot be had is at the font, so that all its texts share one.
    fn font_file(&self, font: &Font, user: &Field) -> Option<Rc<FontFile>> {
        let file = font.source.ok_or_else(|| "it names no font file".to_owned()).and_then(|guid| {
            self.fonts.files.get(guid, || self.load(guid, "font file", |asset| self.read_font_file(asset)))
        });
        file.inspect_err(|why| at(user, &font.name).missing(format!("{why}; the built-in font stands in"))).ok()
    }

    fn read_font_file(&self, asset: &Asset) -> Result<Rc<FontFile>, Cause> {
        let unreadable = || Cause::invalid("it is damaged, or no TrueType or OpenType font");
        let face = FontFace::new(&*self.project.read(asset)?).ok_or_else(unreadable)?;
        let extension = match face.file().first_chunk() {
            Some(b"OTTO") => "otf",
            Some(b"ttcf") => "ttc",
            _ => "ttf",
        };
        let path = AssetPath::from(self.unused_path("fonts/", &asset.stem(), extension));
        let is_added = self.fonts.measurer.borrow_mut().add_font(&path, &face);
        let line = is_added.then(|| self.measure_line(vec![path.clone()])).flatten().ok_or_else(unreadable)?;
        Ok(Rc::new(FontFile { path, face, line }))
    }

    fn measure_line(&self, fonts: Vec<AssetPath>) -> Option<LineMetrics> {
        let text = TextDesc::default().content("x").size(100.0).fonts(fonts);
        let height = self.measure_text(&text, None)?.y / text.size;
        let ascent = self.fonts.measurer.borrow_mut().baseline(&text)? / text.size;
        (LINE_HEIGHTS.contains(&height) && ascent.is_finite()).then_some(LineMetrics {
            ascent,
            descent: height - ascent,
            height,
        })
    }

    /// The size that a text needs in a scene, unless one of its fonts is damaged.
    pub fn measure_text(&self, text: &TextDesc, width: Option<f32>) -> Option<Vec2> {
        self.fonts.measurer.borrow_mut().measure(text, width)
    }

    /// The lines that a scene gives to a text in this font, and whether the font's own file is there to set them.
    pub fn scene_line(&self, font: Option<&Font>, user: &Field) -> (LineMetrics, bool) {
        let built_in =
            || self.measure_line(Vec::new()).unwrap_or(LineMetrics { ascent: 1.0, descent: 0.0, height: 1.0 });
        match font.and_then(|font| self.font_file(font, user)) {
            Some(file) => (file.line, true),
            None => (*self.fonts.built_in_line.get_or_init(built_in), false),
        }
    }

    /// The face of a font for a style: one that the project has, or else the font itself.
    pub fn typeface(&self, font: Option<&Rc<Font>>, style: FontStyle, user: &Field) -> Typeface {
        let is_plain = style == FontStyle { bold: false, italic: false, weight: REGULAR_WEIGHT };
        match font.filter(|_| !is_plain).and_then(|font| self.styled_font(font, style, user)) {
            Some(styled) => Typeface { font: Some(styled), thickened: false, slanted: false },
            None => Typeface { font: font.cloned(), thickened: style.bold, slanted: style.italic },
        }
    }

    /// A font asset has a table of its faces. A font file has the others of its family among its fallbacks.
    fn styled_font(&self, font: &Font, style: FontStyle, user: &Field) -> Option<Rc<Font>> {
        if let Some(settings) = &font.settings {
            let weight = if style.bold { BOLD_WEIGHT } else { style.weight };
            let guid = settings.weights.get(weight as usize / 100)?[usize::from(style.italic)]?;
            return self.font_of(guid, user).filter(|styled| self.font_file(styled, user).is_some());
        }
        let own = self.font_file(font, user)?;
        let is_wanted = |guid: &&Guid| {
            let file =
                self.fonts.files.get(**guid, || self.load(**guid, "font file", |asset| self.read_font_file(asset)));
            file.is_ok_and(|file| {
                file.face.family == own.face.family && file.face.bold == style.bold && file.face.italic == style.italic
            })
        };
        self.font_of(*font.fallbacks.iter().find(is_wanted)?, user)
    }

    /// The output's files that set these letters: the font's own, and those of its fallbacks that are needed.
    pub fn font_files(&self, font: Option<&Rc<Font>>, letters: &str, user: &Field) -> Vec<AssetPath> {
        let Some(font) = font else { return Vec::new() };
        let own = self.font_file(font, user);
        let is_lacking = |&letter: &char| {
            !(letter.is_whitespace() || letter.is_control() || INVISIBLE.contains(&letter))
                && own.as_ref().map_or(letter >= BEYOND_LATIN, |own| !own.face.has_letter(letter))
        };
        let mut lacking: HashSet<_> = letters.chars().filter(is_lacking).collect();
        let mut files = Vec::from_iter(own);
        let mut tried = HashSet::from([font.guid]);
        // The last is tried first, and each font's own fallbacks come before the font after it.
        let mut waiting =
            if font.settings.is_some() && !lacking.is_empty() { self.global_fallbacks() } else { Vec::new() };
        waiting.reverse();
        waiting.extend(font.fallbacks.iter().rev());
        while !lacking.is_empty()
            && let Some(guid) = waiting.pop()
        {
            let Some(fallback) = tried.insert(guid).then(|| self.font_of(guid, user)).flatten() else { continue };
            waiting.extend(fallback.fallbacks.iter().rev());
            let Some(file) = self.font_file(&fallback, user) else { continue };
            let before = lacking.len();
            lacking.retain(|&letter| !file.face.has_letter(letter));
            files.extend((lacking.len() < before).then_some(file));
        }
        files.iter().map(|file| self.add_font_file(file)).collect()
    }

    fn add_font_file(&self, file: &FontFile) -> AssetPath {
        let resources = &mut self.output.borrow_mut().resources;
        if resources.get(file.path.as_str()).is_none() {
            resources.insert(file.path.as_str(), file.face.file().to_vec());
        }
        file.path.clone()
    }

    /// The font file or `.asset` of this name. Of several, the one whose path comes first.
    fn find_by_name(&self, name: &str) -> Option<Guid> {
        let index = || {
            let is_wanted = |asset: &Asset| ["asset", "ttf", "otf", "ttc"].contains(&&*asset.extension());
            let mut all: Vec<_> = self.project.assets().iter().filter(|(_, asset)| is_wanted(asset)).collect();
            all.sort_by_key(|(_, asset)| &asset.path);
            all.into_iter().rev().map(|(&guid, asset)| (asset.name().to_lowercase(), guid)).collect()
        };
        self.fonts.by_name.get_or_init(index).get(&name.to_lowercase()).copied()
    }
}

/// A place for notes that is the same for all the texts that come upon it.
fn at<'a>(user: &Field<'a>, place: &str) -> Field<'a> {
    user.in_other_file(user.value, place)
}

/// The files that a list of references points at.
fn guids(list: &Value) -> Vec<Guid> {
    list.items().iter().filter_map(|item| item.reference()?.guid).filter(|guid| !guid.is_built_in()).collect()
}
