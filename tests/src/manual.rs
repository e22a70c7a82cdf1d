//! The manual's pages, whose Rust snippets run as doctests.
#![cfg(doctest)]

macro_rules! pages {
    ($($page:ident)*) => {
        $(
            #[doc = include_str!(concat!("../../docs/", stringify!($page), ".md"))]
            mod $page {}
        )*
    };
}

pages!(recipes embedding looks masks materials lines playing models scenes motion widgets effects);
