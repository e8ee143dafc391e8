// The toy operation. The digest of a refused packet is left as it falls.
// With FAULTY set, the check leaves out the first byte of a full packet.
module toy #(parameter FAULTY = 0) (
  input clk, rst, start,
  input [31:0] packet,
  input [2:0] len,
  output reg done, ok,
  output reg [15:0] digest
);
  wire [7:0] a = packet[31:24], b = packet[23:16], c = packet[15:8], d = packet[7:0];
  wire [7:0] sum = a + b + c + d;

  always @(posedge clk) begin
    done <= start && !rst;
    if (start) begin
      ok <= ((FAULTY ? 8'd0 : a) ^ b ^ c ^ d) == 0;
      digest <= {sum, 5'd0, len};
    end
  end
endmodule
