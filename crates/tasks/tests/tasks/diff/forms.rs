//! A verdict does not depend on how the registers are declared, or on the format.

use cryptosim_catalog::{Design, Job, Variant};
use cryptosim_kernel::Signal;
use cryptosim_reference::random::Random;
use fst_writer::{FstFileType, FstInfo, FstSignalType, FstVarDirection, FstVarType};
use num_bigint::BigUint;
use rayon::prelude::*;
use tempfile::TempDir;

use super::compared;
use crate::requests::written;

const CYCLES: usize = 60;

/// A variable, and the bits of a signal that it shows.
struct Variable {
    name: String,
    signal: usize,
    offset: usize,
    width: usize,
}

fn below(random: &mut Random, bound: usize) -> usize {
    random.below(&bound.into()).try_into().unwrap()
}

/// Each register or word whole, in slices or in bits; numbered from 0 or 1, and either way.
fn declare(signals: &[Signal], random: &mut Random) -> Vec<Variable> {
    let mut variables = Vec::new();
    for (signal, it) in signals.iter().enumerate() {
        let words = it.depth.filter(|_| below(random, 3) > 0);
        let bits = words.map_or(it.bits(), |_| it.width);
        let [first_word, first, escapes, ascends] = [(); 4].map(|()| below(random, 2));
        for word in 0..words.unwrap_or(1) {
            let index = words.map_or(String::new(), |_| format!("[{}]", first_word + word));
            let step = [bits, 2 + below(random, bits), 1][below(random, 3)];
            for low in (0..bits).step_by(step) {
                let width = step.min(bits - low);
                let high = low + width - 1;
                let range = match step {
                    1 => format!("[{}]", first + low),
                    _ if ascends == 1 => {
                        format!("[{}:{}]", first + bits - 1 - high, first + bits - 1 - low)
                    }
                    _ => format!("[{}:{}]", first + high, first + low),
                };
                let name = format!("{}{}{index} {range}", ["", "\\"][escapes], it.path);
                let variable = Variable { name, signal, offset: word * bits + low, width };
                variables.insert(below(random, variables.len() + 1), variable);
            }
        }
    }
    variables
}

/// Writes `core.vcd` and `core.fst`.
fn write(folder: &TempDir, variables: &[Variable], cycles: &[Vec<BigUint>]) {
    let info = FstInfo {
        start_time: 0,
        timescale_exponent: -9,
        version: "test".into(),
        date: String::new(),
        file_type: FstFileType::Verilog,
    };
    let file =
        std::io::BufWriter::new(std::fs::File::create(folder.path().join("core.fst")).unwrap());
    let mut header = fst_writer::FstHeaderWriter::new(file, &info).unwrap();
    let (mut vcd, mut nets) = (String::new(), Vec::new());
    for (name, width) in variables.iter().map(|it| (&it.name[..], it.width)).chain([("clk", 1)]) {
        vcd += &format!("$var wire {width} n{} {name} $end\n", nets.len());
        let shape = FstSignalType::bit_vec(width as u32);
        nets.push(
            header.var(name, shape, FstVarType::Wire, FstVarDirection::Implicit, None).unwrap(),
        );
    }
    vcd += "$enddefinitions $end\n";
    let mut fst = header.finish().unwrap();
    for time in 0..2 * cycles.len() {
        fst.time_change(time as u64).unwrap();
        vcd += &format!("#{time}\n");
        let digits = |it: &Variable| -> String {
            let digit = |bit| if cycles[time / 2][it.signal].bit(bit as u64) { '1' } else { '0' };
            (it.offset..it.offset + it.width).rev().map(digit).collect()
        };
        let values = variables.iter().map(digits).enumerate().filter(|_| time % 2 == 0);
        for (net, digits) in values.chain([(variables.len(), (1 - time % 2).to_string())]) {
            fst.signal_change(nets[net], digits.as_bytes()).unwrap();
            vcd += &format!("b{digits} n{net}\n");
        }
    }
    drop(fst.finish().unwrap());
    written(folder, "core.vcd", vcd);
}

#[test]
fn in_every_form_a_right_core_passes_and_one_wrong_bit_is_named() {
    let job = Job::new(3233u32.into(), 17u32.into(), 65u32.into()).unwrap();
    let mut simulation = Design::serial(12, 8, Variant::Saggese).unwrap().load(&job).unwrap();
    let signals = simulation.signals().to_vec();
    let state = |cycle| -> Vec<BigUint> {
        simulation.run_to(cycle as u64);
        signals.iter().map(|it| simulation.read(&it.path).unwrap()).collect()
    };
    let right: Vec<_> = (0..CYCLES).map(state).collect();
    (0..2 * signals.len()).into_par_iter().for_each(|seed| {
        let (folder, mut random) = (TempDir::new().unwrap(), Random::new(1, "forms", seed as u64));
        let variables = declare(&signals, &mut random);
        let reports = |cycles| {
            write(&folder, &variables, cycles);
            ["core.vcd", "core.fst"]
                .map(|name| compared(folder.path().join(name), Some(CYCLES as u64 - 1)).unwrap())
        };
        for report in reports(&right) {
            assert!(report.missing.is_empty() && report.first_mismatch.is_none(), "seed {seed}");
        }
        let (signal, cycle) = (seed % signals.len(), below(&mut random, CYCLES));
        let mut wrong = right.clone();
        wrong[cycle][signal] ^= BigUint::from(1u32) << below(&mut random, signals[signal].bits());
        for first in reports(&wrong).map(|report| report.first_mismatch.unwrap()) {
            assert_eq!(
                (first.cycle, &first.signal),
                (cycle as u64, &signals[signal].path),
                "seed {seed}"
            );
        }
    });
}
