// result = a * b / 2^K mod modulus, for an odd modulus and a, b < modulus. It takes new operands on
// every clock, and answers four clocks later. It has no reset and no handshake.
module pipeline_montmul #(
    parameter K = 64
) (
    input  wire         clk,
    input  wire [K-1:0] a,
    input  wire [K-1:0] b,
    input  wire [K-1:0] modulus,
    input  wire [K-1:0] n_prime,  // -1/modulus mod 2^K
    output reg  [K-1:0] result
);
  // A digit names the stage that holds the value.
  reg [2*K-1:0] product1, product2;
  reg [K-1:0] n_prime1, n1, n2, n3, quotient2;
  reg [K:0] t3;

  wire [2*K:0] multiple = {1'b0, product2} + quotient2 * n2;

  always @(posedge clk) begin
    product1 <= a * b;
    {n1, n_prime1} <= {modulus, n_prime};
    quotient2 <= product1[K-1:0] * n_prime1;
    {n2, product2} <= {n1, product1};
    t3 <= (K + 1)'(multiple >> K);
    n3 <= n2;
    result <= t3 >= {1'b0, n3} ? t3[K-1:0] - n3 : t3[K-1:0];
  end
endmodule
