//! Turns bytes into Emberlay's effects, images and models.
