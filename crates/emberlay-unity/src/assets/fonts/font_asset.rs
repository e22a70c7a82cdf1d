//! TextMesh Pro's assets: fonts, gradient presets and the project's settings.

use std::rc::Rc;

use emberlay::particles::Color;

use super::{Assets, Font, FontSettings, LINE_HEIGHTS, LineMetrics, at, guids};
use crate::{
    Cause,
    source::{Asset, Field, Guid, Object, Value, parse_objects},
};

/// The fields that hold the atlas and its glyphs: megabytes, of which nothing is needed.
const BULK: [&str; 9] = [
    "_typelessdata",
    "m_CharacterTable",
    "m_FontFeatureTable",
    "m_FreeGlyphRects",
    "m_GlyphTable",
    "m_KerningTable",
    "m_UsedGlyphRects",
    "m_glyphInfoList",
    "m_kerningInfo",
];
const SETTINGS: &str = "TMP Settings.asset";

impl Assets<'_> {
    pub(super) fn document(&self, guid: Guid) -> Result<Rc<[Object]>, String> {
        self.fonts.documents.get(guid, || {
            let asset = self.project.find(guid).ok_or_else(|| format!("no asset has the GUID {guid}"))?;
            let objects = self.project.read(asset).and_then(|bytes| parse_objects(&without_bulk(&bytes)));
            objects.map(Rc::from).map_err(|cause| cause.to_string())
        })
    }

    /// The fields of the script object in an asset.
    fn script_object(&self, guid: Guid) -> Result<Value, String> {
        let objects = self.document(guid)?;
        let found = objects.iter().find(|object| &*object.class == "MonoBehaviour");
        Ok(found.ok_or("it holds no asset of TextMesh Pro")?.body.clone())
    }

    pub(super) fn read_font_asset(&self, guid: Guid, asset: &Asset, user: &Field) -> Result<Font, Cause> {
        let body = self.script_object(guid).map_err(Cause::Invalid)?;
        let fields = user.in_other_file(&body, asset.name());
        // An upgraded asset keeps the older list, empty.
        let list = |new, old| [body.get(new), body.get(old)].into_iter().find(|list| !list.items().is_empty());
        let faces = |pair: &Value| ["regularTypeface", "italicTypeface"].map(|key| pair.get(key).reference()?.guid);
        let weights = list("m_FontWeightTable", "fontWeights").into_iter().flat_map(Value::items).map(faces).collect();
        Ok(Font {
            guid,
            name: asset.name().into(),
            source: self.source_file(&body, &asset.stem()),
            fallbacks: list("m_FallbackFontAssetTable", "fallbackFontAssets").map(guids).unwrap_or_default(),
            settings: Some(settings(&fields, weights)),
        })
    }

    /// Where no GUID leads to the font file, its name does: "Lato-Bold SDF" is made from "Lato-Bold.ttf".
    fn source_file(&self, body: &Value, stem: &str) -> Option<Guid> {
        let stated = [
            Guid::parse(body.get("m_SourceFontFileGUID").text()),
            body.get("m_SourceFontFile").reference().and_then(|file| file.guid),
            Guid::parse(body.get("m_CreationSettings").get("sourceFontFileGUID").text()),
        ];
        let mut stated = stated.into_iter().flatten();
        let name = stem.rsplit_once("SDF").map_or(stem, |(name, _)| name).trim_end_matches([' ', '_', '-']);
        let by_name = || ["ttf", "otf", "ttc"].iter().find_map(|kind| self.find_by_name(&format!("{name}.{kind}")));
        stated.clone().find(|&guid| self.project.find(guid).is_some()).or_else(by_name).or(stated.next())
    }

    fn project_settings(&self) -> Value {
        self.find_by_name(SETTINGS).and_then(|guid| self.script_object(guid).ok()).unwrap_or_default()
    }

    /// The font asset of a text that names none.
    pub fn default_font_asset(&self, user: &Field) -> Option<Rc<Font>> {
        self.font_of(self.project_settings().get("m_defaultFontAsset").reference()?.guid?, user)
    }

    /// The font assets that serve all others, after those have tried their own fallbacks.
    pub(super) fn global_fallbacks(&self) -> Vec<Guid> {
        let settings = self.project_settings();
        let default = settings.get("m_defaultFontAsset").reference().and_then(|font| font.guid);
        guids(settings.get("m_fallbackFontAssets")).into_iter().chain(default).collect()
    }

    /// The font asset that a `<font>` tag names.
    pub fn font_asset_named(&self, name: &str, user: &Field) -> Option<Rc<Font>> {
        let found = self.find_by_name(&format!("{name}.asset"));
        if found.is_none() {
            at(user, "Font").missing(format!("no font asset is named {name:?}; the text's own font stands in"));
        }
        self.font_of(found?, user)
    }

    /// A text's colours at the top left, top right, bottom left and bottom right of each letter.
    pub fn corner_colors(&self, text: &Field) -> [Color; 4] {
        let corners = |saved: &Field| {
            ["topLeft", "topRight", "bottomLeft", "bottomRight"].map(|corner| saved.color(corner, Color::WHITE))
        };
        let preset = text.reference("m_fontColorGradientPreset").and_then(|preset| preset.guid);
        match preset.map(|guid| self.script_object(guid)) {
            Some(Ok(preset)) => return corners(&text.in_other_file(&preset, "Gradient preset")),
            Some(Err(why)) => at(text, "Gradient preset").missing(format!("{why}; the text's own gradient stands in")),
            None => {}
        }
        corners(&text.get("m_fontColorGradient"))
    }
}

fn settings(fields: &Field, weights: Vec<[Option<Guid>; 2]>) -> FontSettings {
    let is_upgraded = fields.get("m_FaceInfo").number("m_PointSize", 0.0) > 0.0;
    let (face, keys) = match is_upgraded {
        true => ("m_FaceInfo", ["m_PointSize", "m_Scale", "m_AscentLine", "m_DescentLine", "m_LineHeight"]),
        false => ("m_fontInfo", ["PointSize", "Scale", "Ascender", "Descender", "LineHeight"]),
    };
    let [point_size, scale, ascent, descent, height] = keys.map(|key| fields.get(face).number(key, 0.0));
    let line = LineMetrics { ascent: ascent / point_size, descent: -descent / point_size, height: height / point_size };
    let is_sound = LINE_HEIGHTS.contains(&line.height) && LINE_HEIGHTS.contains(&(line.ascent + line.descent));
    FontSettings {
        point_size,
        scale: if scale > 0.0 { scale } else { 1.0 },
        line: is_sound.then_some(line),
        spacing: fields.number("normalSpacingOffset", 0.0) / 100.0,
        bold_spacing: fields.number("boldSpacing", 7.0) / 100.0,
        weights,
    }
}

/// The file without the fields of [`BULK`]. An object's own fields, and the dashes of their lists, are indented by two.
fn without_bulk(file: &[u8]) -> Vec<u8> {
    let mut kept = Vec::new();
    let mut is_bulk = false;
    for line in file.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_prefix(b"  ") {
            Some([b' ' | b'-', ..]) => {}
            Some(field) => is_bulk = BULK.iter().any(|key| field.starts_with(key.as_bytes())),
            None => is_bulk = false,
        }
        if !is_bulk {
            kept.extend_from_slice(line);
        }
    }
    kept
}
