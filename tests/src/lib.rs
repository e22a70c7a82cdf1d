//! Picture tests, in one binary. Each runs on the CPU renderer and on wgpu over Vulkan and GL.
#![cfg(test)]

mod drawing;
mod harness;
