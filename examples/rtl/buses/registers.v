// The registers that each bus of this folder leads to: result = (a + b) mod n on 64 bits, for a, b < n.
// 0x00 a, 0x08 b, 0x10 n, 0x18 the result. A write to 0x20 starts it, and bit 0 there is up while it works.
module registers (
    input  wire        clk,
    input  wire        rst_n,
    input  wire        write,
    input  wire [ 5:0] address,
    input  wire [31:0] write_data,
    output wire [31:0] read_data
);
  reg [63:0] number[0:2], result;
  reg [2:0] left;
  wire [64:0] sum = {1'b0, number[0]} + {1'b0, number[1]};

  assign read_data = address[5] ? {31'd0, left != 0} : result[32*address[2]+:32];

  always @(posedge clk) begin
    if (write && address < 6'h18) number[address[4:3]][32*address[2]+:32] <= write_data;
    if (left == 1) result <= sum >= {1'b0, number[2]} ? sum[63:0] - number[2] : sum[63:0];
    if (!rst_n) left <= 0;
    else if (write && address[5]) left <= 7;
    else if (left != 0) left <= left - 1;
  end
endmodule
