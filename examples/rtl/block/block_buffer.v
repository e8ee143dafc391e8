// A memory of the bus's words, each with a parity bit. Its addresses count bits.
module block_buffer #(
    parameter DEPTH = 2,
    parameter OFFSET_BITS = 14
) (
    input  wire                   clk,
    input  wire                   write,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire [OFFSET_BITS-1:0] to,
    input  wire [OFFSET_BITS-1:0] from,
    /* verilator lint_on UNUSEDSIGNAL */
    input  wire [           32:0] write_data,
    output wire [           31:0] data,      // two clocks after `from`
    output wire                   data_bit,  // the one that `from` named
    output wire                   is_damaged
);
  localparam WORD_BITS = $clog2(DEPTH);

  (* ram_style = "block", no_rw_check *)
  reg [32:0] words[0:DEPTH-1];
  reg [32:0] fetched, word;  // a block memory needs most of a clock to give a word
  reg [4:0] next_place, place;

  always @(posedge clk) begin
    if (write) words[to[5+:WORD_BITS]] <= write_data;
    fetched <= words[from[5+:WORD_BITS]];
    {word, place, next_place} <= {fetched, next_place, from[4:0]};
  end

  assign data = word[31:0];
  assign data_bit = data[place];
  assign is_damaged = ^word;
endmodule
