//! A host that follows the secure-boot guide accepts OpenSSL's signature, through the Verilog.

use cryptosim::BigUint;
use cryptosim_simulators::Simulator;

use crate::shell::{Shell, hex, manual, number};
use crate::simulation::BenchFile;
use crate::twin::run;

/// Steps 3 and 4 of the guide.
const HOST: &str = "
module host;
  localparam S = 17, WORDS = 181;
  reg clk = 0, reset = 1, write = 0, start = 0;
  reg [1:0] write_operand = 0;
  reg [15:0] write_address = 0;
  reg [S-1:0] write_data = 0;
  wire [16:0] exponent_bits = 17;
  wire product_valid, result_valid, done;
  wire [S-1:0] result_word;
  reg [S*WORDS-1:0] operands[0:3], result;
  dsp_rsa block (.*);
  always #1 clk = !clk;

  initial begin
    $readmemh(\"operands.hex\", operands);
    @(negedge clk) reset = 0;
    for (integer word = 0; word < 4 * WORDS; word++) begin
      {write, write_operand, write_address} = {1'b1, 2'(word / WORDS), 16'(word % WORDS)};
      write_data = operands[word / WORDS][word % WORDS * S +: S];
      @(negedge clk);
    end
    {write, start} = 1;
    @(negedge clk) start = 0;
    repeat (WORDS) begin
      do @(negedge clk); while (!result_valid);
      result = {result_word, result[S*WORDS-1:S]};
    end
    $display(\"%h\", result);
    $finish;
  end
endmodule";

/// The guide's command that starts so, without its remark.
fn command<'a>(guide: &'a str, start: &str) -> &'a str {
    let mut commands = guide.lines().filter_map(|line| line.strip_prefix("cryptosim "));
    commands.find(|it| it.starts_with(start)).unwrap().split(" --json").next().unwrap()
}

/// Step 5, from the guide's table.
fn due(guide: &str, hash: &str) -> BigUint {
    let rows = guide.lines().filter_map(|line| {
        let (count, value) =
            line.trim().strip_prefix("| ")?.strip_suffix(" |")?.split_once(" | ")?;
        let digits = value.strip_prefix('`').map_or(hash, |it| it.trim_end_matches('`'));
        Some(digits.repeat(2 * count.parse::<usize>().ok()? / digits.len()))
    });
    let digits: String = rows.collect();
    assert_eq!(digits.len(), 2 * 384);
    hex(&digits)
}

#[test]
#[ignore = "needs Verilator and OpenSSL"]
fn the_guide_leads_to_a_right_signature() {
    let (shell, guide) = (Shell::new(), manual("secure-boot.md"));
    shell.write("firmware", "the firmware");
    for step in [
        "genpkey -quiet -algorithm RSA -pkeyopt rsa_keygen_bits:3072 -out key.pem",
        "pkey -in key.pem -pubout -out public.pem",
        "dgst -sha256 -sign key.pem -out signature firmware",
    ] {
        run(&mut shell.tool(&format!("openssl {step}")));
    }
    let hash = run(&mut shell.tool("openssl dgst -sha256 -r firmware"));
    let signature = BigUint::from_bytes_be(&std::fs::read(shell.path("signature")).unwrap());

    assert_eq!(shell.json(command(&guide, "rtl --arch dsp"))["window"], 1);
    shell.write("host.sv", HOST);
    let (host, folders) = (shell.path("host.sv"), [shell.path("boot")]);
    let block = BenchFile::new(&host, &folders).build(&shell, Simulator::Verilator);
    let constants = shell.json(command(&guide, "constants"));
    let [modulus, r2] = ["modulus", "r2_mod_n"].map(|name| number(&constants[name]));
    let result = |x: &BigUint, r2: &BigUint| {
        shell.write("operands.hex", format!("{modulus:x} {x:x} {r2:x} 10001\n"));
        hex(run(&mut block()).lines().next().unwrap())
    };
    let due = due(&guide, &hash[..64]);
    assert_eq!(constants["r_bits"], 3077);
    assert_eq!(result(&signature, &r2), due);

    // What the guide warns of.
    assert_eq!(result(&(&signature + &modulus), &r2), due);
    assert_ne!(result(&signature, &((BigUint::from(1u32) << (2 * 3072u32)) % &modulus)), due);
}
