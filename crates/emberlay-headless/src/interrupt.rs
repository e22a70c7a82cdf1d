//! Holds back Ctrl-C while files are being put in place.

use std::sync::{
    Arc, LazyLock,
    atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
    low_level::emulate_default_handler,
};

struct Signals {
    act_at_once: Arc<AtomicBool>,
    /// The number of the last signal that came, or 0.
    received: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { act_at_once: Arc::new(true.into()), received: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        // A signal that cannot be caught goes on ending the program at once.
        let _ = flag::register_conditional_default(signal, signals.act_at_once.clone())
            .and_then(|_| flag::register_usize(signal, signals.received.clone(), signal as usize));
    }
    signals
});

/// Does all of `work`, and only then ends the program if it was told to meanwhile.
pub fn uninterrupted<R>(work: impl FnOnce() -> R) -> R {
    SIGNALS.act_at_once.store(false, SeqCst);
    let result = work();
    SIGNALS.act_at_once.store(true, SeqCst);
    if let signal @ 1.. = SIGNALS.received.load(SeqCst) {
        let _ = emulate_default_handler(signal as i32);
    }
    result
}
