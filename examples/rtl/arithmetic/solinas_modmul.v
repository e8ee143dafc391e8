// result = a * b mod p for P-256's prime and any a, b, by the nine terms of FIPS 186-4, D.2.3.
// `start` takes the inputs, and `done` rises two clocks later and stays until the next `start`.
module solinas_modmul (
    input  wire         clk,
    input  wire         rst_n,
    input  wire         start,
    input  wire [255:0] a,
    input  wire [255:0] b,
    output reg  [255:0] result,
    output reg          done
);
  localparam W = 32, S = 8;
  localparam [W-1:0] ZERO = 0;
  localparam [255:0] P = 256'hffffffff_00000001_00000000_00000000_00000000_ffffffff_ffffffff_ffffffff;
  localparam [1:0] IDLE = 0, SUM = 1, CORRECT = 2;

  function [W:0] add(input [W-1:0] left, input [W-1:0] right, input carry_in);
    add = {1'b0, left} + {1'b0, right} + {ZERO, carry_in};
  endfunction

  function [W:0] subtract(input [W-1:0] left, input [W-1:0] right, input borrow_in);
    subtract = {1'b0, left} - {1'b0, right} - {ZERO, borrow_in};
  endfunction

  reg [1:0] state;
  reg [511:0] product;
  reg [259:0] sum;  // signed: its top four bits are -4 to 4

  wire [W-1:0] c8, c9, c10, c11, c12, c13, c14, c15;
  assign {c15, c14, c13, c12, c11, c10, c9, c8} = product[511:256];
  wire [259:0] s1 = {4'd0, c15, c14, c13, c12, c11, ZERO, ZERO, ZERO};
  wire [259:0] s2 = {4'd0, ZERO, c15, c14, c13, c12, ZERO, ZERO, ZERO};
  wire [259:0] s3 = {4'd0, c15, c14, ZERO, ZERO, ZERO, c10, c9, c8};
  wire [259:0] s4 = {4'd0, c8, c13, c15, c14, c13, c11, c10, c9};
  wire [259:0] d1 = {4'd0, c10, c8, ZERO, ZERO, ZERO, c13, c12, c11};
  wire [259:0] d2 = {4'd0, c11, c9, ZERO, ZERO, c15, c14, c13, c12};
  wire [259:0] d3 = {4'd0, c12, ZERO, c10, c9, c8, c15, c14, c13};
  wire [259:0] d4 = {4'd0, c13, ZERO, c11, c10, c9, ZERO, c15, c14};

  // The fold replaces top * 2^256 by top * (2^256 - p), which leaves a value in (-p, 2p).
  wire [3:0] top = sum[259:256];
  wire [255:0] wide_top = {{252{top[3]}}, top};
  wire [255:0] fold = (wide_top << 224) - (wide_top << 192) - (wide_top << 96) + wide_top;

  reg [255:0] folded, raised, lowered;
  reg carry, borrow, negative, overflows, subtracts;
  integer j;

  always @* begin
    carry = 0;
    for (j = 0; j < S; j = j + 1)
      {carry, folded[j*W+:W]} = add(sum[j*W+:W], fold[j*W+:W], carry);
    negative  = top[3] && !carry;
    overflows = !top[3] && carry;
    {carry, borrow} = 0;
    for (j = 0; j < S; j = j + 1) begin
      {carry, raised[j*W+:W]}   = add(folded[j*W+:W], P[j*W+:W], carry);
      {borrow, lowered[j*W+:W]} = subtract(folded[j*W+:W], P[j*W+:W], borrow);
    end
    subtracts = overflows || !borrow;
  end

  always @(posedge clk)
    if (!rst_n) {state, done} <= {IDLE, 1'b0};
    else
      case (state)
        IDLE:
        if (start) begin
          product <= a * b;
          {state, done} <= {SUM, 1'b0};
        end
        SUM: begin
          sum   <= {4'd0, product[255:0]} + (s1 << 1) + (s2 << 1) + s3 + s4 - d1 - d2 - d3 - d4;
          state <= CORRECT;
        end
        default: begin
          result <= negative ? raised : subtracts ? lowered : folded;
          {state, done} <= {IDLE, 1'b1};
        end
      endcase
endmodule
