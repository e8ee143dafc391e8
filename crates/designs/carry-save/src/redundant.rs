//! The alternative at the end of section 4, in which numbers stay carry-save pairs throughout.
//!
//! A pair is S/2 + C, as in the plain design. So 2B is the pair S + 2C with no adding at all, and one
//! pass through the adders makes 2B + N. Each bit of A comes from a serial adder on A's pair.
//!
//! ```text
//!             V's two halves: 0, N, 2B or 2B + N, by {a, q}
//!                  ▼              ▼
//!  S/2, C ──► [ adder ] ──► [ adder ] ──► S, C
//! ```
//!
//! U + V stays below 10N, so no carry leaves the K + 4 slices.

use cryptosim_kernel::{
    Bits, Circuit, Operands, Phase, Position, Probes, RightToLeft, ShiftRegister, UnitValue,
};

use crate::Config;
use crate::control::{Control, State};
use crate::port::ResultPort;
use crate::ripple::add_slice;
use crate::section::add;
use crate::slices::Register;

/// Two registers whose sum is a number.
type Pair = [Register; 2];

#[derive(Clone)]
struct Section {
    /// The multiplier's pair, and the carry of the serial adder at its low end.
    a: [ShiftRegister; 2],
    a_carry: bool,
    s: Register,
    c: Register,
}

#[derive(Clone)]
pub(crate) struct Processor {
    slices: usize,
    control: Control,
    zero: Register,
    n: Register,
    two_b: Pair,
    two_b_plus_n: Pair,
    z: Section,
    p: Section,
    product_valid: bool,
    port: ResultPort,
}

impl Section {
    /// The two terms of S/2 + C.
    fn terms(&self, limbs: usize) -> [Bits; 2] {
        [Bits::from_limbs((0..limbs).map(|limb| self.s.halved(limb)).collect()), self.c.value()]
    }

    fn load(&mut self, terms: [Bits; 2]) {
        self.a = terms.map(|term| ShiftRegister::new(self.a[0].width(), &term));
        self.a_carry = false;
    }

    fn clear(&mut self) {
        self.s.clear();
        self.c.clear();
    }

    /// One clock of the loop. 2B is even, so q is just bit 0 of S/2 + C.
    fn iterate(&mut self, limbs: usize, multiples: [[&Register; 2]; 4]) {
        let a_bit;
        (a_bit, self.a_carry) = add(self.a[0].low_bit(), self.a[1].low_bit(), self.a_carry);
        self.a.iter_mut().for_each(ShiftRegister::shift);
        let q = self.s.bit(1) ^ self.c.bit(0);
        let [v, w] = multiples[2 * usize::from(a_bit) + usize::from(q)];
        let mut from_below = 0;
        for limb in 0..limbs {
            let (sum, carry) = add(self.s.halved(limb), self.c.limb(limb), v.limb(limb));
            let (s, c) = add(sum, carry << 1 | from_below, w.limb(limb));
            from_below = carry >> 63;
            self.s.set_limb(limb, s);
            self.c.set_limb(limb, c);
        }
    }

    /// S/2 + C, for an observer. No hardware adds it up.
    fn value(&self, limbs: usize) -> Bits {
        let sum = |carry: &mut bool, limb| {
            let sum;
            (sum, *carry) = self.s.halved(limb).carrying_add(self.c.limb(limb), *carry);
            Some(sum)
        };
        Bits::from_limbs((0..limbs).scan(false, sum).collect())
    }
}

impl Processor {
    /// The host has written N, X to Z's register A, and R² mod N to 2B.
    pub(crate) fn start(config: Config, operands: &Operands) -> Self {
        let (slices, nothing) = (config.slices(), Bits::default());
        let register = |value: &Bits| Register::new(slices, 1, value);
        let (zero, mut two_b) = (register(&nothing), Bits::default());
        two_b.deposit(1, operands.r_squared.limbs().iter().copied());
        let section = |a: &Bits| Section {
            a: [a, &nothing].map(|term| ShiftRegister::new(slices, term)),
            a_carry: false,
            s: zero.clone(),
            c: zero.clone(),
        };
        Self {
            slices,
            control: Control::start(&config, operands),
            n: register(&operands.modulus),
            two_b: [register(&two_b), zero.clone()],
            two_b_plus_n: [zero.clone(), zero.clone()],
            z: section(&operands.base),
            p: section(&nothing),
            zero,
            product_valid: false,
            port: ResultPort::default(),
        }
    }

    fn limbs(&self) -> usize {
        self.slices.div_ceil(64)
    }

    fn load(&mut self) {
        let (limbs, Self { control, two_b, z, p, .. }) = (self.limbs(), self);
        if control.counter.is_entering() {
            return p.load([1.into(), Bits::default()]);
        }
        for limb in 0..limbs {
            let terms = match control.counter.is_leaving() {
                true => [2 * u64::from(limb == 0), 0],
                false => [z.s.limb(limb), z.c.raised(limb, 1)],
            };
            two_b.iter_mut().zip(terms).for_each(|(half, term)| half.set_limb(limb, term));
        }
        z.load(z.terms(limbs));
        if control.multiplies() {
            p.load(p.terms(limbs));
        }
    }

    /// The Z adders make 2B + N while both sections are cleared.
    fn prepare(&mut self) {
        let mut from_below = 0;
        for limb in 0..self.limbs() {
            let (sum, carry) =
                add(self.two_b[0].limb(limb), self.two_b[1].limb(limb), self.n.limb(limb));
            self.two_b_plus_n[0].set_limb(limb, sum);
            self.two_b_plus_n[1].set_limb(limb, carry << 1 | from_below);
            from_below = carry >> 63;
        }
        self.z.clear();
        if self.control.multiplies() {
            self.p.clear();
        }
    }

    fn iterate(&mut self) {
        let (limbs, Self { control, zero, n, two_b, two_b_plus_n, z, p, .. }) =
            (self.limbs(), self);
        let multiples = [[&*zero; 2], [n, zero], two_b.each_ref(), two_b_plus_n.each_ref()];
        z.iterate(limbs, multiples);
        if control.p_pending {
            p.iterate(limbs, multiples);
        }
    }

    /// The one conversion, which sends the result out a bit a clock.
    fn convert(&mut self, slice: usize) {
        let Section { s, c, .. } = &mut self.p;
        let bit =
            (slice < self.slices).then(|| add_slice(slice, s.bit(slice + 1), c.bit(slice), c));
        bit.inspect(|&bit| s.set(slice, bit));
        self.port.send(slice, bit);
    }
}

impl Circuit for Processor {
    fn step(&mut self) {
        let Control { state, count, .. } = self.control;
        self.product_valid = state == State::Iterate && self.control.counting_edges() == 0;
        match state {
            State::Load => self.load(),
            State::Clear => self.prepare(),
            State::Iterate => self.iterate(),
            State::Convert => self.convert(count),
            State::Idle | State::Switch => {}
        }
        self.control.clock();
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
        type Part<T> = fn(&Processor) -> &T;
        let (mut probes, slices) = (Probes::<Self>::default(), self.slices);
        self.control.declare(&mut probes, |it| &it.control);
        let sections: [(&str, Part<Section>); 2] = [("z", |it| &it.z), ("p", |it| &it.p)];
        for (scope, section) in sections {
            let path = |name: &str| format!("{scope}.{name}");
            for (half, name) in ["a_s", "a_c"].into_iter().enumerate() {
                probes.register(&path(name), slices, move |it, to| section(it).a[half].read(to));
            }
            probes.flag(&path("a_carry"), move |it| section(it).a_carry);
            probes.register(&path("s"), slices, move |it, to| section(it).s.read(to));
            probes.register(&path("c"), slices, move |it, to| section(it).c.read(to));
        }
        let multiples: [(&str, Part<Register>); 5] = [
            ("n", |it| &it.n),
            ("two_b_s", |it| &it.two_b[0]),
            ("two_b_c", |it| &it.two_b[1]),
            ("two_b_plus_n_s", |it| &it.two_b_plus_n[0]),
            ("two_b_plus_n_c", |it| &it.two_b_plus_n[1]),
        ];
        for (name, register) in multiples {
            probes.register(name, slices, move |it, value| register(it).read(value));
        }
        probes.flag("product_valid", |it| it.product_valid);
        ResultPort::declare(&mut probes, |it| &it.port);
        probes
    }

    fn product_valid(&self) -> bool {
        self.product_valid
    }

    fn product(&self) -> Vec<UnitValue> {
        RightToLeft::values(self.z.value(self.limbs()), self.p.value(self.limbs()))
    }

    fn result(&self) -> Bits {
        self.port.received.clone()
    }
}
