//! A bound on the depth of expressions. Naga recurses over them, and no guard can catch an overflow of the stack.

/// The most operators that one expression may chain or nest.
pub(super) const MAX_OPERATORS: usize = 1000;

/// The byte at which an expression gets past [`MAX_OPERATORS`].
pub(super) fn too_deep(wgsl: &str) -> Option<usize> {
    let bytes = wgsl.as_bytes();
    // The count outside each open bracket.
    let mut outer = Vec::new();
    let mut operators = 0;
    let mut comments = 0;
    let mut at = 0;
    while operators <= MAX_OPERATORS {
        match bytes.get(at..)? {
            [b'/', b'*', ..] => {
                comments += 1;
                at += 1;
            }
            [b'*', b'/', ..] if comments > 0 => {
                comments -= 1;
                at += 1;
            }
            _ if comments > 0 => {}
            [b'/', b'/', ..] => at += wgsl[at..].find('\n')?,
            [b';' | b'{' | b'}', ..] => {
                operators = 0;
                outer.clear();
            }
            [b',', ..] => operators = outer.last().copied().unwrap_or(0),
            [b'(' | b'[', ..] => {
                operators += 1;
                outer.push(operators);
            }
            [b')' | b']', ..] => operators = outer.pop().unwrap_or(0),
            [b'.', b'0'..=b'9', ..] => {}
            [byte, ..] if b"+-*/%&|^!~.".contains(byte) => operators += 1,
            _ => {}
        }
        at += 1;
    }
    Some(at - 1)
}
