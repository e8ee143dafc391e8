// product = a * b mod n, for b < n: it doubles and adds, one bit of a on each clock.
// The cores on a bus use it. Hold the inputs from `start` until `busy` falls.
module shift_modmul #(
    parameter K = 64
) (
    input  wire         clk,
    input  wire         reset,
    input  wire         start,
    input  wire [K-1:0] a,
    input  wire [K-1:0] b,
    input  wire [K-1:0] n,
    output reg  [K-1:0] product,
    output wire         busy
);
  integer left;
  assign busy = left > 0;

  function [K-1:0] add(input [K-1:0] x, input [K-1:0] y);
    reg [K:0] sum;
    begin
      sum = {1'b0, x} + {1'b0, y};
      add = sum >= {1'b0, n} ? sum[K-1:0] - n : sum[K-1:0];
    end
  endfunction

  always @(posedge clk)
    if (reset) left <= 0;
    else if (start) {left, product} <= {32'(K), {K{1'b0}}};
    else if (busy) begin
      product <= add(add(product, product), a[left-1] ? b : {K{1'b0}});
      left <= left - 1;
    end
endmodule
