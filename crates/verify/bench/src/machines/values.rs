//! A vector's values on their way over pins, through the bench's registers.

use cryptosim_ops::{Field, RANDOM, WordOrder};
use cryptosim_reference::montgomery::ones;
use cryptosim_reference::number;
use cryptosim_text::{refuse, require};
use num_bigint::BigUint;

use super::Builder;
use crate::core_file::{Scalar, Transfer};
use crate::interface::{Direction, Pin};
use crate::program::{
    Bits, Block, Compare, Condition, Register, Statement, Variable, Words, either, when,
};
use crate::{Knob, Result};

/// Four times the longest modulus.
const WIDEST_VALUE: usize = 1 << 16;

/// What a core file gives an input.
pub(super) enum Operand {
    Constant(BigUint),
    Field(Words),
}

impl Operand {
    /// The word in hand, and how many there are.
    pub(super) fn in_words(&self) -> (Bits, usize) {
        match self {
            Self::Constant(value) => (Bits::Number(value.clone()), 1),
            Self::Field(words) => (words.into(), words.count),
        }
    }
}

/// Below, a `transfer` of `None` stands for a pin that takes the whole number at once.
impl Builder<'_> {
    /// The bits of a number on a bus, in a stream or in a memory.
    pub(super) fn length(&self, field: Field) -> usize {
        self.operation.spec(field).width.on_bus(&self.dimensions, self.file.spare_bits.into())
    }

    fn words(
        &self,
        role: &str,
        of: Field,
        bits: usize,
        transfer: Option<Transfer>,
    ) -> Result<Words> {
        let usual = || self.length(of).div_ceil(bits);
        let count = transfer.map_or(1, |it| it.words.map_or_else(usual, usize::from));
        // Each input for random bits gets others.
        let offset = self.taken.get(&of).copied().filter(|_| of == RANDOM).unwrap_or(0);
        let end = offset + count * bits;
        require!(
            end <= WIDEST_VALUE,
            OutOfRange,
            "core",
            "{of} would have {end} bits, and the limit is {WIDEST_VALUE}"
        );
        let order = transfer.and_then(|it| it.order).or(self.file.word_order);
        let order = order.unwrap_or(WordOrder::LswFirst);
        Ok(Words {
            register: format!("{role}_{of}"),
            offset,
            bits,
            count,
            order,
            index: self.word(),
        })
    }

    /// What `text` names, on its way into the core in words of `bits`.
    pub(super) fn operand(
        &mut self,
        text: &str,
        bits: usize,
        transfer: Option<Transfer>,
    ) -> Result<Operand> {
        let random = (text == RANDOM.to_string()).then_some(RANDOM);
        let Some(field) = self.operation.input_named(text).or(random) else {
            return self.constant(text, bits).map(Operand::Constant);
        };
        let words = self.words("given", field, bits, transfer)?;
        let taken = self.taken.entry(field).or_default();
        *taken = (words.offset + words.count * bits).max(*taken);
        Ok(Operand::Field(words))
    }

    fn constant(&self, text: &str, bits: usize) -> Result<BigUint> {
        let value = match text {
            "true" | "false" => (text == "true").into(),
            "ones" => ones(bits),
            "bits" => self.dimensions.bits.into(),
            "words" => self.length(Field::Modulus).div_ceil(bits).into(),
            "exponent_words" => self.length(Field::Exponent).div_ceil(bits).into(),
            _ => number::parse(text).map_err(|_| {
                let names = "such as \"modulus\", \"a\", \"base\" or \"r2_mod_n\"";
                refuse!(
                    Unusable,
                    "core",
                    "{text:?} is neither a number nor an input of a vector, {names}"
                )
            })?,
        };
        require!(
            value.bits() <= bits as u64,
            OutOfRange,
            "core",
            "{text} does not fit a pin of {bits} bits"
        );
        Ok(value)
    }

    /// What `name` names, on its way out of the core in words of `bits`.
    pub(super) fn found(
        &mut self,
        name: &str,
        bits: usize,
        transfer: Option<Transfer>,
    ) -> Result<Words> {
        let field: Field = name.parse().map_err(|_| {
            refuse!(
                Unusable,
                "core",
                "{name:?} is no output of a vector, such as \"result\" or \"raw\""
            )
        })?;
        let is_whole = matches!(field, Field::Result | Field::Raw);
        let field = self.expect.filter(|_| is_whole).unwrap_or(field);
        let words = self.words("found", field, bits, transfer)?;
        let is_new = self.given.insert(field, words.count * bits).is_none();
        require!(is_new, Inapplicable, "core", "the core file reads {field} twice; keep one");
        Ok(words)
    }

    /// What gives `pin` a word of `value`, and unless that is a constant, its count of words.
    pub(super) fn input(
        &mut self,
        pin: &Pin,
        value: &Scalar,
        transfer: Option<Transfer>,
    ) -> Result<(Statement, Option<usize>)> {
        let operand = self.operand(&value.to_string(), pin.bits, transfer)?;
        let giving = Statement::Assign(Bits::Pin(pin.clone()), operand.in_words().0);
        let Operand::Field(words) = operand else { return Ok((giving, None)) };
        if self.program.idle.iter().all(|(earlier, _)| earlier != pin) {
            self.program.idle.push((pin.clone(), words.clone()));
        }
        Ok((giving, Some(words.count)))
    }

    /// What takes a word of the output `name` from `pin`, and its count of words.
    pub(super) fn output(
        &mut self,
        pin: &Pin,
        name: &impl ToString,
        transfer: Option<Transfer>,
    ) -> Result<(Statement, usize)> {
        let words = self.found(&name.to_string(), pin.bits, transfer)?;
        self.gives_signed |= pin.is_signed && words.count == 1;
        Ok((Statement::Assign((&words).into(), Bits::Pin(pin.clone())), words.count))
    }

    /// What takes the output `name` from a condition.
    pub(super) fn flag(&mut self, name: &impl ToString, is_set: Condition) -> Result<Statement> {
        let flag = self.found(&name.to_string(), 1, None)?;
        let [clearing, setting] =
            [0u32, 1].map(|it| Statement::Assign((&flag).into(), Bits::Number(it.into())));
        Ok(either(is_set, setting, clearing))
    }

    /// [`Self::input`] for each pin of `values`.
    pub(super) fn inputs<'b>(
        &mut self,
        values: impl IntoIterator<Item = (&'b String, &'b Scalar)>,
        transfer: Option<Transfer>,
    ) -> Result<(Block, Vec<Option<usize>>)> {
        let interface = self.interface;
        let input = |(pin, value): (&String, _)| {
            self.input(&interface.pin(pin, Direction::Input)?, value, transfer)
        };
        values.into_iter().map(input).collect()
    }

    /// [`Self::output`] for each pin of `names`.
    pub(super) fn outputs<'b, T: ToString + 'b>(
        &mut self,
        names: impl IntoIterator<Item = (&'b String, &'b T)>,
        transfer: Option<Transfer>,
    ) -> Result<(Block, Vec<usize>)> {
        let interface = self.interface;
        let output = |(pin, name): (&String, _)| {
            if pin.starts_with(['!', '~']) {
                return Ok((
                    self.flag(name, interface.level(pin, Direction::Output)?.active())?,
                    1,
                ));
            }
            self.output(&interface.pin(pin, Direction::Output)?, name, transfer)
        };
        names.into_iter().map(output).collect()
    }

    /// What gives another vector's operands to the pins that `drives` sets, if the job asks for that.
    pub(super) fn others(&mut self, drives: &[Statement]) -> Block {
        self.others_if(Knob::Swap.variable(), drives)
    }

    /// The same, if `swaps` is set.
    pub(super) fn others_if(&mut self, swaps: Variable, drives: &[Statement]) -> Block {
        let other = |drive: &Statement| {
            let Statement::Assign(target @ Bits::Pin(pin), _) = drive else { return None };
            let (_, words) = self.program.idle.iter().find(|(own, _)| own == pin)?;
            let (register, low) = (format!("idle_{}", words.register), words.low(0));
            Some(Statement::Assign(target.clone(), Bits::Slice { register, low, bits: words.bits }))
        };
        let others = Vec::from_iter(drives.iter().filter_map(other));
        self.knobs.extend(others.first().map(|_| Knob::Swap));
        when(swaps.set(), others)
    }

    /// What takes the whole values of the file's outputs.
    pub(super) fn captures(&mut self) -> Result<Block> {
        Ok(self.outputs(&self.file.outputs, None)?.0)
    }

    /// Declares the registers, once all values have their pins.
    pub(super) fn list_registers(&mut self) {
        let register = |role, field: &Field, bits| Register::new(format!("{role}_{field}"), bits);
        for (field, &bits) in &self.taken {
            self.program.operands.push(register("given", field, bits));
        }
        for (field, &bits) in &self.given {
            // A wrong answer may be shorter than the right one, which may be two bits longer than usual.
            let usual = self.operation.spec(*field).width.in_file(&self.dimensions);
            let longest = if field.is_flag() { 1 } else { usual.max(self.dimensions.bits) + 2 };
            self.program.found.push(register("found", field, bits));
            self.program.expected.push(register("expected", field, bits.max(longest)));
        }
    }
}
