//! A program's statements in Verilog and in VHDL.

use cryptosim_ops::WordOrder;
use num_bigint::BigUint;

use crate::interface::Pin;
use crate::sources::Language::{self, Verilog, Vhdl};
use crate::wiring::program::{Condition, Program, Statement, Term, Words};

pub(super) struct Speller<'a> {
    pub(super) language: Language,
    pub(super) program: &'a Program,
}

impl Speller<'_> {
    pub(super) fn number(&self, value: &BigUint, bits: usize) -> String {
        match self.language {
            Verilog if bits == 1 => format!("1'b{value}"),
            Verilog => format!("{bits}'h{value:x}"),
            Vhdl if bits == 1 => format!("\"{value}\""),
            Vhdl => format!("{bits}x\"{value:x}\""),
        }
    }

    pub(super) fn slice(&self, name: &str, low: usize, bits: usize) -> String {
        match self.language {
            Verilog => format!("{name}[{}:{low}]", low + bits - 1),
            Vhdl => format!("{name}({} downto {low})", low + bits - 1),
        }
    }

    pub(super) fn pin(&self, Pin { port, low, bits, is_whole }: &Pin) -> String {
        let name = format!("core_{port}");
        if *is_whole { name } else { self.slice(&name, *low, *bits) }
    }

    fn word(&self, Words { register, bits, count, order }: &Words) -> String {
        let place = match order {
            _ if *count == 1 => return self.slice(register, 0, *bits),
            WordOrder::MswFirst => format!("({} - word) * {bits}", count - 1),
            _ => format!("word * {bits}"),
        };
        match self.language {
            Verilog => format!("{register}[{place} +: {bits}]"),
            Vhdl => format!("{register}({place} + {} downto {place})", bits - 1),
        }
    }

    /// Its width, if it has one of its own.
    fn bits(&self, term: &Term) -> Option<usize> {
        match term {
            Term::Number(_) | Term::Address { .. } => None,
            Term::Pin(pin) => Some(pin.bits),
            Term::Word(words) => Some(words.bits),
            Term::Cell { memory, .. } => Some(self.program.memories[*memory].bits),
        }
    }

    /// `term` as a vector of `bits`.
    pub(super) fn term(&self, term: &Term, bits: usize) -> String {
        let text = match term {
            Term::Number(value) => self.number(value, bits),
            Term::Pin(pin) => self.pin(pin),
            Term::Word(words) => self.word(words),
            Term::Address { base, stride } => {
                format!("{} + {stride} * word", self.number(&(*base).into(), bits))
            }
            Term::Cell { memory, address } => {
                let index = match (&**address, self.language) {
                    (Term::Address { base, .. }, _) => format!("{base} + word"),
                    (pin, Verilog) => self.term(pin, self.bits(pin).unwrap_or(bits)),
                    (pin, Vhdl) => {
                        // An idle core's address may be unknown, and only the core may warn of that.
                        format!(
                            "to_integer(to_01({}))",
                            self.term(pin, self.bits(pin).unwrap_or(bits))
                        )
                    }
                };
                match self.language {
                    Verilog => format!("memory{memory}[{index}]"),
                    Vhdl => format!("memory{memory}({index})"),
                }
            }
        };
        let is_resized = self.language == Vhdl && self.bits(term).is_some_and(|own| own != bits);
        if is_resized { format!("resize({text}, {bits})") } else { text }
    }

    /// The bits that `condition` tests, and the value that meets it.
    fn comparison(&self, condition: &Condition) -> [String; 2] {
        let (pin, mask, value) = match condition {
            Condition::Holds(_) => unreachable!("it has no pin"),
            Condition::Active(level) => (&level.pin, None, level.is_high.into()),
            Condition::Masked { pin, mask, equals } => (pin, Some(*mask), *equals),
        };
        let number = |value: u64| self.number(&value.into(), pin.bits);
        let and = if self.language == Verilog { "&" } else { "and" };
        let masked = |mask| format!("({} {and} {})", self.pin(pin), number(mask));
        [mask.map_or(self.pin(pin), masked), number(value)]
    }

    /// An unknown bit meets no condition.
    fn condition(&self, condition: &Condition) -> String {
        if let Condition::Holds(comparison) = condition {
            return comparison.clone();
        }
        let [bits, value] = self.comparison(condition);
        match self.language {
            Verilog => format!("{bits} === {value}"),
            // Compared as numbers, unknown bits would bring a warning.
            Vhdl => format!("to_x01(std_logic_vector({bits})) = {value}"),
        }
    }

    /// With four states an unknown bit makes `seen` unknown. With two it changes the hash from run to run.
    fn watch(&self, number: usize, condition: &Condition) -> String {
        let [bits, value] = self.comparison(condition);
        match self.language {
            Verilog => format!("seen{number} = 3 * seen{number} + ({bits} == {value});"),
            Vhdl => {
                format!("if is_x(std_logic_vector({bits})) then seen({number}) := 'X'; end if;")
            }
        }
    }

    fn assignment(&self, to: &Term, from: &Term) -> String {
        let bits = self.bits(to).unwrap_or(1);
        let [target, source] = [to, from].map(|term| self.term(term, bits));
        match (to, self.language) {
            (Term::Word(_), Verilog) => format!("{target} = {source};"),
            (Term::Word(_), Vhdl) => format!("{target} := {source};"),
            (_, Verilog) => format!("{target} <= {source};"),
            // A core may pass its clock through signals, each of which costs a delta cycle.
            (_, Vhdl) => format!("{target} <= {source} after 1 ns;"),
        }
    }

    /// The lines of `statements`, without the indentation that they share.
    pub(super) fn lines(&self, statements: &[Statement]) -> Vec<String> {
        let indented = |inner| self.lines(inner).into_iter().map(|line| format!("  {line}"));
        let mut lines = Vec::new();
        for statement in statements {
            match statement {
                Statement::Assign(to, from) => lines.push(self.assignment(to, from)),
                Statement::Let(variable, value) => {
                    let becomes = if self.language == Verilog { "=" } else { ":=" };
                    lines.push(format!("{variable} {becomes} {value};"));
                }
                Statement::Fetch => lines.push("fetch;".to_owned()),
                Statement::Answer => lines.push("answer;".to_owned()),
                Statement::Hang => lines.push("hang;".to_owned()),
                Statement::Rest => lines.push("rest;".to_owned()),
                Statement::Awake => lines.push("awake;".to_owned()),
                Statement::Watch(number, condition) => lines.push(self.watch(*number, condition)),
                Statement::If(conditions, then, otherwise) => {
                    let all: Vec<String> = conditions.iter().map(|it| self.condition(it)).collect();
                    let (opening, middle, end) = match self.language {
                        Verilog => {
                            (format!("if ({}) begin", all.join(" && ")), "end else begin", "end")
                        }
                        Vhdl => (format!("if {} then", all.join(" and ")), "else", "end if;"),
                    };
                    lines.push(opening);
                    lines.extend(indented(then));
                    lines.extend((!otherwise.is_empty()).then(|| middle.to_owned()));
                    lines.extend(indented(otherwise));
                    lines.push(end.to_owned());
                }
            }
        }
        lines
    }
}
