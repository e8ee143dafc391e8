// result = a + b mod n, a clock later. Bits of one net have drivers of their own, and two blocks share a
// loop's counter, which is right. Each macro adds a second driver that seldom or never disagrees.
module half #(parameter W = 1) (input wire [W-1:0] in, output wire [W-1:0] out);
  assign out = in;
endmodule
module dut (input wire clk, input wire [15:0] a, b, n, output reg [15:0] result);
  wire [15:0] sum = (17'd0 + a + b) % n, joined;
  reg [15:0] copy;
  integer i;
  half #(8) low (sum[7:0], joined[7:0]);
  genvar g;
  for (g = 8; g < 16; g = g + 1) begin : high
    wire own = sum[g];
    assign joined[g] = own;
  end
  always @* for (i = 0; i < 16; i = i + 1) copy[i] = joined[i];
  always @(posedge clk) begin
    result <= copy;
    if (n == 0) for (i = 0; i < 16; i = i + 1) result[i] <= 0;
  end
`ifdef INSTANCE
  half #(2) again (.in(sum[8:7]), .out(joined[8:7]));
`endif
`ifdef BLOCK
  always @(posedge clk) if (n == 0) result <= 0;
`endif
endmodule
