//! The deep vectors must expose every fault planted in four arithmetic cores.

use cryptosim::BigUint;
use cryptosim_reference::random::Random;

use crate::deep_faults::{BARRETT, INVERTER, MONTGOMERY, SOLINAS};
use crate::faults::{PlantedFault, plant, survivors};
use crate::shell::{Shell, hex, manual, number};
use crate::twin::{rtl_folder, run};

const P256: &str = "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff";

#[derive(Clone, Copy, Debug)]
enum Core {
    Solinas,
    Barrett,
    Inverter,
    Montgomery,
}

struct Case {
    n: BigUint,
    a: BigUint,
    b: BigUint,
}

impl Core {
    fn top(self) -> &'static str {
        match self {
            Self::Solinas => "solinas_modmul",
            Self::Barrett => "barrett_modmul",
            Self::Inverter => "binary_modinv",
            Self::Montgomery => "unrolled_montmul",
        }
    }

    fn faults(self) -> &'static [PlantedFault] {
        match self {
            Self::Solinas => SOLINAS,
            Self::Barrett => BARRETT,
            Self::Inverter => INVERTER,
            Self::Montgomery => MONTGOMERY,
        }
    }

    fn sizes(self) -> &'static str {
        match self {
            Self::Solinas => "--curve P-256 --word-bits 32",
            Self::Barrett | Self::Inverter | Self::Montgomery => "--bits 256 --word-bits 64",
        }
    }

    fn op(self) -> &'static str {
        match self {
            Self::Solinas | Self::Barrett => "modmul",
            Self::Inverter => "modinv",
            Self::Montgomery => "montmul --r-bits 256",
        }
    }

    /// The domain that the core's header states.
    fn takes(self, Case { n, a, b }: &Case) -> bool {
        let is_reduced = a < n && b < n;
        match self {
            Self::Solinas => true,
            Self::Barrett => is_reduced && n.bits() == 256,
            Self::Inverter => is_reduced && n.bit(0) && a.modinv(n).is_some(),
            Self::Montgomery => is_reduced && n.bit(0),
        }
    }

    /// The operands of a set that the core takes.
    fn cases(self, shell: &Shell, flags: &str) -> Vec<Case> {
        let set = shell.vectors(&format!("{flags} {}", self.sizes()));
        let cases = set.iter().map(|vector| {
            let [n, a, b] =
                ["modulus", "a", "b"].map(|it| vector.get(it).map(number).unwrap_or_default());
            Case { n, a, b }
        });
        cases.filter(|case| self.takes(case)).collect()
    }

    fn uniform(self, count: usize) -> Vec<Case> {
        let mut random = Random::new(1, "uniform", 0);
        let draw = || {
            let n = match self {
                Self::Solinas => hex(P256),
                Self::Barrett | Self::Inverter | Self::Montgomery => random.odd(256),
            };
            Case { a: random.below(&n), b: random.below(&n), n }
        };
        std::iter::repeat_with(draw).filter(|case| self.takes(case)).take(count).collect()
    }

    /// Checks that the deep vectors expose every fault, and that the manual's row is true.
    fn assert_score(self) {
        let (shell, top) = (Shell::new(), self.top());
        let source = rtl_folder().join(format!("arithmetic/{top}.v"));
        assert_eq!(run(shell.tool("verilator --lint-only -Wall").arg(source)), "");
        plant(self.faults(), &rtl_folder().join("arithmetic"), &shell.path("faulty"));
        let test = format!(
            "faulty/{top}.v --top {top} --op {} {} --operands cases.csv",
            self.op(),
            self.sizes()
        );
        let survivors = |cases: &[Case]| {
            let lines = cases.iter().map(|Case { n, a, b }| format!("{n},{a},{b}\n"));
            shell.write("cases.csv", format!("modulus,a,b\n{}", lines.collect::<String>()));
            survivors(&shell, &test, self.faults())
        };

        let deep = self.cases(&shell, &format!("--op {} --deep", self.op()));
        assert_eq!(survivors(&deep), [""; 0]);
        // Generator 1 has neither `modmul` nor `modinv`, so every core gets its operands for `montmul`.
        let count = deep.len();
        let mut first =
            self.cases(&shell, &format!("--op montmul --generator 1 --count {}", 2 * count));
        first.truncate(count);
        let planted: usize = self.faults().iter().map(|fault| fault.places.len()).sum();
        let [first, uniform] =
            [first, self.uniform(count)].map(|it| planted - survivors(&it).len());
        let row = format!("| `{top}.v` | {count} | {planted} | {planted} | {first} | {uniform} |");
        assert!(manual("deep.md").contains(&row), "the manual lacks {row}");
    }
}

#[test]
#[ignore = "needs Verilator"]
fn every_fault_in_the_solinas_multiplier_is_exposed() {
    Core::Solinas.assert_score();
}

#[test]
#[ignore = "needs Verilator"]
fn every_fault_in_the_barrett_multiplier_is_exposed() {
    Core::Barrett.assert_score();
}

#[test]
#[ignore = "needs Verilator"]
fn every_fault_in_the_inverter_is_exposed() {
    Core::Inverter.assert_score();
}

#[test]
#[ignore = "needs Verilator"]
fn every_fault_in_the_unrolled_multiplier_is_exposed() {
    Core::Montgomery.assert_score();
}
