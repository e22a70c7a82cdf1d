//! The scripts that a conversion understands.

use crate::source::{FileId, Guid, Project, Reference};

/// A script, with the ways in which files refer to it.
pub(crate) struct Script {
    pub name: &'static str,
    /// Of its source file.
    guid: Guid,
    /// Its id in the library that uGUI was before it became a package.
    in_library: Option<FileId>,
}

const LIBRARIES: [Guid; 2] =
    [Guid::known("f70555f144d8491a825f0804e09c671c"), Guid::known("f5f67c52d1564df4a8936ccd202a3bd8")];

const KNOWN: &[Script] = &[
    Script::new("Image", "fe87c0e1cc204ed48ad3b37840f39efc", Some(-765806418)),
    Script::new("RawImage", "1344c3c82d62a2a41a3576d8abb8e3ea", Some(-98529514)),
    Script::new("Text", "5f7201a12d95ffc409449d95f23cf332", Some(708705254)),
    Script::new("Mask", "31a19414c41e5ae4aae2af33fee712f6", Some(-1200242548)),
    Script::new("RectMask2D", "3312d7739989d2b4e91e6319e9a96d76", Some(-146154839)),
    Script::new("ScrollRect", "1aa08ab6e0800fa44ae55d278d1423e3", Some(1367256648)),
    Script::new("Scrollbar", "2a4db7a114972834c8e4117be1d82ba3", Some(-2061169968)),
    Script::new("CanvasScaler", "0cd44c1031e13a943bb63640046fad76", Some(1980459831)),
    Script::new("HorizontalLayoutGroup", "30649d3a9faa99c48a7b1166b86bf2a0", Some(-405508275)),
    Script::new("VerticalLayoutGroup", "59f8146938fff824cb5fd77236b75775", Some(1297475563)),
    Script::new("GridLayoutGroup", "8a8695521f0d02e499659fee002a26c2", Some(-2095666955)),
    Script::new("LayoutElement", "306cc8c2b49d7114eaa3623786fc2126", Some(1679637790)),
    Script::new("ContentSizeFitter", "3245ec927659c4140ac4f8d17403cc18", Some(1741964061)),
    Script::new("AspectRatioFitter", "86710e43de46f6f4bac7c8e50813a599", Some(-1254083943)),
    Script::new("Button", "4e29b1a8efbd4b44bb3f3716e73f07ff", Some(1392445389)),
    Script::new("Toggle", "9085046f02f69544eb97fd06b6048fe2", Some(2109663825)),
    Script::new("Slider", "67db9e8f0e2ae9c40bc1e2b64352a6b4", Some(-113659843)),
    Script::new("Outline", "e19747de3f5aca642ab2be37e372fb86", Some(-900027084)),
    Script::new("Shadow", "cfabb0440166ab443bba8876756fdfa9", Some(1573420865)),
    Script::new("TextMeshProUGUI", "f4688fdb7df04437aeb418b961361dc5", None),
    Script::new("UIParticle", "16f0b0b6d0b7542bfbd20a3e05b04ff1", None),
    Script::new("UIParticleAttractor", "00e55ae1441ff4583859c55384964d86", None),
    Script::new("SoftMask", "385b7d1277b6c4007a84c065696e0f8c", None),
    Script::new("SoftMaskable", "97bc2ebab6563400c95b036136d26ea6", None),
    Script::new("UILineRenderer", "5b33b2e663e78774c9f0c9af55018725", None),
    Script::new("UILineRendererList", "34861a5dcec3dbf438f8288be97dd133", None),
    Script::new("UIParticleSystem", "f5f85388e938d9e4599afc6d9441ed57", None),
    Script::new("UIEffect", "938fce054c42f40a3969e27a88d9bdd8", None),
    Script::new("UIEffectTweener", "90ac5d06c7b714c29a6b7b3b80e443a7", None),
    Script::new("UIEffectReplica", "bcd162ab5f95d4f82a841acc1e950418", None),
    // Version 4 of the same package.
    Script::new("UIEffect", "f8b2ed11d675446c5a49da1ea296d490", None),
    Script::new("UIShiny", "f19b7e2285c104f6ca47d583f3e5444f", None),
    Script::new("UIDissolve", "ce76b7a490bd74f34a2f2752641aea24", None),
    Script::new("UITransitionEffect", "922b805bc01c243e5853d9cbb544118c", None),
    Script::new("UIHsvModifier", "efe700dddcd8341ff8607ac2c827b4b5", None),
    Script::new("UIGradient", "3fb48d82dc0e94a2b9246d17d04f8748", None),
    Script::new("UIShadow", "0848bff101191904ead4bb831f7084db", None),
    Script::new("UIFlip", "9bb4e59514e90489d985e9a17c838085", None),
    Script::new("UISyncEffect", "a7be078926b3448089fe9995b32f75f1", None),
    Script::new("GraphicRaycaster", "dc42784cf147c0c48a680349fa168899", Some(1301386320)),
    Script::new("EventSystem", "76c392e42b5098c458856cdf6ecaaaa1", Some(-619905303)),
    Script::new("StandaloneInputModule", "4f231c4fb786f3946a6b90b886c48677", Some(1077351063)),
];

impl Script {
    const fn new(name: &'static str, guid: &str, in_library: Option<FileId>) -> Self {
        Self { name, guid: Guid::known(guid), in_library }
    }

    /// Scripts that are not Unity's own get copied around, and are then known by their file's name.
    pub fn find(reference: Reference, project: &Project) -> Option<&'static Self> {
        let guid = reference.guid?;
        let in_library = LIBRARIES.contains(&guid);
        KNOWN
            .iter()
            .find(|script| if in_library { script.in_library == Some(reference.id) } else { script.guid == guid })
            .or_else(|| {
                let name = project.find(guid)?.stem();
                KNOWN.iter().find(|script| script.in_library.is_none() && script.name == name)
            })
    }

    /// How a file refers to the known script of this name.
    #[cfg(test)]
    pub fn reference_to(name: &str) -> Option<String> {
        let script = KNOWN.iter().find(|script| script.name == name)?;
        Some(format!("{{fileID: 11500000, guid: {}, type: 3}}", script.guid))
    }
}
