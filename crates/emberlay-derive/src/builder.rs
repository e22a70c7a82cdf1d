//! `Default`, `new`, and a builder method for each field.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Generics, Type};

use crate::declaration::{Field, Record, inside};

pub fn default_and_setters(record: &Record, generics: &Generics) -> TokenStream {
    let (impl_generics, type_generics, _) = generics.split_for_impl();
    let ident = &record.ident;
    let default = record.at_defaults(quote!(Self));
    let new = (!record.own_new).then(|| {
        quote! {
            /// Every field at its default.
            pub fn new() -> Self {
                Self::default()
            }
        }
    });
    let setters = record.fields.iter().map(|field| setter(field, &record.setter_prefix));
    quote! {
        #[automatically_derived]
        impl #impl_generics Default for #ident #type_generics {
            fn default() -> Self {
                #default
            }
        }

        impl #impl_generics #ident #type_generics {
            #new
            #(#setters)*
        }
    }
}

fn setter(field: &Field, prefix: &str) -> TokenStream {
    let Field { member, doc, .. } = field;
    let method = format_ident!("{prefix}{}", field.name());
    let Argument { ty, converted } = Argument::for_field(&field.ty);
    quote! {
        #[doc = #doc]
        #[must_use]
        pub fn #method(mut self, value: #ty) -> Self {
            self.#member = #converted;
            self
        }
    }
}

/// What a setter takes, and the field's value in terms of it.
struct Argument {
    ty: TokenStream,
    converted: TokenStream,
}

impl Argument {
    fn for_field(field: &Type) -> Self {
        if let Some(inner) = inside("Option", field) {
            let Self { ty, converted } = Self::for_field(inner);
            Self { ty, converted: quote!(Some(#converted)) }
        } else if let Some(inner) = inside("Box", field) {
            let Self { ty, converted } = Self::for_field(inner);
            Self { ty, converted: quote!(Box::new(#converted)) }
        } else if let Some(item) = inside("Vec", field).filter(|item| !is_number(item)) {
            let converted = quote!(value.into_iter().map(Into::into).collect());
            Self { ty: quote!(impl IntoIterator<Item: Into<#item>>), converted }
        } else if is_number(field) {
            // Behind `Into`, a literal would take another type than the field's.
            Self { ty: quote!(#field), converted: quote!(value) }
        } else {
            Self { ty: quote!(impl Into<#field>), converted: quote!(value.into()) }
        }
    }
}

fn is_number(ty: &Type) -> bool {
    matches!(&*ty.to_token_stream().to_string(), "f32" | "f64" | "i32" | "u32" | "u64")
}
