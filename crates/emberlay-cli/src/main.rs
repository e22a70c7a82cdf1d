//! The `emberlay` program.

fn main() {}
