//! What leads to what in a module.
//!
//! Calls can be read from the code. An address or a slot is a number like any other there, so those come from the
//! linker's relocations. wasm-bindgen drops the relocations and renumbers functions, but keeps names, addresses and slots.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result};
use wasmparser::{Operator, RelocationType, SymbolInfo};

use super::{
    TOOL_METHODS,
    module::{Module, Relocations},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node {
    Function(u32),
    /// A place in the function table, which is what a pointer to a function holds.
    Slot(u32),
    /// Bytes of the memory that never change. Strings may overlap.
    Constant {
        address: u32,
        length: u32,
    },
}

#[derive(Default)]
pub struct Graph {
    edges: BTreeMap<Node, BTreeSet<Node>>,
    /// The exports, and all that is referred to from an unknown place.
    pub roots: BTreeSet<Node>,
    pub constants: BTreeSet<Node>,
}

impl Graph {
    /// Functions have their indices in `bound`, which is what wasm-bindgen has made of `linked`.
    pub fn new(linked: &Module, bound: &Module) -> Result<Self> {
        let constants = linked.symbols.iter().filter_map(|symbol| constant(linked, symbol)).collect();
        let mut graph = Self { constants, ..Self::default() };
        graph.add_calls(bound)?;
        graph.add_pointers_in_code(linked, bound)?;
        graph.add_pointers_in_data(linked)?;
        let known: BTreeSet<_> = graph.edges.values().flatten().copied().collect();
        for (&slot, &function) in &bound.slots {
            graph.add(Some(Node::Slot(slot)), Node::Function(function));
            graph.roots.extend(Some(Node::Slot(slot)).filter(|slot| !known.contains(slot)));
        }
        graph.roots.extend(bound.exported_functions().map(|(_, function)| Node::Function(function)));
        graph.prune_descriptions(bound);
        Ok(graph)
    }

    /// The `starts`, and all that they lead to without passing through `known`.
    pub fn reach(&self, starts: impl IntoIterator<Item = Node>, known: &BTreeSet<Node>) -> BTreeSet<Node> {
        let mut open = Vec::from_iter(starts);
        let mut reached = BTreeSet::from_iter(open.iter().copied());
        while let Some(node) = open.pop() {
            open.extend(self.targets(node).filter(|target| !known.contains(target) && reached.insert(*target)));
        }
        reached
    }

    pub fn targets(&self, node: Node) -> impl Iterator<Item = Node> {
        self.edges.get(&node).into_iter().flatten().copied()
    }

    fn add(&mut self, from: Option<Node>, to: Node) {
        from.map_or(&mut self.roots, |from| self.edges.entry(from).or_default()).insert(to);
    }

    fn add_calls(&mut self, bound: &Module) -> Result<()> {
        for (caller, body) in (bound.imported_functions..).zip(&bound.bodies) {
            for operator in body.get_operators_reader()? {
                if let Operator::Call { function_index }
                | Operator::ReturnCall { function_index }
                | Operator::RefFunc { function_index } = operator?
                {
                    self.add(Some(Node::Function(caller)), Node::Function(function_index));
                }
            }
        }
        Ok(())
    }

    fn add_pointers_in_code(&mut self, linked: &Module, bound: &Module) -> Result<()> {
        let mut namesakes: HashMap<_, Vec<_>> = HashMap::new();
        for (&function, &name) in &bound.names {
            namesakes.entry(name).or_default().push(Node::Function(function));
        }
        for (position, target) in pointers(linked, &linked.code_relocations)? {
            let body = linked.bodies.partition_point(|body| body.range().end <= position);
            let name = linked.names.get(&(linked.imported_functions + body as u32));
            // The name of an export loses the hash at its end.
            match name.and_then(|name| namesakes.get(name).or_else(|| namesakes.get(name.rsplit_once('_')?.0))) {
                Some(functions) => functions.iter().for_each(|&function| self.add(Some(function), target)),
                None => self.add(None, target),
            }
        }
        Ok(())
    }

    fn add_pointers_in_data(&mut self, linked: &Module) -> Result<()> {
        for (position, target) in pointers(linked, &linked.data_relocations)? {
            let segment = &linked.segments[linked.segments.partition_point(|segment| segment.position <= position) - 1];
            let at = segment.address + (position - segment.position) as u32;
            let before = self.constants.range(..Node::Constant { address: at + 1, length: 0 }).next_back();
            let holder =
                before.filter(|node| matches!(node, Node::Constant { address, length } if at < address + length));
            self.add(holder.copied(), target);
        }
        Ok(())
    }

    /// Cuts the way from the vtables of `dyn Describe` to the [`TOOL_METHODS`], which are then in no file.
    fn prune_descriptions(&mut self, bound: &Module) {
        let slots_of = |end: &str| -> BTreeSet<_> {
            let slots = bound.slots.iter().filter(|(_, function)| bound.path(**function).ends_with(end));
            slots.map(|(&slot, _)| Node::Slot(slot)).collect()
        };
        let vtables_with = |end: &str| -> BTreeSet<_> {
            let methods = slots_of(end);
            let has_one = |vtable: &Node| self.targets(*vtable).any(|target| methods.contains(&target));
            self.constants.iter().copied().filter(has_one).collect()
        };
        let mut unused: BTreeSet<_> = TOOL_METHODS.into_iter().flat_map(slots_of).collect();
        // For upcasting, each also points to the vtable of `dyn Debug`.
        unused.extend(vtables_with("Debug>::fmt"));
        for vtable in vtables_with("describe::Erased>::clone_boxed") {
            self.edges.entry(vtable).or_default().retain(|target| !unused.contains(target));
        }
    }
}

fn constant(linked: &Module, symbol: &SymbolInfo) -> Option<Node> {
    let SymbolInfo::Data { symbol: Some(data), .. } = symbol else { return None };
    let is_constant = linked.segment_names.get(data.index as usize) == Some(&".rodata") && data.size > 0;
    is_constant.then(|| Node::Constant {
        address: linked.segments[data.index as usize].address + data.offset,
        length: data.size,
    })
}

/// The position in the file of each pointer to a function or a constant, and what it points to.
fn pointers(linked: &Module, relocations: &Relocations) -> Result<Vec<(usize, Node)>> {
    let slots: HashMap<_, _> = linked.slots.iter().map(|(&slot, &function)| (function, Node::Slot(slot))).collect();
    let mut pointers = Vec::new();
    for entry in relocations.section.as_ref().context("the engine was linked with no relocations")?.entries() {
        let entry = entry?;
        let target = match entry.ty {
            RelocationType::FunctionIndexLeb | RelocationType::TypeIndexLeb => None,
            _ => match &linked.symbols[entry.index as usize] {
                SymbolInfo::Func { index, .. } => slots.get(index).copied(),
                symbol => constant(linked, symbol),
            },
        };
        pointers.extend(target.map(|target| (relocations.origin + entry.offset as usize, target)));
    }
    Ok(pointers)
}
