// result = a * b / 2^STEPS mod n, in words of W bits.
module dut #(parameter W = 16, STEPS = 32) (input wire [31:0] a, b, n, output reg [31:0] result);
  reg [65:0] t; integer i;
  always @* begin
    t = a * b;
    for (i = 0; i < STEPS; i = i + 1) t = (t + (t[0] ? n : 0)) >> 1;
    result = t % n;
  end
endmodule
