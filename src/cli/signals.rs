//! Removing unfinished files when the program is told to end.

use crate::write::discard_drafts;

/// The exit code of a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// If this cannot be arranged, a signal still leaves the destination as it was.
#[cfg(unix)]
pub fn tidy_up_before_ending() {
    use signal_hook::consts::{
        SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU,
    };

    let ending = [SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2];
    let heeded = ending.into_iter().filter(|&signal| !is_ignored(signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(heeded.chain([SIGINT])) else {
        return;
    };
    std::thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        let _held = discard_drafts();
        if signal != SIGINT {
            // So that whoever sent it sees the program end by that signal.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        std::process::exit(INTERRUPTED);
    });
}

/// A write past `ulimit -f` then fails like any other, instead of ending the program.
pub fn survive_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::new(std::sync::atomic::AtomicBool::default()),
    );
}

/// As SIGHUP is under `nohup`, where the export has to go on.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
pub fn tidy_up_before_ending() {
    let _ = ctrlc::set_handler(|| {
        let _held = discard_drafts();
        std::process::exit(INTERRUPTED);
    });
}
