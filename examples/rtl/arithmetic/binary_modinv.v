// result = 1/a mod modulus by the binary algorithm, for an odd modulus and a < modulus; 0 gives 0.
// Each clock halves u, and keeps u = x * a and v = y * a (mod modulus). When u is 0, v is 1.
// `start` takes the inputs, and `done` stays high until the next `start`.
module binary_modinv (
    input  wire         clk,
    input  wire         rst_n,
    input  wire         start,
    input  wire [255:0] a,
    input  wire [255:0] modulus,
    output wire [255:0] result,
    output reg          done
);
  localparam K = 256, W = 64, S = 4;
  localparam [W-1:0] ZERO = 0;

  function [W:0] add(input [W-1:0] left, input [W-1:0] right, input carry_in);
    add = {1'b0, left} + {1'b0, right} + {ZERO, carry_in};
  endfunction

  function [W:0] subtract(input [W-1:0] left, input [W-1:0] right, input borrow_in);
    subtract = {1'b0, left} - {1'b0, right} - {ZERO, borrow_in};
  endfunction

  reg [K-1:0] n, u, v, x, y;
  reg [9:0] step;  // u * v at least halves on each, so 2K are enough
  reg busy;
  assign result = y;

  reg [K-1:0] even_u, next_v, even_x, next_y;
  reg carry, borrow;
  integer j;

  always @* begin
    {even_u, next_v, even_x, next_y} = {u, v, x, y};
    {carry, borrow} = 0;
    if (u[0]) begin
      if (u < v) {even_u, next_v, even_x, next_y} = {v, u, y, x};
      for (j = 0; j < S; j = j + 1)
        {borrow, even_u[j*W+:W]} = subtract(even_u[j*W+:W], next_v[j*W+:W], borrow);
      borrow = 0;
      for (j = 0; j < S; j = j + 1)
        {borrow, even_x[j*W+:W]} = subtract(even_x[j*W+:W], next_y[j*W+:W], borrow);
      if (borrow)
        for (j = 0; j < S; j = j + 1)
          {carry, even_x[j*W+:W]} = add(even_x[j*W+:W], n[j*W+:W], carry);  // back above 0
    end
    carry = 0;
    if (even_x[0])
      for (j = 0; j < S; j = j + 1)
        {carry, even_x[j*W+:W]} = add(even_x[j*W+:W], n[j*W+:W], carry);  // to halve it
  end

  always @(posedge clk)
    if (!rst_n) {busy, done} <= 0;
    else if (!busy) begin
      if (start) begin
        {n, u, v, x, y} <= {modulus, a, modulus, 256'd1, 256'd0};
        {step, busy, done} <= {10'd0, 2'b10};
      end
    end else if (u == 0 || step == 2 * K) {busy, done} <= 2'b01;
    else begin
      {u, v, y} <= {even_u >> 1, next_v, next_y};
      x <= {carry, even_x[K-1:1]};
      step <= step + 1;
    end
endmodule
