//! The deep vectors must expose every fault planted in four arithmetic cores.

use cryptosim::BigUint;
use cryptosim_reference::random::Random;
use rayon::prelude::*;
use serde_json::Value;

use crate::deep_faults::{BARRETT, INVERTER, MONTGOMERY, SOLINAS};
use crate::faults::{Fault, plant};
use crate::shell::{Shell, assert_contains, hex, number};
use crate::twin::{rtl_folder, run};

/// Unrolling the loops would cost the C++ compiler more than it saves the simulations.
const COMPILE: &str =
    "verilator --binary -j 2 -O3 --unroll-count 1 -MAKEFLAGS OPT_FAST=-O1 -o bench -y faulty";

const P256: &str = "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff";

/// In the order of the bench's `+core`.
#[derive(Clone, Copy, Debug)]
enum Core {
    Solinas,
    Barrett,
    Inverter,
    Montgomery,
}

struct Vector {
    n: BigUint,
    a: BigUint,
    b: BigUint,
    result: BigUint,
}

impl Core {
    const ALL: [Self; 4] = [Self::Solinas, Self::Barrett, Self::Inverter, Self::Montgomery];

    fn file(self) -> &'static str {
        match self {
            Self::Solinas => "solinas_modmul.v",
            Self::Barrett => "barrett_modmul.v",
            Self::Inverter => "binary_modinv.v",
            Self::Montgomery => "unrolled_montmul.v",
        }
    }

    fn faults(self) -> &'static [Fault] {
        match self {
            Self::Solinas => SOLINAS,
            Self::Barrett => BARRETT,
            Self::Inverter => INVERTER,
            Self::Montgomery => MONTGOMERY,
        }
    }

    fn op(self) -> &'static str {
        match self {
            Self::Solinas | Self::Barrett => "modmul",
            Self::Inverter => "modinv",
            Self::Montgomery => "montmul",
        }
    }

    fn flags(self) -> &'static str {
        match self {
            Self::Solinas => "--curve P-256 --word-bits 32",
            Self::Barrett | Self::Inverter | Self::Montgomery => "--bits 256 --word-bits 64",
        }
    }

    /// The domain that the core's header states.
    fn takes(self, Vector { n, a, b, .. }: &Vector) -> bool {
        match self {
            Self::Solinas => true,
            Self::Barrett => a < n && b < n && n.bits() == 256,
            Self::Inverter | Self::Montgomery => a < n && b < n && n.bit(0),
        }
    }

    /// None if a has no inverse.
    fn solve(self, n: BigUint, a: BigUint, b: BigUint) -> Option<Vector> {
        let result = match self {
            Self::Solinas | Self::Barrett => &a * &b % &n,
            Self::Inverter => a.modinv(&n)?,
            Self::Montgomery => &a * &b * power_of_two(256).modinv(&n)? % &n,
        };
        Some(Vector { n, a, b, result })
    }

    fn deep(self, shell: &Shell) -> Vec<Vector> {
        let set = shell.vectors(&format!("--op {} {} --deep", self.op(), self.flags()));
        set.iter().map(Vector::read).filter(|vector| self.takes(vector)).collect()
    }

    /// Generator 1 has neither `modmul` nor `modinv`, so every core gets its operands for `montmul`.
    fn first_generator(self, shell: &Shell, count: usize) -> Vec<Vector> {
        let flags = format!("--op montmul {} --generator 1 --count {}", self.flags(), 2 * count);
        let set = shell.vectors(&flags);
        let set = set.iter().map(Vector::read).filter(|vector| self.takes(vector));
        set.filter_map(|Vector { n, a, b, .. }| self.solve(n, a, b)).take(count).collect()
    }

    fn uniform(self, count: usize) -> Vec<Vector> {
        let mut random = Random::new(1, "uniform", 0);
        let draw = || {
            let n = match self {
                Self::Solinas => hex(P256),
                Self::Barrett | Self::Inverter | Self::Montgomery => random.odd(256),
            };
            let (a, b) = (random.below(&n), random.below(&n));
            self.solve(n, a, b)
        };
        std::iter::repeat_with(draw).flatten().take(count).collect()
    }
}

fn power_of_two(exponent: u32) -> BigUint {
    BigUint::from(1u32) << exponent
}

impl Vector {
    fn read(vector: &Value) -> Self {
        let [n, a, result] = ["modulus", "a", "result"].map(|field| number(&vector[field]));
        Self { n, a, b: vector.get("b").map(number).unwrap_or_default(), result }
    }

    fn line(&self) -> String {
        let (Self { n, a, b, result }, word) = (self, power_of_two(64));
        let n_prime = n.modinv(&word).map(|inverse| word - inverse).unwrap_or_default();
        format!("{n:x} {a:x} {b:x} {n_prime:x} {result:x}\n")
    }
}

/// The faults of `core` that pass on `vectors`, as the clean core must. Its first is number `first`.
fn survivors(shell: &Shell, core: Core, first: usize, vectors: &[Vector]) -> Vec<String> {
    shell.write("vectors.txt", vectors.iter().map(Vector::line).collect::<String>());
    let log = |flags: &str| {
        run(&mut shell.tool(&format!("env obj_dir/bench +core={} {flags}", core as usize)))
    };
    let pass = format!("PASS: {} vectors", vectors.len());
    assert_contains(&log(""), &pass);
    let planted = core.faults().iter().zip(first..).flat_map(|(fault, number)| {
        fault.places.iter().map(move |place| (fault.what, number, place))
    });
    let survivors =
        planted.collect::<Vec<_>>().into_par_iter().filter_map(|(what, number, place)| {
            let log = log(&format!("+fault={number} +place={place}"));
            assert_ne!(log.contains(&pass), log.contains("FAIL"), "{log}");
            log.contains(&pass).then(|| format!("{core:?}: {what}, at {place}"))
        });
    survivors.collect()
}

#[test]
#[ignore = "needs Verilator"]
fn the_arithmetic_cores_are_clean_under_lint() {
    for core in Core::ALL {
        let source = rtl_folder().join("arithmetic").join(core.file());
        assert_eq!(run(Shell::new().tool("verilator --lint-only -Wall").arg(source)), "");
    }
}

#[test]
#[ignore = "needs Verilator"]
#[expect(clippy::print_stdout, reason = "the rows of the manual's table")]
fn deep_vectors_expose_every_fault_in_the_arithmetic_cores() {
    let shell = Shell::new();
    let (faulty, source) = (shell.path("faulty"), rtl_folder().join("benches/arithmetic_tb.v"));
    plant(&Core::ALL.map(Core::faults).concat(), &rtl_folder().join("arithmetic"), &faulty);
    run(shell.tool(COMPILE).arg(source));

    let (mut first, mut missed) = (1, Vec::new());
    for core in Core::ALL {
        let survivors = |vectors: &[Vector]| survivors(&shell, core, first, vectors);
        let planted: usize = core.faults().iter().map(|fault| fault.places.len()).sum();
        let exposed = |vectors: &[Vector]| planted - survivors(vectors).len();

        let deep = core.deep(&shell);
        let count = deep.len();
        let by_first_generator = exposed(&core.first_generator(&shell, count));
        let by_uniform = exposed(&core.uniform(count));
        let survived = survivors(&deep);
        let by_deep = planted - survived.len();
        println!(
            "| `{}` | {count} | {planted} | {by_deep} | {by_first_generator} | {by_uniform} |",
            core.file()
        );
        missed.extend(survived);
        first += core.faults().len();
    }
    assert!(missed.is_empty(), "not exposed: {missed:#?}");
}
