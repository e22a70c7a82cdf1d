//! Picture tests that run on both renderers.
