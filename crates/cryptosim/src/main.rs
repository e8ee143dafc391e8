//! The `cryptosim` command.

fn main() -> std::process::ExitCode {
    cryptosim_cli::main()
}
