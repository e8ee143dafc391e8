//! The mutation score: which planted faults do directed vectors expose, and which do random ones?

use crate::faults::{self, PlantedFault};
use crate::shell::{Shell, manual};
use crate::twin::rtl_folder;

/// Checks that generator 1's directed vectors expose every fault, and that the manual's row is true.
fn assert_score(folder: &str, core: &str, set: &str, faults: &[PlantedFault]) {
    let shell = Shell::new();
    let set = format!("{set} --generator 1");
    let directed =
        shell.vectors(&set).iter().filter(|vector| vector["tags"][0] == "directed").count();
    faults::plant(faults, &rtl_folder().join(folder), &shell.path("faulty"));
    let survivors = |origin: &str| {
        let test = format!("{core} {set} --include {origin} --count {directed}");
        faults::survivors(&shell, &test, faults)
    };
    assert_eq!(survivors("directed"), [""; 0]);
    let (planted, missed) = (faults.len(), survivors("random"));
    let row = format!("| {directed} | {planted} | {planted} | {} |", planted - missed.len());
    assert!(
        manual("vectors.md").contains(&row),
        "the manual lacks {row}; random vectors miss {missed:#?}"
    );
}

#[test]
#[ignore = "needs Verilator"]
fn directed_vectors_expose_every_fault_in_the_twin() {
    let core = "--core faulty/serial_rsa.toml --param K=125 --param S=32 --param E_BITS=189 --timeout 200000";
    assert_score("serial", core, "--arch serial --s 32 --op modexp --bits 125", faults::SERIAL);
}

#[test]
#[ignore = "needs Verilator"]
fn directed_vectors_expose_every_fault_in_the_multiplier() {
    let set = "--op montmul --bits 128 --word-bits 32 --r-bits 128";
    assert_score("montmul", "faulty/word_montmul.v --top word_montmul", set, faults::MONTMUL);
}
