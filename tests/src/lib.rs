//! Picture tests, in one binary. Each runs on the CPU renderer and on wgpu over Vulkan and GL.
#![cfg(any(test, doctest))]

mod calls;
mod clips;
mod drawing;
mod effects;
mod harness;
mod hosting;
mod layers;
mod lines;
mod looks;
mod manual;
mod masks;
mod materials;
mod memory;
mod models;
mod order;
mod properties;
mod readme;
mod recordings;
mod sampling;
mod seams;
mod uploads;
