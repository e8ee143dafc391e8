//! What the other crates ask about a [`Design`]. These are functions, so that they stay out of the
//! library's stable interface.

use cryptosim_kernel::{Exponentiator, Link};
use cryptosim_timing::{Estimate, Table};
use num_bigint::BigUint;

pub use crate::error::{LONGEST_EXPONENT, capacity, check_fit};
pub use crate::job::{check_exponent, check_modulus, check_modulus_size};
pub use crate::number::{length, to_bits, to_integer};
use crate::{Design, Error, Exponentiation, Job, Mode, Outcome, Output, Run};

/// What `design` says about itself: its method, caption, formula and blocks.
pub fn hardware(design: &Design) -> Box<dyn Exponentiator> {
    design.hardware()
}

/// The H for a private exponent: the design's full length, so that its own length stays hidden.
pub fn private_exponent_bits(design: &Design, exponent: &BigUint) -> usize {
    design.hardware().method().fixed_exponent_bits.unwrap_or(design.bits()).max(length(exponent))
}

/// The H that `design` runs `job` with.
pub fn exponent_bits(design: &Design, job: &Job) -> usize {
    design.exponent_bits(job)
}

/// Clock period and area from `table`, or else from the design's paper.
pub fn timing(design: &Design, table: Option<&Table>) -> Estimate {
    crate::timing::estimate(design.choice, &design.hardware().blocks(), table)
}

/// A design that runs one job after another, behind its link if it has one.
pub struct Station {
    design: Design,
    link: Option<Box<dyn Link>>,
}

impl Station {
    /// `design`, with no modulus loaded.
    pub fn new(design: Design) -> Self {
        Self { design, link: design.hardware().link() }
    }

    /// Runs and checks `job`. Also gives the cycles of its transfers, which are not in the outcome.
    pub fn run(&mut self, job: &Job, mode: Mode) -> Result<(Outcome, u64), Error> {
        let mut run = Exponentiation::new(&self.design, job)?;
        let Some(link) = &mut self.link else { return Ok((run.checked(mode)?, 0)) };
        let before = link.cycles();
        run.operands = link.send(&run.operands);
        let output = run.output(mode)?;
        let received = Output { raw: link.receive(&output.raw), ..output };
        Ok((run.check(received)?, link.cycles() - before))
    }
}
