//! Effects that behave like widgets: ordered, clipped, masked, faded and scaled with the UI.
