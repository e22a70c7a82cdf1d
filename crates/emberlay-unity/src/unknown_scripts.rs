//! Notes on the scripts that a conversion does not understand. The fields of some show that they change the picture.

use crate::{
    Impact, Level, Note,
    report::Report,
    source::{Field, Hierarchy, Project},
};

/// Fields that a script has from Unity or a common package, and what is lost with such a script. The first match counts.
const TELLING_FIELDS: [(&[&str], &str); 12] = [
    (&["m_text", "m_fontAsset"], "the text that it draws is left out"),
    (&["m_Text", "m_FontData"], "the text that it draws is left out"),
    (&["m_Material", "m_Color", "m_RaycastTarget"], "it is a graphic, and whatever it draws is left out"),
    (&["m_Padding", "m_ChildAlignment"], "it is a layout group, so its children stay where they were saved"),
    (&["m_EffectColor", "m_EffectDistance"], "its outline or shadow is left out"),
    (&["m_ShowMaskGraphic"], "it is a mask, so its children show whole"),
    (&["skeletonDataAsset"], "the skeleton that it draws is left out"),
    (&["m_PanelSettings", "sourceAsset"], "the UI Toolkit document that it shows is left out"),
    (&["animationType", "easeType", "duration"], "its tween is not played"),
    (&["m_DefaultBlend", "m_UpdateMethod"], "it steers the camera, which stays where it was saved"),
    (&["sharedProfile", "weight"], "its post-processing is left out"),
    (&["m_LightType", "m_BlendStyleIndex"], "its light is left out"),
];

/// What a script is called whose file is not in the project.
const UNNAMED: &str = "the script";

pub(crate) fn report_unknown_scripts(hierarchy: &Hierarchy, project: &Project, report: &Report) {
    let mut notes = Vec::new();
    for object in &hierarchy.nodes {
        let scripts = object.components.iter().filter(|component| component.kind == "MonoBehaviour");
        for fields in scripts.map(|script| &script.fields).filter(|fields| fields.flag("m_Enabled", true)) {
            let what = format!("{} is not run", script_name(fields, project));
            let place = format!("{}: MonoBehaviour", object.path);
            notes.push(match TELLING_FIELDS.iter().find(|(keys, _)| keys.iter().all(|key| fields.get(key).exists())) {
                Some((_, loss)) => Note::new(Level::Dropped, place, format!("{what}; {loss}")),
                None => Note::new(Level::Dropped, place, what).with_impact(Impact::Unknown),
            });
        }
    }
    // A group lists only its first names, and a GUID tells a reader little.
    notes.sort_by_key(|note| note.what.starts_with(UNNAMED));
    notes.into_iter().for_each(|note| report.push(note));
}

fn script_name(fields: &Field, project: &Project) -> String {
    match fields.reference("m_Script").and_then(|script| script.guid) {
        Some(guid) => project.find(guid).map_or_else(|| format!("{UNNAMED} {guid}"), |asset| asset.name().into()),
        None => "a script that is not set".into(),
    }
}
