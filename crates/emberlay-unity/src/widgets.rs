//! Tells uGUI screens from effects. This is built without the `screens` feature too, so that a screen can be refused.

use crate::{
    effect::is_part,
    source::{Field, GameObject, Hierarchy},
};

/// The components that draw in a canvas, other than particles.
const GRAPHICS: [&str; 6] = ["Image", "RawImage", "Text", "TextMeshProUGUI", "UILineRenderer", "UILineRendererList"];

/// The kind and the fields of the graphic on a game object.
pub(crate) fn graphic<'a, 'b>(object: &'b GameObject<'a>) -> Option<(&'static str, &'b Field<'a>)> {
    GRAPHICS.into_iter().find_map(|kind| Some((kind, object.enabled(kind)?)))
}

/// Whether a file is better shown as a scene than as an effect.
pub(crate) fn is_screen(hierarchy: &Hierarchy, is_prefab: bool) -> bool {
    let has_widgets = hierarchy.nodes.iter().any(|object| graphic(object).is_some());
    let has_parts = hierarchy.nodes.iter().any(is_part);
    match is_prefab {
        true => {
            // Each of these has a scale and anchors of its own, which one effect cannot hold.
            let has_inner_effects = hierarchy.nodes.iter().any(|object| {
                object.parent.is_some()
                    && object.component("UIParticle").is_some_and(|script| script.get("m_Particles").exists())
            });
            let is_in_ui = |part: &GameObject| {
                hierarchy
                    .ancestry(part.id)
                    .any(|above| above.component("Canvas").is_some() || (above.is_rect() && above.parent.is_none()))
            };
            (has_widgets || has_inner_effects) && hierarchy.nodes.iter().filter(|object| is_part(object)).all(is_in_ui)
        }
        false => has_widgets || !has_parts || hierarchy.nodes.iter().any(|object| object.component("Canvas").is_some()),
    }
}

#[cfg(all(test, not(feature = "screens")))]
mod tests {
    use emberlay_assets::MemoryFiles;

    use crate::{Importer, script::Script};

    #[test]
    fn without_the_feature_a_screen_is_refused_and_an_effect_converts() {
        let screen = format!(
            "%YAML 1.1\n--- !u!1 &1\nGameObject: {{m_Name: Panel}}\n\
             --- !u!224 &2\nRectTransform: {{m_GameObject: {{fileID: 1}}, m_Pivot: {{}}}}\n\
             --- !u!114 &3\nMonoBehaviour: {{m_GameObject: {{fileID: 1}}, m_Script: {}}}\n",
            Script::reference_to("Image").unwrap()
        );
        let files = MemoryFiles::new()
            .with("Panel.prefab", screen.into_bytes())
            .with("Torch.prefab", include_bytes!("../fixtures/Assets/Torch.prefab"));
        assert_eq!(
            Importer::new().convert(&files, "Panel.prefab").unwrap_err().to_string(),
            "Panel.prefab: converting a uGUI screen needs the cargo feature `screens` of emberlay-unity"
        );
        assert_eq!(Importer::new().convert(&files, "Torch.prefab").unwrap().emitters, 1);
    }
}
