//! Scenes that ship with the library.

use std::{fmt, str::FromStr, sync::OnceLock};

use emberlay_assets::{Document, Error, Loader, MemoryFiles};

use crate::{SceneAsset, file::SceneFile};

/// Defines the presets, each as `Variant = "name"`. Its file is `presets/name.scene.ron`.
macro_rules! presets {
    ($($(#[doc = $doc:literal])+ $variant:ident = $name:literal,)+) => {
        /// A ready scene that needs no file.
        ///
        /// Each opens at once, and has the triggers `open` and `close` and the markers `opened` and `closed`.
        /// It parses from its name: `"toast".parse::<ScenePreset>()`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ScenePreset {
            $($(#[doc = $doc])+ $variant,)+
        }

        impl ScenePreset {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// What scene files call it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            /// The text of its file, to save as a starting point.
            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$variant => include_str!(concat!("../presets/", $name, ".scene.ron")),)+
                }
            }
        }
    };
}

presets! {
    /// A prize on a panel, with a `title`, an `icon`, an `amount` that counts up, a `message`, and a `button` with a `label`.
    RewardPopup = "reward-popup",
    /// A `card` that turns over to show an `icon`, a `title` and a `message`. The value `rarity` is from 0 to 3.
    CardReveal = "card-reveal",
    /// A badge with a `level` that slams down on a banner with a `title` and a `message`.
    LevelUpBanner = "level-up-banner",
    /// A `count` over a `title`, which jumps at the trigger `hit`. The value `heat` is from 0 to 2.
    ComboCounter = "combo-counter",
    /// A short notice, with an `icon` on an `accent` colour, a `title` and a `message`.
    Toast = "toast",
}

impl ScenePreset {
    /// Ready to play. It is loaded once, and then shared.
    pub fn asset(self) -> SceneAsset {
        static LOADED: [OnceLock<SceneAsset>; ScenePreset::ALL.len()] =
            [const { OnceLock::new() }; ScenePreset::ALL.len()];
        let load = || {
            let mut loader = Loader::new(MemoryFiles::new());
            self.file(&mut loader).and_then(|file| SceneAsset::of_file(&mut loader, file)).expect("presets are valid")
        };
        LOADED[self as usize].get_or_init(load).clone()
    }

    pub(crate) fn file(self, loader: &mut Loader) -> Result<SceneFile, Error> {
        SceneFile::parse(loader, Document::new(format!("{self}.scene.ron"), self.text().as_bytes())?)
    }
}

impl From<ScenePreset> for SceneAsset {
    fn from(preset: ScenePreset) -> Self {
        preset.asset()
    }
}

impl fmt::Display for ScenePreset {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A name that no [`ScenePreset`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no ready scene named {0:?}: choose from {names}", names = all_names())]
pub struct UnknownScenePreset(String);

fn all_names() -> String {
    ScenePreset::ALL.iter().map(|preset| preset.name()).collect::<Vec<_>>().join(", ")
}

impl FromStr for ScenePreset {
    type Err = UnknownScenePreset;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.iter().copied().find(|preset| preset.name() == name).ok_or_else(|| UnknownScenePreset(name.into()))
    }
}
