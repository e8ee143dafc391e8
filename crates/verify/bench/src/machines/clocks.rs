//! The core's clocks. The bench runs on the first, and only the ratios of their periods count.

use cryptosim_text::require;

use super::Builder;
use crate::Result;
use crate::interface::Direction;
use crate::program::HALF_PERIOD;

/// The clocks that may have another period than the first. The clock loop has room for so many.
const MOST_OTHERS: usize = 8;

/// One may be so many times as fast or as slow.
const MOST_RATIO: f64 = 100.0;

/// In nanoseconds.
const USUAL_PERIOD: f64 = 10.0;

impl Builder<'_> {
    pub(super) fn connect_clocks(&mut self) -> Result<()> {
        let own = self.file.clocks().next().and_then(|it| it.period).unwrap_or(USUAL_PERIOD);
        for clock in self.file.clocks() {
            let pin = self.interface.level(&clock.pin, Direction::Input)?.pin;
            let ratio = clock.period.map_or(1.0, |period| period / own);
            require!(pin.is_whole, Unusable, "core", "the clock {pin} must be a port of its own");
            require!(
                (1.0 / MOST_RATIO..=MOST_RATIO).contains(&ratio),
                OutOfRange,
                "core",
                "the period of {pin} must be within {MOST_RATIO} times that of the first clock, either way"
            );
            self.program.clocks.push((pin, (ratio * f64::from(HALF_PERIOD)).round() as u32));
        }
        require!(
            self.program.clocks.iter().filter(|it| it.1 != HALF_PERIOD).count() <= MOST_OTHERS,
            OutOfRange,
            "core",
            "at most {MOST_OTHERS} clocks may have another period than the first"
        );
        Ok(())
    }

    /// The bench's clocks that hold at least one of the slowest.
    pub(super) fn slowest_clock(&self) -> usize {
        self.program.clocks.iter().map(|it| it.1.div_ceil(HALF_PERIOD) as usize).fold(1, usize::max)
    }
}
