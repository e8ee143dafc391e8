//! What a bench does on each rising edge, in terms that both languages can spell.
//!
//! A bench is a state machine and not a process that waits, so Verilator needs no scheduler for it.

use std::collections::BTreeMap;

use cryptosim_ops::{Field, WordOrder};
use num_bigint::BigUint;

use crate::interface::{Level, Pin};

/// A register of the bench, cut into words. The variable `word` chooses one.
#[derive(Clone, Debug)]
pub(crate) struct Words {
    pub(crate) register: String,
    pub(crate) bits: usize,
    pub(crate) count: usize,
    pub(crate) order: WordOrder,
}

#[derive(Clone, Debug)]
pub(crate) enum Term {
    Number(BigUint),
    Pin(Pin),
    Word(Words),
    /// `base` + `stride` · `word`.
    Address {
        base: u64,
        stride: u64,
    },
    Cell {
        memory: usize,
        address: Box<Term>,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Active(Level),
    Masked {
        pin: Pin,
        mask: u64,
        equals: u64,
    },
    /// A comparison of integers by `<`, `>` or `>=`, which both languages spell alike.
    Holds(String),
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    /// A pin or a cell changes after the edge; a word of a register at once.
    Assign(Term, Term),
    /// An integer variable, and a sum or difference.
    Let(&'static str, String),
    If(Vec<Condition>, Vec<Statement>, Vec<Statement>),
    /// Reads the next vector, and sets `more` to 1 if there was one.
    Fetch,
    /// Prints the outputs.
    Answer,
    /// Reports that the core gave no answer.
    Hang,
    /// Reports that a reset begins, during which the core's checks mean nothing.
    Rest,
    /// Reports that they count again.
    Awake,
    /// Notes what the watched pin of this number makes of a condition.
    Watch(usize, Condition),
}

impl Statement {
    pub(crate) fn drive(level: &Level, is_active: bool) -> Self {
        let value = Term::Number((level.is_high == is_active).into());
        Self::Assign(Term::Pin(level.pin.clone()), value)
    }

    pub(crate) fn set(variable: &'static str, value: impl ToString) -> Self {
        Self::Let(variable, value.to_string())
    }

    pub(crate) fn when(
        comparison: impl Into<String>,
        then: Vec<Self>,
        otherwise: Vec<Self>,
    ) -> Self {
        Self::If(vec![Condition::Holds(comparison.into())], then, otherwise)
    }

    /// `then`, once `level` is active. Without a pin, that is at once.
    pub(crate) fn on(level: Option<&Level>, then: Vec<Self>) -> Vec<Self> {
        match level {
            Some(level) => vec![Self::If(vec![Condition::Active(level.clone())], then, Vec::new())],
            None => then,
        }
    }

    /// The end of one of `count` turns: `again` with the next `word`, or `finally` after the last.
    pub(crate) fn turn(count: usize, again: Vec<Self>, finally: Vec<Self>) -> Vec<Self> {
        if count == 1 {
            return finally;
        }
        let again = [vec![Self::set("word", "word + 1")], again].concat();
        let finally = [vec![Self::set("word", 0)], finally].concat();
        vec![Self::when(format!("word < {}", count - 1), again, finally)]
    }
}

/// One state.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) purpose: String,
    pub(crate) statements: Vec<Statement>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Array {
    pub(crate) bits: usize,
    pub(crate) depth: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    /// The first resets the core. The variable `step` chooses one.
    pub(crate) states: Vec<State>,
    /// What the memories do on every edge.
    pub(crate) always: Vec<Statement>,
    /// Inputs that follow a memory without a clock.
    pub(crate) wires: Vec<(Pin, Term)>,
    pub(crate) memories: Vec<Array>,
    pub(crate) clock: Option<Pin>,
    /// The outputs that steer the bench, none of which may be unknown.
    pub(crate) watched: Vec<Pin>,
    /// The value of each input port before the first edge, if it is not zero.
    pub(crate) initial: BTreeMap<String, BigUint>,
    /// What a vector gives the core, and the bits that the core takes of each.
    pub(crate) taken: BTreeMap<Field, usize>,
    /// What the core gives back, likewise.
    pub(crate) given: BTreeMap<Field, usize>,
}

impl Program {
    /// Those of all states, with those inside them.
    pub(crate) fn statements(&self) -> Vec<&Statement> {
        fn gather<'a>(statements: &'a [Statement], all: &mut Vec<&'a Statement>) {
            for statement in statements {
                all.push(statement);
                if let Statement::If(_, then, otherwise) = statement {
                    gather(then, all);
                    gather(otherwise, all);
                }
            }
        }
        let mut all = Vec::new();
        self.states.iter().for_each(|state| gather(&state.statements, &mut all));
        all
    }

    /// Each pin that takes a number, with the first that it takes.
    pub(crate) fn data_pins(&self) -> Vec<(&Pin, &Words)> {
        let mut pins: Vec<(&Pin, &Words)> = Vec::new();
        for statement in self.statements() {
            if let Statement::Assign(Term::Pin(pin), Term::Word(words)) = statement
                && pins.iter().all(|(earlier, _)| *earlier != pin)
            {
                pins.push((pin, words));
            }
        }
        pins
    }
}
