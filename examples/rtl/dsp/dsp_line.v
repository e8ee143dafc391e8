// The delay between two elements, which keeps their rows apart: a wire, a register, or a memory.
module dsp_line #(
    parameter WIDTH = 37,
    parameter CLOCKS = 0,
    parameter POINTER_BITS = 1
) (
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire                    clk,
    input  wire                    running,
    input  wire                    is_filled,  // what the memory holds is of this job
    input  wire [POINTER_BITS-1:0] pointer,
    input  wire [POINTER_BITS-1:0] next_pointer,
    /* verilator lint_on UNUSEDSIGNAL */
    input  wire [       WIDTH-1:0] in,
    output wire [       WIDTH-1:0] out
);
  localparam WORDS = CLOCKS > 1 ? CLOCKS - 1 : 1;

  /* verilator lint_off UNUSEDSIGNAL */
  (* ram_style = WORDS > 1 ? "block" : "logic", no_rw_check *)
  reg [WIDTH-1:0] words[0:WORDS-1];
  reg [WIDTH-1:0] read_ahead;  // a block memory needs most of a clock to give a word
  reg [WIDTH-1:0] data;
  /* verilator lint_on UNUSEDSIGNAL */
  assign out = CLOCKS == 0 ? in : data;

  always @(posedge clk) begin
    if (CLOCKS == 1) data <= running ? in : 0;
    else if (CLOCKS > 1) data <= !(running && is_filled) ? 0 : WORDS > 1 ? read_ahead : words[0];
    if (WORDS > 1) read_ahead <= words[next_pointer];
    if (CLOCKS > 1 && running) words[pointer] <= in;
  end

  integer address;
  initial for (address = 0; address < WORDS; address = address + 1) words[address] = 0;
endmodule
