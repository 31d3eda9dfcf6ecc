//! The `megaduel` command.

fn main() -> std::process::ExitCode {
    megaduel::main()
}
