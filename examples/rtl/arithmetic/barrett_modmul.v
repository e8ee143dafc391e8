// result = a * b mod modulus by Barrett's method, for a modulus of exactly 256 bits and
// a, b < modulus. A new modulus costs 257 clocks more, to divide out its reciprocal.
// `start` takes the inputs, and `done` stays high until the next `start`.
module barrett_modmul (
    input  wire         clk,
    input  wire         rst_n,
    input  wire         start,
    input  wire [255:0] a,
    input  wire [255:0] b,
    input  wire [255:0] modulus,
    output reg  [255:0] result,
    output reg          done
);
  localparam K = 256, W = 64, S = 4;
  localparam [W-1:0] ZERO = 0;
  localparam [2:0] IDLE = 0, DIVIDE = 1, ESTIMATE = 2, REMAINDER = 3, FIRST = 4, SECOND = 5;

  function [W:0] subtract(input [W-1:0] left, input [W-1:0] right, input borrow_in);
    subtract = {1'b0, left} - {1'b0, right} - {ZERO, borrow_in};
  endfunction

  reg [2:0] state;
  reg [2*K-1:0] product;
  reg [K-1:0] n;
  reg [K:0] mu;  // floor((2^2K - 1) / n)
  reg [K+1:0] r, multiple;  // the estimate is at most 2 short, so r < 3n
  reg [8:0] step;

  reg [K+1:0] left_over, corrected;
  reg borrow, corrects;
  integer j;

  always @* begin
    borrow = 0;
    for (j = 0; j < S; j = j + 1)
      {borrow, left_over[j*W+:W]} = subtract(product[j*W+:W], multiple[j*W+:W], borrow);
    left_over[K+:2] = product[K+:2] - multiple[K+:2] - {1'b0, borrow};
    borrow = 0;
    for (j = 0; j < S; j = j + 1)
      {borrow, corrected[j*W+:W]} = subtract(r[j*W+:W], n[j*W+:W], borrow);
    corrected[K+:2] = r[K+:2] - {1'b0, borrow};
    corrects = r[K+:2] != 0 || !borrow;
  end

  function [K+1:0] estimate_times_n(input [K:0] upper);
    reg [K:0] quotient, unused_fraction;
    begin
      {quotient, unused_fraction} = upper * mu;
      estimate_times_n = quotient * n;
    end
  endfunction

  always @(posedge clk)
    if (!rst_n) {state, done, n} <= {IDLE, 1'b0, {K{1'b0}}};
    else
      case (state)
        IDLE:
        if (start) begin
          product <= a * b;
          {n, r, step, done} <= {modulus, 2'b00, {K{1'b1}}, 9'd0, 1'b0};
          state <= modulus == n ? ESTIMATE : DIVIDE;
        end
        DIVIDE: begin  // restoring division, on the subtracter of the corrections
          mu <= {mu[K-1:0], corrects};
          r <= {corrects ? corrected[K:0] : r[K:0], 1'b1};
          step <= step + 1;
          if (step == K) state <= ESTIMATE;
        end
        ESTIMATE: {multiple, state} <= {estimate_times_n(product[2*K-1:K-1]), REMAINDER};
        REMAINDER: {r, state} <= {left_over, FIRST};
        FIRST: begin
          if (corrects) r <= corrected;
          state <= SECOND;
        end
        default: begin
          result <= corrects ? corrected[K-1:0] : r[K-1:0];
          {state, done} <= {IDLE, 1'b1};
        end
      endcase
endmodule
