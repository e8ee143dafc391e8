// RSA's signing by CRT on a toy key, with a bit of both exponents on each clock. Hold the inputs until `done`.
// With CHECK, it raises the signature to the public exponent, and releases it only if that gives the message.
module crt_signer #(
    parameter CHECK = 1
) (
    input  wire        clk,
    input  wire        rst,
    input  wire        start,
    input  wire [31:0] base, modulus, e, p, q, dp, dq, qinv,
    output reg         done,
    output reg         error,
    output reg  [31:0] result
);
  localparam [2:0] IDLE = 0, HALVES = 1, JOIN = 2, VERIFY = 3, RELEASE = 4;
  reg [2:0] state;
  reg [4:0] place;
  reg [31:0] mp, mq, signature;

  function automatic [31:0] mul(input [32:0] u, input [31:0] v, input [31:0] m);
    mul = 32'(65'(u) * 65'(v) % 65'(m));
  endfunction

  // The check takes its turn on the multipliers of the half modulo p.
  wire verifies = state == VERIFY;
  wire [31:0] ring = verifies ? modulus : p, factor = verifies ? signature : base, exponent = verifies ? e : dp;
  wire [31:0] next_p = mul({1'b0, mul({1'b0, mp}, mp, ring)}, exponent[place] ? factor : 1, ring);
  wire [31:0] next_q = mul({1'b0, mul({1'b0, mq}, mq, q)}, dq[place] ? base : 1, q);
  wire [31:0] h = mul({1'b0, mp} + {1'b0, p - mq % p}, qinv, p);
  wire is_sound = CHECK == 0 || mp == base % modulus;

  always @(posedge clk) begin
    {done, error, place} <= {2'b00, place - 5'd1};
    case (state)
      HALVES:  {state, mp, mq} <= {place == 0 ? JOIN : HALVES, next_p, next_q};
      JOIN:    {state, place, mp, signature} <= {CHECK != 0 ? VERIFY : RELEASE, 5'd31, 32'd1, mq + h * q};
      VERIFY:  {state, mp} <= {place == 0 ? RELEASE : VERIFY, next_p};
      RELEASE: {state, done, error, result} <= {IDLE, 1'b1, !is_sound, is_sound ? signature : 32'd0};
      default: {state, place, mp, mq} <= {start ? HALVES : IDLE, 5'd31, 32'd1, 32'd1};
    endcase
    if (rst) {state, done, error} <= 0;
  end
endmodule
