//! `#[derive(Describe)]`. `emberlay_base::describe` re-exports and documents it.
//!
//! The generated code is thin: it lists the fields, and `emberlay_base::describe::derived` does the work.

mod builder;
mod declaration;
mod flat;
mod format;
mod schema;

use proc_macro::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, parse_macro_input};

use crate::declaration::{Choice, Record};

/// Derives a description's schema and validation, and for a struct its defaults, builder and file form.
#[proc_macro_derive(Describe, attributes(describe))]
pub fn derive_describe(input: TokenStream) -> TokenStream {
    expand(&parse_macro_input!(input)).unwrap_or_else(Error::into_compile_error).into()
}

fn expand(input: &DeriveInput) -> syn::Result<proc_macro2::TokenStream> {
    let items: proc_macro2::TokenStream = match &input.data {
        Data::Struct(data) => {
            let record = Record::parse(&input.ident, &input.attrs, &data.fields)?;
            let generators = [schema::of_struct, builder::default_and_setters, format::writer, format::reader];
            generators.iter().map(|generate| generate(&record, &input.generics)).collect()
        }
        Data::Enum(data) => {
            let choice = Choice::parse(&input.ident, &input.attrs, data)?;
            [schema::of_enum(&choice), flat::file_form(&choice)].into_iter().collect()
        }
        Data::Union(_) => return Err(Error::new_spanned(&input.ident, "a description is a struct or an enum")),
    };
    Ok(quote! {
        const _: () = {
            use ::emberlay_base::describe::derived;
            #items
        };
    })
}
