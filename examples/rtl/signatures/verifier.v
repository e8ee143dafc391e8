// ECDSA's verification on the toy curve, with a bit of both factors on each clock. Hold the inputs until `done`.
module verifier (
    input  wire         clk,
    input  wire         rst,
    input  wire         start,
    input  wire [ 15:0] qx, qy, r, s,
    input  wire [255:0] digest,
    output reg          done,
    output wire         valid
);
  `include "curve.vh"
  reg [15:0] u1, u2;
  reg [32:0] sum;
  reg [ 4:0] left;

  wire [32:0] key = {1'b0, qx, qy};
  wire is_on_curve = mul(qy, qy, P) == mul(mul(mul(qx, qx, P) + A, qx, P) + B, 1, P);
  wire is_sound = qx < P && qy < P && is_on_curve && is_scalar(r) && is_scalar(s);
  assign valid = is_sound && !sum[32] && sum[31:16] % N == r;

  always @(posedge clk) begin
    done <= !rst && left == 1;
    if (rst) left <= 0;
    else if (start) {left, sum, u1, u2} <= {5'd16, INFINITY, ratio(digest[255:240], s, N), ratio(r, s, N)};
    else if (left != 0) begin
      sum  <= add(add(add(sum, sum), u1[left-1] ? G : INFINITY), u2[left-1] ? key : INFINITY);
      left <= left - 1;
    end
  end
endmodule
