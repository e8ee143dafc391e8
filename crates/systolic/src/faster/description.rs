//! Where a faster array differs from the plain one, as the rest of cryptosim sees it.

use cryptosim_kernel::{
    Addition, Blocks, Caption, Exponent, Exponentiator, Formula, Isa, Jump, Link, Machine, Method,
    Model, Operands, Standing,
};

use super::jump::Jumper;
use super::processor::Processor;
use super::rounds::Rounds;
use super::{ANY_PART, Config, RADIX_PART, WINDOW_PART};
use crate::control::State;

impl Exponentiator for Config {
    fn start(&self, operands: &Operands, isa: Isa) -> Box<dyn Model> {
        Machine::boxed(Processor::start(*self, operands, isa))
    }

    fn jump(&self, operands: Operands) -> Box<dyn Jump> {
        Box::new(Jumper::new(*self, &operands))
    }

    /// It depends on the exponent's digits.
    fn last_cycle(&self, operands: &Operands) -> u64 {
        let mut rounds = Rounds::start(*self, operands);
        let mut total = self.length(State::LoadN) + self.length(State::Drain);
        loop {
            total += rounds.timetable().map(|(_, edges)| edges).sum::<usize>();
            if !rounds.advance() {
                return total as u64;
            }
        }
    }

    fn r_bits(&self) -> usize {
        self.digits() * self.digit_bits
    }

    fn word_bits(&self) -> Option<usize> {
        self.plain.word_bits()
    }

    fn method(&self) -> Method {
        Method { window: self.window, digit_bits: self.digit_bits, ..self.plain.method() }
    }

    fn fixed_exponent_bits(&self) -> Option<usize> {
        self.plain.fixed_exponent_bits()
    }

    fn link(&self) -> Option<Box<dyn Link>> {
        self.plain.link()
    }

    fn blocks(&self) -> Blocks {
        let mut additions = vec![Addition { part: ANY_PART, units: self.arrays, is_large: false }];
        if self.digit_bits > 1 {
            additions.push(Addition { part: RADIX_PART, units: self.arrays, is_large: true });
        }
        if self.window > 1 {
            additions.push(Addition { part: WINDOW_PART, units: self.buckets(), is_large: true });
        }
        let (clock, area) = (Standing::Estimated, Standing::Estimated);
        Blocks { additions, units: self.arrays, clock, area, ..self.plain.blocks() }
    }

    fn caption(&self) -> Caption {
        let Self { plain, digit_bits, window, arrays } = self;
        let (k, w, radix) = (plain.bits, plain.width(), 1 << digit_bits);
        Caption {
            title: "Faster systolic RSA array (after section 6 of Groen et al.)",
            sizes: format!("K = {k}, w = {w}, radix {radix}, window {window}, arrays {arrays}"),
            trace_signals: &["array.command", "array.a", "array.q", "array.s", "array.result"],
        }
    }

    /// The rough count of sections 6.1 to 6.3.
    fn formula(&self, Exponent { bits: exponent_bits, .. }: Exponent) -> Formula {
        let (text, products) = match self.arrays {
            1 => ("(H + H/m) n/k, n = w - 1", exponent_bits + exponent_bits / self.window),
            _ => ("H n/k, n = w - 1", exponent_bits),
        };
        Formula {
            text,
            cycles: (products * (self.plain.width() - 1) / self.digit_bits) as u64,
            caveat: Some("the formula leaves out tables, conversions and closing products"),
        }
    }

    fn published_id(&self, exponent_bits: usize) -> Option<String> {
        let Self { plain, digit_bits, window, arrays } = self;
        (plain.width() == 1024 && exponent_bits == 1024)
            .then(|| format!("systolic.r{}w{window}a{arrays}.cycles", 1 << digit_bits))
    }
}
