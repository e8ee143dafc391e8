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
    /* verilator lint_on UNUSEDSIGNAL */
    input  wire [       WIDTH-1:0] in,
    output wire [       WIDTH-1:0] out
);
  localparam WORDS = CLOCKS > 1 ? CLOCKS - 1 : 1;

  /* verilator lint_off UNUSEDSIGNAL */
  reg [WIDTH-1:0] words[0:WORDS-1];
  reg [WIDTH-1:0] data;
  /* verilator lint_on UNUSEDSIGNAL */
  assign out = CLOCKS == 0 ? in : data;

  always @(posedge clk) begin
    if (CLOCKS > 1 && running) words[pointer] <= in;
    if (CLOCKS == 1) data <= running ? in : 0;
    else if (CLOCKS > 1) data <= running && is_filled ? words[pointer] : 0;
  end

  integer address;
  initial for (address = 0; address < WORDS; address = address + 1) words[address] = 0;
endmodule
