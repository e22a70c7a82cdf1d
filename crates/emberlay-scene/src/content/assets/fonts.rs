//! Font files, and the texts that are set in them.

use emberlay::{AssetPath, guard};
use emberlay_assets::{Level, Note};

use super::{Assets, BuildError};
use crate::{budget::Budget, desc::TextDesc, text::Text};

/// Longer texts are shaped for each copy of a scene, since keeping them is not counted in the budget.
const MAX_SHARED_TEXT_BYTES: usize = 256;

/// What a font file is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FontRole {
    /// For texts that name no font. Such fonts come before the built-in ones.
    Default,
    /// For texts that name it, and for letters that all others lack.
    Named,
    /// Only for texts that list the file, whatever family it is of.
    Listed,
}

#[derive(Clone)]
pub(super) struct FontFile {
    path: AssetPath,
    is_listed: bool,
    /// The name of the file's first family.
    family: String,
}

impl Assets {
    /// Adds the `fonts` of the outermost scene.
    pub fn add_default_fonts(&mut self, paths: &[AssetPath], budget: &Budget) -> Result<(), BuildError> {
        self.add_fonts(paths, FontRole::Default, budget).map(drop)
    }

    /// Adds the `fonts` of a nested scene, and gives the family of the first.
    pub(super) fn add_nested_fonts(
        &mut self,
        paths: &[AssetPath],
        budget: &Budget,
    ) -> Result<Option<String>, BuildError> {
        self.add_fonts(paths, FontRole::Named, budget)
    }

    fn add_fonts(
        &mut self,
        paths: &[AssetPath],
        role: FontRole,
        budget: &Budget,
    ) -> Result<Option<String>, BuildError> {
        let mut first = None;
        for (index, path) in paths.iter().enumerate() {
            let added = self.add_font(path, role).and_then(|family| budget.check(self.font_bytes).map(|()| family));
            first.get_or_insert(added.map_err(|error| error.within(&format!("fonts[{index}]")))?);
        }
        Ok(first)
    }

    fn add_font(&mut self, path: &AssetPath, role: FontRole) -> Result<String, BuildError> {
        let is_listed = role == FontRole::Listed;
        if let Some(known) = self.font_files.iter().find(|file| file.path == *path && file.is_listed == is_listed) {
            return Ok(known.family.clone());
        }
        let bytes = self.load(path, |loader, path| Ok(loader.bytes(path)?.into_owned()))?;
        self.font_bytes += bytes.len();
        let dropped = |what: &str| self.loader.note(Note::new(Level::Dropped, path.as_str(), what));
        let family = match guard::decoding(|| self.typesetter.add_font(path, bytes, role, dropped)) {
            Ok(Some(family)) => family,
            Ok(None) => return Err(BuildError::value("", "is not a TrueType or OpenType font")),
            Err(panic) => return Err(BuildError::value("", format_args!("{path}: {panic}"))),
        };
        self.font_files.push(FontFile { path: path.clone(), is_listed, family: family.clone() });
        Ok(family)
    }

    pub fn text(&mut self, desc: &TextDesc) -> Result<Text, BuildError> {
        if desc.shown_length() > MAX_SHARED_TEXT_BYTES || !self.texts.is_worth_asking() {
            return self.shape(desc);
        }
        if let Some(known) = self.texts.find(desc) {
            return Ok(self.typesetter.copy(desc, known));
        }
        self.shape(desc).inspect(|text| self.texts.offer(desc, text))
    }

    fn add_listed_fonts(&mut self, paths: &[AssetPath]) -> Result<(), BuildError> {
        for (index, path) in paths.iter().enumerate() {
            self.add_font(path, FontRole::Listed).map_err(|error| error.within(&format!("fonts[{index}]")))?;
        }
        Ok(())
    }

    /// A font's tables are read only when a text needs them, so this is where a damaged one shows.
    fn shape(&mut self, desc: &TextDesc) -> Result<Text, BuildError> {
        self.add_listed_fonts(&desc.fonts)?;
        for (index, span) in desc.spans.iter().enumerate() {
            self.add_listed_fonts(&span.fonts).map_err(|error| error.within(&format!("spans[{index}]")))?;
        }
        let gradient = desc.gradient.as_ref().map(|gradient| self.gradient(gradient));
        let missing = |what: &str| self.loader.note(Note::new(Level::Missing, self.file.to_string_lossy(), what));
        guard::decoding(|| self.typesetter.text(desc, gradient, missing)).map_err(|panic| {
            let files: Vec<_> = self.font_files.iter().map(|file| file.path.as_str()).collect();
            let fonts = if files.is_empty() { "a font of the system".into() } else { files.join(" or ") };
            BuildError::value("", format_args!("{fonts}: {panic}"))
        })
    }
}
