//! A program's expressions and statements in Verilog and in VHDL.

use std::cell::RefCell;
use std::collections::BTreeSet;

use cryptosim_reference::montgomery::ones;
use num_bigint::BigUint;

use super::wrapper::flat_name;
use crate::Language::{self, Verilog, Vhdl};
use crate::interface::Pin;
use crate::program::{
    Bits, Condition, File, Integer, Operator, Piece, Program, Register, State, Statement, Variable,
};

pub(super) struct Speller<'a> {
    pub(super) language: Language,
    pub(super) program: &'a Program,
    /// The variables, and the columns of the queue, that it has spelt. They are yet to be declared.
    pub(super) variables: RefCell<BTreeSet<&'static str>>,
    pub(super) columns: RefCell<BTreeSet<&'static str>>,
}

fn indented(lines: Vec<String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("  {line}"))
}

impl Speller<'_> {
    pub(super) fn pick<T>(&self, verilog: T, vhdl: T) -> T {
        if self.language == Verilog { verilog } else { vhdl }
    }

    pub(super) fn element(&self, array: &str, index: &str) -> String {
        self.pick(format!("{array}[{index}]"), format!("{array}({index})"))
    }

    fn variable(&self, &Variable(name): &Variable) -> &'static str {
        self.variables.borrow_mut().insert(name);
        name
    }

    pub(super) fn integer(&self, integer: &Integer) -> String {
        let operand = |it: &Integer| match it {
            Integer::Binary(..) => format!("({})", self.integer(it)),
            _ => self.integer(it),
        };
        match integer {
            Integer::Constant(value) => value.to_string(),
            Integer::Variable(variable) => self.variable(variable).to_owned(),
            // An idle core's address may be unknown, and only the core may warn of that.
            Integer::Pin(pin) => {
                self.pick(self.pin(pin), format!("to_integer(to_01({}))", self.pin(pin)))
            }
            Integer::Entry(column, job) => {
                self.columns.borrow_mut().insert(column.0);
                self.element(column.0, &self.integer(&(*job.clone() % self.program.queue_depth)))
            }
            Integer::Binary(left, operator, right) => {
                let sign = match operator {
                    Operator::Plus => "+",
                    Operator::Minus => "-",
                    Operator::Times => "*",
                    Operator::Modulo => self.pick("%", "mod"),
                };
                format!("{} {sign} {}", operand(left), operand(right))
            }
        }
    }

    pub(super) fn number(&self, value: &BigUint, bits: usize) -> String {
        let (odd, digits) = (bits % 4, bits / 4);
        let hexadecimal = || format!("x\"{:0digits$x}\"", value & ones(4 * digits));
        match self.language {
            Verilog if bits == 1 => format!("1'b{value}"),
            Verilog => format!("{bits}'h{value:x}"),
            // VHDL-93 has hexadecimal only in whole digits.
            Vhdl if odd == 0 => hexadecimal(),
            Vhdl if bits < 16 => format!("\"{value:0bits$b}\""),
            Vhdl => format!("(\"{:0odd$b}\" & {})", value >> (4 * digits), hexadecimal()),
        }
    }

    pub(super) fn slice(&self, name: &str, low: &Integer, bits: usize) -> String {
        let [high, low_text] = [&(low.clone() + (bits - 1)), low].map(|it| self.integer(it));
        match (self.language, low) {
            (Verilog, Integer::Constant(_)) => format!("{name}[{high}:{low_text}]"),
            (Verilog, _) => format!("{name}[{low_text} +: {bits}]"),
            (Vhdl, _) => format!("{name}({high} downto {low_text})"),
        }
    }

    /// What a file or a printed line has of `register`.
    pub(super) fn pieces(&self, register: &Register) -> Vec<String> {
        let piece = |(low, bits): (usize, usize)| self.slice(&register.name, &low.into(), bits);
        register.pieces().map(piece).collect()
    }

    pub(super) fn pin(&self, Pin { port, low, bits, is_whole, .. }: &Pin) -> String {
        let name = format!("core_{}", flat_name(port));
        if *is_whole { name } else { self.slice(&name, &(*low).into(), *bits) }
    }

    /// `None` if it takes any.
    fn width(&self, value: &Bits) -> Option<usize> {
        match value {
            Bits::Number(_) | Bits::Address(..) => None,
            Bits::Pin(pin) | Bits::Masked(pin, _) => Some(pin.bits),
            Bits::Slice { bits, .. } => Some(*bits),
            Bits::Both(..) | Bits::Parity(..) => Some(1),
            Bits::Cell { memory, .. } => Some(self.program.memories[*memory].bits),
        }
    }

    /// `value` in `width` bits.
    pub(super) fn bits(&self, value: &Bits, width: usize) -> String {
        let number = |value: &u64, bits| self.number(&(*value).into(), bits);
        let text = match value {
            Bits::Number(value) => self.number(value, width),
            Bits::Pin(pin) => self.pin(pin),
            Bits::Masked(pin, mask) => {
                format!("({} {} {})", self.pin(pin), self.pick("&", "and"), number(mask, pin.bits))
            }
            Bits::Slice { register, low, bits } => self.slice(register, low, *bits),
            Bits::Address(base, offset) => {
                let (base, offset) = (number(base, width), self.integer(offset));
                self.pick(format!("{base} + {offset}"), format!("unsigned'({base}) + {offset}"))
            }
            Bits::Both(left, right) => {
                format!("{} {} {}", self.pin(left), self.pick("&", "and"), self.pin(right))
            }
            Bits::Parity(value, mask, is_inverted) => {
                let (value, mask, flag) =
                    (self.bits(value, 32), number(&(*mask).into(), 32), u8::from(*is_inverted));
                self.pick(
                    format!("^{{({value}) & {mask}, 1'b{flag}}}"),
                    format!("parity({value}, {mask}, '{flag}')"),
                )
            }
            Bits::Cell { memory, address } => {
                self.element(&format!("memory{memory}"), &self.integer(address))
            }
        };
        let is_resized = self.language == Vhdl && self.width(value).is_some_and(|it| it != width);
        if is_resized { format!("resize({text}, {width})") } else { text }
    }

    /// The two sides of a comparison. As VHDL's numbers, unknown bits would bring a warning.
    fn sides(&self, sides: [&Bits; 2]) -> [String; 2] {
        let width = sides.iter().filter_map(|it| self.width(it)).max().unwrap_or(1);
        sides.map(|side| match (self.bits(side, width), self.language, side) {
            (text, Verilog, _) | (text, _, Bits::Number(_)) => text,
            (text, Vhdl, _) => format!("to_x01(std_logic_vector({text}))"),
        })
    }

    fn condition(&self, condition: &Condition) -> String {
        let part = |part: &Condition| match (condition, part) {
            (Condition::And(..), Condition::Or(..)) | (Condition::Or(..), Condition::And(..)) => {
                format!("({})", self.condition(part))
            }
            _ => self.condition(part),
        };
        let integers = |left, right| [left, right].map(|it| self.integer(it));
        let ([left, right], sign) = match condition {
            Condition::SawUnknown => return self.pick("saw_unknown(0)", "is_x(seen)").to_owned(),
            Condition::Not(inner) => {
                return format!("{}({})", self.pick("!", "not "), self.condition(inner));
            }
            Condition::Below(left @ Integer::Constant(_), right) => (integers(right, left), ">"),
            Condition::Below(left, right) => (integers(left, right), "<"),
            Condition::Equal(left, right) => (integers(left, right), self.pick("==", "=")),
            Condition::Same(left, right) => (self.sides([left, right]), self.pick("===", "=")),
            Condition::And(left, right) => ([part(left), part(right)], self.pick("&&", "and")),
            Condition::Or(left, right) => ([part(left), part(right)], self.pick("||", "or")),
        };
        format!("{left} {sign} {right}")
    }

    /// The arguments that print `pieces`.
    fn message(&self, pieces: &[Piece]) -> String {
        // Each part as Verilog's format, its argument there, and VHDL's string.
        let parts = pieces.iter().flat_map(|piece| match piece {
            Piece::Text(text) => vec![(text.as_str(), None, format!("\"{text}\""))],
            Piece::Decimal(integer) => {
                let integer = self.integer(integer);
                vec![("%0d", Some(integer.clone()), format!("integer'image({integer})"))]
            }
            Piece::Hexadecimal(register) => {
                let part = |it: String| ("%h", Some(it.clone()), format!("hexadecimal({it})"));
                self.pieces(register).into_iter().map(part).collect()
            }
            Piece::Seen => {
                let part = |n| {
                    (" %h", Some(format!("seen{n}")), format!("\" \" & std_logic'image(seen({n}))"))
                };
                (0..self.program.watched.len()).map(part).collect()
            }
        });
        let (format, arguments, strings): (String, Vec<_>, Vec<_>) = parts.collect();
        let arguments =
            String::from_iter(arguments.into_iter().flatten().map(|it| format!(", {it}")));
        self.pick(format!("\"{format}\"{arguments}"), strings.join(" & "))
    }

    /// The lines of `statements`, without the indentation that they share.
    pub(super) fn lines(&self, statements: &[Statement]) -> Vec<String> {
        statements.iter().flat_map(|it| self.statement(it)).collect()
    }

    fn statement(&self, statement: &Statement) -> Vec<String> {
        let becomes = self.pick("=", ":=");
        vec![match statement {
            Statement::If(condition, then, otherwise) => {
                return self.branches(&self.condition(condition), then, otherwise);
            }
            Statement::Case(variable, states) => {
                return self.states(self.variable(variable), states);
            }
            Statement::Assign(to, from) => {
                let [target, source] =
                    [to, from].map(|it| self.bits(it, self.width(to).unwrap_or(1)));
                match to {
                    Bits::Slice { .. } => format!("{target} {becomes} {source};"),
                    // A core may pass its clock through signals, each of which costs a delta cycle.
                    _ => format!("{target} <= {source}{};", self.pick("", " after 1 ns")),
                }
            }
            Statement::Let(to, from) => {
                format!("{} {becomes} {};", self.integer(to), self.integer(from))
            }
            Statement::Read(File::Operands, more) => {
                format!("read_operands({});", self.variable(more))
            }
            Statement::Read(File::Answers, more) => {
                format!("read_answers({});", self.variable(more))
            }
            Statement::Scan(variables) => {
                let names = Vec::from_iter(variables.iter().map(|it| self.variable(it)));
                let scan = format!(
                    "number = $fscanf(vectors, \"{}\", {});",
                    " %d".repeat(names.len()),
                    names.join(", ")
                );
                return self.pick(
                    vec![scan],
                    names.iter().map(|it| format!("read(row, {it});")).collect(),
                );
            }
            Statement::Repeat(again, inner) => {
                let again = self.variable(again);
                let head = self
                    .pick(format!("while ({again} > 0) begin"), format!("while {again} > 0 loop"));
                let body =
                    indented([vec![format!("{again} {becomes} 0;")], self.lines(inner)].concat());
                let end = self.pick("end", "end loop;").to_owned();
                return [format!("{again} {becomes} 1;"), head]
                    .into_iter()
                    .chain(body)
                    .chain([end])
                    .collect();
            }
            Statement::Say(pieces) => {
                let message = self.message(pieces);
                self.pick(
                    format!("$display({message}); if (!is_buffered) $fflush;"),
                    format!("say({message});"),
                )
            }
            Statement::Fail(pieces) => {
                let message = self.message(pieces);
                self.pick(
                    format!("$fatal(1, {message});"),
                    format!("report {message} severity failure;"),
                )
            }
            Statement::Finish => self.pick("$finish;", "finish;").to_owned(),
            Statement::Wake => self.pick("wake;", "null;").to_owned(),
            // With four states an unknown bit makes the record unknown. With two it changes the record
            // from run to run.
            Statement::Watch(n, pin, value) => {
                let [pin, value] = self.sides([pin, value]);
                self.pick(
                    format!("seen{n} = 3 * seen{n} + ({pin} == {value});"),
                    format!("if is_x({pin}) then seen({n}) := 'X'; end if;"),
                )
            }
            Statement::Forget => self.pick("forget;", "seen := (others => '0');").to_owned(),
        }]
    }

    fn branches(
        &self,
        condition: &str,
        then: &[Statement],
        otherwise: &[Statement],
    ) -> Vec<String> {
        let mut lines =
            vec![self.pick(format!("if ({condition}) begin"), format!("if {condition} then"))];
        lines.extend(indented(self.lines(then)));
        lines.extend(
            (!otherwise.is_empty()).then(|| self.pick("end else begin", "else").to_owned()),
        );
        lines.extend(indented(self.lines(otherwise)));
        lines.push(self.pick("end", "end if;").to_owned());
        lines
    }

    fn states(&self, variable: &str, states: &[State]) -> Vec<String> {
        let mut arms = Vec::new();
        for (n, State { purpose, statements }) in states.iter().enumerate() {
            arms.push(
                self.pick(
                    format!("{n}: begin  // {purpose}"),
                    format!("when {n} =>  -- {purpose}"),
                ),
            );
            arms.extend(indented(self.lines(statements)));
            arms.extend((self.language == Verilog).then(|| "end".to_owned()));
        }
        arms.push(self.pick("default: ;", "when others => null;").to_owned());
        let head = self.pick(format!("case ({variable})"), format!("case {variable} is"));
        [head]
            .into_iter()
            .chain(indented(arms))
            .chain([self.pick("endcase", "end case;").into()])
            .collect()
    }
}
