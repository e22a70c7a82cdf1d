//! From descriptions to nodes.

mod nested;

use std::{collections::BTreeMap, mem, slice};

use emberlay::motion::UnknownName;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    NodeId,
    budget::{check_room, copies},
    content::{Assets, BuildError, Content},
    decimal::decimals,
    desc::{NodeDesc, Repeat, Variation},
    tree::{Entry, Node, Tree},
};

/// Adds valid descriptions to a tree. The builder takes them by `&mut` to set their children aside while it copies the rest.
pub(crate) struct Builder<'a> {
    tree: &'a mut Tree,
    assets: &'a mut Assets,
    scope: Scope,
    blank: NodeDesc,
}

/// What belongs to the one file that is being built. A nested scene has its own.
#[derive(Default)]
struct Scope {
    /// The path to the node that is being built, as errors name it.
    path: Vec<(&'static str, usize)>,
    /// The changes that its holder and the repeats around it make, from the outermost.
    variations: Vec<BTreeMap<String, Variation>>,
    /// Each name that a node refers to, and the first field that does.
    references: BTreeMap<String, String>,
    /// The family of the texts that name none, unless that is the outermost scene's.
    font: Option<String>,
}

/// What a node takes over from the repeats around it.
#[derive(Clone, Copy)]
pub(crate) struct Inherited {
    parent: NodeId,
    in_mask: bool,
    number: Option<u32>,
    start: f64,
}

impl Inherited {
    pub fn child_of(parent: NodeId, start: f64) -> Self {
        Self { parent, in_mask: false, number: None, start }
    }

    pub fn in_mask(self) -> Self {
        Self { in_mask: true, ..self }
    }
}

impl<'a> Builder<'a> {
    pub fn new(tree: &'a mut Tree, assets: &'a mut Assets) -> Self {
        Self { tree, assets, scope: Scope::default(), blank: NodeDesc::default() }
    }

    /// Adds the nodes after the parent's children. `field` is what errors call them. After an error none is added.
    pub fn add(&mut self, field: &'static str, nodes: &mut [NodeDesc], inherited: Inherited) -> Result<(), BuildError> {
        let before = self.tree[inherited.parent].children.len();
        self.assets.load_nested(nodes, &self.tree.budget)?;
        let added = check_room(self.tree, self.assets, inherited.parent, field, nodes)
            .and_then(|()| self.add_all(field, nodes, inherited));
        added.map_err(|error| {
            let children = self.tree[inherited.parent].children.split_off(before);
            children.into_iter().for_each(|child| self.tree.remove(child));
            error.within(&self.field(""))
        })
    }

    /// Refuses names that no node has in the scene with this root.
    pub fn check_references(&self, root: NodeId) -> Result<(), BuildError> {
        if self.scope.references.is_empty() {
            return Ok(());
        }
        let names: FxHashSet<_> = self.tree.names_in(root).map(|(name, _)| name).collect();
        match self.scope.references.iter().find(|(name, _)| !names.contains(name.as_str())) {
            Some((name, field)) => {
                Err(BuildError::Value(UnknownName::new("node", name, names.iter().map(|name| &**name)).at(&**field)))
            }
            None => Ok(()),
        }
    }

    fn field(&self, last: &str) -> String {
        let steps =
            self.scope.path.iter().filter(|step| !step.0.is_empty()).map(|(field, index)| format!("{field}[{index}]"));
        steps.chain((!last.is_empty()).then(|| last.into())).collect::<Vec<_>>().join(".")
    }

    fn add_all(&mut self, field: &'static str, nodes: &mut [NodeDesc], inherited: Inherited) -> Result<(), BuildError> {
        for (index, desc) in nodes.iter_mut().enumerate() {
            self.scope.path.push((field, index));
            match desc.repeat.take() {
                Some(repeat) => {
                    self.add_copies(desc, &repeat, inherited)?;
                    desc.repeat = Some(repeat);
                }
                None => {
                    let id = self.add_one(desc, 0, inherited)?;
                    self.tree.attach_motion(id, self.assets)?;
                }
            }
            self.scope.path.pop();
        }
        Ok(())
    }

    fn add_copies(&mut self, desc: &mut NodeDesc, repeat: &Repeat, inherited: Inherited) -> Result<(), BuildError> {
        let each = repeat.each.iter().enumerate().map(|(index, changes)| (format!("repeat.each[{index}]"), changes));
        check_varied_names(slice::from_ref(desc), each, "node in the copy")?;
        let before = self.tree.budget.for_nodes();
        let round = repeat.each.len().max(1);
        for index in 0..copies(repeat) {
            // The copies so far tell what the rest will take, which their descriptions cannot for effects and variations.
            if index == 2 * round {
                let each_round = (self.tree.budget.for_nodes() - before) / 2;
                self.tree.budget.check(each_round.saturating_mul((copies(repeat) - index) / round))?;
            }
            self.scope.variations.push(repeat.each.get(index % round).cloned().unwrap_or_default());
            let start = inherited.start + f64::from(repeat.stagger) * index as f64;
            let id = self.add_one(desc, index, Inherited { number: Some(index as u32 + 1), start, ..inherited })?;
            let node = &mut self.tree[id];
            node.pose.pos += decimals(repeat.step) * index as f64;
            node.desc.rotation += repeat.turn * index as f32;
            node.desc.pos = node.pose.pos.as_vec2();
            self.tree.attach_motion(id, self.assets)?;
            self.scope.variations.pop();
        }
        Ok(())
    }

    fn add_one(&mut self, desc: &mut NodeDesc, copy: usize, inherited: Inherited) -> Result<NodeId, BuildError> {
        let id = self.add_alone(desc, inherited)?;
        let listed = self.scope.path.last().filter(|(field, _)| !field.is_empty());
        self.tree[id].entry = listed.map(|&(_, index)| Entry { index: index as u32, copy: copy as u32 });
        self.add_held(id, &desc.name, inherited)?;
        let inside = Inherited { parent: id, in_mask: false, ..inherited };
        if let Some(mask) = &mut desc.mask {
            self.add_all("mask.drawn", &mut mask.drawn, inside.in_mask())?;
        }
        self.add_all("children", &mut desc.children, inside)?;
        Ok(id)
    }

    fn add_alone(&mut self, desc: &mut NodeDesc, inherited: Inherited) -> Result<NodeId, BuildError> {
        let children = mem::take(&mut desc.children);
        let mut own = Box::new(desc.clone());
        desc.children = children;
        own.become_copy(&self.scope.variations, inherited.number);
        own.for_each_reference(|field, name| {
            if !self.scope.references.contains_key(name) {
                self.scope.references.insert(name.clone(), self.field(field));
            }
        });
        if let Some(text) = own.text.as_mut().filter(|text| text.font.is_none()) {
            text.font.clone_from(&self.scope.font);
        }
        self.insert(own, inherited)
    }

    fn insert(&mut self, own: Box<NodeDesc>, inherited: Inherited) -> Result<NodeId, BuildError> {
        // Variations can add to what was counted beforehand.
        self.tree.budget.check(own.bytes())?;
        let mut content = Box::<Content>::default();
        content.update(&self.blank, &own, self.assets, &mut self.tree.budget)?;
        let id = self.tree.nodes.insert(Node::new(own, content, inherited.start));
        self.tree[id].in_mask = inherited.in_mask;
        self.tree.attach(id, inherited.parent, usize::MAX);
        self.tree.attach_effects(id, &self.blank);
        self.tree.count(id);
        self.tree.budget.check(0).map(|()| id)
    }
}

/// Refuses changes to names that none of `nodes` has. What follows a holder's name is checked in its scene.
fn check_varied_names<'a>(
    nodes: &[NodeDesc],
    changes: impl IntoIterator<Item = (String, &'a BTreeMap<String, Variation>)>,
    kind: &'static str,
) -> Result<(), BuildError> {
    let changes: Vec<_> = changes.into_iter().filter(|(_, changes)| !changes.is_empty()).collect();
    let mut names = FxHashMap::default();
    let mut waiting: Vec<_> = nodes.iter().filter(|_| !changes.is_empty()).collect();
    while let Some(node) = waiting.pop() {
        *names.entry(&*node.name).or_default() |= node.scene.is_some();
        waiting.extend(node.children.iter().chain(node.drawn_mask()));
    }
    for (field, changes) in changes {
        let holds =
            |name: &str| names.get(name) == Some(&true) || changes.get(name).is_some_and(|it| it.scene.is_some());
        let is_known =
            |name: &str| names.contains_key(name) || name.match_indices('/').any(|(end, _)| holds(&name[..end]));
        if let Some(name) = changes.keys().find(|name| !is_known(name)) {
            return Err(BuildError::Value(UnknownName::new(kind, name, names.keys().copied()).at(&*field)));
        }
    }
    Ok(())
}
