fn main() -> std::process::ExitCode {
    mojiscope::run()
}
