//! Gates against a simulator on the same RTL, against the models, and against Icarus on the same gates.

use std::fs::File;

use clap::{Args, Command, FromArgMatches};
use cryptosim::{Design, Job as Exponentiation, Variant};
use cryptosim_bench::{Instance, Language, PowerUp, Report, Timed};
use cryptosim_catalog::Run;
use cryptosim_faults::Mutant;
use cryptosim_gates::{Activity, Counter, Damage, Instruments, Script, Seat, StateBit};
use cryptosim_kernel::Meter;
use cryptosim_ops::Field;
use cryptosim_reference::random::Random;
use cryptosim_tasks::test::Request;
use cryptosim_tasks::test::rig::{self, Rig};
use cryptosim_trial::Job;

use crate::shell::Shell;
use crate::twin::{rtl_folder, run};

/// Every Verilog core of `examples/rtl`. Icarus reads neither interfaces nor structs that are not packed.
const CORES: &str = "
    @tutorial/montmul.v --top montmul --op montmul --param W=16 --param WORDS=1
    @montmul/word_montmul.v --top word_montmul --op montmul
    @arithmetic/barrett_modmul.v --top barrett_modmul --op modmul --exclude modulus-short
    @arithmetic/binary_modinv.v --top binary_modinv --op modinv
    @arithmetic/solinas_modmul.v --top solinas_modmul --op modmul --curve P-256
    @arithmetic/unrolled_montmul.v --top unrolled_montmul --op montmul
    --core @styles/axi_modmul.toml
    --core @styles/bus_modexp.toml
    --core @styles/memory_modsub.toml
    --core @styles/pipeline_montmul.toml
    --core @styles/stream_modadd.toml
    @styles/shift_modmul.v --top shift_modmul --op modmul
    --core @buses/axi_stream.toml
    --core @buses/buses.toml --top apb
    --core @buses/buses.toml --top ahb
    --core @buses/buses.toml --top wishbone
    --core @buses/buses.toml --top pipelined_wishbone
    --core @buses/buses.toml --top tlul
    --core @forms/signed_montred.toml
    @forms/edwards_add.v --top edwards_add --op point-add --curve ed25519
    @forms/jacobian_double.v --top jacobian_double --op point-double --curve bn254 --coordinates jacobian --montgomery all
    --core @ports/two_clocks.toml
    --core @ports/interfaces.toml --sim verilator
    @ports/structs.sv --top structs --op modadd --sim verilator
    @signatures/verifier.v --top verifier --op ecdsa-verify --curve @signatures/curve.toml
    @signatures/signer.v --top signer --op ecdsa-sign --curve @signatures/curve.toml
    --core @signatures/crt_signer.toml
    --arch serial --bits 16 --s 8
    --arch serial --bits 13 --s 16 --variant cilardo
    --arch carry-save --bits 16
    --arch systolic --bits 15
    --arch dsp --bits 32 --s 8 --dsps 2
    --arch ecc --curve @signatures/curve.toml";

/// What `work` makes of the core of these `flags`, with Icarus unless they name another simulator.
fn on_gates<T>(flags: &str, work: impl FnOnce(&Rig<'_>) -> T) -> T {
    let folder = format!("{}/", rtl_folder().display());
    let words =
        ["test", "--count", "8", "--sim", "icarus"].into_iter().chain(flags.split_whitespace());
    let command = Request::augment_args(Command::new("test")).args_override_self(true);
    let request = Request::from_arg_matches(
        &command.get_matches_from(words.map(|it| it.replace('@', &folder))),
    );
    rig::open(&request.unwrap(), &mut (), |rig, _| Ok(work(&rig)))
        .unwrap_or_else(|error| panic!("{flags}: {error}"))
}

/// Up to so many jobs on uniform vectors. All but the first are disturbed.
fn jobs(rig: &Rig<'_>, count: usize) -> Vec<Job> {
    let (trial, set) = (rig.harness.trial, rig.plan.clone().construct(&mut ()).unwrap());
    let vectors = Vec::from_iter(trial.probes().map(|it| it.0.clone()));
    [vectors[0].clone().into()]
        .into_iter()
        .chain(trial.kept_jobs(&set, &vectors))
        .take(count)
        .collect()
}

/// All that two states can show of some replies.
fn plain(replies: &[Timed]) -> Vec<String> {
    replies.iter().map(|it| format!("{:?} in {} clocks", it.reply, it.clocks)).collect()
}

#[test]
#[ignore = "needs Yosys, Icarus Verilog and Verilator"]
fn every_twin_and_example_gives_the_simulators_results_and_cycles() {
    for flags in CORES.trim().lines() {
        on_gates(flags, |rig| {
            let (harness, usual) = (rig.harness, rig.harness.trial.pace().usual as usize);
            let jobs = jobs(
                rig,
                (20_000 / usual).min(400_000_000 / usual / rig.subject.gates).clamp(2, 90),
            );
            // Lanes with other jobs make the benches diverge.
            let script = |jobs: &[Job]| harness.script(jobs.to_vec(), PowerUp::Zeros).unwrap();
            let scripts = Vec::from_iter(jobs.chunks(jobs.len().div_ceil(3)).map(script));
            for (script, own) in scripts.iter().zip(harness.prove(&scripts, &[]).unwrap().replies) {
                assert_eq!(
                    plain(&own),
                    plain(&harness.trial.replay(&script.jobs, PowerUp::Zeros).unwrap()),
                    "{flags}"
                );
            }
        });
    }
}

#[test]
#[ignore = "needs Yosys and Icarus Verilog"]
fn the_registers_of_the_twins_toggle_as_those_of_the_models_do() {
    for (flags, design, least) in [
        ("--arch serial --bits 29 --s 8", Design::serial(29, 8, Variant::Saggese), 20),
        ("--arch carry-save --bits 16", Design::carry_save(16), 10),
        ("--arch systolic --bits 15", Design::systolic(15), 10),
        (
            "--arch dsp --bits 32 --s 8 --dsps 2 --depth 3 --window 1",
            Design::dsp(32, 8, 2, 3, 1),
            20,
        ),
    ] {
        on_gates(flags, |rig| {
            let (harness, registers) = (rig.harness, &rig.harness.netlist.registers);
            let scripts = [harness.script(jobs(rig, 1), PowerUp::Zeros).unwrap()];
            let value = |field| scripts[0].jobs[0].vector.values[&field].clone();
            let job = Exponentiation::new(
                value(Field::Modulus),
                value(Field::Exponent),
                value(Field::Base),
            )
            .unwrap();
            let job =
                job.with_exponent_bits(value(Field::ExponentBits).try_into().unwrap()).unwrap();
            let mut model =
                cryptosim_catalog::Exponentiation::new(&design.unwrap(), &job).unwrap().model();
            let shared = registers.iter().enumerate().filter_map(|(place, it)| {
                let signal = model
                    .find(&it.signal.path)
                    .filter(|&own| model.signals()[own].bits() == it.bits.len());
                Some((place, signal?))
            });
            let shared = Vec::from_iter(shared);
            assert!(shared.len() >= least, "{flags}: {}", shared.len());
            let mut meter = Meter::new(&*model, shared.iter().map(|it| it.1).zip(1..));

            let start = harness.prove(&scripts, &[]).unwrap().starts[0];
            let mut crowd = harness.crowd_with(
                &[(&scripts[0]).into()],
                Instruments { activity: Activity::Registers, ..Default::default() },
            );
            while !model.is_done() {
                let (mut counters, mut due) =
                    (vec![Counter::default(); registers.len()], Vec::new());
                crowd.clock();
                crowd.circuit().count_toggles(&mut counters, &mut Counter::default());
                meter.run(&mut *model, (crowd.clocks() > start).into(), &mut due);
                for (&(place, _), &due) in shared.iter().zip(due.iter().skip(1)) {
                    let (name, cycle) = (&registers[place].signal.path, model.cycles().total());
                    assert_eq!(
                        counters[place].counts()[0],
                        u64::from(due),
                        "{flags}: {name} on cycle {cycle}"
                    );
                }
            }
        });
    }
}

/// The replies of the gates with this `damage` under Icarus, in the bench that `test` would build.
fn under_icarus(rig: &Rig<'_>, script: &Script, damage: Damage) -> Vec<Timed> {
    let (shell, trial, top) = (Shell::new(), rig.harness.trial, rig.subject.setup.top.clone());
    let (bench, (edition, other_tops, parameters)) = (trial.bench(), Default::default());
    shell.write("gates.v", rig.harness.netlist.verilog(&top, damage));
    shell.write(
        "bench.v",
        bench.source(
            &Instance { top, language: Language::Verilog, edition, other_tops, parameters },
            trial.pace(),
        ),
    );
    let lines =
        script.jobs.iter().map(|it| bench.job_lines(&it.vector, it.manner, trial.idle()).unwrap());
    shell.write("jobs.txt", bench.idle_line(trial.idle()).unwrap() + &String::from_iter(lines));
    run(&mut shell.tool("iverilog -g2012 -o gates bench.v gates.v"));
    let settings = bench.settings(trial.pace(), Some(script.jobs.len()));
    let mut command = shell.tool("vvp -n gates");
    command.args(settings.iter().map(|it| format!("+{}={}", it.name, it.value)));
    let said = run(command.stdin(File::open(shell.path("jobs.txt")).unwrap()));
    let reports = said.lines().filter_map(|line| Report::parse(line, bench, trial.pace()));
    reports
        .filter_map(|it| if let Report::Reply(timed) = it { Some(timed) } else { None })
        .collect()
}

#[test]
#[ignore = "needs Yosys and Icarus Verilog"]
fn mutants_and_flips_that_are_written_out_do_the_same_under_icarus() {
    const SAMPLE: usize = 16;
    let cores = [
        "@tutorial/montmul.v --top montmul --op montmul --param W=12 --param WORDS=1",
        "--core @styles/stream_modadd.toml",
        "--core @styles/memory_modsub.toml",
        "--core @buses/buses.toml --top ahb",
        "--arch serial --bits 5 --s 4 --exponent-bits 3",
    ];
    for flags in cores {
        on_gates(&format!("{flags} --timeout 400"), |rig| {
            let (harness, mut random) = (rig.harness, Random::new(1, "flips", 0));
            let script = &harness.script(jobs(rig, 4), PowerUp::Zeros).unwrap();
            let mutants =
                Mutant::sample(harness.netlist, SAMPLE, 1).into_iter().map(|it| Some(it.stuck));
            let seats = Vec::from_iter(
                mutants.chain([None; SAMPLE + 1]).map(|stuck| Seat { script, stuck }),
            );
            let flips = Vec::from_iter((0..SAMPLE).map(|_| {
                let register = random.index(harness.netlist.registers.len());
                let bits = &harness.netlist.registers[register].bits;
                (
                    StateBit { register, bit: bits[random.index(bits.len())] },
                    random.index(harness.trial.pace().usual as usize) as u64,
                )
            }));

            let (mut crowd, mut replies) = (harness.crowd(&seats), vec![Vec::new(); seats.len()]);
            while crowd.live().any() {
                for (lane, &(bit, cycle)) in (SAMPLE..).zip(&flips) {
                    if cycle == crowd.clocks() {
                        crowd.circuit().flip(bit, lane);
                    }
                }
                crowd.clock();
                crowd.answers(|answer| {
                    answer.lanes.iter().for_each(|lane| replies[lane].push(answer.timed.clone()));
                    true
                });
            }
            let flipped =
                flips.iter().map(|&(bit, cycle)| Damage::Flip(bit, crowd.reset_clocks + cycle));
            let damages = seats
                .iter()
                .filter_map(|it| it.stuck.map(Damage::Stuck))
                .chain(flipped)
                .chain([Damage::None]);
            for (damage, own) in damages.zip(&replies) {
                assert_eq!(
                    plain(own),
                    plain(&under_icarus(rig, script, damage)),
                    "{flags}: {damage:?}"
                );
            }
            for faulty in replies.chunks_exact(SAMPLE) {
                assert!(
                    faulty.iter().any(|it| plain(it) != plain(&replies[2 * SAMPLE])),
                    "{flags}"
                );
            }
        });
    }
}
