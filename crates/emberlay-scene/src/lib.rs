//! Scene files for Emberlay: a small retained tree with layout and text.
