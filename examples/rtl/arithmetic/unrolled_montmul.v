// A fully unrolled Montgomery multiplier: result = a * b / 2^256 mod modulus, for an odd modulus
// and a, b < modulus. Each row is CIOS with two carry chains, for the products' low and high halves.
// `start` takes the inputs, and `done` rises a clock later and stays until the next `start`.
module unrolled_montmul (
    input  wire         clk,
    input  wire         rst_n,
    input  wire         start,
    input  wire [255:0] a,
    input  wire [255:0] b,
    input  wire [255:0] modulus,
    input  wire [ 63:0] n_prime,  // -1/modulus mod 2^64
    output reg  [255:0] result,
    output reg          done
);
  localparam W = 64, S = 4;
  localparam [W-1:0] ZERO = 0;

  function [W:0] add(input [W-1:0] left, input [W-1:0] right, input carry_in);
    add = {1'b0, left} + {1'b0, right} + {ZERO, carry_in};
  endfunction

  function [W:0] subtract(input [W-1:0] left, input [W-1:0] right, input borrow_in);
    subtract = {1'b0, left} - {1'b0, right} - {ZERO, borrow_in};
  endfunction

  reg [W*S-1:0] x, y, n, difference;
  reg [W*S+W-1:0] t, low, high;
  reg [W-1:0] inverse, q;
  reg busy, carry, borrow, extra, subtracts;
  integer i, j;

  always @* begin
    {t, low, high} = 0;
    for (i = 0; i < S; i = i + 1) begin
      // t += x[i] * y
      for (j = 0; j < S; j = j + 1) {high[j*W+W+:W], low[j*W+:W]} = x[i*W+:W] * y[j*W+:W];
      carry = 0;
      for (j = 0; j <= S; j = j + 1)
        {carry, t[j*W+:W]} = add(t[j*W+:W], low[j*W+:W], carry);  // x * y, low
      carry = 0;  // the top word was 0 or 1, so the low chain has not overflowed
      for (j = 1; j <= S; j = j + 1)
        {carry, t[j*W+:W]} = add(t[j*W+:W], high[j*W+:W], carry);  // x * y, high
      extra = carry;

      // t = (t + q * n) / 2^W. That is below 2n, so at most one chain of a row overflows.
      q = t[W-1:0] * inverse;
      for (j = 0; j < S; j = j + 1) {high[j*W+W+:W], low[j*W+:W]} = q * n[j*W+:W];
      carry = 0;
      for (j = 0; j <= S; j = j + 1)
        {carry, t[j*W+:W]} = add(t[j*W+:W], low[j*W+:W], carry);  // q * n, low
      extra = extra | carry;
      carry = 0;
      for (j = 1; j <= S; j = j + 1)
        {carry, t[j*W+:W]} = add(t[j*W+:W], high[j*W+:W], carry);  // q * n, high
      t = {ZERO[W-1:1], carry | extra, t[W+:W*S]};
    end

    borrow = 0;
    for (j = 0; j < S; j = j + 1)
      {borrow, difference[j*W+:W]} = subtract(t[j*W+:W], n[j*W+:W], borrow);
    subtracts = t[W*S] || !borrow;
  end

  always @(posedge clk)
    if (!rst_n) {busy, done} <= 0;
    else if (busy) begin
      result <= subtracts ? difference : t[W*S-1:0];
      {busy, done} <= 2'b01;
    end else if (start) begin
      {x, y, n, inverse} <= {a, b, modulus, n_prime};
      {busy, done} <= 2'b10;
    end
endmodule
