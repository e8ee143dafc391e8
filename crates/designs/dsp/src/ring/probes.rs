//! The ring's state by name. The twin uses the same names, widths and codes.

use cryptosim_kernel::{Bits, Probes, counter_width};

use super::Multiplier;
use super::element::{Token, Word};

/// The token, y and t in one stage of a line.
type Stage = [u64; 3];

impl<W: Word> Multiplier<W> {
    /// Declares its registers under `scope`. `way` finds it in the circuit.
    pub fn declare<C: 'static>(
        &self,
        probes: &mut Probes<C>,
        scope: &str,
        way: impl Fn(&C) -> &Self + Copy + Send + Sync + 'static,
    ) {
        type Field<W> = fn(&Multiplier<W>) -> usize;
        let (shape, line) = (self.shape, self.line_clocks());
        let word_count = counter_width(shape.words - 1);
        let mut fields: Vec<(&str, usize, Field<W>)> = vec![
            ("sequencer.running", 1, |it| it.sequencer.running.into()),
            ("sequencer.row", word_count, |it| it.sequencer.row),
            ("sequencer.beat", counter_width(shape.last_spacing() - 1), |it| it.sequencer.beat),
            ("sequencer.head", counter_width(shape.elements - 1), |it| it.sequencer.head),
            ("sequencer.slot", counter_width(shape.row_clocks() + 1), |it| it.sequencer.slot),
            ("sequencer.op", 3, |it| it.sequencer.op as usize),
            ("collector.valid", 1, |it| it.collector.valid.into()),
            ("collector.address", word_count, |it| it.collector.address),
            ("collector.product_valid", 1, |it| it.collector.product_valid.into()),
        ];
        if line > 1 {
            let pointer: Field<W> = |it| (it.cycle % (it.line_clocks() - 1)) as usize;
            fields.push(("pointer", counter_width(line as usize - 2), pointer));
            fields.push(("is_filled", 1, |it| (it.cycle >= it.line_clocks() - 1).into()));
        }
        for (name, width, field) in fields {
            probes.number(&format!("{scope}{name}"), width, move |it| field(way(it)));
        }
        probes.register(&format!("{scope}collector.word"), shape.word_bits, move |it, value| {
            value.assign([way(it).collector.word]);
        });
        for number in 0..shape.elements {
            self.declare_element(probes, &format!("{scope}lane{number}"), number, way);
        }
    }

    fn declare_element<C: 'static>(
        &self,
        probes: &mut Probes<C>,
        lane: &str,
        number: usize,
        way: impl Fn(&C) -> &Self + Copy + Send + Sync + 'static,
    ) {
        type Field<W> = fn(&super::Element<W>) -> u128;
        fn narrow<W: Word>(word: W) -> u128 {
            Into::<u64>::into(word).into()
        }
        let (bits, depth) = (self.shape.word_bits, self.shape.depth);
        // Each with the least depth that has it.
        let fields: [(&str, usize, usize, Field<W>); 8] = [
            ("a", 1, bits, |it| narrow(it.a)),
            ("is_last", 1, 1, |it| it.is_last.into()),
            ("q", 1, bits, |it| narrow(it.q)),
            ("u", 1, bits, |it| narrow(it.u)),
            ("carry", 1, bits, |it| narrow(it.carry)),
            ("x", 3, bits, |it| narrow(it.x)),
            ("product", 2, 2 * bits, |it| it.product.into()),
            ("sum", 1, 2 * bits, |it| it.sum.into()),
        ];
        for (name, _, width, field) in fields.into_iter().filter(|field| field.1 <= depth) {
            probes.register(&format!("{lane}.element.{name}"), width, move |it, value| {
                let register = field(&way(it).elements[number]);
                value.assign([register as u64, (register >> 64) as u64]);
            });
        }
        let (stages, line) = (self.shape.least_spacing(), self.line_clocks());
        let before = number.checked_sub(1).unwrap_or(self.shape.elements - 1);
        let stages_of = move |width: usize,
                              stages: usize,
                              (owner, age, part): (usize, u64, usize)| {
            move |it: &C, value: &mut Bits| {
                let all = (1..=stages as u64).map(|stage| way(it).past(owner, age + stage)[part]);
                value.assign_fields(width, all);
            }
        };
        let (path, t_stages) = (|name| format!("{lane}.element.{name}"), 2 * depth - 1);
        probes.register(
            &path("tokens"),
            Token::BITS * stages,
            stages_of(Token::BITS, stages, (number, 0, 0)),
        );
        probes.memory(&path("ys"), (stages, bits), stages_of(bits, stages, (number, 0, 1)));
        probes.memory(&path("ts"), (t_stages, bits), stages_of(bits, t_stages, (before, line, 2)));

        let width = 3 + 2 * bits;
        if line > 0 {
            probes.register(&format!("{lane}.line.data"), width, move |it, value| {
                way(it).deposit_sent(value, 0, number, line);
            });
        }
        if line > 1 {
            probes.memory(
                &format!("{lane}.line.words"),
                (line as usize - 1, width),
                move |it, value| {
                    let ring = way(it);
                    for age in 1..line.min(ring.cycle + 1) {
                        ring.deposit_sent(
                            value,
                            ((ring.cycle - age) % (line - 1)) as usize * width,
                            number,
                            age,
                        );
                    }
                },
            );
        }
    }

    /// The delay of the line behind each element, which makes up the spacing.
    fn line_clocks(&self) -> u64 {
        (self.shape.spacing() - self.shape.least_spacing()) as u64
    }

    /// The tape of `owner`, `age` cycles ago.
    fn past(&self, owner: usize, age: u64) -> Stage {
        let (token, y, t) = self.tapes.entry(owner, self.cycle.checked_sub(age));
        [token.0.into(), y.into(), t.into()]
    }

    /// What `owner` sent into its line `age` cycles ago. A last row sends no tokens on.
    fn deposit_sent(&self, value: &mut Bits, offset: usize, owner: usize, age: u64) {
        let taken = self.cycle.checked_sub(age + self.shape.least_spacing() as u64);
        let ((token, y, _), bits) = (self.tapes.entry(owner, taken), self.shape.word_bits);
        value.deposit(offset, [self.past(owner, age)[2]]);
        if !token.is_last() {
            value.deposit(offset + bits, [y.into()]);
            value.deposit(offset + 2 * bits, [token.op() as u64]);
        }
    }
}
