// A square of DSP blocks, which takes two signed words on every clock.
//
//   data ─► x, y ─► partials ─► rows ─► product ─► term
//
// A word is cut into digits of 17 bits, and the top one takes its sign. So each block multiplies
// two signed numbers of 18 bits. A row is one digit of x times all of y.
module pka_multiplier #(
    parameter DIGITS = 4,
    parameter W = 17 * DIGITS
) (
    input  wire           clk,
    input  wire [    4:0] order,     // negates, scale and source, two clocks before the data
    input  wire [    W:0] x_data,
    input  wire [    W:0] y_data,
    input  wire [  W-1:0] low_word,  // of the accumulator
    input  wire [  W-1:0] quotient,
    output wire           has_quotient,
    output wire [  W-1:0] new_quotient,
    output reg  [2*W+2:0] term,
    output wire           is_inverted
);
  `include "pka_codes.vh"

  // Each field of the order waits for its stage. The youngest is lowest.
  reg [3:0] sources = 0;
  reg [11:0] scales = 0;
  reg [6:0] negations = 0;
  reg [W:0] x = 0, y = 0;
  reg signed [2*W+1:0] product = 0;
  initial term = 0;

  /* verilator lint_off WIDTH */
  genvar i, j;
  generate
    for (i = 0; i < DIGITS; i = i + 1) begin : row
      wire signed [17:0] x_digit = {i == DIGITS - 1 && x[W], x[17*i+:17]};
      for (j = 0; j < DIGITS; j = j + 1) begin : block
        wire signed [17:0] y_digit = {j == DIGITS - 1 && y[W], y[17*j+:17]};
        reg signed [35:0] partial = 0;
        always @(posedge clk) partial <= x_digit * y_digit;
      end
      reg signed [W+18:0] sum = 0;
      wire signed [W+18:0] next_sum;
      pka_tree #(DIGITS, 36) tree (
          .part0(block[0].partial), .part1(block[1%DIGITS].partial),
          .part2(block[2%DIGITS].partial), .part3(block[3%DIGITS].partial), .sum(next_sum));
      always @(posedge clk) sum <= next_sum;
    end
  endgenerate

  wire [2*W+1:0] next_product;
  pka_tree #(DIGITS, W + 19) tree (
      .part0(row[0].sum), .part1(row[1%DIGITS].sum), .part2(row[2%DIGITS].sum), .part3(row[3%DIGITS].sum),
      .sum(next_product));

  wire [1:0] scale = scales[11:10];
  wire signed [2*W+2:0] whole = product;
  wire signed [2*W+2:0] scaled = scale == ONE ? whole : scale == TWO ? whole <<< 1 : scale == HIGH ? whole >>> W : 0;
  /* verilator lint_on WIDTH */

  always @(posedge clk) begin
    {negations, scales, sources} <= {negations[5:0], order[4], scales[9:0], order[3:2], sources[1:0], order[1:0]};
    x <= sources[3:2] == FROM_MEMORY ? x_data : {1'b0, sources[3] ? quotient : low_word};
    y <= y_data;
    product <= next_product;
    // The accumulator adds the 1 that completes a negation.
    term <= negations[5] ? ~scaled : scaled;
  end

  assign has_quotient = scales[9:8] == QUOTIENT;
  assign new_quotient = next_product[W-1:0];
  assign is_inverted = negations[6];
endmodule
