//! The Verilog twins and their benches, as text.
//!
//! Each file is plain Verilog, and also a Jinja template whose tags Verilog takes for comments:
//! `//% if x` is a statement, and `//{{ x }}` a value. `cryptosim rtl` renders it for one design.

/// A file that ships with cryptosim.
#[derive(Debug)]
pub struct File {
    /// Without its folder.
    pub name: &'static str,
    /// Its contents.
    pub text: &'static str,
}

/// The Verilog of one architecture.
#[derive(Debug)]
pub struct Twin {
    /// The top module, in the file of its name.
    pub top: &'static str,
    /// The modules, and the `.vh` files that they include.
    pub files: &'static [File],
    /// What a timing table has a row for. Whatever is in none of them is glue.
    pub blocks: &'static [Block],
    /// The design's parameter that counts the blocks of which it has several.
    pub counted_by: Option<&'static str>,
    /// Its core file, unless that depends on a curve.
    pub core_file: Option<&'static str>,
}

/// The instances of one module, with all that is inside them.
#[derive(Debug)]
pub struct Block {
    /// What reports call it.
    pub name: &'static str,
    /// The module, in the file of its name.
    pub module: &'static str,
    /// The instances' paths, without the indices of generate loops.
    pub instances: &'static [&'static str],
}

impl Block {
    /// Whether the design has one in each of its lanes.
    pub fn is_each(&self) -> bool {
        self.instances[0].starts_with("lane.")
    }
}

const fn block(name: &'static str, module: &'static str, instances: &'static [&str]) -> Block {
    Block { name, module, instances }
}

macro_rules! files {
    ($folder:literal: $($name:literal),+) => {
        &[$(File { name: $name, text: include_str!(concat!($folder, "/", $name)) }),+]
    };
}

/// The bench of the twins that exponentiate.
pub static MODEXP_BENCH: &File = files!("benches": "modexp_tb.v").first().unwrap();

/// The bench of the elliptic-curve twin.
pub static SCALAR_MULT_BENCH: &File = files!("benches": "scalar_mult_tb.v").first().unwrap();

/// The bench of the signature engine's.
pub static PROTOCOL_BENCH: &File = files!("benches": "protocol_tb.v").first().unwrap();

/// What a block's table has a row for. The bus's logic and the registers are its glue.
pub static WRAPPER_BLOCKS: [Block; 3] = [
    block("Cores", "block_core", &["units.each.unit.half"]),
    block("Buffers", "block_buffer", &["units.each.unit.inputs", "units.each.unit.answer"]),
    block("Steward", "block_steward", &["units.each.unit.steward"]),
];

/// The modules that every wrapper has. They are templates alone, as they hold a program.
pub static WRAPPER: &[File] = files!("block": "block_units.v", "block_unit.v", "block_registers.v", "block_buffer.v", "block_steward.v", "block_memories.v", "block_codes.vh");

/// A wrapper's top module, for AXI4-Lite.
pub static AXI4_LITE_TOP: &File = files!("block/axi4_lite": "block_top.v").first().unwrap();

/// The same for APB.
pub static APB_TOP: &File = files!("block/apb": "block_top.v").first().unwrap();

/// A ring on a wrapper's port.
pub static RING_CORE: &File = files!("block/ring": "block_core.v").first().unwrap();

/// A signature engine on it.
pub static ENGINE_CORE: &File = files!("block/engine": "block_core.v").first().unwrap();

/// Every twin.
pub static ALL: [Twin; 6] = [
    Twin {
        top: "serial_rsa",
        files: files!("serial": "serial_bits.v", "serial_codes.vh", "serial_control.v", "serial_memory.v", "serial_rsa.v", "serial_unit.v"),
        blocks: &[
            block("Z and P units", "serial_unit", &["z", "p"]),
            block("Memory section", "serial_memory", &["memory"]),
            block("Controller", "serial_control", &["control"]),
        ],
        counted_by: None,
        core_file: Some(include_str!("serial/serial_rsa.toml")),
    },
    Twin {
        top: "carry_save_rsa",
        files: files!("carry_save": "carry_save_codes.vh", "carry_save_control.v", "carry_save_rsa.v", "carry_save_section.v"),
        blocks: &[
            block("Z and P sections", "carry_save_section", &["z", "p"]),
            block("Controller", "carry_save_control", &["control"]),
        ],
        counted_by: None,
        core_file: Some(include_str!("carry_save/carry_save_rsa.toml")),
    },
    Twin {
        top: "systolic_rsa",
        files: files!("systolic": "systolic_array.v", "systolic_codes.vh", "systolic_exp_control.v", "systolic_memory.v", "systolic_mult_control.v", "systolic_rsa.v"),
        blocks: &[
            block("Array", "systolic_array", &["array"]),
            block("Memories", "systolic_memory", &["memory"]),
            block("Mult-Control", "systolic_mult_control", &["mult_control"]),
            block("Exp-Control", "systolic_exp_control", &["exp_control"]),
        ],
        counted_by: None,
        core_file: Some(include_str!("systolic/systolic_rsa.toml")),
    },
    Twin {
        top: "dsp_rsa",
        files: files!("dsp": "dsp_codes.vh", "dsp_collector.v", "dsp_control.v", "dsp_element.v", "dsp_line.v", "dsp_memory.v", "dsp_rsa.v", "dsp_sequencer.v"),
        blocks: &[
            block("Elements", "dsp_element", &["lane.element"]),
            block("Delay lines", "dsp_line", &["lane.line"]),
            block("Memories", "dsp_memory", &["memory"]),
            block("Sequencer", "dsp_sequencer", &["sequencer"]),
            block("Controller", "dsp_control", &["control"]),
        ],
        counted_by: Some("dsps"),
        core_file: Some(include_str!("dsp/dsp_rsa.toml")),
    },
    Twin {
        top: "ecc_processor",
        files: files!("ecc": "ecc_adder.v", "ecc_codes.vh", "ecc_control.v", "ecc_memory.v", "ecc_multiplier.v", "ecc_processor.v"),
        blocks: &[
            block("Multipliers", "ecc_multiplier", &["lane.multiplier"]),
            block("Memories", "ecc_memory", &["lane.memory"]),
            block("Adder", "ecc_adder", &["adder"]),
            block("Controller", "ecc_control", &["control"]),
        ],
        counted_by: Some("multipliers"),
        core_file: None,
    },
    Twin {
        top: "pka_engine",
        files: files!("pka": "pka_accumulator.v", "pka_address.v", "pka_codes.vh", "pka_engine.v", "pka_memory.v", "pka_multiplier.v", "pka_sequencer.v", "pka_tree.v"),
        blocks: &[
            block("Multipliers", "pka_multiplier", &["lane.multiplier"]),
            block("Memories", "pka_memory", &["lane.x_memory", "lane.y_memory"]),
            block("Accumulator", "pka_accumulator", &["accumulator"]),
            block("Sequencer", "pka_sequencer", &["sequencer"]),
        ],
        counted_by: None,
        core_file: None,
    },
];
