//! Finds what acts on a graphic: its own components, or those that a replica copies.

use super::{settings::Settings, tween::Tween, version4};
use crate::{
    Cause,
    source::{Field, GameObject, NodeId, Value, parse_objects},
    ui::{Screen, graphic, graphic::graphic_color},
};

/// The effects of one graphic.
pub(super) struct Found<'a> {
    pub settings: Settings,
    /// The rectangle that maps and gradients are laid over.
    pub root: NodeId,
    pub sampling_scale: f32,
    pub tween: Option<Tween>,
    /// For notes.
    pub component: Field<'a>,
}

impl<'a> Screen<'a> {
    pub(super) fn find_effects(&self, object: &GameObject) -> Option<Found<'a>> {
        let object = self.object(object.id);
        let copied = object.enabled("UISyncEffect").and_then(|sync| self.target(sync, "m_TargetEffect"));
        let source = copied.map_or(object, |source| self.object(source));
        let own = object.enabled("UIEffect").filter(|fields| !version4::is_ui_effect(fields));
        let mut found = match (own, object.enabled("UIEffectReplica")) {
            (Some(effect), _) => Some(self.of_effect(object, effect)),
            (None, Some(replica)) => self.of_replica(object, replica),
            (None, None) => None,
        };
        let color = self.tinted(object, graphic_color(graphic(object)?.1));
        let shared = source.components.iter().filter(|it| copied.is_some() && version4::is_shared(it.kind));
        for component in object.components.iter().chain(shared).filter(|it| it.fields.flag("m_Enabled", true)) {
            let Some(old) = version4::Component::new(component, self.assets, color) else { continue };
            let found = found.get_or_insert_with(|| Found {
                settings: Settings::default(),
                root: source.id,
                sampling_scale: 1.0,
                tween: source.enabled("UIEffectTweener").map(Tween::of_tweener),
                component: component.fields.clone(),
            });
            old.add_to(&mut found.settings);
            found.tween = found.tween.take().or_else(|| old.tween());
        }
        found
    }

    fn of_effect(&self, object: &'a GameObject<'a>, effect: &Field<'a>) -> Found<'a> {
        let settings = Settings::read(effect, self.assets);
        let tween =
            object.enabled("UIEffectTweener").map(|tweener| Tween::of_tweener(tweener).checked(&settings, tweener));
        self.found(settings, effect, object.id, tween)
    }

    fn found(&self, settings: Settings, component: &Field<'a>, root: NodeId, tween: Option<Tween>) -> Found<'a> {
        Found {
            settings,
            root: self.target(component, "m_CustomRoot").unwrap_or(root),
            sampling_scale: component.number("m_SamplingScale", 1.0).clamp(0.01, 100.0),
            tween,
            component: component.clone(),
        }
    }

    fn of_replica(&self, object: &GameObject, replica: &Field<'a>) -> Option<Found<'a>> {
        if let Some(target) = self.target(replica, "m_Target").map(|target| self.object(target)) {
            let Found { settings, root, tween, .. } = self.of_effect(target, target.enabled("UIEffect")?);
            let root = if replica.flag("m_UseTargetTransform", true) { root } else { object.id };
            return Some(self.found(settings, replica, root, tween));
        }
        // Before there were assets for it, a preset was a prefab with a `UIEffect`.
        let field = ["m_Target", "m_Preset"]
            .map(|key| replica.get(key))
            .into_iter()
            .find(|it| it.value.reference().is_some())?;
        match self.preset(&field) {
            Ok((name, preset)) => {
                let settings = Settings::read(&replica.in_other_file(&preset, name), self.assets);
                Some(self.found(settings, replica, object.id, None))
            }
            Err(why) => {
                field.missing(format!("{why}; the graphic has no effect"));
                None
            }
        }
    }

    /// The place and the fields of an object in another file.
    fn preset(&self, field: &Field) -> Result<(String, Value), String> {
        let reference = field.value.reference();
        let (id, guid) = reference.and_then(|to| Some((to.id, to.guid?))).ok_or("the effect is not in the file")?;
        let project = self.assets.project;
        let asset = project.find(guid).ok_or_else(|| format!("no preset has the GUID {guid}"))?;
        let objects = project.read(asset).and_then(|bytes| parse_objects(&bytes));
        let objects = objects.map_err(|cause: Cause| format!("{}: {cause}", asset.name()))?;
        let preset = objects.into_iter().find(|object| object.id == id && object.body.get("m_Script").exists());
        let preset = preset.ok_or_else(|| format!("{} holds no such preset", asset.name()))?;
        Ok((format!("{}: UIEffectPreset", asset.name()), preset.body))
    }
}
