//! A block's Verilog, its driver, its page and its core file, all from one description.

mod description;

use cryptosim_block::map::{COMMANDS, REGIONS, REGISTERS, STATUS, VALID, words};
use cryptosim_block::{Core, Routine};
use cryptosim_catalog::block::{Block, Bus, Task};
use cryptosim_catalog::host::to_integer;
use cryptosim_kernel::Bits;
use cryptosim_synth::Subject;
use cryptosim_twins::{APB_TOP, AXI4_LITE_TOP, ENGINE_CORE, RING_CORE, WRAPPER, WRAPPER_BLOCKS};
use minijinja::syntax::SyntaxConfig;
use minijinja::{Value, context};

use self::description::Description;
use super::twin::{CORE_FILE, SizedTwin, curve_for_test};
use super::verilog::{Parameter, initial_word, modules, render};
use crate::Result;

pub(super) const DRIVER_FOLDER: &str = "driver";
pub(super) const PAGE_FILE: &str = "README.md";

const TOP: &str = "block_top";

/// Some copies of a block behind one bus.
pub(crate) struct SizedBlock {
    description: Description,
    /// Each module's file and text, the top's first, under the names that all blocks share.
    pub(crate) sources: Vec<(&'static str, String)>,
    clock: &'static str,
    curve_file: Option<(&'static str, String)>,
}

impl SizedBlock {
    pub(crate) fn new(block: &Block, copies: usize) -> Result<Self> {
        let (adapter, core) = match (&block.task, &block.program.core) {
            (Task::Engine(design), _) => (ENGINE_CORE, SizedTwin::of_engine(design)?),
            (Task::Rsa(_), core) => {
                let exponent_bits =
                    if let Core::Rings(ring, _) = core { Some(ring.exponent_bits()) } else { None };
                (
                    RING_CORE,
                    SizedTwin::exponentiator(block.choice, block.core_bits(), exponent_bits)?,
                )
            }
        };
        let (top, clock) = match block.bus {
            Bus::Axi4Lite => (AXI4_LITE_TOP, "aclk"),
            Bus::Apb => (APB_TOP, "pclk"),
        };
        let (description, memories) = (Description::new(block, copies), block.program.memories());
        let word_bits = block.program.core.word_bits();
        let context = context! {
            head => description.head(),
            instructions => contents("instructions", &memories.instructions, memories.instruction_bits, block.program.listing()),
            constants => contents("constants", &memories.constants, word_bits, std::iter::empty()),
        };
        let (files, defaults) =
            ([top].into_iter().chain(WRAPPER).chain([adapter]), parameters(block, &description));
        let sources = [modules(files, &context, |_| &defaults), core.sources].concat();
        let curve =
            if let Task::Engine(design) = &block.task { design.scheme.curve() } else { None };
        Ok(Self {
            description,
            sources,
            clock,
            curve_file: curve.and_then(|it| curve_for_test(it).1),
        })
    }

    /// That of its top module, and of its driver.
    pub(super) fn name(&self) -> &str {
        &self.description.name
    }

    /// Its [`Self::sources`].
    pub(crate) fn subject(&self) -> Subject<'static> {
        let sources = self.sources.iter().map(|it| it.0).collect();
        Subject { top: TOP, clock: self.clock, sources, blocks: &WRAPPER_BLOCKS }
    }

    /// The sources with the block's name before each module's. Modules hold their programs, so two blocks
    /// in one chip can share none.
    pub(super) fn named_sources(&self) -> Vec<(String, String)> {
        let named = |word: &str| match word {
            TOP => self.name().to_owned(),
            _ if self.sources.iter().any(|(file, _)| file.strip_suffix(".v") == Some(word)) => {
                format!("{}_{word}", self.name())
            }
            _ => word.to_owned(),
        };
        let rename = |text: &str| -> String {
            let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
            let pieces = text
                .split_inclusive(|it| !is_in_word(it))
                .map(|it| it.split_at(it.trim_end_matches(|it| !is_in_word(it)).len()));
            pieces.map(|(word, end)| named(word) + end).collect()
        };
        self.sources.iter().map(|(file, text)| (rename(file), rename(text))).collect()
    }

    /// The header and the source.
    pub(super) fn driver(&self) -> [(String, String); 2] {
        [("h", include_str!("driver.h.j2")), ("c", include_str!("driver.c.j2"))].map(
            |(ending, template)| {
                (format!("{DRIVER_FOLDER}/{}.{ending}", self.name()), self.filled(template))
            },
        )
    }

    /// The page, the core file, and any file that this names.
    pub(super) fn papers(&self) -> impl Iterator<Item = (&'static str, String)> {
        let own =
            [(PAGE_FILE, include_str!("page.md.j2")), (CORE_FILE, include_str!("core.toml.j2"))];
        own.map(|(name, template)| (name, self.filled(template)))
            .into_iter()
            .chain(self.curve_file.clone())
    }

    fn filled(&self, template: &str) -> String {
        render(
            SyntaxConfig::builder().trim_blocks(true),
            template,
            &Value::from(minijinja::value::Serde(&self.description)),
        )
    }
}

/// Each module of the wrapper declares those of these that it uses.
fn parameters(block: &Block, description: &Description) -> Vec<Parameter> {
    let (program, memories) = (&block.program, block.program.memories());
    let sizes = [
        ("ADDRESS_BITS", description.address_bits),
        ("COPIES", description.copies),
        ("REGION_BITS", program.map.region_bits()),
        ("KEY_WORDS", words(program.map.key_and_job().0)),
        ("INPUT_WORDS", words(&program.map.inputs)),
        ("OUTPUT_WORDS", words(&program.map.outputs)),
        ("INPUT_DEPTH", memories.inputs),
        ("OUTPUT_DEPTH", memories.outputs),
        ("STORE_WORDS", memories.store),
        ("CONSTANT_WORDS", memories.constants.len()),
        ("INSTRUCTIONS", memories.instructions.len()),
        ("OFFSET_BITS", memories.widths.offset),
        ("WORDS_BITS", memories.widths.words),
        ("LIMIT_BITS", memories.widths.limit),
        ("PREPARE", program.entry(Routine::FirstJob)),
        ("JOB", program.entry(Routine::Job)),
        ("W", program.core.word_bits()),
        ("CORES", program.core.count()),
        ("CORE_BITS", program.core.address_bits()),
    ];
    let names = REGIONS
        .iter()
        .chain(&REGISTERS)
        .chain(&COMMANDS)
        .chain(&STATUS)
        .map(|it| (it.name, it.value));
    let style = if memories.has_constants_in_block { "\"block\"" } else { "\"logic\"" };
    let spelled = [("VALID", VALID), ("FINGERPRINT", description.fingerprint)]
        .map(|(name, it)| (name, format!("32'h{it:08x}")));
    let numbers = sizes.into_iter().chain(names).map(|(name, it)| (name, it.to_string()));
    numbers.chain(spelled).chain([("CONSTANT_STYLE", style.to_owned())]).collect()
}

/// The statements that fill the memory called `name`.
fn contents(
    name: &str,
    words: &[Bits],
    width: usize,
    mut remarks: impl Iterator<Item = String>,
) -> Vec<String> {
    let statement = |(address, word)| {
        initial_word(name, address, width, &to_integer(word), remarks.next().as_deref())
    };
    words.iter().enumerate().map(statement).collect()
}
