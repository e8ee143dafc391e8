//! Dumping every register of a twin, for the comparison that `cryptosim diff` makes.

use std::fs;
use std::path::Path;
use std::process::Command;

use cryptosim::Signal;
use cryptosim_simulators::Simulator;
use cryptosim_waves::diff::{self, Map, Pairing};
use cryptosim_waves::read::Dump;

use crate::shell::Shell;
use crate::simulation::BenchFile;
use crate::twin::{Host, Twin, run};

/// Compiles one simulation in which the cases run side by side, as `top.caseN.twin`. Gives the
/// command that runs it, which writes `out.vcd`.
pub(crate) fn compile(
    shell: &Shell,
    simulator: Simulator,
    cases: &[Twin],
    preamble: &str,
) -> impl Fn() -> Command + use<> {
    let mut source = format!("`timescale 10ns / 100ps\n{preamble}\n");
    let (mut folders, mut instances, mut longest) = (Vec::new(), String::new(), 0);
    for (index, twin) in cases.iter().enumerate() {
        let mut model = (twin.model)();
        model.run_to(u64::MAX);
        let cycles = twin.writes.len() as u64 + model.cycles().total() + 8;
        source += &bench(index, twin, model.signals(), cycles);
        instances += &format!("bench{index} case{index} ();\n");
        longest = longest.max(cycles);
        folders.push(twin.folder.clone());
    }
    let dump = format!(
        "initial begin $dumpfile(\"out.vcd\"); $dumpvars; #{} $finish; end",
        2 * longest + 4
    );
    shell.write("top.v", format!("{source}module top;\n{dump}\n{instances}endmodule\n"));
    BenchFile { has_waves: true, ..BenchFile::new(&shell.path("top.v"), &folders) }
        .build(shell, simulator)
}

/// Every signal must be in the dump whole, at the model's width, and agree on every cycle.
pub(crate) fn compare(simulator: Simulator, cases: &[Twin], preamble: &str) {
    let shell = Shell::new();
    run(&mut compile(&shell, simulator, cases, preamble)());
    for (index, twin) in cases.iter().enumerate() {
        let name = format!("{} {:?}", twin.top, twin.parameters);
        let (dump, model) = (Dump::open(&shell.path("out.vcd")).unwrap(), (twin.model)());
        let map = Map::parse(&format!("scope = 'case{index}.twin'")).unwrap();
        let all: Vec<usize> = (0..model.signals().len()).collect();
        let pairing = Pairing::new(&dump, twin.description, model.signals(), &all, &map).unwrap();
        assert_eq!(pairing.missing, [""; 0], "{name}");
        for pair in &pairing.pairs {
            assert_eq!(pair.vector.width, pair.width, "{} of {name}", pair.label);
        }
        let comparison =
            diff::compare(dump, &pairing, &map, &twin.model, 0..=u64::MAX - 1).unwrap();
        let first =
            comparison.mismatch.map(|it| (it.cycle, pairing.pairs[it.pairs[0]].label.clone()));
        assert_eq!(first, None, "{name}");
    }
}

/// A module that loads and starts the twin, and clocks it for `cycles`. Its inputs are x or z
/// until the reset.
fn bench(index: usize, twin: &Twin, signals: &[Signal], cycles: u64) -> String {
    let Twin { top, port_bits, .. } = twin;
    let usual = ".write_operand(operand), .write_address(address), .result_word()";
    let own_ports = match twin.host {
        Host::Listens { exponent_bits } => {
            format!(
                "{usual}, .exponent_bits(17'd{exponent_bits}), .product_valid(), .result_valid()"
            )
        }
        Host::Reads { .. } => {
            format!("{usual}, .read(1'b0), .read_memory(4'd0), .read_address(16'd0), .zero()")
        }
        Host::Addresses { .. } => {
            let index = signals.iter().find(|it| it.path == "sequencer.index").unwrap();
            format!(".address(address[{}:0]), .read_data()", index.width - 1)
        }
    };
    let parameters: Vec<_> =
        twin.parameters.iter().map(|(name, value)| format!(".{name}({value})")).collect();
    let writes = twin.writes.iter().map(|(code, address, word)| {
        format!("@(negedge clk) {{reset, write, operand, address, data}} = {{2'b01, 2'd{code}, 16'd{address}, {port_bits}'h{word:x}}};\n")
    });
    // Icarus dumps a memory only word by word. The array's registers are flat vectors in the twin.
    let memories = signals.iter().filter(|signal| !signal.path.starts_with("array."));
    let words = memories.flat_map(|Signal { path, depth, .. }| {
        let lane =
            path.strip_prefix("lane").map(|rest| format!("lane[{}", rest.replacen('.', "].", 1)));
        let path = lane.unwrap_or(path.clone());
        (0..depth.unwrap_or(0)).map(move |word| format!("$dumpvars(0, twin.{path}[{word}]);\n"))
    });
    format!(
        r#"module bench{index};
reg clk, reset, write, start;
reg [1:0] operand;
reg [15:0] address;
reg [{port_bits}-1:0] data;
{top} #({parameters}) twin (.clk(clk), .reset(reset), .write(write),
  .write_data(data), .start(start), {own_ports}, .done());
initial begin
#1 clk = 0;
repeat (2 * {cycles}) #1 clk = !clk;
end
initial begin
`ifdef __ICARUS__
$dumpfile("out.vcd");
data = 'bz;
{words}`endif
#1 {{reset, write, start}} = 3'b100;
repeat (2) @(posedge clk);
{writes}@(negedge clk) {{write, start}} = 2'b01;
@(negedge clk) start = 0;
end
endmodule
"#,
        parameters = parameters.join(", "),
        words = words.collect::<String>(),
        writes = writes.collect::<String>(),
    )
}

/// The names that the Verilog in `folder` declares as `reg`, one to a line.
pub(crate) fn declared(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.is_file()) {
        for line in fs::read_to_string(path).unwrap().lines() {
            if let Some(rest) = line.trim_start().trim_start_matches("output ").strip_prefix("reg ")
            {
                let rest = rest.trim_start().trim_start_matches("signed ");
                let rest =
                    if rest.starts_with('[') { rest.split_once(']').unwrap().1 } else { rest };
                names.push(
                    rest.trim_start()
                        .chars()
                        .take_while(|&c| c.is_alphanumeric() || c == '_')
                        .collect(),
                );
            }
        }
    }
    names
}
