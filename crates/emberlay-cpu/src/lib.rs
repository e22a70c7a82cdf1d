//! Draws Emberlay's draw lists with no GPU.
