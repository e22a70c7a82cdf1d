//! Keeps the program's address space close to the memory that it uses.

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
