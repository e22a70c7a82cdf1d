//! From descriptions to nodes.

use std::{collections::BTreeMap, mem};

use rustc_hash::FxHashSet;

use crate::{
    NodeId,
    budget::{check_room, copies},
    content::{Assets, Content, Fault},
    desc::{NodeDesc, Repeat, Variation},
    exact::decimals,
    tree::{Node, Tree},
};

/// Adds valid descriptions to a tree. It takes them by `&mut` to set their children aside while it copies the rest.
pub(crate) struct Builder<'a> {
    tree: &'a mut Tree,
    assets: &'a mut Assets,
    /// The way to the node in hand, as errors name it.
    way: Vec<(&'static str, usize)>,
    /// The changes that the repeats around it make, from the outermost.
    variations: Vec<BTreeMap<String, Variation>>,
    /// Each name that a node refers to, and the first field that does.
    references: BTreeMap<String, String>,
    blank: NodeDesc,
}

/// What a node takes over from the repeats around it.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    parent: NodeId,
    in_mask: bool,
    number: Option<u32>,
    start: f64,
}

impl Place {
    pub fn child_of(parent: NodeId, start: f64) -> Self {
        Self { parent, in_mask: false, number: None, start }
    }

    pub fn in_mask(self) -> Self {
        Self { in_mask: true, ..self }
    }
}

impl<'a> Builder<'a> {
    pub fn new(tree: &'a mut Tree, assets: &'a mut Assets) -> Self {
        let (way, variations, references, blank) = Default::default();
        Self { tree, assets, way, variations, references, blank }
    }

    /// Adds the nodes after the parent's children. `field` is what errors call them. After an error none is added.
    pub fn add(&mut self, field: &'static str, nodes: &mut [NodeDesc], place: Place) -> Result<(), Fault> {
        let before = self.tree[place.parent].children.len();
        let added = check_room(self.tree, place.parent, field, nodes).and_then(|()| self.add_all(field, nodes, place));
        added.map_err(|fault| {
            let children = self.tree[place.parent].children.split_off(before);
            children.into_iter().for_each(|child| self.tree.remove(child));
            fault.within(&self.field(""))
        })
    }

    /// Refuses names that no node has.
    pub fn check_references(&self) -> Result<(), Fault> {
        let names: FxHashSet<_> = self.tree.nodes.values().map(|node| &node.desc.name).collect();
        match self.references.iter().find(|(name, _)| name.is_empty() || !names.contains(name)) {
            Some((name, field)) => Err(Fault::value(field, format!("names {name:?}, but no node has that name"))),
            None => Ok(()),
        }
    }

    fn field(&self, last: &str) -> String {
        let steps = self.way.iter().filter(|step| !step.0.is_empty()).map(|(field, index)| format!("{field}[{index}]"));
        steps.chain((!last.is_empty()).then(|| last.into())).collect::<Vec<_>>().join(".")
    }

    fn add_all(&mut self, field: &'static str, nodes: &mut [NodeDesc], place: Place) -> Result<(), Fault> {
        for (index, desc) in nodes.iter_mut().enumerate() {
            self.way.push((field, index));
            match desc.repeat.take() {
                Some(repeat) => {
                    self.add_copies(desc, &repeat, place)?;
                    desc.repeat = Some(repeat);
                }
                None => drop(self.add_one(desc, place)?),
            }
            self.way.pop();
        }
        Ok(())
    }

    fn add_copies(&mut self, desc: &mut NodeDesc, repeat: &Repeat, place: Place) -> Result<(), Fault> {
        check_varied_names(desc, repeat)?;
        let (before, round) = (self.tree.budget.for_nodes(), repeat.each.len().max(1));
        for index in 0..copies(repeat) {
            // The copies so far tell what the rest will take, which their descriptions cannot for effects and variations.
            if index == 2 * round {
                let each_round = (self.tree.budget.for_nodes() - before) / 2;
                self.tree.budget.check(each_round.saturating_mul((copies(repeat) - index) / round))?;
            }
            self.variations.push(repeat.each.get(index % round).cloned().unwrap_or_default());
            let start = place.start + f64::from(repeat.stagger) * index as f64;
            let id = self.add_one(desc, Place { number: Some(index as u32 + 1), start, ..place })?;
            let node = &mut self.tree[id];
            node.pose.pos += decimals(repeat.step) * index as f64;
            node.pose.rotation += repeat.turn * index as f32;
            (node.desc.pos, node.desc.rotation) = (node.pose.pos.as_vec2(), node.pose.rotation);
            self.variations.pop();
        }
        Ok(())
    }

    fn add_one(&mut self, desc: &mut NodeDesc, place: Place) -> Result<NodeId, Fault> {
        let id = self.add_alone(desc, place)?;
        let inside = Place { parent: id, in_mask: false, ..place };
        if let Some(mask) = &mut desc.mask {
            self.add_all("mask.drawn", &mut mask.drawn, inside.in_mask())?;
        }
        self.add_all("children", &mut desc.children, inside)?;
        Ok(id)
    }

    fn add_alone(&mut self, desc: &mut NodeDesc, place: Place) -> Result<NodeId, Fault> {
        let children = mem::take(&mut desc.children);
        let mut own = Box::new(desc.clone());
        desc.children = children;
        self.variations.iter().filter_map(|changes| changes.get(&desc.name)).for_each(|changes| own.vary(changes));
        if let Some(number) = place.number {
            own.number(number);
        }
        own.for_each_reference(|field, name| {
            if !self.references.contains_key(name) {
                self.references.insert(name.clone(), self.field(field));
            }
        });
        // Variations can add to what was counted beforehand.
        self.tree.budget.check(own.bytes())?;
        let mut content = Box::<Content>::default();
        content.update(&self.blank, &own, self.assets, &mut self.tree.budget)?;
        let id = self.tree.nodes.insert(Node::new(own, content, place.start));
        self.tree[id].in_mask = place.in_mask;
        self.tree.attach(id, place.parent, usize::MAX);
        self.tree.attach_effects(id, &self.blank);
        self.tree.count(id);
        self.tree.budget.check(0).map(|()| id)
    }
}

fn check_varied_names(desc: &NodeDesc, repeat: &Repeat) -> Result<(), Fault> {
    let (mut names, mut waiting) = (FxHashSet::default(), vec![desc]);
    while let Some(node) = waiting.pop().filter(|_| !repeat.each.is_empty()) {
        names.insert(&node.name);
        waiting.extend(node.children.iter().chain(node.drawn_mask()));
    }
    for (index, changes) in repeat.each.iter().enumerate() {
        if let Some(name) = changes.keys().find(|name| !names.contains(name)) {
            let problem = format!("names {name:?}, but no node in the copy has that name");
            return Err(Fault::value(&format!("repeat.each[{index}]"), problem));
        }
    }
    Ok(())
}
