// result = a + b mod modulus, for a, b < modulus, on streams of words, the least significant first.
// It takes a word of each operand at once, and keeps both the sum and the sum less the modulus.
module stream_modadd #(
    parameter W = 16,
    parameter WORDS = 8
) (
    input  wire         clk,
    input  wire         reset,
    input  wire         in_valid,
    output wire         in_ready,
    input  wire         in_last,
    input  wire [W-1:0] in_a,
    input  wire [W-1:0] in_b,
    input  wire [W-1:0] in_modulus,
    output reg          out_valid,
    input  wire         out_ready,
    output wire [W-1:0] out_data
);
  reg [W-1:0] sums[0:WORDS-1], differences[0:WORDS-1];
  reg carry, borrow;
  integer word;

  wire [W:0] sum = {1'b0, in_a} + {1'b0, in_b} + {{W{1'b0}}, carry};
  wire [W:0] difference = {1'b0, sum[W-1:0]} - {1'b0, in_modulus} - {{W{1'b0}}, borrow};
  assign in_ready = !out_valid;
  assign out_data = borrow && !carry ? sums[word] : differences[word];

  always @(posedge clk)
    if (reset || out_valid && out_ready && word == WORDS - 1) {word, carry, borrow, out_valid} <= 0;
    else if (out_valid && out_ready) word <= word + 1;
    else if (in_valid && in_ready) begin
      {carry, sums[word]} <= sum;
      {borrow, differences[word]} <= difference;
      word <= in_last ? 0 : word + 1;
      out_valid <= in_last;
    end
endmodule
