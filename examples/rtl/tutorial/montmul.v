// The core of docs/tutorial.md. It has a fault, which the tutorial finds and fixes.
//
// result = a * b / 2^K mod modulus, for an odd modulus and a, b < modulus. It takes one bit of a
// on each clock, and then subtracts the modulus one word on each clock.
module montmul #(
    parameter W = 32,
    parameter WORDS = 4
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               start_i,
    input  wire [W*WORDS-1:0] a_i,
    input  wire [W*WORDS-1:0] b_i,
    input  wire [W*WORDS-1:0] modulus_i,
    output reg  [W*WORDS-1:0] result_o,
    output reg                done_o
);
  localparam K = W * WORDS;
  localparam [1:0] IDLE = 0, MULTIPLY = 1, SUBTRACT = 2, CHOOSE = 3;

  reg [1:0] state;
  integer i;
  reg [K:0] t;  // below twice the modulus
  reg [K-1:0] difference;
  reg borrow;

  wire [K+1:0] with_b = {1'b0, t} + {2'b0, a_i[i] ? b_i : {K{1'b0}}};
  wire [K+1:0] even = with_b + {2'b0, with_b[0] ? modulus_i : {K{1'b0}}};
  wire [W-1:0] t_word = t[i*W+:W], n_word = modulus_i[i*W+:W];

  always @(posedge clk_i or negedge rst_ni)
    if (!rst_ni) {state, done_o} <= {IDLE, 1'b0};
    else
      case (state)
        IDLE: if (start_i) {state, i, t, borrow, done_o} <= {MULTIPLY, {K + 35{1'b0}}};
        MULTIPLY: begin
          t <= (K + 1)'(even >> 1);
          i <= i == K - 1 ? 0 : i + 1;
          if (i == K - 1) state <= SUBTRACT;
        end
        SUBTRACT: begin
          difference[i*W+:W] <= t_word - n_word - W'(borrow);
          borrow <= t_word < n_word;
          i <= i + 1;
          if (i == WORDS - 1) state <= CHOOSE;
        end
        CHOOSE: begin
          result_o <= borrow && !t[K] ? t[K-1:0] : difference;
          {state, done_o} <= {IDLE, 1'b1};
        end
      endcase
endmodule
