//! The rules that a core must keep on every clock. The first that it breaks is reported with its job.

use super::Builder;
use super::variables::*;
use crate::Result;
use crate::interface::{Direction, Level, Pin};
use crate::program::{
    Bits, Block, Compare, Condition, Piece, Register, Rule, Statement, Variable, block, either,
    when,
};

/// Whether an output that is named as an error was up at the edge before.
const WAS_ERROR: Variable = Variable("was_error");

impl Builder<'_> {
    /// What notes that the rule called `name` is broken, as `pin` does what `words` say.
    pub(super) fn breach(&mut self, name: &'static str, pin: &Pin, words: &str) -> Block {
        let (rule, rules) = (
            Rule { name, pin: pin.to_string(), words: format!("{pin} {words}") },
            &mut self.program.rules,
        );
        let line = vec![Piece::Text(format!("{}, at cycle ", rule.words)), CYCLE.into()];
        let place = rules.iter().position(|it| *it == rule).unwrap_or(rules.len());
        rules.extend((place == rules.len()).then_some(rule));
        let noting = [BROKEN.becomes(place + 1), BROKEN_AT.becomes(CYCLE)];
        when(!BROKEN.set(), block![noting, when(!LIVE.set(), Statement::Say(line))])
    }

    /// The same, unless a job outside the usual domain may be the cause.
    pub(super) fn error(&mut self, name: &'static str, pin: &Pin, words: &str) -> Block {
        when(!ANSWERED.below(FORGIVEN), self.breach(name, pin, words))
    }

    /// No result may show while `is_stray` holds, nor just after a reset. If there is a condition
    /// `is_result`, `valid` stands for a result only then.
    pub(super) fn forbid_stray(
        &mut self,
        valid: &Level,
        is_result: Option<Condition>,
        is_stray: Condition,
        words: &str,
    ) {
        let [stray, unreset] = [words, "is up just after a reset"]
            .map(|it| self.breach("stray-result", &valid.pin, it));
        self.monitors.extend(when(valid.active() & is_result.clone() & is_stray, stray));
        self.recovering.extend(when(valid.active() & is_result, unreset));
    }

    /// Once `valid` is up, it and the `payload` must stay until `ready` is up too.
    pub(super) fn demand_steadiness(
        &mut self,
        [valid, ready]: [&Level; 2],
        payload: &[Pin],
        was_waiting: Variable,
    ) {
        let (mut checks, mut copies) = (Vec::new(), Vec::new());
        for pin in payload {
            let register = Register::new(format!("held{}", self.program.held.len()), pin.bits);
            let held =
                Bits::Slice { register: register.name.clone(), low: 0.into(), bits: pin.bits };
            let words = format!("changes while {} waits for {}", valid.pin, ready.pin);
            let breach = self.breach("changed-data", pin, &words);
            checks.extend(when(!Condition::Same(Bits::Pin(pin.clone()), held.clone()), breach));
            copies.push(Statement::Assign(held, Bits::Pin(pin.clone())));
            self.program.held.push(register);
        }
        let dropped = self.breach(
            "dropped-valid",
            &valid.pin,
            &format!("falls before {} has taken it", ready.pin),
        );
        self.monitors.extend(block![
            when(was_waiting.set(), either(valid.active(), checks, dropped)),
            either(
                valid.active() & !ready.active(),
                block![was_waiting.becomes(1), copies],
                was_waiting.becomes(0)
            ),
        ]);
        self.cleared.push(was_waiting);
    }

    /// An error that stays up counts only when it rises, as an earlier job may have had reason for it.
    pub(super) fn watch_errors(&mut self) -> Result<()> {
        let mut any = None;
        for text in self.file.error_pins() {
            let (pin, is_up) = match text.trim().starts_with(['!', '~']) {
                true => self
                    .interface
                    .level(text, Direction::Output)
                    .map(|it| (it.pin.clone(), it.active()))?,
                false => self
                    .interface
                    .pin(text, Direction::Output)
                    .map(|it| (it.clone(), it.has_a_one()))?,
            };
            let error =
                self.error("error-output", &pin, "reports an error on a job in the usual domain");
            self.monitors.extend(when(is_up.clone() & !WAS_ERROR.set(), error));
            any = Some(any.into_iter().fold(is_up, |own, earlier| earlier | own));
        }
        self.monitors.extend(any.map(|it| either(it, WAS_ERROR.becomes(1), WAS_ERROR.becomes(0))));
        self.cleared.push(WAS_ERROR);
        Ok(())
    }
}
