//! Converts Unity prefabs, scenes and packages to Emberlay's effects and scenes.
