//! Cores as gates: that they are the same cores, and what `mutate`, `faults` and `leakage` make of them.

mod agreement;
mod faults;
mod leakage;
mod mutate;
mod refusals;

use crate::pages::{assert_shows, examples};
use crate::shell::Shell;
use crate::verdicts::{beside, replace};

const TUTORIAL: &str = "montmul.v --top montmul --op montmul";

/// A shell with all the examples, and the tutorial's core mended beside them.
fn mended() -> Shell {
    let shell = beside("");
    shell.write("montmul.v", shell.read("tutorial/montmul.v"));
    replace(
        &shell,
        "montmul.v",
        "t_word < n_word;",
        "t_word < n_word || t_word == n_word && borrow;",
    );
    shell
}

#[test]
#[ignore = "needs Yosys and Verilator"]
fn the_commands_on_gates_print_what_their_pages_show() {
    let (shell, mark) = (mended(), Some("test: the_commands_on_gates_print_what_their_pages_show"));
    let blocks = ["mutate.md", "faults.md", "leakage.md", "pka.md"].into_iter().flat_map(examples);
    let blocks = Vec::from_iter(blocks.filter(|it| it.mark.as_deref() == mark));
    assert!(blocks.len() >= 4);
    for block in blocks {
        let (command, shown) = block.text["$ cryptosim ".len()..].split_once('\n').unwrap();
        assert_shows(shown, &shell.text(&command.replace('\'', "")));
    }
}
