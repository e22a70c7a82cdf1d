//! Errors, as the window words them.

use std::fmt::Display;

use emberlay_assets::Location;

/// The most characters of a message that are shown.
const MAX_MESSAGE_CHARS: usize = 600;

pub struct Problem {
    pub message: String,
    /// The file, line and column.
    pub place: Option<String>,
    /// The line at fault, if its text is known.
    pub location: Option<Location>,
}

impl Problem {
    pub fn new(message: impl Display) -> Self {
        let mut message = format!("{message:#}");
        if let Some((end, _)) = message.char_indices().nth(MAX_MESSAGE_CHARS) {
            message.replace_range(end.., "…");
        }
        Self { message, place: None, location: None }
    }

    pub fn in_file(message: impl Display, file_name: &str, at: &Location) -> Self {
        Self {
            place: Some(format!("{file_name}:{}:{}", at.line, at.column)),
            location: Some(at.clone()).filter(|at| !at.excerpt.is_empty()),
            ..Self::new(message)
        }
    }
}
