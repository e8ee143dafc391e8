//! Reset: at power-up, after a hang, between vectors that must not meet, and where a job asks for it.

use super::Builder;
use super::judge::tell;
use super::variables::*;
use crate::interface::Direction;
use crate::program::{Block, Compare, Integer, Statement, block, either, when};
use crate::{Knob, Result, Style};

/// Of the slowest clock. They are enough for a synchroniser on the reset to fill and to empty.
const RESET_CLOCKS: usize = 8;
const RECOVERY_CLOCKS: usize = 4;

impl Builder<'_> {
    /// Its first turn comes before the first clock, so that an asynchronous reset has its edge while
    /// nothing else moves.
    pub(super) fn reset(&mut self, style: Style) -> Result<Block> {
        let rest = self.controls.iter().map(|it| it.drive(false));
        let mut statements =
            block![rest, when(CLOCKS.below(2), block![tell("reset"), WATCHING.becomes(0)])];
        let [released, recovered] =
            [0, RECOVERY_CLOCKS].map(|it| (RESET_CLOCKS + it) * self.slowest_clock());
        let resets = self.file.resets().map(|text| self.interface.level(text, Direction::Input));
        let (resets, mut awake) = (resets.collect::<Result<Vec<_>>>()?, recovered);
        if !resets.is_empty() {
            resets.iter().for_each(|it| self.preset(&it.pin, &(!it.is_high).into()));
            let all = |is_active| resets.iter().map(move |it| it.drive(is_active));
            statements.push(either(CLOCKS.below(released), all(true), all(false)));
            statements.extend(when(CLOCKS.equals(recovered), WATCHING.becomes(1)));
            statements.extend(when(CLOCKS.above(released), std::mem::take(&mut self.recovering)));
            awake = released;
            self.knobs.insert(Knob::Reset);
        }
        // A pipeline's stages need no reset, so it is first given time to fill.
        let filled =
            |clocks: usize| if style.can_hang() { Integer::from(clocks) } else { LATENCY + clocks };
        statements
            .extend(when(CLOCKS.equals(filled(awake)), block![tell("awake"), Statement::Wake]));
        let cleared = self.cleared.iter().chain([&CLOCKS]).map(|it| it.becomes(0));
        let start = block![
            cleared,
            self.restarted.iter().map(|it| it.becomes(ANSWERED)),
            WATCHING.becomes(1),
            RUNNING.becomes(1)
        ];
        statements.extend(when(CLOCKS.equals(filled(recovered)), start));
        Ok(when(!RUNNING.set(), statements))
    }
}
