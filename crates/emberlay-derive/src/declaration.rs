//! What a declaration and its `#[describe(..)]` attributes say.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{
    Attribute, DataEnum, Error, Expr, ExprRange, Fields, GenericArgument, Ident, Lit, LitStr, Member, Path,
    PathArguments, RangeLimits, Result, Type, meta::ParseNestedMeta,
};

/// A struct, or one variant of an enum.
pub struct Record {
    pub ident: Ident,
    /// The name in files.
    pub name: String,
    pub doc: String,
    pub fields: Vec<Field>,
    pub check: Option<Path>,
    pub short_if: Option<Path>,
    pub setter_prefix: String,
    pub own_new: bool,
    /// Whether this is a variant whose fields are those of the one struct that it holds.
    pub flat: bool,
}

/// An enum.
pub struct Choice {
    /// What is said of the enum as a whole. It has no fields.
    pub whole: Record,
    pub variants: Vec<Record>,
}

pub struct Field {
    pub member: Member,
    pub ty: Type,
    pub doc: String,
    pub default: Option<Expr>,
    pub min: Option<TokenStream>,
    pub max: Option<TokenStream>,
    pub unit: Option<Ident>,
    pub max_length: Option<Expr>,
    pub asset: Option<Ident>,
    pub even_keys: Option<Ident>,
    pub read_as: Option<Type>,
    pub section: Option<LitStr>,
    pub used_if: Option<Expr>,
    pub inherits_range: bool,
    pub required: bool,
    pub short: bool,
}

impl Record {
    pub fn parse(ident: &Ident, attributes: &[Attribute], fields: &Fields) -> Result<Self> {
        let mut record = Self {
            ident: ident.clone(),
            name: ident.to_string().trim_end_matches("Desc").into(),
            doc: doc(attributes),
            fields: fields.iter().zip(fields.members()).map(Field::parse).collect::<Result<_>>()?,
            check: None,
            short_if: None,
            setter_prefix: String::new(),
            own_new: false,
            flat: false,
        };
        for_each_option(attributes, |name, option| {
            match name {
                "name" => record.name = option.value()?.parse::<LitStr>()?.value(),
                "check" => record.check = Some(option.value()?.parse()?),
                "short_if" => record.short_if = Some(option.value()?.parse()?),
                "setter_prefix" => record.setter_prefix = option.value()?.parse::<LitStr>()?.value(),
                "own_new" => record.own_new = true,
                "flat" if record.fields.len() == 1 => record.flat = true,
                _ => return Err(option.error("unknown option: `emberlay::describe` lists those of a type")),
            }
            Ok(())
        })?;
        Ok(record)
    }

    /// `Self { .. }` or `Self::Variant { .. }` with every field at its default.
    pub fn at_defaults(&self, path: TokenStream) -> TokenStream {
        let fields = self.fields.iter().map(|Field { member, default, .. }| match default {
            Some(default) => quote!(#member: #default),
            None => quote!(#member: Default::default()),
        });
        quote!(#path { #(#fields),* })
    }
}

impl Choice {
    pub fn parse(ident: &Ident, attributes: &[Attribute], data: &DataEnum) -> Result<Self> {
        let variants =
            data.variants.iter().map(|variant| Record::parse(&variant.ident, &variant.attrs, &variant.fields));
        Ok(Self { whole: Record::parse(ident, attributes, &Fields::Unit)?, variants: variants.collect::<Result<_>>()? })
    }
}

impl Field {
    fn parse((declared, member): (&syn::Field, Member)) -> Result<Self> {
        let mut field = Self {
            member,
            ty: declared.ty.clone(),
            doc: doc(&declared.attrs),
            default: None,
            min: None,
            max: None,
            unit: None,
            max_length: None,
            asset: None,
            even_keys: None,
            read_as: None,
            section: None,
            used_if: None,
            inherits_range: false,
            required: false,
            short: false,
        };
        for_each_option(&declared.attrs, |name, option| field.parse_option(name, option))?;
        // A path of no stated kind would be missing from the list of files to load.
        if field.asset.is_none() && field.ty.to_token_stream().to_string().contains("AssetPath") {
            return Err(Error::new_spanned(&field.ty, "say what this path names, as in `#[describe(asset = Image)]`"));
        }
        Ok(field)
    }

    fn parse_option(&mut self, name: &str, option: &ParseNestedMeta) -> Result<()> {
        match name {
            "default" => self.default = Some(option.value()?.parse()?),
            "range" => self.set_range(option.value()?.parse()?)?,
            "positive" => self.min = Some(quote!(derived::Allowed::LEAST_POSITIVE)),
            "inherits_range" => self.inherits_range = true,
            "unit" => self.unit = Some(option.value()?.parse()?),
            "max_length" => self.max_length = Some(option.value()?.parse()?),
            "asset" => self.asset = Some(option.value()?.parse()?),
            "even_keys" => self.even_keys = Some(option.value()?.parse()?),
            "read_as" => self.read_as = Some(option.value()?.parse()?),
            "section" => self.section = Some(option.value()?.parse()?),
            "used_if" => self.used_if = Some(option.value()?.parse()?),
            "required" => self.required = true,
            "short" => self.short = true,
            _ => return Err(option.error("unknown option: `emberlay::describe` lists those of a field")),
        }
        Ok(())
    }

    fn set_range(&mut self, range: ExprRange) -> Result<()> {
        if range.end.is_some() && matches!(range.limits, RangeLimits::HalfOpen(_)) {
            return Err(Error::new_spanned(range, "a range includes its end: write `..=`"));
        }
        self.min = range.start.map(|min| quote!((#min) as f32));
        self.max = range.end.map(|max| quote!((#max) as f32));
        Ok(())
    }

    /// The name in files. A tuple's fields have none.
    pub fn name(&self) -> String {
        match &self.member {
            Member::Named(ident) => ident.to_string(),
            Member::Unnamed(_) => String::new(),
        }
    }
}

/// `T`, if the type is `Wrapper<T>`.
pub fn inside<'a>(wrapper: &str, ty: &'a Type) -> Option<&'a Type> {
    let Type::Path(ty) = ty else { return None };
    let last = ty.path.segments.last().filter(|segment| segment.ident == wrapper)?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(inner) => Some(inner),
        _ => None,
    }
}

fn for_each_option(attributes: &[Attribute], mut read: impl FnMut(&str, &ParseNestedMeta) -> Result<()>) -> Result<()> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("describe")).try_for_each(|attribute| {
        attribute.parse_nested_meta(|option| read(&option.path.require_ident()?.to_string(), &option))
    })
}

fn doc(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| {
        let Expr::Lit(text) = &attribute.meta.require_name_value().ok()?.value else { return None };
        let Lit::Str(text) = &text.lit else { return None };
        Some(text.value().trim().to_owned())
    };
    let lines = attributes.iter().filter(|attribute| attribute.path().is_ident("doc")).filter_map(line);
    lines.collect::<Vec<_>>().join("\n")
}
