// ML-KEM's Montgomery reduction: a signed a / 2^16 mod 3329, somewhere between -3329 and 3329.
module signed_montred (
    input  wire signed [31:0] a,
    output wire signed [15:0] result
);
  wire signed [15:0] quotient = a[15:0] * -16'sd3327;
  wire signed [31:0] exact = a - quotient * 3329;
  assign result = exact[31:16];
endmodule
