// ECDSA's signing on the toy curve. It draws its own nonces, from a counter in place of a true random source.
// Hold the inputs until `done`.
module signer (
    input  wire         clk,
    input  wire         rst,
    input  wire         start,
    input  wire [ 15:0] private_key,
    input  wire [255:0] digest,
    output reg          done,
    output wire         error,
    output reg  [ 15:0] r, s
);
  `include "curve.vh"
  reg [15:0] nonce;
  reg [32:0] sum;
  reg [ 4:0] left;
  assign error = !is_scalar(private_key);

  always @(posedge clk) begin
    done <= 0;
    if (rst) {left, nonce} <= {5'd0, 16'd1};
    else if (start) {left, sum, nonce} <= {5'd17, INFINITY, mul(nonce, 12345, N)};
    else if (left > 1) {left, sum} <= {left - 5'd1, add(add(sum, sum), nonce[left-2] ? G : INFINITY)};
    else if (left == 1) begin
      r = sum[31:16] % N;
      s = ratio(digest[255:240] + mul(r, private_key, N), nonce, N);
      if (r != 0 && s != 0) {left, done} <= 1;
      else {left, sum, nonce} <= {5'd17, INFINITY, mul(nonce, 12345, N)};
    end
  end
endmodule
