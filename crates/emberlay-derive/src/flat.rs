//! The file form of an enum with flat variants, which serde's derive would write in two pairs of brackets.

use proc_macro2::TokenStream;
use quote::quote;

use crate::declaration::{Choice, Record};

/// `Serialize`, `Deserialize`, and `From` for each flat variant's struct. It is empty for an enum that has none.
pub fn file_form(Choice { whole, variants }: &Choice) -> TokenStream {
    if !variants.iter().any(|variant| variant.flat) {
        return TokenStream::new();
    }
    let Record { ident, name: enum_name, .. } = whole;
    let names = variants.iter().map(|variant| &variant.name);
    let writers = variants.iter().zip(0_u32..).map(|(Record { ident, name, fields, flat, .. }, index)| match fields[..] {
        [] => quote!(Self::#ident => serializer.serialize_unit_variant(#enum_name, #index, #name),),
        _ if *flat => quote!(Self::#ident(inner) => derived::write_flat_variant(serializer, #enum_name, #index, #name, inner),),
        _ => quote!(Self::#ident(inner) => serializer.serialize_newtype_variant(#enum_name, #index, #name, inner),),
    });
    let readers = variants.iter().enumerate().map(|(index, Record { ident, fields, flat, .. })| match fields[..] {
        [] => quote!(#index => variant.unit_variant().map(|()| Self::#ident),),
        _ if *flat => quote!(#index => derived::read_flat_variant(variant).map(Self::#ident),),
        _ => quote!(#index => variant.newtype_variant().map(Self::#ident),),
    });
    let conversions =
        variants.iter().filter(|variant| variant.flat).map(|Record { ident: variant, fields, .. }| {
            let inner = &fields[0].ty;
            quote! {
                #[automatically_derived]
                impl From<#inner> for #ident {
                    fn from(inner: #inner) -> Self {
                        Self::#variant(inner)
                    }
                }
            }
        });
    quote! {
        #[automatically_derived]
        impl derived::Serialize for #ident {
            fn serialize<S: derived::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self { #(#writers)* }
            }
        }

        #[automatically_derived]
        impl derived::ReadVariant for #ident {
            const NAMES: &'static [&'static str] = &[#(#names),*];

            fn read_variant<'de, A: derived::VariantAccess<'de>>(index: usize, variant: A) -> Result<Self, A::Error> {
                match index { #(#readers)* _ => unreachable!("the index is that of one of the names") }
            }
        }

        #[automatically_derived]
        impl<'de> derived::Deserialize<'de> for #ident {
            fn deserialize<D: derived::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                derived::read_enum(deserializer)
            }
        }

        #(#conversions)*
    }
}
