// result = a + b mod n. Its output is z between answers, which is right. Each macro adds a fault.
module dut (input wire clk, rst, start, input wire [15:0] a, b, n, output wire [15:0] result, output wire done);
  reg [15:0] sum; reg ready;
  wire [15:0] next = (17'd0 + a + b) % n;
`ifdef INSIDE
  // The carry in floats when the operands are equal.
  wire carry = a == b ? 1'bz : 1'b0;
`else
  wire carry = 0;
`endif
  always @(posedge clk) {ready, sum} <= {start && !rst, next + carry};
`ifdef OUTPUT
  // A zero is not driven.
  assign result = ready && sum != 0 ? sum : 16'bz;
`elsif WIRED
  // This is right too.
  wire [15:0] bus = ready ? sum : 16'bz;
  assign result = bus;
`else
  assign result = ready ? sum : 16'bz;
`endif
`ifdef DONE
  assign done = ready ? 1'b1 : 1'bz;
`else
  assign done = ready;
`endif
endmodule
