//! Scene files for Emberlay: a small retained tree with layout and text.

#![expect(dead_code, reason = "the tree that plays descriptions uses the rest")]

pub mod desc;
