//! What a host shows a player of its nodes, and how names find them.

use std::fmt;

use emberlay_base::AssetKind;
use rustc_hash::FxHashSet;

use super::{Action, Property};
use crate::{
    AssetPath,
    describe::{Describe, FieldPath, InvalidValue, nearest_name},
    effect::NodeKey,
};

/// A host's nodes and their names.
pub trait NodeTree {
    /// The node's children, in order.
    fn children(&self, node: NodeKey) -> Vec<NodeKey>;

    /// The node's name, which is empty if it has none.
    fn name(&self, node: NodeKey) -> &str;

    /// Whether names from outside reach the nodes in this one only through its parent's, as in `"card/title"`.
    fn is_closed(&self, _node: NodeKey) -> bool {
        false
    }
}

/// The nodes that a [`MotionPlayer`](super::MotionPlayer) is bound to.
pub trait Cast: NodeTree {
    /// The node at rest, as the description that a property is a path in. The host may first change the path.
    fn description(&mut self, node: NodeKey, property: &mut FieldPath) -> Result<&dyn Describe, InvalidValue>;

    /// Loads a file that a key gives to a node. The host may first change the path.
    fn load(&mut self, _node: NodeKey, _kind: AssetKind, _path: &mut AssetPath) -> Result<(), InvalidValue> {
        Ok(())
    }

    /// Refuses a text that a key gives to a property, such as the name of a clip that the node's model lacks.
    fn check_text(&mut self, _node: NodeKey, _property: &Property, _text: &str) -> Result<(), InvalidValue> {
        Ok(())
    }

    /// Refuses a cue that the node cannot follow.
    fn check_cue(&mut self, _node: NodeKey, _action: &Action) -> Result<(), InvalidValue> {
        Ok(())
    }
}

/// Nothing of some kind has the name that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct UnknownName {
    /// What was looked for, such as "node" or "trigger".
    pub kind: &'static str,
    /// The name that was asked for.
    pub name: String,
    /// The known name that was most likely meant.
    pub nearest: Option<String>,
}

impl UnknownName {
    /// The error for a name that is none of `known`.
    pub fn new<'a>(kind: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { kind, name: name.into(), nearest: nearest_name(name, known).map(Into::into) }
    }

    /// The same as a problem of the field that holds the name.
    pub fn at(&self, field: impl Into<FieldPath>) -> InvalidValue {
        let Self { kind, name, .. } = self;
        InvalidValue::at(field, format_args!("names {name:?}, but no {kind} has that name{}", self.hint()))
    }

    fn hint(&self) -> String {
        self.nearest.as_ref().map(|nearest| format!(": did you mean {nearest:?}?")).unwrap_or_default()
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "no {} has the name {:?}{}", self.kind, self.name, self.hint())
    }
}

/// The nodes at and below `owner` that a name means, in tree order. An empty name means `owner`.
///
/// One `*` in a name stands for any text. In `"card 2/title"`, each name is looked for below the nodes of the one before.
pub fn find_nodes(tree: &(impl NodeTree + ?Sized), owner: NodeKey, name: &str) -> Result<Vec<NodeKey>, UnknownName> {
    Search { tree, visits: 0 }.find(owner, name)
}

pub(super) struct Search<'a, T: ?Sized> {
    pub tree: &'a T,
    /// How many nodes have been looked at.
    pub visits: usize,
}

impl<T: NodeTree + ?Sized> Search<'_, T> {
    pub fn find(&mut self, owner: NodeKey, name: &str) -> Result<Vec<NodeKey>, UnknownName> {
        if name.is_empty() {
            return Ok(vec![owner]);
        }
        let mut candidates = vec![owner];
        candidates.extend(self.below(&[owner], &[]));
        // A node's own name may have a slash in it.
        let whole = self.choose(&candidates, name);
        let Some((outer, last)) = name.rsplit_once('/').filter(|_| whole.is_err()) else { return whole };
        for step in outer.split('/') {
            let named = self.choose(&candidates, step)?;
            candidates = self.below(&named, &named);
        }
        self.choose(&candidates, last)
    }

    fn choose(&self, candidates: &[NodeKey], pattern: &str) -> Result<Vec<NodeKey>, UnknownName> {
        let found: Vec<_> = candidates.iter().copied().filter(|&node| fits(self.tree.name(node), pattern)).collect();
        if found.is_empty() {
            return Err(UnknownName::new("node", pattern, candidates.iter().map(|&node| self.tree.name(node))));
        }
        Ok(found)
    }

    /// What lies below any of `starts`, each once, but for what is in a closed node that is no child of `opened`.
    fn below(&mut self, starts: &[NodeKey], opened: &[NodeKey]) -> Vec<NodeKey> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut waiting: Vec<_> = starts.iter().flat_map(|&start| self.tree.children(start)).rev().collect();
        let children = opened.iter().flat_map(|&node| self.tree.children(node));
        let open: FxHashSet<_> = children.filter(|&child| self.tree.is_closed(child)).collect();
        while let Some(node) = waiting.pop() {
            self.visits += 1;
            if starts.len() == 1 || seen.insert(node) {
                found.push(node);
                if !self.tree.is_closed(node) || open.contains(&node) {
                    waiting.extend(self.tree.children(node).into_iter().rev());
                }
            }
        }
        found
    }
}

fn fits(name: &str, pattern: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => !name.is_empty() && name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == pattern,
    }
}
