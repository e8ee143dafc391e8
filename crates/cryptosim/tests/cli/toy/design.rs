//! A toy exponentiator that is unlike the papers' designs: it goes left to right, with one register
//! and a combinational multiplier that is given `lag` clocks to settle.

use cryptosim_kernel::{
    Bits, Blocks, Caption, Circuit, Description, Exponent, Exponentiator, Formula, Isa, Jump,
    Machine, Method, Model, Montgomery, Operands, Operation, Order, Parameter, Phase, PhaseCycles,
    Position, Probes, Product, Settings, Standing, UnitValue, Values, phase,
};

pub(crate) static DESCRIPTION: Description = Description {
    name: "toy",
    summary: "One combinational multiplier",
    noun: "toy",
    parameters: &[&LAG],
    conflict: |_| None,
    for_public_exponents: &[],
    operations: &[Operation::Exponentiation, Operation::Product],
    table: "area_unit = 'LUTs'\n[[block]]\nname = 'multiplier'\nt_ck_ns = 10\narea = 500",
    parts: &["toy"],
    twin: None,
    control_signals: &["control.*"],
    exponent_signal: None,
    trace_signals: &["x"],
    processor: None,
};

static LAG: Parameter = Parameter {
    name: "lag",
    placeholder: "CLOCKS",
    help: "Clocks that the toy's multiplier takes",
    values: Values::Range { least: 1, most: 9, subject: "a lag of {} is" },
    default: 2,
    swept: &[1, 2, 3],
    is_extension: false,
    is_tolerated: false,
};

static MULTIPLY: Phase = phase::inferred("multiply", "Waits for the multiplier");

pub(crate) fn build(bits: usize, settings: Settings) -> Box<dyn Exponentiator> {
    Box::new(Config { bits, lag: settings.get(&LAG) })
}

#[derive(Clone, Copy)]
struct Config {
    bits: usize,
    lag: usize,
}

/// What X is multiplied by.
#[derive(Clone, Copy)]
enum Factor {
    RSquared,
    Itself,
    Base,
    One,
}

fn factors(operands: &Operands) -> Vec<Factor> {
    let bits = (0..operands.exponent_bits).rev().map(|index| operands.exponent.bit(index));
    let rounds = bits.flat_map(|bit| [Some(Factor::Itself), bit.then_some(Factor::Base)]);
    [Factor::RSquared; 2].into_iter().chain(rounds.flatten()).chain([Factor::One]).collect()
}

struct Toy {
    config: Config,
    multiplier: Montgomery,
    factors: Vec<Factor>,
    r_squared: Vec<u64>,
    base: Vec<u64>,
    x: Vec<u64>,
    product: usize,
    waited: usize,
}

impl Toy {
    fn new(config: Config, operands: &Operands) -> Self {
        let multiplier = Montgomery::new(&operands.modulus, config.method().r_bits);
        let [r_squared, base, x] =
            [&operands.r_squared, &operands.base, &operands.base].map(|it| multiplier.operand(it));
        let factors = factors(operands);
        Self { config, multiplier, factors, r_squared, base, x, product: 0, waited: 0 }
    }
}

impl Circuit for Toy {
    fn step(&mut self) {
        self.waited = (self.waited + 1) % self.config.lag;
        if self.waited > 0 {
            return;
        }
        let one = self.multiplier.operand(&1.into());
        if self.product == 1 {
            self.base = std::mem::replace(&mut self.x, one.clone());
        }
        match self.factors[self.product] {
            Factor::RSquared => self.multiplier.multiply(&mut self.x, &self.r_squared),
            Factor::Itself => self.multiplier.square(&mut self.x),
            Factor::Base => self.multiplier.multiply(&mut self.x, &self.base),
            Factor::One => self.multiplier.multiply(&mut self.x, &one),
        }
        self.product += 1;
    }

    fn phase(&self) -> Option<&'static Phase> {
        (self.product < self.factors.len()).then_some(&MULTIPLY)
    }

    fn position(&self) -> Option<Position> {
        Some(Position { phase: self.phase()?, counters: vec![("product", self.product)] })
    }

    fn probes(&self) -> Probes<Self> {
        let mut probes = Probes::<Self>::default();
        probes.number("control.waited", 4, |toy| toy.waited);
        probes.register("x", self.config.bits + 1, |toy, value| value.assign(toy.x.clone()));
        probes
    }

    fn product_valid(&self) -> bool {
        self.product > 0 && self.waited == 0
    }

    fn product(&self) -> Vec<UnitValue> {
        vec![UnitValue { unit: "x", value: self.result() }]
    }

    fn result(&self) -> Bits {
        Bits::from_limbs(self.x.clone())
    }
}

/// The toy has so few clocks that `fast` mode takes them all.
struct Stepped(Machine<Toy>);

impl Jump for Stepped {
    fn next_product(&mut self) -> Option<Product> {
        self.0.next_product(u64::MAX)
    }

    fn finish(&mut self) -> (Bits, PhaseCycles) {
        self.0.run_to(u64::MAX);
        (self.0.result(), self.0.cycles().clone())
    }
}

impl Exponentiator for Config {
    fn start(&self, operands: &Operands, _: Isa) -> Box<dyn Model> {
        Machine::boxed(Toy::new(*self, operands))
    }

    fn jump(&self, operands: Operands) -> Box<dyn Jump> {
        Box::new(Stepped(Machine::new(Toy::new(*self, &operands))))
    }

    fn last_cycle(&self, operands: &Operands) -> u64 {
        (factors(operands).len() * self.lag) as u64
    }

    fn method(&self) -> Method {
        Method {
            r_bits: self.bits + 2,
            word_bits: None,
            fixed_exponent_bits: None,
            order: Order::LeftToRight,
            window: 1,
            digit_bits: 1,
            multiplicand_shift: 0,
            units: &["x"],
        }
    }

    fn blocks(&self) -> Blocks {
        Blocks {
            table: DESCRIPTION.table,
            parts: DESCRIPTION.parts.to_vec(),
            additions: Vec::new(),
            bits: self.bits,
            word_bits: self.bits,
            stored_spare_bits: None,
            units: 1,
            memories: None,
            pieces: Vec::new(),
            clock: Standing::Estimated,
            area: Standing::Estimated,
        }
    }

    fn caption(&self) -> Caption {
        let sizes = format!("K = {}", self.bits);
        Caption { title: "Toy", sizes, trace_signals: DESCRIPTION.trace_signals }
    }

    fn formula(&self, Exponent { bits: exponent_bits, .. }: Exponent) -> Formula {
        let cycles = ((3 * exponent_bits / 2 + 3) * self.lag) as u64;
        Formula { text: "(3H/2 + 3) lag", cycles, caveat: Some("it is an average") }
    }
}
