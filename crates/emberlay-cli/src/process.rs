//! What the process sets up for the system's libraries, before it has a second thread.

/// glibc reserves 64 MiB of address space for each thread that allocates. A software GPU driver starts a dozen, and
/// under `ulimit -v` their 700 MiB would be missing from the budget of a scene.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the allocator can only be set through its C interface")]
pub fn limit_arenas() {
    // SAFETY: the call takes two integers, and is made before there is another thread.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 2) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn limit_arenas() {}

/// Mesa's Vulkan loader layer looks for a Wayland display even for a picture in memory, and libwayland prints an error
/// if `XDG_RUNTIME_DIR` is no full path. No display's socket can lie below this one.
#[expect(unsafe_code, reason = "the libraries read only the environment")]
pub fn quieten_wayland() {
    const NAME: &str = "XDG_RUNTIME_DIR";
    if cfg!(target_os = "linux")
        && std::env::var_os(NAME).is_none_or(|folder| std::path::Path::new(&folder).is_relative())
    {
        // SAFETY: no other thread reads the environment yet.
        unsafe { std::env::set_var(NAME, "/dev/null") };
    }
}
