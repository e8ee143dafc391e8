//! The elliptic-curve twin, with the program that multiplies a point on one curve.

use cryptosim_catalog::ecc::host::{Loaded, config, scalar_bits};
use cryptosim_catalog::ecc::{Curve, Job, Memory};
use cryptosim_catalog::{Choice, host};
use cryptosim_ecc::program::Program;
use cryptosim_twins::SCALAR_MULT_BENCH;
use cryptosim_vectors::Op;
use num_bigint::BigUint;

use super::twin::{CORE_FILE, SizedTwin, files, sources, spliced, untwinned, with_defaults};
use crate::Result;
use crate::vectors::SetRequest;

/// The width of the host's port. A slot has as many addresses.
const WORD_BITS: usize = 32;

/// The host's writes come in this order: p, p′, R², 1, 0, a and b, and then x, y and z.
const CONSTANTS: usize = 7;

/// A longer scalar than the group's order would need another program.
const TOO_LONG: &str = "scalar-long";

/// A user's curve, for the core file to name.
const CURVE_FILE: &str = "curve.toml";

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
        let mut sources = sources(files, &parameters.map(|(name, it)| (name, it.to_string())));
        sources.iter_mut().for_each(|(_, text)| *text = host.with_program(text));
        Ok(Self {
            files,
            op: Op::ScalarMult,
            vectors: SetRequest { exclude: vec![TOO_LONG.to_owned()], ..SetRequest::default() },
            bench_name: SCALAR_MULT_BENCH.name,
            bench: host.bench(),
            for_test: [(CORE_FILE, host.core_file(files.top, curve))]
                .into_iter()
                .chain((!is_built_in(curve)).then(|| (CURVE_FILE, curve_file(curve))))
                .collect(),
            sources,
        })
    }
}

impl Host<'_> {
    /// `text` with the program written out, in place of a file that each tool would look for elsewhere.
    fn with_program(&self, text: &str) -> String {
        const LOADING: [&str; 2] = ["    $readmemh(", "\n"];
        let names_file = |line: &&str| line.contains("PROGRAM") && !line.starts_with(LOADING[0]);
        let text: String = text.split_inclusive('\n').filter(|line| !names_file(line)).collect();
        if !text.contains(LOADING[0]) {
            return text;
        }
        let mut address = 0..;
        let line = |line: &str| {
            if line.starts_with("//") {
                return format!("    {line}\n");
            }
            let (digits, work) = line.split_at(line.find(" //").unwrap_or(line.len()));
            let bits = 4 * digits.matches(|it| it != '_').count();
            format!("    rom[{}] = {bits}'h{digits};{work}\n", address.next().unwrap_or(0))
        };
        spliced(&text, LOADING, &self.program.to_memh().lines().map(line).collect::<String>())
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
        with_defaults(SCALAR_MULT_BENCH.text, &all.collect::<Vec<_>>())
    }

    fn core_file(&self, top: &str, curve: &Curve) -> String {
        let Self { program, writes, inversion } = self;
        let constant = |base: usize, value: &BigUint, words: usize| -> Vec<String> {
            let digits = value.iter_u32_digits().chain(std::iter::repeat(0));
            let write = |(address, word)| format!("write = {address:#x}, value = {word:#x}");
            (base..base + words).zip(digits).map(write).collect()
        };
        let fixed = |(slot, value): &(usize, BigUint)| {
            constant(WORD_BITS * slot, value, program.config.words())
        };
        let words = program.config.words();
        let moved = |verb: &str, slot: usize, field: &str| {
            format!("{verb} = {:#x}, value = \"{field}\", words = {words}", WORD_BITS * slot)
        };
        let port = |code: usize| format!("set = {{ write_operand = {code} }}");

        let mut steps = vec![port(0)];
        steps.extend(writes[..CONSTANTS].iter().chain([&writes[CONSTANTS + 2]]).flat_map(fixed));
        let coordinates = writes[CONSTANTS..].iter().zip(["x", "y"]);
        steps.extend(coordinates.map(|((slot, _), field)| moved("write", *slot, field)));
        steps.push(port(1));
        steps.extend(constant(0, inversion, program.scalar_bits / WORD_BITS));
        steps.push(port(2));
        steps.extend(
            ["write = 0, value = \"scalar\"", "pulse = \"start\"", "until = \"done\""]
                .map(str::to_owned),
        );
        for (place, field) in program.outputs.iter().zip(["result_x", "result_y"]) {
            steps.push(format!("set = {{ read_memory = {} }}", place.memory));
            steps.push(moved("read", place.slot, field));
        }
        let recipe: String = steps.iter().map(|step| format!("    {{ {step} }},\n")).collect();
        let name = if is_built_in(curve) { curve.name() } else { CURVE_FILE };
        format!(
            "# A core file for `cryptosim test --core FILE`. Its constants are those of one curve.\n\
             format = 1\ntop = \"{top}\"\nop = \"scalar-mult\"\nsources = [\"*.v\"]\nrecipe = [\n{recipe}]\n\n\
             [domain]\ncurve = \"{name}\"\nexclude = [\"{TOO_LONG}\", \"point-infinity\"]\n\n\
             [outputs]\nzero = \"result_infinity\"\n\n\
             [bus]\naddress = \"write_address\"\nwrite_data = \"write_data\"\nwrite = \"write\"\n\
             read_address = \"read_address\"\nread_data = \"result_word\"\nread = \"read\"\nread_latency = 1\n"
        )
    }
}

fn is_built_in(curve: &Curve) -> bool {
    Curve::named(curve.name()).as_ref() == Some(curve)
}

fn curve_file(curve: &Curve) -> String {
    let line = |(key, value): (&str, BigUint)| format!("{key} = \"{value:#x}\"\n");
    ["p", "a", "b", "gx", "gy", "n", "h"].into_iter().zip(curve.parameters()).map(line).collect()
}
