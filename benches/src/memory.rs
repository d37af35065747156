//! The most memory that this process has held.

/// The peak resident set in bytes, if the system says.
#[cfg(target_os = "linux")]
pub fn peak() -> Option<u64> {
    // `getrusage` would also count what the parent held when it started this process.
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<u64>().ok()? * 1024)
}

/// The peak working set in bytes, if the system says.
#[cfg(windows)]
#[expect(unsafe_code, reason = "only a system call gives it")]
pub fn peak() -> Option<u64> {
    /// `PROCESS_MEMORY_COUNTERS`.
    #[repr(C)]
    #[derive(Default)]
    struct Counters {
        size: u32,
        page_faults: u32,
        peak_working_set: usize,
        others: [usize; 7],
    }
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn K32GetProcessMemoryInfo(process: isize, counters: &mut Counters, size: u32) -> i32;
    }
    const THIS_PROCESS: isize = -1;
    let mut counters = Counters::default();
    // SAFETY: the call writes no more than the size that it is given, which is that of `counters`.
    let succeeded = unsafe { K32GetProcessMemoryInfo(THIS_PROCESS, &mut counters, size_of::<Counters>() as u32) != 0 };
    succeeded.then_some(counters.peak_working_set as u64)
}

/// Nothing: this system is not asked.
#[cfg(not(any(target_os = "linux", windows)))]
pub fn peak() -> Option<u64> {
    None
}
