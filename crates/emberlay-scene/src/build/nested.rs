//! Builds the scene that a node holds.

use std::{collections::BTreeMap, mem};

use emberlay::AssetPath;
use emberlay_base::describe::Describe;

use super::{Builder, Inherited, Scope, check_varied_names};
use crate::{
    NodeId,
    budget::check_nested_room,
    content::{BuildError, NestedScene},
    desc::{NestedDesc, NodeDesc, Variation},
    tree::NestedRoot,
};

impl Builder<'_> {
    /// Adds a further scene after a holder's children, and gives its root, for [`Tree::keep_nested`](crate::tree::Tree::keep_nested).
    ///
    /// After an error nothing has changed.
    pub fn add_other_nested(&mut self, holder: NodeId, desc: &NestedDesc, start: f64) -> Result<NodeId, BuildError> {
        let named = [NodeDesc { scene: Some(desc.clone().into()), ..Default::default() }];
        self.assets.load_nested(&named, &self.tree.budget)?;
        let before = self.tree[holder].children.len();
        self.add_nested(holder, desc, Vec::new(), start).inspect_err(|_| {
            if let Some(&unfinished) = self.tree[holder].children.get(before) {
                self.tree.remove(unfinished);
            }
        })
    }

    /// Adds the scene that a new node holds, if any. `written_name` is the node's name before it got a copy's number.
    pub(super) fn add_held(&mut self, id: NodeId, written_name: &str, inherited: Inherited) -> Result<(), BuildError> {
        let Some(desc) = self.tree[id].desc.scene.clone() else { return Ok(()) };
        let for_inside = |changes: &BTreeMap<String, Variation>| {
            let inside = changes.iter().filter_map(|(name, change)| {
                let mut change = change.clone();
                inherited.number.into_iter().for_each(|number| change.number_texts(number));
                Some((name.strip_prefix(written_name)?.strip_prefix('/')?.to_owned(), change))
            });
            inside.collect()
        };
        let from_outside = self.scope.variations.iter().map(for_inside).collect();
        let root = self.add_nested(id, &desc, from_outside, inherited.start)?;
        self.tree.keep_nested(id, Some(root));
        Ok(())
    }

    /// `from_outside` are the changes that name nodes in this scene as `"holder/inner"`. They come after its `with`.
    fn add_nested(
        &mut self,
        holder: NodeId,
        desc: &NestedDesc,
        from_outside: Vec<BTreeMap<String, Variation>>,
        start: f64,
    ) -> Result<NodeId, BuildError> {
        let scene = self.assets.nested(desc).cloned().ok_or_else(|| BuildError::value("scene", "names no scene"))?;
        check_nested_room(self.tree, holder, scene.cost)?;
        let variations: Vec<_> = [desc.with.clone()].into_iter().chain(from_outside).collect();
        let changes = variations.iter().map(|changes| ("scene.with".into(), changes));
        check_varied_names(&scene.desc.children, changes, "node in that scene")?;
        let font = scene.font.clone().or_else(|| self.scope.font.clone());
        let outer = mem::replace(&mut self.scope, Scope { variations, font, ..Scope::default() });
        let added = self.add_root(holder, desc, &scene, start).map_err(|error| error.within(&self.field("")));
        let inner = mem::replace(&mut self.scope, outer);
        added.map_err(|error| match error {
            // The file that failed is one that a change has put in, so the fault lies outside.
            BuildError::File { written, cause, .. } if inner.puts_in(&written) => {
                BuildError::File { field: "scene".into(), written, cause }
            }
            error => scene.named_by(desc, error).within("scene"),
        })
    }

    fn add_root(
        &mut self,
        holder: NodeId,
        desc: &NestedDesc,
        scene: &NestedScene,
        start: f64,
    ) -> Result<NodeId, BuildError> {
        let root = self.insert(scene.desc.root().into(), Inherited::child_of(holder, start))?;
        self.tree[root].nested_root = Some(NestedRoot::new(desc.path.clone(), &scene.desc).into());
        self.add_all("children", &mut scene.desc.children.clone(), Inherited::child_of(root, start))?;
        self.check_references(root)?;
        self.tree.attach_motion(root, self.assets).map(|()| root)
    }
}

impl Scope {
    fn puts_in(&self, path: &AssetPath) -> bool {
        self.variations.iter().flat_map(Describe::named_assets).any(|(_, named)| named == path)
    }
}
