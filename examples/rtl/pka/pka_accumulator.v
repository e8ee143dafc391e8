// It adds up a column of products, and then gives its low word to the memories and shifts it out.
module pka_accumulator #(
    parameter W = 68,
    parameter LANES = 1,
    parameter ADDRESS_BITS = 9,
    parameter OFFSET_BITS = 3
) (
    input  wire                      clk,
    input  wire                      reset,
    input  wire [5*ADDRESS_BITS-1:0] bases,
    input  wire [   OFFSET_BITS+6:0] order,  // the address, the store and the carry, seven clocks before the terms
    input  wire signed [    2*W+2:0] first_term,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire signed [    2*W+2:0] last_term,  // of a second lane
    /* verilator lint_on UNUSEDSIGNAL */
    input  wire [         LANES-1:0] are_inverted,
    input  wire                      has_quotient,
    input  wire [             W-1:0] new_quotient,
    output reg  [             W-1:0] quotient,
    output wire [               W:0] word,
    output wire                      write,
    output wire                      write_index,
    output wire [  ADDRESS_BITS-1:0] write_address
);
  `include "pka_codes.vh"

  // Each field of the order waits for its stage. The youngest is lowest.
  reg [13:0] carries = 0;
  reg [15:0] stores = 0;
  reg [7*ADDRESS_BITS-1:0] addresses = 0;
  // A column has at most 256 terms.
  reg signed [2*W+9:0] sum = 0;
  initial quotient = 0;

  wire [ADDRESS_BITS-1:0] new_address;
  pka_address #(ADDRESS_BITS, OFFSET_BITS) address (.clk(clk), .bases(bases), .new_field(order[OFFSET_BITS+6:4]), .sum(new_address));

  wire signed [2*W+9:0] shifted = sum >>> W;
  wire signed [2*W+9:0] kept = carries[13] ? 0 : carries[12] ? shifted : sum;

  // An extra low bit carries in the 1 that completes a negation.
  /* verilator lint_off WIDTH */
  /* verilator lint_off UNUSEDSIGNAL */
  wire signed [2*W+10:0] total;
  generate
    if (LANES == 1) begin : one
      assign total = $signed({kept, 1'b1}) + $signed({first_term, are_inverted[0]});
    end else begin : two
      // A layer of full adders makes two numbers of the three, and frees a place for the second 1.
      wire signed [2*W+9:0] first = first_term, last = last_term;
      wire [2*W+9:0] majority = kept & first | kept & last | first & last;
      assign total = {kept ^ first ^ last, 1'b1} + {majority, are_inverted};
    end
  endgenerate
  /* verilator lint_on UNUSEDSIGNAL */
  /* verilator lint_on WIDTH */

  always @(posedge clk) begin
    carries <= {carries[11:0], order[1:0]};
    stores <= reset ? 16'b0 : {stores[13:0], order[3:2]};
    addresses <= {addresses[6*ADDRESS_BITS-1:0], new_address};
    sum <= total[2*W+10:1];
    if (has_quotient) quotient <= new_quotient;
    if (reset) {sum, quotient} <= 0;
  end

  wire [1:0] store = stores[15:14];
  assign word = {store == TOP && sum[W], sum[W-1:0]};
  assign write = store == WORD || store == TOP;
  assign write_index = store == INDEX;
  assign write_address = addresses[6*ADDRESS_BITS+:ADDRESS_BITS];
endmodule
