//! The `doorwright` program.

fn main() -> std::process::ExitCode {
    doorwright::cli::main()
}
