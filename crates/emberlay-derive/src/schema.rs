//! The `Describe` implementation: the schema, and the way to each field.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Generics;

use crate::declaration::{Choice, Field, Record};

pub fn of_struct(record: &Record, generics: &Generics) -> TokenStream {
    let (impl_generics, type_generics, _) = generics.split_for_impl();
    let ident = &record.ident;
    let fields = record.fields.iter().map(field_schema);
    let schema = struct_schema(record, quote!(<Self as derived::HasFields>::FIELDS), quote!(Self::default()));
    let parts = part_methods(&[(quote!(Self), record)]);
    let check = check_method(record, &[]);
    quote! {
        #[automatically_derived]
        impl #impl_generics derived::HasFields for #ident #type_generics {
            const FIELDS: &'static [derived::Field] = &[#(#fields),*];
        }

        #[automatically_derived]
        impl #impl_generics derived::Describe for #ident #type_generics {
            // Each crate that inlined this would get a copy of the tables.
            #[inline(never)]
            fn schema() -> derived::Schema {
                derived::Schema::Struct(const { &#schema })
            }
            #parts
            #check
        }
    }
}

pub fn of_enum(Choice { whole, variants }: &Choice) -> TokenStream {
    let Record { ident, name, doc, .. } = whole;
    let path_of = |Record { ident, .. }: &Record| quote!(Self::#ident);
    let paths: Vec<_> = variants.iter().map(path_of).collect();
    let schemas = variants
        .iter()
        .map(|variant| struct_schema(variant, variant_fields(variant), variant.at_defaults(path_of(variant))));
    let parts = part_methods(&paths.iter().cloned().zip(variants).collect::<Vec<_>>());
    let check = check_method(whole, variants);
    let indices = 0..variants.len();
    quote! {
        #[automatically_derived]
        impl derived::Describe for #ident {
            #[inline(never)]
            fn schema() -> derived::Schema {
                derived::Schema::Choice(const {
                    &derived::ChoiceSchema { name: #name, doc: #doc, variants: &[#(#schemas),*] }
                })
            }
            fn variant(&self) -> usize {
                match self {
                    #(#paths { .. } => #indices,)*
                }
            }
            #parts
            #check
        }
    }
}

fn variant_fields(variant: &Record) -> TokenStream {
    match &variant.fields[..] {
        [Field { ty, .. }] if variant.flat => quote!(<#ty as derived::HasFields>::FIELDS),
        fields => {
            let fields = fields.iter().map(field_schema);
            quote!(&[#(#fields),*])
        }
    }
}

fn struct_schema(Record { name, doc, .. }: &Record, fields: TokenStream, default: TokenStream) -> TokenStream {
    quote!(derived::StructSchema { name: #name, doc: #doc, fields: #fields, default: || Box::new(#default) })
}

fn field_schema(field: &Field) -> TokenStream {
    let Field { ty, doc, inherits_range, required, short, .. } = field;
    let name = field.name();
    let min = field.min.clone().unwrap_or(quote!(derived::Allowed::ANY.min));
    let max = field.max.clone().unwrap_or(quote!(derived::Allowed::ANY.max));
    let unit = option(field.unit.as_ref().map(|unit| quote!(derived::Unit::#unit)));
    let asset = option(field.asset.as_ref().map(|kind| quote!(derived::AssetKind::#kind)));
    let even_keys = option(field.even_keys.as_ref().map(|values| quote!(derived::EvenKeys::#values)));
    let max_length = option(field.max_length.as_ref());
    let section = option(field.section.as_ref());
    let is_used = match &field.used_if {
        Some(test) => quote!(|holder| holder.downcast_ref::<Self>().is_none_or(#test)),
        None => quote!(|_| true),
    };
    quote! {
        derived::Field {
            name: #name,
            doc: #doc,
            schema: <#ty as derived::Describe>::schema,
            allowed: derived::Allowed { min: #min, max: #max, unit: #unit },
            inherits_range: #inherits_range,
            max_length: #max_length,
            required: #required,
            short: #short,
            section: #section,
            is_used: #is_used,
            asset: #asset,
            even_keys: #even_keys,
        }
    }
}

/// `part` and `part_mut`, for records that patterns reach by these paths.
fn part_methods(records: &[(TokenStream, &Record)]) -> TokenStream {
    let arms = |method: TokenStream| -> TokenStream {
        let of_record = |(path, record): &(TokenStream, &Record)| -> TokenStream {
            if record.flat {
                return quote!((#path(inner), _) => derived::Describe::#method(inner, index),);
            }
            let arm = |(index, Field { member, .. }): (usize, &Field)| quote!((#path { #member: part, .. }, #index) => Some(part),);
            record.fields.iter().enumerate().map(arm).collect()
        };
        records.iter().map(of_record).collect()
    };
    let [shared, exclusive] = [quote!(part), quote!(part_mut)].map(arms);
    if shared.is_empty() {
        return shared;
    }
    quote! {
        fn part(&self, index: usize) -> Option<&dyn derived::Describe> {
            match (self, index) { #shared _ => None }
        }
        fn part_mut(&mut self, index: usize) -> Option<&mut dyn derived::Describe> {
            match (self, index) { #exclusive _ => None }
        }
    }
}

fn check_method(record: &Record, variants: &[Record]) -> TokenStream {
    let check = record.check.iter();
    // The struct of a flat variant may have a check of its own.
    let flat = variants.iter().filter(|variant| variant.flat).map(|variant| &variant.ident);
    quote! {
        fn check(&self, allowed: derived::Allowed) -> Result<(), derived::InvalidValue> {
            match self {
                #(Self::#flat(inner) => derived::Describe::check(inner, allowed),)*
                _ => derived::check_fields(self, allowed),
            }
            #(.and_then(|()| #check(self)))*
        }
    }
}

fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}
