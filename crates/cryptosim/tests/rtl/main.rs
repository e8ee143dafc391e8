//! The Verilog twins against the models. These tests need the simulators, and fail without them.

mod benches;
mod faults;
mod formats;
mod mutation;
mod registers;
#[path = "../shell.rs"]
mod shell;
mod twin;

use cryptosim::{BigUint, Design, Job, Mode, Variant};
use tempfile::TempDir;

use crate::registers::Simulator;
use crate::twin::{Twin, run, seeded_job};

fn small_cases() -> Vec<(Design, Job)> {
    let job = |modulus: u64, exponent: u32, base: u64| {
        Job::new(modulus.into(), exponent.into(), base.into()).unwrap()
    };
    let ones = (BigUint::from(1u32) << 29u32) - 1u32;
    let mut cases = Vec::new();
    for variant in [Variant::Saggese, Variant::Cilardo] {
        let serial = |k, s| Design::serial(k, s, variant).unwrap();
        cases.extend([
            (serial(4, 4), job(9, 2, 3)),
            (serial(4, 8), job(9, 2, 3)),
            (serial(2, 5), job(3, 0, 2)),
            (serial(13, 16), seeded_job(13, 20, 0)),
            (serial(13, 8), seeded_job(13, 13, 1)),
            (serial(21, 8), seeded_job(21, 9, 2)),
            (serial(29, 4), Job::new(ones.clone(), 45u32.into(), &ones - 2u32).unwrap()),
            (serial(100, 64), seeded_job(90, 5, 3)),
            (serial(192, 65), seeded_job(192, 4, 4)),
        ]);
    }
    for build in [Design::carry_save, Design::systolic] {
        let short = |bits, index| seeded_job(bits, 3, index).with_exponent_bits(3).unwrap();
        cases.extend([
            (build(4).unwrap(), job(9, 2, 3)),
            (build(2).unwrap(), job(3, 0, 2).with_exponent_bits(0).unwrap()),
            (build(12).unwrap(), seeded_job(12, 20, 5)),
            (build(15).unwrap(), seeded_job(15, 15, 6)),
            (build(29).unwrap(), Job::new(ones.clone(), 45u32.into(), &ones - 2u32).unwrap()),
            (build(135).unwrap(), short(135, 7)),
        ]);
    }
    cases.push((Design::carry_save(300).unwrap(), seeded_job(290, 2, 8)));
    cases
}

#[test]
#[ignore = "needs Verilator"]
fn the_twins_are_clean_under_lint() {
    for (design, job) in small_cases() {
        assert_eq!(run(Twin::new(&design, &job).verilator().arg("--lint-only")), "");
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn every_register_agrees_on_every_cycle_under_icarus() {
    registers::compare(Simulator::Icarus, &small_cases());
}

#[test]
#[ignore = "needs Verilator"]
fn every_register_agrees_on_every_cycle_under_verilator() {
    registers::compare(Simulator::Verilator, &small_cases());
}

#[test]
fn the_twins_have_no_register_that_the_models_lack() {
    for (design, job) in small_cases() {
        let simulation = design.load(&job).unwrap();
        let known: Vec<_> = simulation
            .signals()
            .iter()
            .filter_map(|signal| signal.path.rsplit('.').next())
            .collect();
        let declared = registers::declared(&Twin::new(&design, &job).folder);
        assert!(!declared.is_empty());
        for name in declared {
            assert!(known.contains(&name.as_str()), "the {} model has no {name}", design.name());
        }
    }
}

#[test]
#[ignore = "needs Verilator"]
fn result_and_cycles_agree_at_full_size() {
    let designs = [
        Design::serial(1024, 64, Variant::Saggese).unwrap(),
        Design::serial(1024, 256, Variant::Cilardo).unwrap(),
        Design::carry_save(1024).unwrap(),
        Design::systolic(1023).unwrap(),
    ];
    for design in designs {
        let job = seeded_job(design.bits(), design.bits(), 0);
        let (twin, folder) = (Twin::new(&design, &job), TempDir::new().unwrap());
        let output = run(&mut twin.verilate(folder.path())());
        let outcome = design.run(&job, Mode::Step).unwrap();
        assert_eq!(twin.answer(&output), (outcome.raw, outcome.cycles), "{design:?}");
    }
}
