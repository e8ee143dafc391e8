//! A word-serial processor behind its write and result ports.

use cryptosim_kernel::{Bits, Jump, Meter, Model, Operands, RightToLeft};
use cryptosim_serial::{Config, Resident};

use crate::layout::Operand;

#[derive(Default)]
pub(crate) struct Core {
    /// What the write port has taken since the last start.
    written: [Bits; 4],
    /// The processor itself, in `step` mode. It keeps its registers from one job to the next.
    pub(crate) model: Option<Box<dyn Resident>>,
    /// Counts its toggles in this job, once somebody asks for them.
    meter: Option<Meter>,
    /// In `fast` mode, the job whose result is not worked out yet. It is put off so that the host
    /// can take several together.
    pub(crate) deferred: Option<Operands>,
    /// It stays in the processor until the controller asks for it.
    pub(crate) result: Bits,
    /// The edges left by the timetable. A stepped processor uses them only to size its strides.
    left: Option<u64>,
    pub(crate) done: bool,
    /// The edges on which it computed.
    pub(crate) working: u64,
}

impl Core {
    pub(crate) fn write(&mut self, operand: Operand, offset: usize, word: &Bits) {
        self.written[operand as usize].deposit(offset, word.limbs().iter().copied());
    }

    pub(crate) fn start(&mut self, config: Config, exponent_bits: usize, is_stepped: bool) {
        let [modulus, base, r_squared, exponent] = std::mem::take(&mut self.written);
        let operands = Operands { modulus, base, exponent, exponent_bits, r_squared };
        self.left = Some(config.timetable().last_cycle(exponent_bits));
        self.meter = None;
        match &mut self.model {
            Some(model) => model.restart(&operands),
            None if is_stepped => self.model = Some(config.model(&operands)),
            None => self.deferred = Some(operands),
        }
    }

    /// Works a job out that is still deferred, product by product.
    pub(crate) fn settle(&mut self, config: Config) {
        if let Some(operands) = self.deferred.take() {
            self.result = RightToLeft::new(config.timetable(), operands).finish().0;
        }
    }

    /// The edges before it can raise `done`, if it is computing.
    pub(crate) fn horizon(&self) -> Option<u64> {
        self.left.map(|left| left.max(1))
    }

    /// Takes up to `limit` edges, and gives how many. It stops after a product.
    pub(crate) fn run(&mut self, limit: u64) -> u64 {
        self.clock(limit, |model, _| model.advance(limit))
    }

    /// Takes an edge for each of `toggles`, and adds its own to them.
    pub(crate) fn run_toggling(&mut self, toggles: &mut [u32]) {
        let limit = toggles.len() as u64;
        self.clock(limit, |model, meter| {
            let mut own = Vec::with_capacity(toggles.len());
            meter.get_or_insert_with(|| Meter::whole(model)).run(model, limit, &mut own);
            toggles.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
        });
    }

    fn clock(&mut self, limit: u64, step: impl FnOnce(&mut dyn Model, &mut Option<Meter>)) -> u64 {
        let Some(left) = self.left else { return limit };
        let mut edges = limit.min(left);
        self.done = edges == left;
        if let Some(model) = &mut self.model {
            let before = model.cycles().total();
            step(model.as_mut(), &mut self.meter);
            (edges, self.done) = (model.cycles().total() - before, model.is_done());
            if self.done {
                self.result = model.result();
            }
        }
        self.left = (!self.done).then(|| left.saturating_sub(edges));
        self.working += edges;
        edges
    }
}
