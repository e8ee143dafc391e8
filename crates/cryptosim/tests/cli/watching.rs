use cryptosim::{BigUint, Design, Job, Variant};
use serde_json::json;
use wellen::simple::Waveform;

use crate::shell::{Shell, TOY, assert_contains, number};

pub(crate) fn open(shell: &Shell, name: &str) -> Waveform {
    let mut wave = wellen::simple::read(shell.path(name)).unwrap();
    let signals: Vec<_> =
        wave.hierarchy().all_vars().map(|var| wave.hierarchy()[var].signal_ref()).collect();
    wave.load_signals(&signals);
    wave
}

fn names(wave: &Waveform) -> Vec<String> {
    wave.hierarchy()
        .all_vars()
        .map(|var| wave.hierarchy()[var].full_name(wave.hierarchy()))
        .collect()
}

fn value_at(wave: &Waveform, path: &str, picoseconds: u64) -> BigUint {
    let hierarchy = wave.hierarchy();
    let variable =
        hierarchy.all_vars().find(|&var| hierarchy[var].full_name(hierarchy) == path).expect(path);
    let signal = wave.get_signal(hierarchy[variable].signal_ref()).unwrap();
    let index = wave.time_table().binary_search(&picoseconds).unwrap();
    let value = signal.get_value_at(&signal.get_offset(index as u32).unwrap(), 0);
    BigUint::parse_bytes(value.to_bit_string().unwrap().as_bytes(), 2).unwrap()
}

/// Every signal of the job in `wave` equals the library's on the given cycles.
fn assert_follows(wave: &Waveform, design: Design, job: &Job, cycles: impl Iterator<Item = u64>) {
    let period = (design.timing().clock().unwrap().1.value * 1e3).round() as u64;
    let top = design.name().replace('-', "_");
    let mut simulation = design.load(job).unwrap();
    for cycle in cycles {
        simulation.run_to(cycle);
        let read = |path: &str| value_at(wave, &format!("{top}.{path}"), cycle * period);
        assert_eq!(read("clk"), 1u32.into());
        assert_eq!(
            value_at(wave, &format!("{top}.clk"), cycle * period + period / 2),
            BigUint::ZERO
        );
        for signal in simulation.signals() {
            let word = |word| read(&format!("{}.w{word}", signal.path)) << (word * signal.width);
            let value =
                signal.depth.map_or_else(|| read(&signal.path), |depth| (0..depth).map(word).sum());
            assert_eq!(value, simulation.read(&signal.path).unwrap(), "{} on {cycle}", signal.path);
        }
    }
}

#[test]
fn both_formats_hold_every_register_on_every_cycle_at_the_real_period() {
    let design = Design::serial(12, 8, Variant::Saggese).unwrap();
    let job = Job::new(3233u32.into(), 17u32.into(), 65u32.into()).unwrap();
    for name in ["out.vcd", "out.fst"] {
        for (flags, cycles) in
            [("", 0..=257), ("--cycles 100..120", 100..=120), ("--cycles 257..", 257..=257)]
        {
            let shell = Shell::new();
            shell.text(&format!("{TOY} --wave {name} {flags}"));
            let wave = open(&shell, name);
            // An FST that starts later opens with unknown values at time 0.
            let edges = wave.time_table().iter().filter(|&&time| time > 0 || flags.is_empty());
            assert_eq!(edges.count(), 2 * cycles.clone().count(), "{name} {flags}");
            assert_follows(&wave, design, &job, cycles);
        }
    }
}

#[test]
fn the_other_designs_have_waveforms_and_traces_too() {
    let job = Job::new(3233u32.into(), 17u32.into(), 65u32.into()).unwrap();
    for (design, last_cycle) in
        [(Design::carry_save(12).unwrap(), 285), (Design::systolic(12).unwrap(), 728)]
    {
        let (shell, run) = (Shell::new(), TOY.replace("serial --s 8", design.name()));
        for name in ["out.vcd", "out.fst"] {
            shell.text(&format!("{run} --wave {name}"));
            assert_follows(&open(&shell, name), design, &job, 0..=last_cycle);
        }
        assert_eq!(
            shell.json(&format!("{run} --trace cycle"))["trace"][last_cycle as usize]["position"],
            "done"
        );
        let products = shell.json(&format!("{run} --trace"))["trace"].take();
        assert_eq!(products.as_array().unwrap().last().unwrap()["p"], "ae6");
        assert_eq!(shell.json(&format!("{run} --trace --mode fast"))["trace"], products);
    }
}

#[test]
fn a_long_fst_is_right_across_its_flushes() {
    let shell = Shell::new();
    let report = shell.json("run --arch serial --op encrypt --exponent-bits 12 --wave out.fst");
    let job = Job::new(number(&report["modulus"]), 7u32.into(), number(&report["runs"][0]["base"]));
    let job = job.unwrap().with_exponent_bits(12).unwrap();
    let design = Design::serial(1024, 64, Variant::Saggese).unwrap();
    assert_follows(&open(&shell, "out.fst"), design, &job, (0..244_965).step_by(4001));
}

#[test]
fn a_filter_takes_paths_scopes_names_and_patterns() {
    let shell = Shell::new();
    shell.text(&format!("{TOY} --wave out.vcd --signals clk,CARRY,serial.z.u.w1,result_*"));
    let expected = ["clk", "result_valid", "result_word", "p.carry", "z.carry", "z.u.w0", "z.u.w1"];
    let (mut found, mut expected) =
        (names(&open(&shell, "out.vcd")), expected.map(|name| format!("serial.{name}")));
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn both_modes_trace_the_same_products() {
    let shell = Shell::new();
    let trace = shell.json(&format!("{TOY} --trace"))["trace"].take();
    // R = 2^14, so the first product makes Z = 65R and P = R, both mod 3233.
    assert_eq!(trace[0], json!({"cycle": 38, "product": 0, "z": "517", "p": "db"}));
    assert_eq!(trace.as_array().unwrap().len(), 7);
    assert_eq!(shell.json(&format!("{TOY} --trace --mode fast"))["trace"], trace);
    assert_contains(&shell.text(&format!("{TOY} --trace")), "cycle product z p\n 38 0 0517 00db\n");
}

#[test]
fn a_trace_per_cycle_shows_the_window_and_the_signals_asked_for() {
    let table =
        Shell::new().text(&format!("{TOY} --trace cycle --cycles 3..4 --signals z.a,state"));
    let rows = "cycle position z.a control.state\n 3 prepare: product 0, word 1 4100 2\n 4 drain: product 0 0041 3\n\n";
    assert_contains(&table, rows);
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_old_file_and_nothing_else() {
    let shell = Shell::new();
    shell.write("out.fst", "old");
    shell.interrupt(2, "run --arch serial --op decrypt --wave out.fst --force");
    assert_eq!(shell.list("."), ["out.fst"]);
    assert_eq!(std::fs::read(shell.path("out.fst")).unwrap(), b"old");
}
