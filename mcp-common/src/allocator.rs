//! Makes glibc give memory back, since a server stays resident for days.
//!
//! By default each thread has a heap of its own, and after one large buffer is freed, such as a chart's or a law's,
//! later ones come from those heaps and stay there. A cache of 16 MB then costs over 60 MB.

/// Call it before any thread is started.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "glibc's settings have no safe interface")]
pub(crate) fn return_freed_memory() {
    /// glibc's own starting value. Setting it stops it from growing.
    const OWN_MAPPING_FROM_BYTES: libc::c_int = 128 * 1024;
    // SAFETY: `mallopt` takes no pointer, and no other thread is running.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, OWN_MAPPING_FROM_BYTES);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) fn return_freed_memory() {}

/// By itself glibc gives back only the end of the heap, which one small value in use can pin.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "glibc's trimming has no safe interface")]
pub(crate) fn release_free_pages() {
    // SAFETY: `malloc_trim` takes no pointer, and locks the heap itself.
    unsafe { libc::malloc_trim(0) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) fn release_free_pages() {}
