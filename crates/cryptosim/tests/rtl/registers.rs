//! Comparing every register of a twin with its model, on every cycle.

use std::fs;
use std::path::Path;
use std::process::Command;

use cryptosim::{BigUint, Signal};
use cryptosim_catalog::host;
use cryptosim_kernel::Bits;
use tempfile::TempDir;

use crate::twin::{Host, Twin, run};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Simulator {
    Icarus,
    Verilator,
}

/// All cases run side by side in one simulation, each with a log of its own.
pub(crate) fn compare(simulator: Simulator, cases: &[Twin]) {
    let folder = TempDir::new().unwrap();
    let mut source = String::new();
    let mut libraries = Vec::new();
    let mut instances = String::new();
    let mut longest = 0;
    for (index, twin) in cases.iter().enumerate() {
        let mut model = (twin.model)();
        source += &bench(index, twin, model.signals());
        instances += &format!("bench{index} case{index} (clk);\n");
        host::products(model.as_mut()).for_each(drop);
        longest = longest.max(twin.writes.len() as u64 + model.cycles().total());
        let path = twin.folder.display();
        libraries.extend(["-y".to_owned(), path.to_string(), format!("-I{path}")]);
    }
    let end = 2 * longest + 100;
    source += &format!(
        "module top; reg clk = 0; always #1 clk = !clk;\n{instances}initial #{end} $finish; endmodule\n"
    );
    fs::write(folder.path().join("top.v"), source).unwrap();

    let (compile, simulate) = match simulator {
        Simulator::Icarus => ("iverilog -g2012 -s top -o top.vvp top.v", "vvp -n top.vvp"),
        Simulator::Verilator => (
            "verilator --binary -j 2 -MAKEFLAGS OPT_FAST=-O0 --top-module top top.v",
            "env obj_dir/Vtop",
        ),
    };
    let command = |line: &str| {
        let mut command = Command::new(line.split(' ').next().unwrap());
        command.args(line.split(' ').skip(1)).current_dir(folder.path());
        command
    };
    run(command(compile).args(libraries));
    run(&mut command(simulate));
    for (index, twin) in cases.iter().enumerate() {
        let log = fs::read_to_string(folder.path().join(format!("{index}.log"))).unwrap();
        compare_log(twin, &log);
    }
}

fn compare_log(twin: &Twin, log: &str) {
    let (mut model, mut value) = ((twin.model)(), Bits::default());
    let mut lines = log.lines();
    loop {
        let cycle = model.cycles().total();
        let values: Vec<&str> = lines.next().expect("the twin finished early").split(' ').collect();
        assert_eq!(values.len(), model.signals().len());
        for (index, (signal, digits)) in model.signals().iter().zip(values).enumerate() {
            model.read(index, &mut value);
            assert_eq!(
                (digits.len(), BigUint::parse_bytes(digits.as_bytes(), 2)),
                (signal.width * signal.depth.unwrap_or(1), Some(host::to_integer(&value))),
                "width and value of {} on cycle {cycle} of {} {:?}",
                signal.path,
                twin.top,
                twin.parameters
            );
        }
        if model.is_done() {
            break;
        }
        model.advance(1);
    }
    assert_eq!(lines.next(), None, "the twin ran on");
}

/// A module that loads and starts the twin, then logs the model's signals after every edge.
fn bench(index: usize, twin: &Twin, signals: &[Signal]) -> String {
    let Twin { top, port_bits, .. } = twin;
    let own_ports = match twin.host {
        Host::Listens { exponent_bits } => {
            format!(".exponent_bits(17'd{exponent_bits}), .product_valid(), .result_valid()")
        }
        Host::Reads { .. } => {
            ".read(1'b0), .read_memory(4'd0), .read_address(16'd0), .zero()".to_owned()
        }
    };
    let parameters: Vec<_> =
        twin.parameters.iter().map(|(name, value)| format!(".{name}({value})")).collect();
    let writes = twin.writes.iter().map(|(code, address, word)| {
        format!("@(negedge clk) {{reset, write, operand, address, data}} = {{2'b01, 2'd{code}, 16'd{address}, {port_bits}'h{word:x}}};\n")
    });
    let in_verilog = |path: &str| match path.strip_prefix("lane") {
        Some(rest) => format!("lane[{}", rest.replacen('.', "].", 1)),
        None => path.to_owned(),
    };
    let probe = |Signal { path, depth, .. }: &Signal| match (in_verilog(path), depth) {
        // The array's registers are flat vectors in the twin.
        (path, Some(depth)) if !path.starts_with("array.") => format!(
            "{{{}}}",
            (0..*depth)
                .rev()
                .map(|word| format!("twin.{path}[{word}]"))
                .collect::<Vec<_>>()
                .join(", ")
        ),
        (path, _) => format!("twin.{path}"),
    };
    format!(
        r#"module bench{index} (input clk);
reg reset = 1, write = 0, start = 0, finished = 0;
reg [1:0] operand = 0;
reg [15:0] address = 0;
reg [{port_bits}-1:0] data = 0;
wire done;
integer file;
{top} #({parameters}) twin (.clk(clk), .reset(reset), .write(write), .write_operand(operand),
  .write_address(address), .write_data(data), .start(start), {own_ports},
  .result_word(), .done(done));
initial begin
file = $fopen("{index}.log", "w");
repeat (2) @(posedge clk);
{writes}@(negedge clk) {{write, start}} = 2'b01;
while (!finished) begin
@(negedge clk) {{start, finished}} = {{1'b0, done}};
$fdisplay(file, "{formats}", {probes});
end
$fclose(file);
end
endmodule
"#,
        parameters = parameters.join(", "),
        writes = writes.collect::<String>(),
        formats = vec!["%b"; signals.len()].join(" "),
        probes = signals.iter().map(probe).collect::<Vec<_>>().join(", "),
    )
}

/// The names that the Verilog in `folder` declares as `reg`, one to a line.
pub(crate) fn declared(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        for line in fs::read_to_string(entry.unwrap().path()).unwrap().lines() {
            if let Some(rest) = line.trim_start().trim_start_matches("output ").strip_prefix("reg ")
            {
                let rest = rest.trim_start();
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
