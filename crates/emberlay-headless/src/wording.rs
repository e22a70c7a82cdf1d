//! Pieces of messages that the terminal and the window share.

/// A number with its noun: `1 particle`, `12,500 particles`, `2 passes`.
pub fn count(number: usize, noun: &str) -> String {
    let mut digits = number.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    let plural = match number {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{digits} {noun}{plural}")
}

/// Text without control characters, with which a file's name could steer the terminal or break a line.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_have_separators_and_plurals() {
        let counts = [0, 1, 999, 1000, 1_234_567].map(|number| count(number, "file"));
        assert_eq!(counts, ["0 files", "1 file", "999 files", "1,000 files", "1,234,567 files"]);
        assert_eq!(count(2, "pass"), "2 passes");
    }
}
