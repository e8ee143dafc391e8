//! Reporting jobs. A *live* bench is fed and judged by cryptosim, and one that is kept compares the
//! answers itself.

use super::Builder;
use super::source::{picked, waste_clock};
use super::variables::*;
use crate::program::Statement::{Fail, Finish, Forget, Read, Say};
use crate::program::{
    Bits, Block, Compare, Condition, File, Integer, Piece, Register, Variable, block, either, when,
};
use crate::{MARK, Style, VECTORS_FILE};

/// The edges since the last report, and their count at which the next sign of life is due.
const SILENCE: Variable = Variable("silence");
const BEAT: Variable = Variable("beat");
const FIRST_BEAT: usize = 64;
const LONGEST_BEAT: usize = 1 << 16;

/// The count of cycles starts again at this.
const DIAL: usize = 2_000_000_000;

/// The clocks for which the oldest job has been left after its answer.
const LINGERED: Variable = Variable("lingered");

const IS_DUE: Variable = Variable("is_due");
const HAS_EXPECTED: Variable = Variable("has_expected");
const FAILURES: Variable = Variable("failures");

/// Tells cryptosim this `word`, if it listens.
pub(super) fn tell(word: &str) -> Block {
    when(LIVE.set(), Say(vec![Piece::Text(format!("{MARK}{word}"))]))
}

/// Signs of life come at growing distances. By their absence a loop with no delay is told.
pub(super) fn count_clock() -> Block {
    let longer = when(BEAT.below(LONGEST_BEAT), BEAT.becomes(BEAT * 2 + FIRST_BEAT));
    let beating = block![tell("busy"), SILENCE.becomes(0), longer];
    block![
        [CYCLE.becomes(TURNS), TURNS.becomes((TURNS + 1) % DIAL), SILENCE.increment()],
        when(SILENCE.above(BEAT + FIRST_BEAT), beating),
    ]
}

fn digits(registers: &[Register]) -> impl Iterator<Item = Piece> {
    registers.iter().flat_map(|it| [" ".into(), Piece::Hexadecimal(it.clone())])
}

impl Builder<'_> {
    /// Reports the oldest job once `side` `has_answer` to it, or has none in time. Jobs that were in flight
    /// behind one that hung have hung too.
    pub(super) fn judge(&self, side: Side, has_answer: Condition, style: Style) -> Block {
        // A pipeline is read at a fixed time, whatever its handshake shows.
        let is_late = CLOCKS.above(TIMEOUT);
        // A core may answer before it has taken all of a job, and never take the rest. The next job then hangs.
        let is_stranded = ANSWERED.equals(FETCHED) & is_late.clone();
        let unsticking = style.can_hang().then(|| when(is_stranded, SOURCE.step.becomes(0)));
        let is_lost = if style.can_hang() { is_late | Condition::SawUnknown } else { is_late };
        let linger = Integer::Entry(LINGERS, Box::new(ANSWERED.into()));
        let is_last = picked().equals(ANSWERED + 1);
        let lingering = either(
            LINGERED.below(linger) & is_last,
            [LINGERED.increment(), waste_clock()],
            IS_DUE.becomes(1),
        );
        let judging = block![
            when(MOVING.set() & has_answer, lingering),
            when(
                ANSWERED.below(FETCHED) & is_lost & RUNNING.set(),
                [HUNG.becomes(1), RUNNING.becomes(0)]
            ),
            when(!RUNNING.set() & ANSWERED.below(picked()), HUNG.becomes(1)),
            when(HUNG.set() | IS_DUE.set(), self.report(side, style)),
            unsticking.unwrap_or_default(),
        ];
        let cutting = [FETCHED.decrement(), RUNNING.becomes(0), CLOCKS.becomes(0), HUNG.becomes(0)];
        let burning = when(
            MOVING.set() | !RUNNING.set(),
            block![FUSE.decrement(), when(!FUSE.set(), cutting)],
        );
        block![either(FUSE.set(), burning, judging)]
    }

    fn report(&self, side: Side, style: Style) -> Block {
        let mut answer = vec![Piece::Text(format!("{MARK}answer"))];
        answer.extend(digits(&self.program.found));
        answer.extend([" cycles ".into(), CYCLES.into(), " clocks ".into(), CLOCKS.into()]);
        let tail = [
            " broke ".into(),
            BROKEN.into(),
            " ".into(),
            BROKEN_AT.into(),
            " seen".into(),
            Piece::Seen,
        ];
        let [answer, hang] = [answer, vec![Piece::Text(format!("{MARK}hung"))]]
            .map(|line| Say([&line, &tail[..]].concat()));
        let cleared = [CLOCKS, SILENCE, BEAT, HUNG, IS_DUE, LINGERED, BROKEN, side.step];
        block![
            [either(HUNG.set(), hang, answer), ANSWERED.increment()],
            when(ANSWERED.equals(FETCHED), HAS_JOB.becomes(0)),
            when(!LIVE.set(), self.compare()),
            Forget,
            cleared.map(|it| it.becomes(0)),
            when(ALONE.set(), style.can_hang().then(|| RUNNING.becomes(0))),
        ]
    }

    fn compare(&self) -> Block {
        let (found, expected) = (&self.program.found, &self.program.expected);
        let mut is_wrong = HUNG.set() | BROKEN.set() | Condition::SawUnknown | !HAS_EXPECTED.set();
        for (place, field) in self.given.keys().enumerate() {
            let counts = self.operation.spec(*field).mask.and_then(|mask| {
                let flag = &found[self.given.keys().position(|it| *it == mask.flag)?];
                Some(!Condition::Same(flag.whole(), Bits::Number(mask.when.into())))
            });
            is_wrong =
                is_wrong | !Condition::Same(found[place].whole(), expected[place].whole()) & counts;
        }
        let head = ["line ".into(), ANSWERED.into(), " is wrong: expected".into()];
        let complaint = Say(head.into_iter().chain(digits(expected)).collect());
        block![Read(File::Answers, HAS_EXPECTED), when(is_wrong, [FAILURES.increment(), complaint])]
    }
}

pub(super) fn end() -> Block {
    let wrong =
        ["FAIL: ".into(), FAILURES.into(), " of ".into(), ANSWERED.into(), " vectors".into()];
    let short = Fail(vec![Piece::Text(format!("FAIL: {VECTORS_FILE} ends early"))]);
    let pass = Say(vec!["PASS: ".into(), ANSWERED.into(), " vectors".into()]);
    let right = [Read(File::Answers, HAS_EXPECTED), either(HAS_EXPECTED.set(), short, pass)];
    let verdict = either(FAILURES.set() | !ANSWERED.set(), Fail(wrong.into()), right);
    when(
        EXHAUSTED.set() & ANSWERED.equals(FETCHED),
        block![tell("end"), when(!LIVE.set(), verdict), Finish],
    )
}
