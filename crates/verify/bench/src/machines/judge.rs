//! Reading jobs and reporting them. A *live* bench is fed and judged by cryptosim, and one that is
//! kept compares the answers itself.

use super::Builder;
use super::variables::*;
use crate::program::Statement::{Fail, Finish, Forget, Read, Say};
use crate::program::{
    Bits, Block, Compare, Condition, File, Machine, Piece, Register, Variable, block, either, when,
};
use crate::{MARK, Style, VECTORS_FILE};

/// The count of clocks at which the next sign of life is due.
const BEAT: Variable = Variable("beat");
const FIRST_BEAT: usize = 64;
const LONGEST_BEAT: usize = 1 << 16;

const HAS_EXPECTED: Variable = Variable("has_expected");
const FAILURES: Variable = Variable("failures");

/// Tells cryptosim this `word`, if it listens.
pub(super) fn tell(word: &str) -> Block {
    when(LIVE.set(), Say(vec![Piece::Text(format!("{MARK}{word}"))]))
}

/// Signs of life come at growing distances. By their absence a loop with no delay is told.
pub(super) fn count_clock() -> Block {
    let [doubled, longest] = [CLOCKS * 2, CLOCKS + LONGEST_BEAT].map(|it| BEAT.becomes(it));
    let beating = block![tell("busy"), either(CLOCKS.below(LONGEST_BEAT), doubled, longest)];
    block![CLOCKS.increment(), when(CLOCKS.above(BEAT + FIRST_BEAT), beating)]
}

/// Reads the next job, if there is one.
pub(super) fn fetch() -> Block {
    let is_over = EXHAUSTED.set() | LIVE.set() & FETCHED.equals(FED);
    block![
        either(is_over, MORE.becomes(0), Read(File::Operands, MORE)),
        either(MORE.set(), FETCHED.increment(), EXHAUSTED.becomes(1)),
    ]
}

fn digits(registers: &[Register]) -> impl Iterator<Item = Piece> {
    registers.iter().flat_map(|it| [" ".into(), Piece::Hexadecimal(it.clone())])
}

impl Builder<'_> {
    /// It reports the oldest job once that `has_answer`, or has none in time.
    pub(super) fn judge(&self, has_answer: Condition, style: Style) -> Machine {
        let mut answer = vec![Piece::Text(format!("{MARK}answer"))];
        answer.extend(digits(&self.program.found));
        answer.extend([" cycles ".into(), CYCLES.into(), " clocks ".into(), CLOCKS.into()]);
        let [answer, hang] = [answer, vec![Piece::Text(format!("{MARK}hung"))]]
            .map(|line| Say([line, vec![" seen".into(), Piece::Seen]].concat()));
        let cleared = [CLOCKS, BEAT, HUNG, self.side.step].map(|it| it.becomes(0));
        let mut report = block![either(HUNG.set(), hang, answer), ANSWERED.increment()];
        report.extend(block![when(!LIVE.set(), self.compare()), Forget, cleared]);

        // A pipeline is read at a fixed time, whatever its handshake shows.
        let mut is_lost = CLOCKS.above(TIMEOUT);
        if style.can_hang() {
            is_lost = is_lost | Condition::SawUnknown;
            report.extend(when(ALONE.set(), RUNNING.becomes(0)));
        }
        let giving_up = [HUNG.becomes(1), RUNNING.becomes(0)];
        let statements = block![
            when(ANSWERED.below(FETCHED) & is_lost, giving_up),
            when(HUNG.set() | has_answer, report),
        ];
        Machine { purpose: "the judge", statements }
    }

    fn compare(&self) -> Block {
        let (found, expected) = (&self.program.found, &self.program.expected);
        let mut is_wrong = HUNG.set() | Condition::SawUnknown | !HAS_EXPECTED.set();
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

pub(super) fn end() -> Machine {
    let wrong =
        ["FAIL: ".into(), FAILURES.into(), " of ".into(), ANSWERED.into(), " vectors".into()];
    let short = Fail(vec![Piece::Text(format!("FAIL: {VECTORS_FILE} ends early"))]);
    let pass = Say(vec!["PASS: ".into(), ANSWERED.into(), " vectors".into()]);
    let right = [Read(File::Answers, HAS_EXPECTED), either(HAS_EXPECTED.set(), short, pass)];
    let verdict = either(FAILURES.set() | !ANSWERED.set(), Fail(wrong.into()), right);
    let ending = block![tell("end"), when(!LIVE.set(), verdict), Finish];
    Machine {
        purpose: "the end",
        statements: when(EXHAUSTED.set() & ANSWERED.equals(FETCHED), ending),
    }
}
