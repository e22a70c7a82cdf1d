//! A [`UiLook`] with the images and shaders that its filters name, in a form that both worlds can hold.

use std::{error::Error, fmt::Display, sync::Arc};

use bevy::prelude::*;
use emberlay::{AssetPath, Look, Resources, describe::Describe, list::Source, particles::AssetKind};

use super::UiLook;
use crate::{
    Clock, UiResources,
    assets::{Library, NamedFiles, Revision},
};

#[derive(Component, Default)]
pub(crate) struct PreparedLook {
    pub(super) look: Arc<Look>,
    pub(super) clock: Clock,
    /// Empty until all have loaded. The core leaves out a filter whose image or shader is missing.
    pub(super) resources: Arc<Resources>,
    names: Vec<(AssetKind, AssetPath)>,
    given: UiResources,
    /// `None` if nothing is named, or a name is no asset path.
    files: Option<NamedFiles>,
    /// What the resources, or the logged failure to make them, came from.
    made_from: Option<Revision>,
}

pub(crate) fn prepare_looks(mut looks: Query<(NameOrEntity, Ref<UiLook>, &mut PreparedLook)>, mut library: Library) {
    for (name, look, prepared) in &mut looks {
        prepared.into_inner().update(look.is_changed().then_some(&look), &name, &mut library);
    }
}

impl PreparedLook {
    /// Follows the files that the look names, and the look itself if that has changed.
    pub fn update(&mut self, changed: Option<&UiLook>, node: &dyn Display, library: &mut Library) {
        let report = |error: Box<dyn Error>| error!("a filter of {node} is left out: {error}");
        if let Some(look) = changed {
            self.take(look, library).unwrap_or_else(report);
        }
        self.take_resources(library).unwrap_or_else(report);
    }

    fn take(&mut self, source: &UiLook, library: &Library) -> Result<(), Box<dyn Error>> {
        self.look = Arc::new(Look::clone(source));
        self.clock = source.clock;
        let names = source.style.named_assets();
        let known = self.names.iter().map(|(kind, path)| (*kind, path));
        if known.eq(names.iter().copied()) && self.given == source.resources {
            return Ok(());
        }
        self.names = names.into_iter().map(|(kind, path)| (kind, path.clone())).collect();
        self.given.clone_from(&source.resources);
        self.resources = default();
        self.made_from = None;
        // A file that is still named must not be unloaded in between.
        let _earlier = self.files.take();
        if !self.names.is_empty() {
            self.files = Some(NamedFiles::load(&self.names, &self.given, library)?);
        }
        Ok(())
    }

    fn take_resources(&mut self, library: &mut Library) -> Result<(), Box<dyn Error>> {
        let Some(files) = &self.files else { return Ok(()) };
        let revision = files.revision(library).ready();
        if std::mem::replace(&mut self.made_from, revision) == revision {
            return Ok(());
        }
        self.resources = default();
        if revision.is_none() {
            return Ok(());
        }
        self.resources = Arc::new(files.resources(library)?);
        for (kind, name) in &self.names {
            if *kind == AssetKind::Shader {
                if !self.resources.shader(name)?.defines("filtered") {
                    self.resources = default();
                    return Err(format!("{name} must define `fn filtered(pixel: Pixel) -> vec4f`").into());
                }
            } else if let Source::Host(_) = self.resources.image(name)?.texture().source {
                return Err(format!("{name} is a render target or compressed, which a filter cannot read").into());
            }
        }
        Ok(())
    }
}
