//! Commands that test a core: the examples, and the one that was given.

use clap::CommandFactory;
use clap::parser::ValueSource;

use crate::Cli;

pub(crate) const AFTER_HELP: &str = "\
Examples:
  cryptosim test rtl/*.v --top montmul --op montmul
  cryptosim test rtl/*.v --top montmul --op montmul --param WORDS=1..4 --exclude out-of-domain
  cryptosim test rtl/*.v --top rsa --op modexp --write-core rsa.toml
  cryptosim test -f files.f --top field_mul --op modmul --curve 25519 --compare congruent
  cryptosim test --core rsa.toml --time 5m --partial --junit report.xml";

/// The flags that a command which repeats one case leaves out, or gives anew.
pub(super) const NOT_REPEATED: &str = "json parameters time partial fail_fast jobs no_shrink write_core keep force \
    junit deep generator count start seed include operands operands_radix case manners rounds budget \
    exhaustive shard";

/// The words of this command, which has this `name`, without the flags that are `left_out`.
pub(crate) fn command(name: &str, left_out: &str) -> Vec<String> {
    let (cli, mut words) = (Cli::command(), vec!["cryptosim".to_owned(), name.to_owned()]);
    let matches = cli.clone().get_matches();
    let test = cli.find_subcommand(name).zip(matches.subcommand_matches(name));
    let Some((test, matches)) = test else { return words };
    // File lists are read in the order that they are given.
    let mut placed = Vec::new();
    for arg in test.get_arguments() {
        let id = arg.get_id().as_str();
        let is_given = matches.value_source(id) == Some(ValueSource::CommandLine);
        if !is_given || left_out.split_whitespace().any(|it| it == id) {
            continue;
        }
        let mut places =
            matches.indices_of(id).into_iter().flatten().filter(|_| id.ends_with("_list"));
        for values in matches.get_raw_occurrences(id).into_iter().flatten() {
            let values: Vec<_> = values.map(|value| value.to_string_lossy().into_owned()).collect();
            let own = match arg.get_long() {
                None => values,
                Some(long) if !arg.get_action().takes_values() => vec![format!("--{long}")],
                Some(long) => vec![format!("--{long}"), values.join(",")],
            };
            placed.push((places.next().unwrap_or(usize::MAX), own));
        }
    }
    placed.sort_by_key(|it| it.0);
    words.extend(placed.into_iter().flat_map(|it| it.1));
    words
}
