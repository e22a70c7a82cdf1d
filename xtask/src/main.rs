//! Chores: benchmarks, art and the gallery.

fn main() {}
