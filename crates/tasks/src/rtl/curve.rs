//! The elliptic-curve twin, with the program that multiplies a point on one curve.

use cryptosim_catalog::ecc::host::{Loaded, config, scalar_bits};
use cryptosim_catalog::ecc::{Curve, Job, Memory};
use cryptosim_catalog::{Choice, host};
use cryptosim_ecc::program::{Place, Program};
use cryptosim_ops::Op;
use cryptosim_twins::SCALAR_MULT_BENCH;
use minijinja::context;
use minijinja::syntax::SyntaxConfig;
use num_bigint::BigUint;

use super::twin::{CORE_FILE, SizedTwin, curve_for_test, files, untwinned};
use super::verilog::{render, rendered, sources};
use crate::Result;
use crate::vectors::SetRequest;

/// The width of the host's port.
const WORD_BITS: usize = 32;

/// The host's writes come in this order: p, p′, R², 1, 0, a and b, and then x, y and z.
const CONSTANTS: usize = 7;

/// A longer scalar than the group's order would need another program.
const TOO_LONG: &str = "scalar-long";

/// What the host needs to know of a program.
struct Host<'a> {
    program: &'a Program,
    /// Each slot that it writes, with its value for the curve's base point.
    writes: Vec<(usize, BigUint)>,
    /// The scalar register with k = 0.
    inversion: BigUint,
}

impl SizedTwin {
    /// For fields of up to `bits` bits.
    pub(crate) fn on_curve(choice: Choice, bits: usize, curve: &Curve) -> Result<Self> {
        let (files, design) = (files(choice)?, choice.build_ecc(bits)?);
        if config(&design).memory != Memory::Distributed || config(&design).dsps > 0 {
            return Err(untwinned(choice, |name| ["memory", "dsps"].contains(&name)).into());
        }
        let job = Job::multiply(curve, BigUint::ZERO, curve.generator().clone())?;
        let Loaded { program, operands, .. } = &Loaded::new(&design, &job)?;
        let writes = program.host_writes(operands).into_iter();
        let host = Host {
            program,
            writes: writes.map(|(slot, value)| (slot, host::to_integer(&value))).collect(),
            inversion: host::to_integer(&operands.scalar),
        };
        let parameters = [
            ("S", program.config.words()),
            ("MULTIPLIERS", program.config.multipliers),
            ("SLOTS", program.names.len()),
            ("INSTRUCTIONS", program.instructions.len()),
            ("SCALAR_BITS", program.scalar_bits),
            ("K_BITS", scalar_bits(curve, &BigUint::ZERO)),
        ];
        let parameters = parameters.map(|(name, it)| (name, it.to_string()));
        Ok(Self {
            files,
            op: Op::ScalarMult,
            vectors: SetRequest { exclude: vec![TOO_LONG.to_owned()], ..SetRequest::default() },
            fields: Vec::new(),
            bench_name: SCALAR_MULT_BENCH.name,
            bench: host.bench(),
            for_test: [(CORE_FILE, host.core_file(files.top, curve))]
                .into_iter()
                .chain(curve_for_test(curve).1)
                .collect(),
            sources: sources(files, &context! { rom => host.rom() }, &parameters),
        })
    }
}

impl Host<'_> {
    /// The statements that fill the program memory, in place of a file that each tool would look
    /// for elsewhere.
    fn rom(&self) -> Vec<String> {
        let mut address = 0..;
        let statement = |line: &str| {
            if line.starts_with("//") {
                return line.to_owned();
            }
            let (digits, work) = line.split_at(line.find(" //").unwrap_or(line.len()));
            let bits = 4 * digits.matches(|it| it != '_').count();
            format!("rom[{}] = {bits}'h{digits};{work}", address.next().unwrap_or(0))
        };
        self.program.to_memh().lines().map(statement).collect()
    }

    fn bench(&self) -> String {
        let Self { program, writes, inversion } = self;
        let (words, width) = (program.config.words(), program.scalar_bits);
        let [x, y] = [0, 1].map(|index| program.outputs[index]);
        let sizes = [
            ("S", words),
            ("SCALAR_WORDS", width / WORD_BITS),
            ("WIDTH", width),
            ("FIRST_INPUT", program.inputs[0]),
            ("X_MEMORY", x.memory),
            ("X_SLOT", x.slot),
            ("Y_MEMORY", y.memory),
            ("Y_SLOT", y.slot),
        ];
        let numbers = [("P", 0), ("P_PRIME", 1), ("R_SQUARED", 2), ("A", 5), ("B", 6)]
            .map(|(name, write)| (name, &writes[write].1));
        let numbers = numbers.into_iter().chain([("INVERSION", inversion)]);
        let all = sizes.map(|(name, size)| (name, size.to_string())).into_iter();
        let all = all.chain(numbers.map(|(name, value)| (name, format!("{width}'h{value:x}"))));
        rendered(SCALAR_MULT_BENCH, &context! {}, &all.collect::<Vec<_>>())
    }

    fn core_file(&self, top: &str, curve: &Curve) -> String {
        let Self { program, writes, inversion } = self;
        let words = program.config.words();
        let split = |value: &BigUint, words: usize| -> Vec<u32> {
            value.iter_u32_digits().chain(std::iter::repeat(0)).take(words).collect()
        };
        let constants = writes[..CONSTANTS].iter().chain([&writes[CONSTANTS + 2]]);
        let constant = |(slot, value): &(usize, BigUint)| context! { slot => *slot, words => split(value, words) };
        let place = |it: &Place| context! { memory => it.memory, slot => it.slot };
        let context = context! {
            top,
            words,
            constants => Vec::from_iter(constants.map(constant)),
            inputs => Vec::from_iter(writes[CONSTANTS..].iter().map(|(slot, _)| *slot)),
            inversion => split(inversion, program.scalar_bits / WORD_BITS),
            outputs => Vec::from_iter(program.outputs.iter().map(place)),
            curve => curve_for_test(curve).0,
            too_long => TOO_LONG,
        };
        render(SyntaxConfig::builder().trim_blocks(true), include_str!("curve.toml.j2"), &context)
    }
}
