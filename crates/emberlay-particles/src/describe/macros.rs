/// Defines a part of an effect file. Each field is stated once, as `name: Type = default => rule`, and gets its
/// default, a builder method, validation, and a saved form that leaves it out when it is at its default.
macro_rules! description {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $(
                $(#[doc = $doc:literal])+ $(#[serde($($reading:tt)+)])?
                $field:ident: $type:ident$(<$inner:ty>)? = $default:expr $(=> $rule:expr)?,
            )+
        }
    ) => {
        #[derive(Clone, Debug, PartialEq, serde::Deserialize)]
        $(#[$attribute])*
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $doc])+ $(#[serde($($reading)+)])? pub $field: $type$(<$inner>)?,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl $name {
            /// Every field at its default.
            pub fn new() -> Self {
                Self::default()
            }

            $(setter!($(#[doc = $doc])+ $field: $type$(<$inner>)?);)+
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeStruct;
                let default = Self::default();
                let count = 0 $(+ usize::from(self.$field != default.$field))+;
                let mut fields = serializer.serialize_struct(stringify!($name).trim_end_matches("Desc"), count)?;
                $(if self.$field != default.$field {
                    fields.serialize_field(stringify!($field), &self.$field)?;
                })+
                fields.end()
            }
        }

        impl $crate::describe::Check for $name {
            fn check(&self, _: $crate::describe::Rule) -> Result<(), $crate::InvalidEffect> {
                $(
                    let rule = [$($rule,)? $crate::describe::Rule::ANY][0];
                    self.$field.check(rule).map_err(|error| error.within(stringify!($field)))?;
                )+
                Ok(())
            }
        }
    };
}

macro_rules! setter {
    ($(#[$doc:meta])+ $field:ident: f32) => {
        setter!($(#[$doc])+ $field($field: f32) = $field);
    };
    ($(#[$doc:meta])+ $field:ident: u32) => {
        setter!($(#[$doc])+ $field($field: u32) = $field);
    };
    ($(#[$doc:meta])+ $field:ident: Option<$inner:ty>) => {
        setter!($(#[$doc])+ $field($field: impl Into<$inner>) = Some($field.into()));
    };
    ($(#[$doc:meta])+ $field:ident: Vec<$inner:ty>) => {
        setter!(
            $(#[$doc])+
            $field($field: impl IntoIterator<Item: Into<$inner>>) = $field.into_iter().map(Into::into).collect()
        );
    };
    ($(#[$doc:meta])+ $field:ident: $type:ty) => {
        setter!($(#[$doc])+ $field($field: impl Into<$type>) = $field.into());
    };
    ($(#[$doc:meta])+ $field:ident($argument:ident: $type:ty) = $value:expr) => {
        $(#[$doc])+
        #[must_use]
        pub fn $field(mut self, $argument: $type) -> Self {
            self.$field = $value;
            self
        }
    };
}

/// Defines a choice between named options. The first is the default.
macro_rules! choice {
    (
        $(#[doc = $doc:literal])+
        pub enum $name:ident {
            $(#[doc = $first_doc:literal])+ $first:ident,
            $($(#[doc = $option_doc:literal])+ $option:ident,)+
        }
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = $first_doc])+
            #[default]
            $first,
            $($(#[doc = $option_doc])+ $option,)+
        }

        impl $crate::describe::Check for $name {}
    };
}
