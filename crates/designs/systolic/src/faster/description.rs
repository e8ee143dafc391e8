//! Where a faster array differs from the plain one, as the rest of cryptosim sees it.

use cryptosim_kernel::{
    Addition, Blocks, Caption, Exponent, Exponentiator, Formula, Isa, Jump, Link, Machine, Method,
    Model, Operands, Standing,
};

use super::array::Array;
use super::jump::Jumper;
use super::line::Lines;
use super::processor::Processor;
use super::rounds::Rounds;
use super::{ANY_PART, Config, RADIX_PART, Sharing, WINDOW_PART};
use crate::control::State;

impl Exponentiator for Config {
    fn start(&self, operands: &Operands, isa: Isa) -> Box<dyn Model> {
        match self.has_single_cycle_radix() && self.lower_digit_bits.is_none() {
            true => Machine::boxed(Processor::<Array>::start(*self, operands, isa)),
            false => Machine::boxed(Processor::<Lines>::start(*self, operands, isa)),
        }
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

    fn method(&self) -> Method {
        let Self { window, digit_bits, .. } = *self;
        Method { r_bits: self.r_bits(), window, digit_bits, ..self.plain.method() }
    }

    fn link(&self) -> Option<Box<dyn Link>> {
        self.plain.link()
    }

    fn blocks(&self) -> Blocks {
        let mut additions = vec![Addition { part: ANY_PART, units: self.arrays, is_large: false }];
        if self.digit_bits > 1 {
            let units = if self.lower_digit_bits == Some(1) { 1 } else { self.arrays };
            additions.push(Addition { part: RADIX_PART, units, is_large: true });
        }
        if self.window > 1 {
            additions.push(Addition { part: WINDOW_PART, units: self.buckets(), is_large: true });
        }
        let (clock, area) = (Standing::Estimated, Standing::Estimated);
        let memories = Some(self.memory_blocks());
        Blocks { additions, units: self.arrays, memories, clock, area, ..self.plain.blocks() }
    }

    fn caption(&self) -> Caption {
        let Self { plain, digit_bits, window, arrays, is_odd, lower_digit_bits } = self;
        let odd = if *is_odd { " from odd multiples" } else { "" };
        let lower = lower_digit_bits
            .map_or(String::new(), |it| format!(", the second of radix {}", 1 << it));
        let (k, w, radix) = (plain.bits, plain.width(), 1 << digit_bits);
        Caption {
            title: "Faster systolic RSA array (after section 6 of Groen et al.)",
            sizes: format!(
                "K = {k}, w = {w}, radix {radix}{odd}, window {window}, arrays {arrays}{lower}"
            ),
            trace_signals: &["array.command", "array.a", "array.q", "array.s", "array.result"],
        }
    }

    /// The rough count of sections 6.1 to 6.3.
    fn formula(&self, Exponent { bits: exponent_bits, .. }: Exponent) -> Formula {
        let multiplications = exponent_bits / self.window;
        let (text, products) = match (self.sharing(), self.lower_digit_bits) {
            (Sharing::Interleaved, _) if self.window > 1 => {
                ("2H n/k, n = w - 1", 2 * exponent_bits)
            }
            (Sharing::Interleaved | Sharing::InTurn, _) => {
                ("(H + H/m) n/k, n = w - 1", exponent_bits + multiplications)
            }
            (Sharing::SideBySide, None) => ("H n/k, n = w - 1", exponent_bits),
            (Sharing::SideBySide, Some(lower)) => (
                "the slower array's H n/k or (H/m) n/k, n = w - 1",
                exponent_bits.max(multiplications * self.digit_bits / lower),
            ),
        };
        Formula {
            text,
            cycles: (products * (self.plain.width() - 1) / self.digit_bits) as u64,
            caveat: Some("the formula leaves out tables, conversions and closing products"),
        }
    }

    fn published_id(&self, exponent_bits: usize) -> Option<String> {
        let Self { plain, digit_bits, window, arrays, lower_digit_bits, .. } = self;
        (plain.width() == 1024 && lower_digit_bits.is_none() && exponent_bits == 1024)
            .then(|| format!("systolic.r{}w{window}a{arrays}.cycles", 1 << digit_bits))
    }
}
