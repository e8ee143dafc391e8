//! The Verilog twins against the models. These tests need the simulators, and fail without them.

mod benches;
mod block;
mod debugging;
mod deep;
mod deep_faults;
mod engine;
mod faults;
mod formats;
mod gates;
mod interfaces;
mod mutation;
#[path = "../pages.rs"]
mod pages;
mod registers;
#[cfg(unix)]
#[path = "../secrets.rs"]
mod secrets;
#[path = "../shell.rs"]
mod shell;
mod simulation;
mod synthesis;
mod twin;
mod verdicts;

use cryptosim::ecc::{self, Algorithm, Curve};
use cryptosim::{BigUint, Design, Job, Mode, Variant};
use cryptosim_catalog::ecc::host as ecc_host;
use cryptosim_catalog::host;
use cryptosim_ecc::Operands;
use cryptosim_ecc::program::Program;
use cryptosim_reference::random::Random;
use cryptosim_schedule::{Effort, Formula, shortest};
use cryptosim_simulators::Simulator;
use tempfile::TempDir;

use crate::shell::Shell;
use crate::twin::{Twin, run, seeded_job, seeded_multiplication};

/// The program, what a twin needs to keep a register of the model in a memory, and what only a block sets.
const OF_THE_TWIN: [&str; 7] =
    ["is_lone", "rom", "words", "low_bit", "next_word", "next_place", "read_ahead"];

fn small_cases() -> Vec<Twin> {
    let rsa = exponentiations().into_iter().map(|(design, job)| Twin::new(&design, &job));
    let toy = Curve::new("toy", [23, 1, 1, 3, 10, 28, 1u32].map(BigUint::from)).unwrap();
    let job = ecc::Job::multiply(&toy, 30u32.into(), toy.generator().clone()).unwrap();
    let points =
        [(1, Algorithm::Ladder), (2, Algorithm::LimLee)].map(|(multipliers, algorithm)| {
            Twin::on_curve(
                &ecc::Design::new(5, multipliers).unwrap().with_algorithm(algorithm),
                &job,
            )
        });
    rsa.chain(points).chain([exported("ladder", 160, 5), exported("add", 64, 4)]).collect()
}

/// The twin on the file that `schedule --export` writes, with seeded inputs.
fn exported(name: &str, bits: usize, multipliers: usize) -> Twin {
    let shell = Shell::new();
    shell.text(&format!(
        "schedule --formula {name} --bits {bits} --multipliers {multipliers} --export out"
    ));
    let source = cryptosim_data::FORMULAS.iter().find(|formula| formula.0 == name).unwrap().1;
    let config = ecc_host::config(&ecc::Design::new(bits, multipliers).unwrap());
    let formula = Formula::parse(source).unwrap();
    let schedule = shortest(&formula, config.units(), Effort::Full);
    let mut random = Random::new(1, "exported", 0);
    let p = random.odd(bits);
    let inputs = formula.inputs().iter().map(|_| host::to_bits(&random.below(&p))).collect();
    let operands = Operands { modulus: host::to_bits(&p), inputs, scalar: Default::default() };
    Twin::of_program(
        &shell.read("out"),
        Program::of_schedule(config, &formula, &schedule).into(),
        operands,
    )
}

fn exponentiations() -> Vec<(Design, Job)> {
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
    let ring =
        |k, [s, dsps, depth, window]: [usize; 4]| Design::dsp(k, s, dsps, depth, window).unwrap();
    cases.extend([
        (ring(4, [8, 1, 1, 1]), job(9, 2, 3)),
        (ring(2, [8, 3, 2, 2]), job(3, 0, 2)),
        (ring(29, [8, 1, 3, 1]), Job::new(ones.clone(), 45u32.into(), &ones - 2u32).unwrap()),
        (ring(38, [8, 2, 2, 3]), seeded_job(38, 10, 9)),
        (ring(46, [8, 3, 1, 2]), seeded_job(46, 9, 10)),
        (ring(60, [9, 7, 3, 1]), seeded_job(60, 5, 11)),
        (ring(70, [17, 2, 3, 1]), seeded_job(70, 3, 12)),
        (ring(130, [64, 2, 1, 1]), seeded_job(130, 3, 13)),
    ]);
    cases.push((Design::carry_save(300).unwrap(), seeded_job(290, 2, 8)));
    cases
}

#[test]
#[ignore = "needs Verilator"]
fn the_twins_are_clean_under_lint() {
    for twin in small_cases().into_iter().chain(engine::small_cases()) {
        assert_eq!(run(twin.verilator().arg("--lint-only")), "");
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn every_register_agrees_on_every_cycle_under_icarus() {
    registers::compare(Simulator::Icarus, &small_cases(), "");
}

#[test]
#[ignore = "needs Verilator"]
fn every_register_agrees_on_every_cycle_under_verilator() {
    registers::compare(Simulator::Verilator, &small_cases(), "");
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn the_slices_that_are_synthesised_agree_on_every_cycle_too() {
    let mut cases = small_cases();
    cases.retain(|twin| twin.top == "carry_save_rsa");
    registers::compare(Simulator::Icarus, &cases, "`define SYNTHESIS");
}

#[test]
fn the_twins_have_no_register_that_the_models_lack() {
    let twins = Vec::from_iter(small_cases().into_iter().chain(engine::small_cases()));
    for twin in &twins {
        // A register may be there only for some parameters.
        let models = twins.iter().filter(|it| it.top == twin.top).map(|it| (it.model)());
        let paths: Vec<_> = models.flat_map(|model| model.signals().to_vec()).collect();
        let known: Vec<_> =
            paths.iter().filter_map(|it| it.path.rsplit('.').next()).chain(OF_THE_TWIN).collect();
        let declared = registers::declared(&twin.folder);
        assert!(!declared.is_empty());
        for name in declared {
            assert!(known.contains(&name.as_str()), "the model of {} has no {name}", twin.top);
        }
    }
}

#[test]
#[ignore = "needs Verilator"]
fn the_host_reads_the_models_point_after_the_models_cycles() {
    let (design, (_, job)) =
        (ecc::Design::new(160, 2).unwrap(), seeded_multiplication("secp160r1"));
    let (twin, folder) = (Twin::on_curve(&design, &job), TempDir::new().unwrap());
    let outcome = design.run(&job, Mode::Step).unwrap();
    let (x, y) = outcome.result.coordinates().unwrap();
    assert_eq!(
        twin.answer(&run(&mut twin.verilate(folder.path())())),
        (x + (y << 160u32), outcome.precompute_cycles + outcome.cycles)
    );
}
