//! The `mojiscope` program.

fn main() -> std::process::ExitCode {
    mojiscope::run()
}
