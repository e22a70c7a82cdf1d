//! Materials as they are saved: in a file of their own, a scene, a model or a Shader Graph, each maybe with a parent.

use super::{Assets, graph};
use crate::{
    Cause,
    source::{Field, Objects, Reference, Value, parse_objects},
};

/// The most materials in a chain of variants.
const MAX_VARIANTS: usize = 16;

/// A material's fields, and the name of the file that holds them.
pub(super) struct SavedMaterial {
    pub name: String,
    pub body: Value,
}

impl SavedMaterial {
    /// Its fields, which report to the same list as `user`.
    pub fn fields<'a>(&'a self, user: &Field<'a>) -> Field<'a> {
        user.in_other_file(&self.body, format!("{}: Material", self.name))
    }
}

impl Assets<'_> {
    /// The material that `user` points at, and as many of its parents as can be had.
    pub(super) fn variants(
        &self,
        first: Reference,
        user: &Field,
        objects: &Objects,
    ) -> Result<Vec<SavedMaterial>, String> {
        let mut chain = vec![self.saved_material(first, user, objects)?];
        while let Some(last) = chain.last().filter(|_| chain.len() < MAX_VARIANTS)
            && let Some(parent) = last.body.get("m_Parent").reference()
        {
            match self.saved_material(parent, user, objects) {
                Ok(parent) => chain.push(parent),
                Err(why) => {
                    last.fields(user).get("m_Parent").missing(format!("{why}; only the variant's own values count"));
                    break;
                }
            }
        }
        Ok(chain)
    }

    fn saved_material(&self, reference: Reference, user: &Field, objects: &Objects) -> Result<SavedMaterial, String> {
        let Some(guid) = reference.guid else {
            let body = &objects.get(&reference.id).ok_or("the file does not hold this material")?.body;
            return Ok(SavedMaterial { name: body.get("m_Name").text().into(), body: body.clone() });
        };
        self.load(guid, "material", |asset| {
            let body = match &*asset.extension() {
                "shadergraph" => graph::default_material(&self.project.read(asset)?, guid),
                "fbx" | "obj" => {
                    user.approximated("of a material inside a model, only the colour and the texture are read");
                    let found = self.model(guid).map_err(Cause::invalid)?.own_material(reference.id, self.project);
                    found.ok_or_else(|| Cause::invalid(format!("it has no material with the id {}", reference.id)))?
                }
                _ => {
                    let mut all = parse_objects(&self.project.read(asset)?)?;
                    all.retain(|object| &*object.class == "Material");
                    let found = all.iter().find(|object| object.id == reference.id).or(all.first());
                    found.ok_or_else(|| Cause::invalid("it holds no material"))?.body.clone()
                }
            };
            Ok(SavedMaterial { name: asset.name().into_owned(), body })
        })
    }
}
