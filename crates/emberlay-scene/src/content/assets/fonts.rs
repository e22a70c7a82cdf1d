//! Font files, and the texts that are set in them.

use emberlay::{AssetPath, guard};
use emberlay_assets::{Level, Note};

use super::{Assets, BuildError};
use crate::{
    desc::TextDesc,
    text::{Text, has_gradient_glyphs},
};

impl Assets {
    pub fn add_font(&mut self, path: &AssetPath) -> Result<(), BuildError> {
        let bytes = self.load(path, |loader, path| Ok(loader.bytes(path)?.into_owned()))?;
        self.font_files.push(path.clone());
        self.font_bytes += bytes.len();
        let add = || {
            if has_gradient_glyphs(&bytes) {
                let what = "its COLRv1 glyphs are left out: use the font's COLRv0 or bitmap version";
                self.loader.note(Note::new(Level::Dropped, path.as_str(), what));
            }
            self.typesetter.fonts().add(bytes)
        };
        match guard::decoding(add) {
            Ok(true) => Ok(()),
            Ok(false) => Err(BuildError::value("", "is not a TrueType or OpenType font")),
            Err(panic) => Err(BuildError::value("", format_args!("{path}: {panic}"))),
        }
    }

    /// A font's tables are read only when a text needs them, so this is where a damaged one shows.
    pub fn text(&mut self, desc: &TextDesc) -> Result<Text, BuildError> {
        guard::decoding(|| self.shape(desc)).map_err(|panic| {
            let files: Vec<_> = self.font_files.iter().map(AssetPath::as_str).collect();
            let fonts = if files.is_empty() { "a font of the system".into() } else { files.join(" or ") };
            BuildError::value("", format_args!("{fonts}: {panic}"))
        })
    }

    fn shape(&mut self, desc: &TextDesc) -> Text {
        let fonts = self.typesetter.fonts();
        let mut missing = |what| self.loader.note(Note::new(Level::Missing, self.file.to_string_lossy(), what));
        if let Some(family) = desc.font.as_ref().filter(|family| !fonts.has_family(family)) {
            missing(format!("there is no font family {family:?}, so the default font stands in"));
        }
        let (text, complete) = self.typesetter.text(desc);
        if !complete {
            missing("no font has some of the letters in its texts: add one that does to `fonts`".into());
        }
        text
    }
}
