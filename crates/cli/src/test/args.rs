//! Commands that test a core: the examples, and the one that was given.

use clap::CommandFactory;
use clap::parser::ValueSource;

use crate::Cli;

pub(crate) const AFTER_HELP: &str = "\
Examples:
  cryptosim test rtl/*.v --top montmul --op montmul
  cryptosim test rtl/*.v --top montmul --op montmul --param WORDS=1..4 --exclude out-of-domain
  cryptosim test rtl/*.v --top rsa --op modexp --write-core rsa.toml
  cryptosim test --core rsa.toml --time 5m --partial --junit report.xml";

/// The flags that a command which repeats one case leaves out, or gives anew.
const NOT_REPEATED: &str = "json parameters time partial fail_fast jobs no_shrink write_core keep force \
    junit deep generator count start seed include operands operands_radix case manners rounds";

/// The words of this command, without [`NOT_REPEATED`].
pub(super) fn command() -> Vec<String> {
    let (cli, mut words) = (Cli::command(), vec!["cryptosim".to_owned(), "test".to_owned()]);
    let matches = cli.clone().get_matches();
    let test = cli.find_subcommand("test").zip(matches.subcommand_matches("test"));
    let Some((test, matches)) = test else { return words };
    for arg in test.get_arguments() {
        let id = arg.get_id().as_str();
        let is_given = matches.value_source(id) == Some(ValueSource::CommandLine);
        if !is_given || NOT_REPEATED.split_whitespace().any(|it| it == id) {
            continue;
        }
        for values in matches.get_raw_occurrences(id).into_iter().flatten() {
            let values: Vec<_> = values.map(|value| value.to_string_lossy().into_owned()).collect();
            match arg.get_long() {
                None => words.extend(values),
                Some(long) if !arg.get_action().takes_values() => words.push(format!("--{long}")),
                Some(long) => words.extend([format!("--{long}"), values.join(",")]),
            }
        }
    }
    words
}
