//! The mutation score: which planted faults do directed vectors expose, and which do random ones?

use crate::benches::{MONTMUL_SET, compile};
use crate::faults::{self, Fault};
use crate::registers::Simulator;
use crate::shell::{Shell, assert_contains, manual};
use crate::twin::{rtl_folder, run};

/// Checks that the directed vectors expose every fault, and that the manual's row is true.
fn assert_score(
    core: &str,
    bench: &str,
    parameters: &[(&str, usize)],
    set: &str,
    faults: &[Fault],
) {
    let shell = Shell::new();
    let directed =
        shell.vectors(set).iter().filter(|vector| vector["tags"][0] == "directed").count();
    let mut parameters = parameters.to_vec();
    parameters.extend((bench == "montmul_tb").then_some(("COUNT", directed)));
    faults::plant(faults, &rtl_folder().join(core), &shell.path("faulty"));
    let source = rtl_folder().join(format!("benches/{bench}.v"));
    let simulate =
        compile(&shell, Simulator::Verilator, (bench, &source), &shell.path("faulty"), &parameters);

    let survivors = |origin: &str| {
        shell.vectors(&format!("{set} --include {origin} --count {directed}"));
        assert_contains(&run(&mut shell.tool(simulate)), "PASS");
        let survives = |number: usize| {
            let output = shell.tool(&format!("{simulate} +stop +fault={number}")).output().unwrap();
            let log = String::from_utf8_lossy(&output.stdout);
            assert_ne!(log.contains("PASS"), log.contains("FAIL"), "{log}");
            log.contains("PASS")
        };
        faults
            .iter()
            .zip(1..)
            .filter(|&(_, number)| survives(number))
            .map(|(fault, _)| fault.what)
            .collect::<Vec<_>>()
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
    let set = "--arch serial --s 32 --op modexp --bits 125 --format lines";
    assert_score("serial", "modexp_tb", &[("K", 125), ("S", 32)], set, faults::SERIAL);
}

#[test]
#[ignore = "needs Verilator"]
fn directed_vectors_expose_every_fault_in_the_multiplier() {
    assert_score("montmul", "montmul_tb", &[], MONTMUL_SET, faults::MONTMUL);
}
