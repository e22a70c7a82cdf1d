//! Declares Rust's constants and structs to WGSL, with a function that reads each struct from the data texture.

use std::fmt::Write;

use glam::{Mat2, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

pub(crate) const TEXEL_BYTES: usize = 16;
const WORD_BYTES: usize = 4;

/// A Rust type with a WGSL type of the same bytes.
pub(crate) trait WgslType {
    const NAME: &str;
}

macro_rules! wgsl_types {
    ($($rust:ty => $name:literal),*) => { $(impl WgslType for $rust { const NAME: &str = $name; })* };
}

wgsl_types! {
    u32 => "u32", UVec2 => "vec2u", UVec3 => "vec3u", UVec4 => "vec4u",
    f32 => "f32", Vec2 => "vec2f", Vec3 => "vec3f", Vec4 => "vec4f", Mat2 => "mat2x2f"
}

pub(crate) struct Constant {
    pub name: &'static str,
    pub wgsl_type: &'static str,
    pub value: &'static (dyn std::fmt::Debug + Sync),
}

pub(crate) struct Struct {
    pub name: &'static str,
    pub bytes: usize,
    pub fields: &'static [Field],
}

pub(crate) struct Field {
    name: &'static str,
    wgsl_type: &'static str,
    offset: usize,
    bytes: usize,
}

impl Field {
    pub const fn new<T: WgslType>(name: &'static str, offset: usize) -> Self {
        assert!(offset % TEXEL_BYTES + size_of::<T>() <= TEXEL_BYTES, "a field must lie within one texel");
        Self { name, wgsl_type: T::NAME, offset, bytes: size_of::<T>() }
    }

    /// The field's value, given the struct's texels as `texel0`, `texel1` and so on.
    fn expression(&self) -> String {
        let swizzle = &"xyzw"[self.offset % TEXEL_BYTES / WORD_BYTES..][..self.bytes / WORD_BYTES];
        let words = format!("texel{}.{swizzle}", self.offset / TEXEL_BYTES);
        match self.wgsl_type {
            Mat2::NAME => format!("el_matrix(bitcast<vec4f>({words}))"),
            u32::NAME | UVec2::NAME | UVec3::NAME | UVec4::NAME => words,
            floats => format!("bitcast<{floats}>({words})"),
        }
    }
}

impl Struct {
    /// `LinkHeader` as `link_header`.
    pub fn snake_case(&self) -> String {
        let word_start = |(index, letter): (usize, char)| (index > 0 && letter.is_ascii_uppercase()).then_some('_');
        let letters = self.name.char_indices().flat_map(|at| word_start(at).into_iter().chain([at.1]));
        letters.collect::<String>().to_ascii_lowercase()
    }

    fn declare(&self, wgsl: &mut String, is_in_uniform: bool) -> std::fmt::Result {
        let Self { name, bytes, fields } = *self;
        let snake = self.snake_case();
        let texels = bytes.div_ceil(TEXEL_BYTES);
        let members = list(fields.iter().map(|field| format!("{}: {}", field.name, field.wgsl_type)));
        let values = list(fields.iter().map(Field::expression));
        let parameters = list((0..texels).map(|texel| format!("texel{texel}: vec4u")));
        let reads = list((0..texels).map(|texel| format!("el_texel(at + {texel}u)")));
        writeln!(wgsl, "const EL_{}_TEXELS = {texels}u;", snake.to_ascii_uppercase())?;
        writeln!(wgsl, "struct El{name} {{ {members} }}")?;
        writeln!(wgsl, "fn el_unpack_{snake}({parameters}) -> El{name} {{ return El{name}({values}); }}")?;
        if is_in_uniform {
            let reads = list((0..texels).map(|texel| format!("el_call[at + {texel}u]")));
            writeln!(wgsl, "fn el_call_{snake}(at: u32) -> El{name} {{ return el_unpack_{snake}({reads}); }}")?;
        }
        writeln!(wgsl, "fn el_read_{snake}(at: u32) -> El{name} {{ return el_unpack_{snake}({reads}); }}")
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// The WGSL for all of these.
pub(super) fn declare<'a>(
    constants: impl Iterator<Item = &'a Constant>,
    structs: impl IntoIterator<Item = &'a Struct>,
    in_uniform: &[&str],
) -> String {
    let constant =
        |Constant { name, wgsl_type, value }: &Constant| format!("const EL_{name}: {wgsl_type} = {value:?};\n");
    let mut wgsl: String = constants.map(constant).collect();
    structs
        .into_iter()
        .try_for_each(|each| each.declare(&mut wgsl, in_uniform.contains(&each.name)))
        .expect("a string takes any text");
    wgsl
}

/// Defines constants, and lists them in `CONSTANTS`.
macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident: $rust:ty = $value:expr;)*) => {
        $($(#[$doc])* pub(crate) const $name: $rust = $value;)*

        pub(super) const CONSTANTS: &[wgsl::Constant] = &[$(
            wgsl::Constant { name: stringify!($name), wgsl_type: <$rust as wgsl::WgslType>::NAME, value: &$name }
        ),*];
    };
}

/// Lists structs in a constant. Each field is given with the type that the shader reads it as.
macro_rules! describe_structs {
    ($list:ident: $($name:ident { $($field:ident: $read_as:ty),* })*) => {
        pub(super) const $list: &[wgsl::Struct] = &[$(wgsl::Struct {
            name: stringify!($name),
            bytes: size_of::<$name>(),
            fields: &[$(wgsl::Field::new::<$read_as>(stringify!($field), std::mem::offset_of!($name, $field))),*],
        }),*];
    };
}

/// Defines structs, and lists them in `STRUCTS`.
macro_rules! structs {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $rust:ty,)* })*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            pub(crate) struct $name { $($(#[$field_doc])* pub $field: $rust),* }
        )*

        wgsl::describe_structs! { STRUCTS: $($name { $($field: $rust),* })* }
    };
}

pub(super) use constants;
pub(super) use describe_structs;
pub(super) use structs;
