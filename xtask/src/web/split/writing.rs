//! Writes the core and the parts. All have the same types, tables, memory and globals, at the same indices.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    convert::Infallible,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    ops::Range,
};

use anyhow::Result;
use wasm_encoder::{
    CodeSection, ConstExpr, DataSection, ElementSection, Elements, EntityType, ExportKind, ExportSection, Function,
    FunctionSection, GlobalSection, ImportSection, MemorySection, TableSection, TypeSection,
    reencode::{self, Reencode},
};

use super::{
    graph::{Graph, Node},
    module::Module,
    order,
};

/// A part imports the state from the core's exports.
const CORE: &str = "core";
/// It imports functions by their slots in the table, which take less room than exports.
const SLOTS: &str = "slots";
/// Up to so many bytes between two of a part's constants take less room than a further segment.
const MAX_GAP: usize = 8;

/// What the core and the parts agree on.
pub struct Layout<'a> {
    module: &'a Module<'a>,
    graph: &'a Graph,
    core: &'a BTreeSet<Node>,
    /// For each entry of a part, the new slot through which its stub calls it.
    entry_slots: BTreeMap<u32, u32>,
    /// A slot for each of the core's functions that a part needs.
    shared_slots: BTreeMap<u32, u32>,
    /// The whole memory at the start.
    memory: Vec<u8>,
    /// Is in the name of the memory, so that a part of another build fails to link.
    build: u64,
}

/// A file's index for each function of the whole module.
struct Indices(HashMap<u32, u32>);

impl Indices {
    fn of(imported: &[u32], defined: &[u32]) -> Self {
        Self(imported.iter().chain(defined).copied().zip(0..).collect())
    }
}

impl Reencode for Indices {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32, reencode::Error> {
        Ok(self.0[&function])
    }
}

impl<'a> Layout<'a> {
    pub fn new(
        module: &'a Module<'a>,
        graph: &'a Graph,
        entries: &BTreeSet<u32>,
        core: &'a BTreeSet<Node>,
        parts: &[BTreeSet<Node>],
    ) -> Self {
        let mut free_slots = module.tables[0].initial as u32..;
        let entry_slots = entries.iter().copied().zip(&mut free_slots).collect();
        let shared: BTreeSet<_> = parts.iter().flat_map(|part| imports_of(part, graph)).collect();
        let shared_slots = shared.into_iter().zip(free_slots).collect();
        let mut memory = vec![0; (module.memories[0].initial << 16) as usize];
        for segment in &module.segments {
            memory[segment.address as usize..][..segment.bytes.len()].copy_from_slice(segment.bytes);
        }
        let code: Vec<_> = module.bodies.iter().map(|body| body.as_bytes()).collect();
        let build = BuildHasherDefault::<DefaultHasher>::new().hash_one((code, &memory, &shared_slots));
        Self { module, graph, core, entry_slots, shared_slots, memory, build }
    }

    /// The names of its imports are their numbers.
    pub fn core(&self) -> Result<Vec<u8>> {
        let module = self.module;
        let defined = self.functions_in(self.core);
        let mut indices = Indices::of(&Vec::from_iter(0..module.imported_functions), &defined);
        let mut imports = ImportSection::new();
        for (number, import) in module.imports.iter().enumerate() {
            imports.import(import.module, &number.to_string(), indices.entity_type(import.ty)?);
        }
        let (mut tables, mut memories, mut globals) = (TableSection::new(), MemorySection::new(), GlobalSection::new());
        let mut exports = ExportSection::new();
        for (name, kind, index, ty) in self.state()? {
            exports.export(&name, kind, index);
            match ty {
                EntityType::Table(table) => _ = tables.table(table),
                EntityType::Memory(memory) => _ = memories.memory(memory),
                _ => indices.parse_global(&mut globals, module.globals[index as usize].clone())?,
            }
        }
        for export in &module.exports {
            indices.parse_export(&mut exports, *export)?;
        }
        let mut code = CodeSection::new();
        for &function in &defined {
            match self.entry_slots.get(&function) {
                Some(&slot) => _ = code.function(&self.stub(function, slot)),
                None => indices.parse_function_body(&mut code, module.body(function).clone())?,
            }
        }
        let slots = self.slots_in(self.core).chain(self.shared_slots.iter().map(|(&function, &slot)| (slot, function)));
        let mut file = self.begin(&imports, &defined)?;
        file.section(&tables).section(&memories).section(&globals).section(&exports);
        file.section(&elements(slots, &indices)).section(&code).section(&self.core_data());
        validated(file)
    }

    pub fn part(&self, nodes: &BTreeSet<Node>) -> Result<Vec<u8>> {
        let (imported, defined) = (Vec::from_iter(imports_of(nodes, self.graph)), self.functions_in(nodes));
        let mut indices = Indices::of(&imported, &defined);
        let mut imports = ImportSection::new();
        for (name, .., ty) in self.state()? {
            imports.import(CORE, &name, ty);
        }
        for function in &imported {
            let ty = EntityType::Function(self.module.function_types[*function as usize]);
            imports.import(SLOTS, &self.shared_slots[function].to_string(), ty);
        }
        let mut code = CodeSection::new();
        for &function in &defined {
            indices.parse_function_body(&mut code, self.module.body(function).clone())?;
        }
        let entries = self.entry_slots.iter().filter(|(entry, _)| nodes.contains(&Node::Function(**entry)));
        let slots = self.slots_in(nodes).chain(entries.map(|(&entry, &slot)| (slot, entry)));
        let mut file = self.begin(&imports, &defined)?;
        file.section(&elements(slots, &indices)).section(&code).section(&self.part_data(nodes));
        validated(file)
    }

    /// The tables, memory and globals, which the core defines and exports.
    fn state(&self) -> Result<Vec<(String, ExportKind, u32, EntityType)>> {
        let Module { tables, memories, globals, .. } = self.module;
        let mut state = Vec::new();
        for (index, &table) in (0..).zip(tables) {
            let mut table = wasm_encoder::TableType::try_from(table)?;
            if index == 0 {
                table.minimum += (self.entry_slots.len() + self.shared_slots.len()) as u64;
                table.maximum = Some(table.minimum);
            }
            state.push((format!("table{index}"), ExportKind::Table, index, table.into()));
        }
        state.push((format!("memory{:x}", self.build), ExportKind::Memory, 0, EntityType::Memory(memories[0].into())));
        for (index, global) in (0..).zip(globals) {
            state.push((
                format!("global{index}"),
                ExportKind::Global,
                index,
                EntityType::Global(global.ty.try_into()?),
            ));
        }
        Ok(state)
    }

    fn begin(&self, imports: &ImportSection, defined: &[u32]) -> Result<wasm_encoder::Module> {
        let (mut types, mut functions) = (TypeSection::new(), FunctionSection::new());
        for ty in &self.module.types {
            types.ty().func_type(&ty.clone().try_into()?);
        }
        for &function in defined {
            functions.function(self.module.function_types[function as usize]);
        }
        let mut file = wasm_encoder::Module::new();
        file.section(&types).section(imports).section(&functions);
        Ok(file)
    }

    fn functions_in(&self, nodes: &BTreeSet<Node>) -> Vec<u32> {
        let defined = self.module.imported_functions..self.module.function_types.len() as u32;
        let functions: Vec<_> = defined.filter(|&function| nodes.contains(&Node::Function(function))).collect();
        let bodies: Vec<_> = functions.iter().map(|&function| self.module.body(function).as_bytes()).collect();
        order::by_likeness(&bodies).into_iter().map(|index| functions[index]).collect()
    }

    fn slots_in(&self, nodes: &BTreeSet<Node>) -> impl Iterator<Item = (u32, u32)> {
        let slots = self.module.slots.iter().map(|(&slot, &function)| (slot, function));
        slots.filter(|&(slot, _)| nodes.contains(&Node::Slot(slot)))
    }

    fn stub(&self, entry: u32, slot: u32) -> Function {
        let ty = self.module.function_types[entry as usize];
        let mut stub = Function::new([]);
        for parameter in 0..self.module.types[ty as usize].params().len() as u32 {
            stub.instructions().local_get(parameter);
        }
        stub.instructions().i32_const(slot.cast_signed()).call_indirect(0, ty).end();
        stub
    }

    /// One segment, with zeros in place of the constants that the core does not need.
    fn core_data(&self) -> DataSection {
        let mut memory = self.memory.clone();
        bytes_of(&self.graph.constants).for_each(|bytes| memory[bytes].fill(0));
        bytes_of(self.core).for_each(|bytes| memory[bytes.clone()].copy_from_slice(&self.memory[bytes]));
        let start = memory.iter().position(|&byte| byte != 0).unwrap_or(0);
        let end = memory.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        data(&memory, std::iter::once(start..end))
    }

    /// A gap holds only other constants, so it does no harm to write it again.
    fn part_data(&self, nodes: &BTreeSet<Node>) -> DataSection {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for bytes in bytes_of(nodes) {
            match runs.last_mut() {
                Some(run) if bytes.start <= run.end + MAX_GAP => run.end = run.end.max(bytes.end),
                _ => runs.push(bytes),
            }
        }
        data(&self.memory, runs)
    }
}

/// The core's functions that a part calls, or puts in a slot.
fn imports_of(part: &BTreeSet<Node>, graph: &Graph) -> BTreeSet<u32> {
    let outside = part.iter().flat_map(|&node| graph.targets(node)).filter(|target| !part.contains(target));
    outside.filter_map(|target| if let Node::Function(function) = target { Some(function) } else { None }).collect()
}

/// In the order of their addresses.
fn bytes_of(nodes: &BTreeSet<Node>) -> impl Iterator<Item = Range<usize>> {
    nodes.iter().filter_map(|node| match *node {
        Node::Constant { address, length } => Some(address as usize..(address + length) as usize),
        Node::Function(_) | Node::Slot(_) => None,
    })
}

fn elements(slots: impl Iterator<Item = (u32, u32)>, indices: &Indices) -> ElementSection {
    let mut section = ElementSection::new();
    for run in Vec::from_iter(slots).chunk_by(|(slot, _), (next, _)| slot + 1 == *next) {
        let functions = run.iter().map(|(_, function)| indices.0[function]).collect();
        section.active(None, &ConstExpr::i32_const(run[0].0.cast_signed()), Elements::Functions(functions));
    }
    section
}

fn data(memory: &[u8], runs: impl IntoIterator<Item = Range<usize>>) -> DataSection {
    let mut section = DataSection::new();
    for run in runs {
        section.active(0, &ConstExpr::i32_const(run.start as i32), memory[run].iter().copied());
    }
    section
}

fn validated(file: wasm_encoder::Module) -> Result<Vec<u8>> {
    let bytes = file.finish();
    wasmparser::validate(&bytes)?;
    Ok(bytes)
}
