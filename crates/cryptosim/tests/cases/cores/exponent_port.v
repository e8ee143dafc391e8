// result = base^exponent mod n, with an exponent of E bits.
module dut #(parameter E = 16) (input wire [15:0] base, n, input wire [E-1:0] exponent, output reg [15:0] result);
  integer i;
  always @* begin
    result = 1 % n;
    for (i = E - 1; i >= 0; i = i - 1) result = 48'd1 * result * result * (exponent[i] ? base : 1) % n;
  end
endmodule
