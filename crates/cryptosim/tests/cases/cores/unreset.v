// result = a + b mod n. Each macro takes the reset from one register, in a way that x alone hides.
module dut (input wire clk, rst, start, input wire [15:0] a, b, n, output reg [15:0] result, output reg done);
  reg [7:0] state; reg left, right, early;
  always @(posedge clk) begin
    done <= 0;
    case (state)
      0: if (start) state <= 1;
      1: {state, done, result} <= {8'd0, 1'b1, 16'((17'd0 + a + b) % n)};
      8'h5a: ;
      default: state <= 0;
    endcase
    if (state == 1 && a == b && left && right) result <= 1;
    // A second pulse, after the result has been read.
    if (done && early) done <= 1;
    if (rst) done <= 0;
`ifndef TRAP
    if (rst) state <= 0;
`endif
`ifndef RARE
    if (rst) {left, right} <= 0;
`endif
`ifndef HANDSHAKE
    if (rst) early <= 0;
`endif
  end
endmodule
