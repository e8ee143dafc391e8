//! `cryptosim completions`.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::console::Console;

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

const AFTER_HELP: &str = "\
Examples:
  source <(cryptosim completions bash)
  cryptosim completions fish > ~/.config/fish/completions/cryptosim.fish";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "cryptosim", &mut script);
    let script = String::from_utf8(script)?;
    console.show(&serde_json::json!({ "script": script }), |_| script.trim_end().to_owned())
}
