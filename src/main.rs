//! The `phong-lab` command.

fn main() -> std::process::ExitCode {
    phong_lab::run()
}
