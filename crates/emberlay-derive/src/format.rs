//! `Serialize` and `Deserialize`.
//!
//! Serde's own derive has no short forms, cannot leave out a default that is not the type's own, and takes too much
//! stack for deeply nested nodes.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, parse_quote};

use crate::declaration::{Field, Record, inside};

pub fn writer(record: &Record, generics: &Generics) -> TokenStream {
    let (impl_generics, type_generics, _) = generics.split_for_impl();
    let Record { ident, name, fields, .. } = record;
    let members: Vec<_> = fields.iter().map(|field| &field.member).collect();
    let names = fields.iter().map(Field::name);
    let required = fields.iter().map(|field| field.required);
    let count = fields.len();
    let indices = 0..count;
    let short = fields.iter().position(|field| field.short).map(|index| {
        let (member, agrees) = (members[index], record.short_if.iter());
        quote! {
            if count == 1 && written[#index] #(&& #agrees(self))* {
                return derived::Serialize::serialize(&self.#member, serializer);
            }
        }
    });
    quote! {
        #[automatically_derived]
        impl #impl_generics derived::WriteFields for #ident #type_generics {
            type Written = [bool; #count];

            fn written(&self) -> Self::Written {
                let default = Self::default();
                [#(#required || self.#members != default.#members),*]
            }

            fn write_fields<W: derived::SerializeStruct>(&self, written: Self::Written, mut fields: W) -> Result<W::Ok, W::Error> {
                #(if written[#indices] {
                    fields.serialize_field(#names, &self.#members)?;
                })*
                fields.end()
            }
        }

        #[automatically_derived]
        impl #impl_generics derived::Serialize for #ident #type_generics {
            fn serialize<S: derived::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let written = derived::WriteFields::written(self);
                let count = written.iter().filter(|written| **written).count();
                #short
                derived::WriteFields::write_fields(self, written, serializer.serialize_struct(#name, count)?)
            }
        }
    }
}

pub fn reader(record: &Record, generics: &Generics) -> TokenStream {
    let (impl_generics, type_generics, _) = generics.split_for_impl();
    let mut with_lifetime = generics.clone();
    with_lifetime.params.insert(0, parse_quote!('de));
    let (reader_generics, ..) = with_lifetime.split_for_impl();
    let Record { ident, fields, .. } = record;
    let names = fields.iter().map(Field::name);
    let arms = fields.iter().enumerate().map(|(index, Field { member, ty, read_as, .. })| {
        let written = read_as.as_ref().unwrap_or(ty);
        quote!(#index => derived::read_into::<#written, #ty, A>(&mut self.#member, map),)
    });
    let read = match fields.iter().find(|field| field.short) {
        Some(field) => {
            let (short, name) = (inside("Option", &field.ty).unwrap_or(&field.ty), field.name());
            let member = &field.member;
            quote! {
                derived::read_struct_or_short(deserializer, #name, |short: #short| {
                    Self { #member: short.into(), ..Self::default() }
                })
            }
        }
        None => quote!(derived::read_struct(deserializer)),
    };
    quote! {
        #[automatically_derived]
        impl #impl_generics derived::ReadFields for #ident #type_generics {
            const NAMES: &'static [&'static str] = &[#(#names),*];

            fn read_field<'de, A: derived::MapAccess<'de>>(&mut self, index: usize, map: &mut A) -> Result<(), A::Error> {
                match index { #(#arms)* _ => unreachable!("the index is that of one of the names") }
            }
        }

        #[automatically_derived]
        impl #reader_generics derived::Deserialize<'de> for #ident #type_generics {
            fn deserialize<D: derived::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                #read
            }
        }
    }
}
