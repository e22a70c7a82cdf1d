//! The guard around other people's decoders, which a damaged file may make panic.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
};

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// A decoder panicked. Its own message is left out, since that may quote the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the file is damaged, or of a form that its decoder cannot handle")]
pub struct Undecodable;

/// Runs `decode`, and turns its panic into an error. What it was making must then be thrown away.
pub fn decoding<T>(decode: impl FnOnce() -> T) -> Result<T, Undecodable> {
    let was_decoding = IS_DECODING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(was_decoding);
    outcome.map_err(|_| Undecodable)
}

/// Keeps the panics that [`decoding`] catches from being printed. It sets the panic hook, so it is for programs.
pub fn silence_caught_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_DECODING.get() {
            report(panic);
        }
    }));
}
