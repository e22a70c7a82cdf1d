//! The sections of a module, as Rust's linker and wasm-bindgen write them.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use wasmparser::{
    ConstExpr, DataKind, ElementItems, ElementKind, Export, ExternalKind, FuncType, FunctionBody, Global, Import,
    KnownCustom, Linking, MemoryType, Name, Operator, Parser, Payload, RelocSectionReader, SymbolInfo, TableType,
    TypeRef,
};

#[derive(Default)]
pub struct Module<'a> {
    pub types: Vec<FuncType>,
    pub imports: Vec<Import<'a>>,
    pub imported_functions: u32,
    /// The type of each function, with the imported ones first.
    pub function_types: Vec<u32>,
    pub tables: Vec<TableType>,
    pub memories: Vec<MemoryType>,
    pub globals: Vec<Global<'a>>,
    pub exports: Vec<Export<'a>>,
    /// The function in each slot of the first table.
    pub slots: BTreeMap<u32, u32>,
    pub bodies: Vec<FunctionBody<'a>>,
    pub segments: Vec<Segment<'a>>,
    /// Mangled, by the functions' indices.
    pub names: BTreeMap<u32, &'a str>,
    pub symbols: Vec<SymbolInfo<'a>>,
    pub segment_names: Vec<&'a str>,
    pub code_relocations: Relocations<'a>,
    pub data_relocations: Relocations<'a>,
}

pub struct Segment<'a> {
    pub address: u32,
    /// Where its bytes begin in the file.
    pub position: usize,
    pub bytes: &'a [u8],
}

#[derive(Default)]
pub struct Relocations<'a> {
    /// The position in the file that their offsets count from.
    pub origin: usize,
    pub section: Option<RelocSectionReader<'a>>,
}

impl<'a> Module<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut module = Self::default();
        for payload in Parser::new(0).parse_all(bytes) {
            module.add(payload?)?;
        }
        Ok(module)
    }

    fn add(&mut self, payload: Payload<'a>) -> Result<()> {
        match payload {
            Payload::TypeSection(types) => self.types = types.into_iter_err_on_gc_types().collect::<Result<_, _>>()?,
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import?;
                    let TypeRef::Func(ty) = import.ty else { bail!("the import {} is no function", import.name) };
                    self.function_types.push(ty);
                    self.imports.push(import);
                    self.imported_functions += 1;
                }
            }
            Payload::FunctionSection(types) => self.function_types.extend(all(types)?),
            Payload::TableSection(tables) => self.tables = all(tables)?.iter().map(|table| table.ty).collect(),
            Payload::MemorySection(memories) => self.memories = all(memories)?,
            Payload::GlobalSection(globals) => self.globals = all(globals)?,
            Payload::ExportSection(exports) => self.exports = all(exports)?,
            Payload::ElementSection(elements) => {
                for element in all(elements)? {
                    let (
                        ElementKind::Active { table_index: None | Some(0), offset_expr },
                        ElementItems::Functions(functions),
                    ) = (element.kind, element.items)
                    else {
                        bail!("an element segment is not one of the function table")
                    };
                    self.slots.extend((offset(&offset_expr)?..).zip(all(functions)?));
                }
            }
            Payload::CodeSectionStart { range, .. } => self.code_relocations.origin = range.start,
            Payload::CodeSectionEntry(body) => self.bodies.push(body),
            Payload::DataSection(segments) => {
                self.data_relocations.origin = segments.range().start;
                for segment in all(segments)? {
                    let DataKind::Active { offset_expr, .. } = segment.kind else { bail!("a data segment is passive") };
                    let position = segment.range.end - segment.data.len();
                    self.segments.push(Segment { address: offset(&offset_expr)?, position, bytes: segment.data });
                }
            }
            Payload::CustomSection(section) => self.add_custom(section.name(), section.as_known())?,
            Payload::Version { .. } | Payload::DataCountSection { .. } | Payload::End(_) => {}
            other => bail!("the engine has a section that cannot be split: {other:?}"),
        }
        Ok(())
    }

    fn add_custom(&mut self, name: &str, section: KnownCustom<'a>) -> Result<()> {
        match section {
            KnownCustom::Name(subsections) => {
                for subsection in subsections {
                    if let Name::Function(names) = subsection? {
                        self.names = all(names)?.iter().map(|naming| (naming.index, naming.name)).collect();
                    }
                }
            }
            KnownCustom::Linking(subsections) => {
                for subsection in subsections {
                    match subsection? {
                        Linking::SymbolTable(symbols) => self.symbols = all(symbols)?,
                        Linking::SegmentInfo(segments) => {
                            self.segment_names = all(segments)?.iter().map(|segment| segment.name).collect();
                        }
                        _ => {}
                    }
                }
            }
            KnownCustom::Reloc(section) if name == "reloc.CODE" => self.code_relocations.section = Some(section),
            KnownCustom::Reloc(section) if name == "reloc.DATA" => self.data_relocations.section = Some(section),
            _ => {}
        }
        Ok(())
    }

    pub fn body(&self, function: u32) -> &FunctionBody<'a> {
        &self.bodies[(function - self.imported_functions) as usize]
    }

    pub fn exported_functions(&self) -> impl Iterator<Item = (&str, u32)> {
        let functions = self.exports.iter().filter(|export| export.kind == ExternalKind::Func);
        functions.map(|export| (export.name, export.index))
    }

    /// The function's Rust path, with no hash.
    pub fn path(&self, function: u32) -> String {
        format!("{:#}", rustc_demangle::demangle(self.names.get(&function).unwrap_or(&"")))
    }

    pub fn functions_ending_in(&self, end: &str) -> impl Iterator<Item = u32> {
        self.names.keys().copied().filter(move |&function| self.path(function).ends_with(end))
    }
}

fn all<T>(items: impl IntoIterator<Item = wasmparser::Result<T>>) -> Result<Vec<T>> {
    Ok(items.into_iter().collect::<Result<_, _>>()?)
}

fn offset(expression: &ConstExpr) -> Result<u32> {
    match expression.get_operators_reader().read()? {
        Operator::I32Const { value } => Ok(value.cast_unsigned()),
        other => bail!("a segment's offset is {other:?}, and no number"),
    }
}
