//! The signature engine's twin, with its program in its memories.

use cryptosim_catalog::host::to_integer;
use cryptosim_catalog::pka::{Design, Scheme};
use cryptosim_ops::scheme::Hash;
use cryptosim_pka::program::{Place, Rom, span};
use cryptosim_twins::PROTOCOL_BENCH;
use cryptosim_vectors::layout::Column;
use cryptosim_vectors::protocol;
use minijinja::syntax::SyntaxConfig;
use minijinja::{Value, context};

use super::twin::{CORE_FILE, SizedTwin, curve_for_test, files};
use super::verilog::{Parameter, initial_word, render, rendered, sources};
use crate::Result;
use crate::vectors::SetRequest;

impl SizedTwin {
    pub(crate) fn of_engine(design: &Design) -> Result<Self> {
        let Design { choice, scheme, program } = design;
        let (files, config, widths) = (files(*choice)?, program.config, program.widths());
        let [instructions, microcode, words] = program.roms();
        let (written, read) = (span(&program.inputs), span(&program.outputs));
        let parameters = spelled([
            ("DIGITS", config.digits()),
            ("LANES", config.lanes()),
            ("WORDS", words.words.len()),
            ("INSTRUCTIONS", instructions.words.len()),
            ("STEPS", microcode.words.len()),
            ("OFFSET_BITS", widths.offset),
            ("CYCLES_BITS", widths.cycles),
            ("TURN_BITS", widths.turn),
            ("FIRST_INPUT", written.start),
            ("FIRST_OUTPUT", read.start),
            ("LAST_OUTPUT", read.end - 1),
        ]);
        let longest = program.inputs.iter().map(|place| place.words).max().unwrap_or(0);
        let of_bench = spelled([
            ("W", config.word_bits()),
            ("ADDRESS_BITS", widths.address),
            ("WIDTH", (longest * config.word_bits()).max(u64::BITS as usize)),
            ("CYCLES", program.cycles() as usize),
        ]);
        let is_little_endian = *scheme == Scheme::Ed25519Verify;
        let input = |(place, (_, bits)): (&Place, (_, Option<usize>))| {
            port(place, bits.filter(|_| is_little_endian).unwrap_or(0) / 8)
        };
        let (curve, curve_file) = scheme.curve().map(curve_for_test).unzip();
        let context = context! {
            top => files.top,
            op => scheme.name(),
            dsps => config.dsps,
            bits => config.bits,
            curve,
            digest_bits => scheme.digest_bytes().map(|bytes| 8 * bytes),
            is_little_endian,
            inputs => Vec::from_iter(program.inputs.iter().zip(scheme.inputs()).map(input)),
            outputs => Vec::from_iter(program.outputs.iter().map(|place| port(place, 0))),
            map => address_map(design),
            instructions => contents("instructions", &instructions),
            microcode => contents("microcode", &microcode),
            words => contents("words", &words),
        };
        let template = include_str!("engine.toml.j2");
        let core_file = render(SyntaxConfig::builder().trim_blocks(true), template, &context);
        let inputs = scheme.inputs().into_iter().map(|(name, _)| name);
        let fields = inputs.chain(scheme.outputs().iter().copied()).chain(["cycles"]);
        let hash = scheme.digest_bytes().map(|bytes| Hash::holding(8 * bytes));
        Ok(Self {
            files,
            sources: sources(files, &context, &parameters),
            op: protocol::operation(scheme),
            vectors: SetRequest { hash, ..SetRequest::default() },
            fields: fields
                .map(|name| Column::new(name.to_owned(), protocol::field(name)))
                .collect(),
            bench_name: PROTOCOL_BENCH.name,
            bench: rendered(PROTOCOL_BENCH, &context, &of_bench),
            for_test: [(CORE_FILE, core_file)].into_iter().chain(curve_file.flatten()).collect(),
        })
    }
}

fn spelled<const N: usize>(sizes: [(&'static str, usize); N]) -> [Parameter; N] {
    sizes.map(|(name, size)| (name, size.to_string()))
}

fn field(place: &Place) -> &str {
    place.name.trim_start_matches('$')
}

/// `reversed` is the length of a byte string that the engine takes with its first byte lowest.
fn port(place: &Place, reversed: usize) -> Value {
    context! { field => field(place), address => place.address, words => place.words, reversed }
}

/// The comment lines that say what this engine does, and where the host finds each number.
fn address_map(Design { scheme, program, .. }: &Design) -> Vec<String> {
    let line = |way: &str, place: &Place| {
        format!("//   {way} {:<10} at {:>3}, words: {}", field(place), place.address, place.words)
    };
    let (name, bits, cycles) = (scheme.name(), scheme.p().bits(), program.cycles());
    let head = format!("// This one does {name} over a field of {bits} bits, in {cycles} cycles.");
    let inputs = program.inputs.iter().map(|place| line("write", place));
    let outputs = program.outputs.iter().map(|place| line("read ", place));
    [head].into_iter().chain(inputs).chain(outputs).collect()
}

/// The statements that fill the memory called `name`.
fn contents(name: &str, rom: &Rom<'_>) -> Vec<String> {
    let statement = |(address, (bits, remark)): (usize, &(_, Option<&str>))| {
        initial_word(name, address, rom.width, &to_integer(bits), *remark)
    };
    rom.words.iter().enumerate().map(statement).collect()
}
