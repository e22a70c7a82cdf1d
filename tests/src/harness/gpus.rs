//! The adapters that tests draw on, each opened once and with no more than WebGL2's limits.

use std::{
    io::Write,
    sync::{LazyLock, Mutex, PoisonError},
};

use emberlay_wgpu::Offscreen;
use wgpu::Backends;

static ADAPTERS: LazyLock<Vec<wgpu::Adapter>> = LazyLock::new(|| {
    let wanted = if cfg!(target_os = "linux") { &[Backends::VULKAN, Backends::GL][..] } else { &[Backends::PRIMARY] };
    wanted.iter().filter_map(|&backends| adapter(backends)).collect()
});

static GPUS: LazyLock<Vec<Mutex<Offscreen>>> = LazyLock::new(|| ADAPTERS.iter().map(open).map(Mutex::new).collect());

fn adapter(backends: Backends) -> Option<wgpu::Adapter> {
    let found = Offscreen::best_adapter(backends);
    if let Err(error) = &found {
        assert!(std::env::var_os("CI").is_none(), "CI is set, and there is no adapter for {backends:?}: {error}");
        // Not `eprintln`, which the test runner hides.
        let _ = writeln!(
            std::io::stderr(),
            "skipped: the GPU half of each picture test, as there is no adapter for {backends:?}"
        );
    }
    found.ok()
}

fn open(adapter: &wgpu::Adapter) -> Offscreen {
    Offscreen::on_adapter(adapter, wgpu::Limits::downlevel_webgl2_defaults()).unwrap()
}

/// Runs a test on each adapter's shared device.
pub fn for_each_gpu(mut test: impl FnMut(&mut Offscreen)) {
    for gpu in GPUS.iter() {
        test(&mut gpu.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

/// Runs a test on a new device of the first adapter, for one that counts uploads or breaks the device.
pub fn with_own_device(test: impl FnOnce(Offscreen)) {
    if let Some(adapter) = ADAPTERS.first() {
        test(open(adapter));
    }
}
