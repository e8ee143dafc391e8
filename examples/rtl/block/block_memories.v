// The steward's own numbers, and its constants. Each gives a word on the clock after its address.
module block_memories #(
    parameter W = 17,
    parameter OFFSET_BITS = 14,
    parameter STORE_WORDS = 2,  // around a signature engine there are none
    parameter CONSTANT_WORDS = 2,
    /* verilator lint_off UNUSEDPARAM */
    parameter CONSTANT_STYLE = "logic"
    /* verilator lint_on UNUSEDPARAM */
) (
    input  wire                   clk,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire [OFFSET_BITS-1:0] address,
    input  wire                   write,
    input  wire [          W-1:0] write_data,
    /* verilator lint_on UNUSEDSIGNAL */
    output wire [          W-1:0] stored,
    output reg  [          W-1:0] constant
);
  (* ram_style = CONSTANT_STYLE *)
  reg [W-1:0] constants[0:CONSTANT_WORDS-1];
  always @(posedge clk) constant <= constants[address[$clog2(CONSTANT_WORDS)-1:0]];

  generate
    if (STORE_WORDS > 0) begin : store
      (* ram_style = "block", no_rw_check *)
      reg [W-1:0] words[0:STORE_WORDS-1];
      reg [W-1:0] word;
      wire [$clog2(STORE_WORDS)-1:0] place = address[$clog2(STORE_WORDS)-1:0];
      always @(posedge clk) begin
        if (write) words[place] <= write_data;
        word <= words[place];
      end
      assign stored = word;
    end else begin : no_store
      assign stored = 0;
    end
  endgenerate

  initial begin
    //% for statement in constants
    //{{ statement }}
    //% endfor
  end
endmodule
