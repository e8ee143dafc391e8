//! How a design is named and what its paper says about it. Reports show this beside a run.

mod figures;

pub use self::figures::{Paper, Printed, Status, all, figure, find};
use crate::design::Architecture;
use crate::spec::{Controller, Spec};
use crate::{Design, Variant};

/// A design in words.
#[derive(Clone, Debug)]
pub struct Description {
    /// What it is, and whose.
    pub title: &'static str,
    /// Its sizes in the paper's symbols.
    pub sizes: String,
    /// The signals that show best what it does in a cycle.
    pub trace_signals: &'static [&'static str],
}

/// Describes `design`.
pub fn describe(design: &Design) -> Description {
    match design.0 {
        Architecture::Serial(config) => {
            let title = match config.variant {
                Variant::Cilardo => "Word-serial RSA processor (Cilardo et al.)",
                _ => "Word-serial RSA processor (Saggese et al.)",
            };
            Description {
                title,
                sizes: format!(
                    "K = {}, S = {}, M = {}",
                    config.bits,
                    config.word_bits,
                    config.words()
                ),
                trace_signals: &[
                    "z.left", "z.right", "z.sum", "z.carry", "p.left", "p.right", "p.sum",
                    "p.carry",
                ],
            }
        }
        Architecture::CarrySave(config) => Description {
            title: "Carry-save bit-slice RSA processor (Cilardo et al.)",
            sizes: format!("K = {}, {} slices", config.bits, config.slices()),
            trace_signals: &["z.s", "z.c", "z.v", "four_b_plus_n", "p.s", "p.c", "p.v"],
        },
        Architecture::Systolic(config) => Description {
            title: "Systolic RSA array (Groen et al.)",
            sizes: format!("K = {}, w = {} = 8 x {}", config.bits, config.width(), config.units()),
            trace_signals: &["array.a", "array.q", "array.s", "array.unload", "array.result"],
        },
        Architecture::Faster(it) => Description {
            title: "Faster systolic RSA array (after section 6 of Groen et al.)",
            sizes: format!(
                "K = {}, w = {}, radix {}, window {}, arrays {}",
                it.plain.bits,
                it.plain.width(),
                1 << it.digit_bits,
                it.window,
                it.arrays
            ),
            trace_signals: &["array.command", "array.a", "array.q", "array.s", "array.result"],
        },
    }
}

/// A paper's closed form for the cycles.
#[derive(Clone, Copy, Debug)]
pub struct Formula {
    /// As printed.
    pub text: &'static str,
    /// Its value.
    pub cycles: u64,
    /// Why it is only an estimate, if the model is known to differ from it.
    pub caveat: Option<&'static str>,
}

/// The paper's formula for `design` with H = `exponent_bits`.
pub fn formula(design: &Design, exponent_bits: usize) -> Formula {
    let ((text, cycles), caveat) = match design.0 {
        Architecture::Serial(config) => {
            let caveat = "the paper does not explain its last term, and the model leaves it out";
            (config.formula(exponent_bits), (config.variant == Variant::Cilardo).then_some(caveat))
        }
        Architecture::CarrySave(config) => (config.formula(exponent_bits), None),
        Architecture::Faster(config) => (
            config.formula(exponent_bits),
            Some("the formula leaves out tables, conversions and closing products"),
        ),
        Architecture::Systolic(config) => (
            config.formula(exponent_bits),
            Some("the formula is rougher than the paper's measurements"),
        ),
    };
    Formula { text, cycles, caveat }
}

/// The printed count for `design` with H = `exponent_bits`, if there is one.
pub fn published(design: &Design, exponent_bits: usize) -> Option<&'static Printed> {
    let (bits, is_full) = (design.built_bits(), exponent_bits == design.full_exponent_bits());
    find(&match Spec::of(design) {
        Spec::Serial { variant: Controller::Saggese, s } if bits == 1024 => {
            format!("serial.s{s}.h{exponent_bits}")
        }
        Spec::PLAIN_ARRAY if is_full => format!("systolic.k{bits}.cycles"),
        Spec::Systolic { radix, window, arrays } if is_full && bits == 1023 => {
            format!("systolic.r{radix}w{window}a{arrays}.cycles")
        }
        _ => return None,
    })
}
