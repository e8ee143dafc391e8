//! The blocks that `rtl --bus` writes, under `test`, under `faults`, and behind their drivers.

mod driver;
mod host;

use serde_json::Value;

use crate::pages::{assert_shows, examples};
use crate::shell::{Shell, assert_contains};
use crate::twin::{rtl_folder, run};

/// A shell whose folder is what `rtl` wrote.
struct Written {
    shell: Shell,
    report: Value,
}

impl Written {
    /// `TOY` in the `flags` is a curve of 16 bits.
    fn new(flags: &str) -> Self {
        let (shell, toy) = (Shell::new(), rtl_folder().join("signatures/curve.toml"));
        let report =
            shell.json(&format!("rtl {} --out .", flags.replace("TOY", toy.to_str().unwrap())));
        Self { shell, report }
    }

    fn sources(&self) -> impl Iterator<Item = &str> {
        self.report["sources"].as_array().unwrap().iter().map(|name| name.as_str().unwrap())
    }
}

/// Between them they have each job, both buses, words on both sides of the bus's, and sizes that fill no word.
const SMALL: [&str; 6] = [
    "--arch dsp --bits 96 --crt --dsps 2 --window 2 --bus axi4-lite",
    "--arch dsp --bits 83 --crt --crt-processors 1 --s 64 --dsps 1 --depth 1 --window 2 --bus apb",
    "--arch dsp --bits 67 --s 9 --dsps 3 --window 2 --cores 3 --bus apb",
    "--arch dsp --bits 489 --op verify --s 32 --bus axi4-lite",
    "--arch pka --curve TOY --op ecdh --dsps 1 --bus axi4-lite",
    "--arch pka --curve TOY --op sign --dsps 18 --bus apb",
];

#[test]
#[ignore = "needs Verilator and gcc"]
fn every_kind_is_clean_under_lint_and_passes_the_test_with_its_disturbances() {
    for flags in SMALL {
        let written = Written::new(flags);
        let (shell, driver) = (&written.shell, written.report["driver"][1].as_str().unwrap());
        assert_eq!(run(shell.tool("verilator --lint-only -Wall").args(written.sources())), "");
        run(shell.tool("gcc -std=c99 -ffreestanding -Wall -Wextra -Wpedantic -Wconversion -Werror -c -o driver.o").arg(driver));
        assert_eq!(run(&mut shell.tool("nm --undefined-only driver.o")), "");
        let verdict = shell.text("test --core core.toml --count 40 --power-up 1");
        assert_contains(&verdict, "resets in mid-job");
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn no_unknown_bit_reaches_the_bus() {
    let Written { shell, .. } = Written::new("--arch dsp --bits 32 --crt --dsps 1 --window 2");
    shell.text("test --core core.toml --count 2 --sim icarus --power-up x --manner polite");
}

/// The page has the counts of longer campaigns.
#[test]
#[ignore = "needs Yosys and Verilator"]
fn no_flip_reveals_a_key_or_accepts_a_forgery() {
    let (shell, mark) = (Shell::new(), Some("test: no_flip_reveals_a_key_or_accepts_a_forgery"));
    let shown = examples("blocks.md").into_iter().find(|it| it.mark.as_deref() == mark).unwrap();
    for session in shown.text["$ cryptosim ".len()..].split("\n$ cryptosim ") {
        let (command, shown) = session.split_once('\n').unwrap();
        assert_shows(shown, &shell.text(command));
    }
    // Late in the check, this flip turns a move of q to a ring into a move to the outputs.
    let flip = "--vector 13 --flip units.each[0].unit.steward.instruction[35]@5323";
    assert_eq!(shell.json(&format!("faults --core toy/core.toml {flip}"))["outcome"], "refused");
    let Written { shell, .. } =
        Written::new("--arch pka --curve TOY --op verify --dsps 4 --bus apb");
    let outcomes = &shell.json("faults --core core.toml --faults 1024")["outcomes"];
    assert!(
        outcomes["accept_forgery"] == 0 && outcomes["refused"].as_u64() > Some(0),
        "{outcomes}"
    );
}
