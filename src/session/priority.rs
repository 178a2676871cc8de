//! Lets the window have the processor before the work behind it does.

/// Lowers the priority of this thread and of the threads that it goes on to start, a software
/// driver's among them. Only Linux has a priority for each thread that is inherited like that.
pub fn give_way() {
    // A refusal only means that frames compete with stepping on equal terms.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(12);
}
