// One copy: its registers and buffers, its steward, and its cores.
//
//   bus ─► registers ─► inputs ─► steward ◄─► cores
//    ▲         │                    ▲ │
//    └─────────┴─────── outputs ◄───┴─┘
//
// No wire leads from the inputs to the bus, so a key can leave only through the steward's program.
module block_unit #(
    parameter REGION_BITS = 8,
    parameter W = 17,
    parameter OFFSET_BITS = 14,
    parameter CORES = 1,
    parameter INPUT_DEPTH = 2,
    parameter OUTPUT_DEPTH = 2  // a verifier has none
) (
    input  wire                   clk,
    input  wire                   reset,
    input  wire                   is_asked,
    input  wire                   is_write,
    input  wire [REGION_BITS+1:0] word,
    input  wire [           32:0] data,
    output wire                   accepts,    // three clocks after `is_asked`
    output wire [           31:0] read_data,  // likewise, and else 0
    output wire                   irq
);
  wire running, loads, wipes, prepares, starts, forgets, resets_cores, input_bit, is_input_damaged;
  wire output_bit, is_output_damaged;
  wire [1:0] passed;
  wire [31:0] output_word;
  wire [32:0] gathered;
  wire [OFFSET_BITS-1:0] from, to, core_address;
  wire [CORES-1:0] core_writes, core_starts, cores_done;
  wire [W-1:0] core_data;
  wire [W*CORES-1:0] core_words;
  wire [16:0] exponent_bits;
  /* verilator lint_off UNUSEDSIGNAL */
  wire [31:0] input_word;
  wire writes_input, writes_output;
  /* verilator lint_on UNUSEDSIGNAL */

  block_registers registers (
      .clk, .reset, .is_asked, .is_write, .word, .data(data[31:0]), .accepts, .read_data, .irq, .running, .passed,
      .output_word, .is_output_damaged, .loads, .wipes, .prepares, .starts, .forgets
  );

  wire [OFFSET_BITS-1:0] hosts = OFFSET_BITS'({word[REGION_BITS-1:0], 5'b0});

  block_buffer #(.DEPTH(INPUT_DEPTH)) inputs (
      .clk, .write(loads || writes_input), .to(running ? to : hosts), .write_data(running ? gathered : data),
      .from, .data(input_word), .data_bit(input_bit), .is_damaged(is_input_damaged)
  );

  generate
    if (OUTPUT_DEPTH > 0) begin : answer
      block_buffer #(.DEPTH(OUTPUT_DEPTH)) outputs (
          .clk, .write(writes_output), .to, .write_data(gathered),
          .from(running ? from : hosts), .data(output_word), .data_bit(output_bit), .is_damaged(is_output_damaged)
      );
    end else begin : verdict_alone
      assign {output_word, output_bit, is_output_damaged} = 0;
    end
  endgenerate

  block_steward steward (
      .clk, .wipes, .prepares, .starts, .forgets, .running, .passed, .from, .to, .input_bit, .is_input_damaged,
      .output_bit, .is_output_damaged, .writes_input, .writes_output, .gathered, .resets_cores, .core_address,
      .core_writes, .core_data, .core_starts, .exponent_bits, .cores_done, .core_words
  );

  genvar n;
  generate
    for (n = 0; n < CORES; n = n + 1) begin : half
      block_core core (
          .clk, .reset(resets_cores), .write(core_writes[n]), .address(core_address), .write_data(core_data),
          .start(core_starts[n]), .exponent_bits, .done(cores_done[n]), .read_data(core_words[W*n+:W])
      );
    end
  endgenerate
endmodule
