//! Lets the window have the processor before the work behind it does.

/// Lowers the priority of this thread and of the threads that it goes on to start, a software
/// driver's among them. Only Linux has a priority for each thread that is inherited like that.
pub fn give_way() {
    // A refusal only means that frames compete with stepping on equal terms.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(12);
}

/// Waits for `work`, which runs on a thread that gives way. For a caller that draws frames, as the
/// threads that an engine starts for itself would otherwise have the caller's priority.
pub fn giving_way<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let lowered = || {
        give_way();
        work()
    };
    std::thread::scope(|scope| scope.spawn(lowered).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
