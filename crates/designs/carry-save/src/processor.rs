//! The sections wired together, and one rising edge.

use std::ops::Range;

use cryptosim_kernel::{
    Bits, Circuit, Isa, Operands, Phase, Position, Probes, RightToLeft, UnitValue,
};
use fearless_simd::{Simd, dispatch};

use crate::Config;
use crate::control::{Control, State};
use crate::port::ResultPort;
use crate::ripple::{Ripple, add_slice};
use crate::section::{FOUR_B, FOUR_B_PLUS_N, Multiples, N, Section};
use crate::slices::{Register, lanes, spans};

#[derive(Clone, Debug)]
pub(crate) struct Processor {
    pub(crate) config: Config,
    pub(crate) control: Control,
    pub(crate) multiples: Multiples,
    pub(crate) z: Section,
    pub(crate) p: Section,
    /// Both S hold a finished product in binary.
    pub(crate) product_valid: bool,
    pub(crate) port: ResultPort,
    isa: Isa,
}

impl Processor {
    /// The host has written N, X to Z's register A, and R² mod N to 4B.
    pub(crate) fn start(config: Config, operands: &Operands, isa: Isa) -> Self {
        let (slices, lanes) = (config.slices(), dispatch!(isa.0, simd => lanes(simd)));
        let mut four_b = Bits::default();
        four_b.deposit(2, operands.r_squared.limbs().iter().copied());
        let zero = Bits::default();
        Self {
            config,
            control: Control::start(&config, operands),
            multiples: [&zero, &operands.modulus, &four_b, &zero]
                .map(|value| Register::new(slices, lanes, value)),
            z: Section::new(slices, lanes, &operands.base),
            p: Section::new(slices, lanes, &zero),
            product_valid: false,
            port: ResultPort::default(),
            isa,
        }
    }

    /// The sections share only registers that the loop does not write, so they can take turns.
    #[inline(always)]
    fn iterate<S: Simd>(&mut self, simd: S, edges: u64) {
        let sections = [&mut self.z, &mut self.p];
        for section in sections.into_iter().take(1 + usize::from(self.control.p_pending)) {
            match edges {
                1 => section.edge(simd, &self.multiples),
                _ => section.iterate(simd, &self.multiples, edges),
            }
        }
    }

    /// The clock on which S/2 + C ripples through `slice`, while 4B + N ripples through the Z adders
    /// one slice behind.
    fn convert_slice(&mut self, slice: usize) {
        let Self { control, multiples, z, p, .. } = self;
        let counter = control.counter;
        for (section, adds) in [(&mut *z, !counter.is_entering()), (p, control.p_pending)] {
            if adds && slice < self.config.slices() {
                let Section { s, c, .. } = section;
                s.set(slice, add_slice(slice, s.bit(slice + 1), c.bit(slice), c));
            }
        }
        if control.is_closing() {
            self.port.send(slice, (slice < self.config.slices()).then(|| self.p.s.bit(slice)));
        } else if let Some(slice) = slice.checked_sub(1) {
            let four_b = match (counter.is_entering(), counter.is_leaving()) {
                (true, _) => multiples[FOUR_B].bit(slice),
                (_, true) => slice == 2,
                _ => z.s.bit(slice.wrapping_sub(2)),
            };
            let sum = add_slice(slice, four_b, multiples[N].bit(slice), &mut z.c);
            multiples[FOUR_B].set(slice, four_b);
            multiples[FOUR_B_PLUS_N].set(slice, sum);
        }
    }

    /// The same for all of `slices`, before the closing conversion. 4B + N needs the sums just made,
    /// so it follows a span later.
    fn convert(&mut self, slices: Range<usize>) {
        let Self { control, multiples, z, p, .. } = self;
        let counter = control.counter;
        let mut leading = spans(slices.start..slices.end.min(self.config.slices()));
        let behind = slices.start.saturating_sub(1)..slices.end - 1;
        for following in [None].into_iter().chain(spans(behind).map(Some)) {
            let span = leading.next();
            let plus_n = following.map(|span| {
                let four_b = match (counter.is_entering(), counter.is_leaving()) {
                    (true, _) => multiples[FOUR_B].limb(span.limb),
                    (_, true) => 4 * u64::from(span.limb == 0),
                    _ => z.s.raised(span.limb, 2),
                };
                multiples[FOUR_B].write(span, four_b);
                Ripple::new(span, four_b, multiples[N].limb(span.limb), &z.c)
            });
            let [z_sum, p_sum, plus_n] = Ripple::settle([
                span.filter(|_| !counter.is_entering()).map(|span| z.conversion(span)),
                span.filter(|_| control.p_pending).map(|span| p.conversion(span)),
                plus_n,
            ]);
            z_sum.inspect(|ripple| ripple.write(&mut z.c, &mut z.s));
            p_sum.inspect(|ripple| ripple.write(&mut p.c, &mut p.s));
            plus_n.inspect(|ripple| ripple.write(&mut z.c, &mut multiples[FOUR_B_PLUS_N]));
        }
    }

    fn load(&mut self) {
        if self.control.counter.is_entering() {
            self.p.load(&Bits::from(1));
            return;
        }
        self.z.load(&self.z.s.value());
        if self.control.multiplies() {
            self.p.load(&self.p.s.value());
        }
    }
}

impl Circuit for Processor {
    fn step(&mut self) {
        let Control { state, count, counter, .. } = self.control;
        self.product_valid =
            state == State::Convert && self.control.counting_edges() == 0 && !counter.is_entering();
        match state {
            State::Convert => self.convert_slice(count),
            State::Load => self.load(),
            State::Clear => {
                self.z.clear();
                if self.control.multiplies() {
                    self.p.clear();
                }
            }
            State::Iterate => dispatch!(self.isa.0, simd => self.iterate(simd, 1)),
            State::Idle | State::Switch => {}
        }
        self.control.clock();
    }

    fn run(&mut self, limit: u64) -> u64 {
        let edges = (self.control.counting_edges() as u64).min(limit);
        let counts = self.control.count..self.control.count + edges as usize;
        match self.control.state {
            State::Iterate if edges > 1 => dispatch!(self.isa.0, simd => self.iterate(simd, edges)),
            State::Convert if edges > 1 && !self.control.is_closing() => {
                self.convert(counts.clone())
            }
            _ => {
                self.step();
                return 1;
            }
        }
        self.control.count = counts.end;
        edges
    }

    fn fork(&self, flipped: &[usize]) -> Option<Self> {
        let mut copy = self.clone();
        flipped.iter().for_each(|&place| copy.control.e.flip(place));
        Some(copy)
    }

    fn phase(&self) -> Option<&'static Phase> {
        self.control.phase()
    }

    fn position(&self) -> Option<Position> {
        self.control.position()
    }

    fn probes(&self) -> Probes<Self> {
        crate::probes::declare(self)
    }

    fn product_valid(&self) -> bool {
        self.product_valid
    }

    fn product(&self) -> Vec<UnitValue> {
        RightToLeft::values(self.z.s.value(), self.p.s.value())
    }

    fn result(&self) -> Bits {
        self.port.received.clone()
    }
}
