//! Whether a text's brackets and quotes pair up. Where they do not, the parser stumbles over something else.

use super::{
    explain::Fault,
    outline::{Token, tokens},
};

/// The first bracket or quote without its partner.
pub(super) fn unpaired(text: &str) -> Option<Fault> {
    let fault = |token: Token, message| Some(Fault { span: token.span(), field: String::new(), message });
    let is_text = |token: &Token| token.text.starts_with('"');
    let last = tokens(text).last()?;
    if is_text(&last) && (last.text.len() == 1 || !last.text.ends_with('"')) {
        // From the missing quote on, what lies between texts is taken for text.
        let runs_on = |token: &Token| token.text.contains('\n') || token.text.trim_end_matches('"').ends_with(": ");
        let first = tokens(text).filter(is_text).find(runs_on).unwrap_or(last);
        return fault(first, "the text has no closing quote".into());
    }
    let partner = |open: Token| match open.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    };
    let line = |token: Token| text[..token.start].matches('\n').count() + 1;
    let mut open = Vec::new();
    for token in tokens(text) {
        if token.opens() {
            open.push(token);
        } else if token.closes() {
            let cause = match open.pop() {
                Some(start) if partner(start) == token.text => continue,
                Some(start) => format!("does not close the `{}` of line {}", start.text, line(start)),
                None => "closes nothing".into(),
            };
            return fault(token, format!("this `{}` {cause}: a bracket is missing, or one too many", token.text));
        }
    }
    let start = open.pop()?;
    let opening = start.text;
    let closing = partner(start);
    let line = line(start);
    let advice = format!("it is cut short, or a `{closing}` is missing");
    fault(last, format!("the file ends before the `{opening}` of line {line} is closed: {advice}"))
}
