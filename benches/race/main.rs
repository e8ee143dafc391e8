//! Races cryptosim against Verilator, GMP and num-bigint, and holds commands to their limits.
//!
//! `cargo bench --bench race [WORD]...` needs Verilator, gcc, g++, GNU time and Python with gmpy2.
#![allow(clippy::print_stdout)]

mod answers;
mod commands;
mod cycles;
mod debugging;
mod gates;
mod measure;
#[path = "../../crates/cryptosim/tests/rtl/twin.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod twin;

use std::cell::LazyCell;
use std::process::ExitCode;

use cryptosim::{Design, Variant, ecc};
use cryptosim_kernel::Isa;

use crate::answers::{
    engine_against_bare, fast_against_modpow, fast_p256_against_modpow, vectors_against_gmp,
};
use crate::commands::{
    batch_time, check_memory, deep_set, every_pair, million_results, peak_memory,
};
use crate::cycles::Entry;
use crate::debugging::{diff_against_dumping, lockstep_against_verilator, test_against_loop};
use crate::measure::Verdict;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let mut missed = false;
    let mut heat = |name: &str, measure: &dyn Fn() -> Verdict| {
        if words.is_empty() || words.iter().any(|word| name.contains(word)) {
            let (figures, met) = measure();
            println!("{name:<34}{figures}{}", if met { "" } else { "  MISSED" });
            missed |= !met;
        }
    };
    let serial = |word_bits| Design::serial(1024, word_bits, Variant::Saggese).unwrap();
    for (s, unwatched) in [(32, 5.0), (64, 12.0), (256, 3.0)] {
        let flags = &format!("--arch serial --s {s}");
        let entry = Entry { flags, unwatched, watched: 5.0, probe: "z.sum" };
        heat(&format!("step serial S={s}"), &|| cycles::exponentiator(&entry, serial(s), 1024));
    }
    let (carry_save, systolic) =
        (Design::carry_save(1024).unwrap(), Design::systolic(1023).unwrap());
    let entry = Entry { flags: "--arch carry-save", unwatched: 12.0, watched: 1.5, probe: "z.s" };
    // With a 1024-bit exponent, starting the program would be a fifth of our time.
    heat("step carry-save", &|| cycles::exponentiator(&entry, carry_save, 4096));
    let entry =
        Entry { flags: "--arch systolic", unwatched: 30.0, watched: 20.0, probe: "array.s" };
    heat("step systolic", &|| cycles::exponentiator(&entry, systolic, 1023));
    heat("step radix 16, two arrays", &cycles::faster_against_plain);
    for dsps in [1, 8, 31] {
        let (flags, design) = (
            &format!("--arch dsp --dsps {dsps} --window 1"),
            Design::dsp(2048, 17, dsps, 3, 1).unwrap(),
        );
        let entry = Entry { flags, unwatched: 5.0, watched: 2.0, probe: "memory.y_data" };
        heat(&format!("step dsp n={dsps}"), &|| cycles::exponentiator(&entry, design, 512));
    }
    let entry = Entry { flags: "--arch ecc", unwatched: 3.0, watched: 5.0, probe: "adder.x" };
    for (curve, bits) in [("secp160r1", 160), ("P-256", 256)] {
        heat(&format!("step ecc {curve}"), &|| cycles::on_curve(&entry, curve, bits));
    }
    for dsps in [4, 16, 32] {
        let flags = &format!("--arch pka --dsps {dsps}");
        let entry = Entry { flags, unwatched: 5.0, watched: 2.0, probe: "accumulator.sum" };
        heat(&format!("step pka {dsps} DSPs"), &|| cycles::agreeing(&entry, dsps));
    }
    for (design, target) in [(serial(64), 1.5), (carry_save, 2.0), (systolic, 2.0)] {
        heat(&format!("fast {}", design.name()), &|| fast_against_modpow(design, target));
    }
    for algorithm in [ecc::Algorithm::LimLee, ecc::Algorithm::Ladder] {
        heat(&format!("fast ecc P-256 {algorithm:?}"), &|| fast_p256_against_modpow(algorithm));
    }
    heat("fast engine, 1000 requests", &engine_against_bare);
    for requests in [1_000, 100_000] {
        let line = format!("run --arch engine --mix 3,17 --requests {requests}");
        heat(&format!("memory, engine, {requests} requests"), &|| peak_memory(&line, 20.0));
    }
    heat("batch: reproduce", &|| batch_time("reproduce", 70, 20.0));
    let sweep = "explore --arch serial,carry-save,systolic,accelerator,engine,ecc --bits 1024,2048,3072,4096 --cores 1..8";
    heat("batch: explore", &|| batch_time(sweep, 1000, 10.0));
    heat("batch: explore a chip", &|| {
        batch_time("explore --device ecp5-85k --bits 2048", 100, 1.0)
    });
    heat("power serial S=64", &|| cycles::traced("--arch serial", serial(64)));
    for traces in [100, 1_000, 10_000] {
        let line = format!("leakage --arch serial --bits 256 --traces {traces}");
        heat(&format!("memory, {traces} power traces"), &|| peak_memory(&line, 200.0));
    }
    heat("debug by diff", &diff_against_dumping);
    heat("debug in lock-step", &lockstep_against_verilator);
    heat("test the serial twin", &|| test_against_loop(1024));
    let tutorial = "@tutorial/montmul.v --top montmul --op montmul";
    for (name, sources, flags, faults) in [
        ("wide adders", "tutorial/montmul.v", tutorial, 400_000),
        (
            "a bus",
            "styles/axi_modmul.v styles/shift_modmul.v",
            "--core @styles/axi_modmul.toml",
            200_000,
        ),
        (
            "memories",
            "serial/serial_rsa.v",
            "--core @serial/serial_rsa.toml --exponent-bits 2 --timeout 75000",
            4_096,
        ),
    ] {
        heat(&format!("gates, {name}"), &|| {
            gates::against_verilator(&gates::Core { sources, flags, faults })
        });
    }
    heat("gates, mutate the tutorial", &gates::mutate_tutorial);
    let mended = LazyCell::new(gates::mended_tutorial);
    for (command, items, counts) in [
        ("mutate", "mutants", [100, 9_000]),
        ("faults", "faults", [100_000, 3_000_000]),
        ("leakage", "traces", [2_000, 200_000]),
    ] {
        for count in counts {
            heat(&format!("gates, memory, {count} {items}"), &|| {
                let core = mended.path().join("montmul.v");
                peak_memory(
                    &format!(
                        "{command} {} --top montmul --op montmul --sim icarus --{items} {count}",
                        core.display()
                    ),
                    200.0,
                )
            });
        }
    }
    for isa in Isa::all() {
        for (bits, count) in [(1024, 10_000), (2048, 4_000)] {
            let count = if isa.name() == "portable" { count / 4 } else { count };
            let name = format!("vectors, {bits} bits, {}", isa.name());
            heat(&name, &|| vectors_against_gmp(isa, bits, count));
        }
    }
    for count in [1_000, 100_000] {
        let line = format!(
            "vectors --generator 1 --op montmul --bits 1024 --modulus 0x{} --format readmemh --count {count} --out out",
            "f".repeat(256)
        );
        heat(&format!("memory, {count} vectors"), &|| peak_memory(&line, 20.0));
        let line =
            format!("vectors --generator 1 --op modexp --bits 512 --count {count} --out out");
        heat(&format!("memory, {count} powers"), &|| peak_memory(&line, 20.0));
    }
    for op in ["montmul", "modmul", "reduce", "modinv", "modexp", "rsa-crt"] {
        for (bits, limit_seconds) in [(256, 5.0), (4096, 30.0)] {
            let flags = format!("--op {op} --bits {bits}");
            heat(&format!("deep {op}, {bits} bits"), &|| deep_set(&flags, limit_seconds));
        }
    }
    for op in [
        "montmul",
        "modmul",
        "scalar-mult",
        "point-add",
        "point-double",
        "ecdsa-sign",
        "ecdsa-verify",
        "ecdh",
    ] {
        heat(&format!("deep {op}, P-256"), &|| deep_set(&format!("--op {op} --curve P-256"), 5.0));
    }
    for op in ["x25519", "ed25519-verify", "rsa-verify"] {
        heat(&format!("deep {op}"), &|| deep_set(&format!("--op {op}"), 5.0));
    }
    heat("every pair mod 3329", &every_pair);
    heat("deep modadd, 16384 bits", &|| deep_set("--op modadd --bits 16384", 5.0));
    for op in ["montmul", "modexp"] {
        let flags = format!("--op {op} --bits 4096 --count 1");
        heat(&format!("deep {op}, 4096 bits, 1 vector"), &|| deep_set(&flags, 0.5));
    }
    let million = LazyCell::new(million_results);
    for (name, results, flags, status) in [
        ("right", "right.txt", "", 0),
        ("all wrong", "wrong.txt", "", 1),
        ("all wrong, --json", "wrong.txt", "--json --junit report.xml", 1),
        ("JSON Lines", "set/vectors.jsonl", "", 0),
    ] {
        heat(&format!("check 10^6, {name}"), &|| {
            check_memory(million.path(), results, flags, status)
        });
    }
    heat("memory, 10^9 cycles", &|| peak_memory("run --arch serial --bits 4096", 20.0));
    for format in ["vcd", "fst"] {
        let line = format!("run --arch serial --op decrypt --cycles ..2000000 --wave out.{format}");
        heat(&format!("memory, 2*10^6 cycles of {format}"), &|| peak_memory(&line, 100.0));
    }
    ExitCode::from(u8::from(missed))
}
