// A small word-level Montgomery multiplier: result = a * b / 2^(W * WORDS) mod n, for a, b < n.
// It interleaves multiplication and reduction, with one multiply-accumulate a clock.
// Hold the inputs from `start` until `done`.
module word_montmul #(
    parameter W = 32,
    parameter WORDS = 4
) (
    input  wire               clk,
    input  wire               reset,
    input  wire               start,
    input  wire [W*WORDS-1:0] a,
    input  wire [W*WORDS-1:0] b,
    input  wire [W*WORDS-1:0] n,
    input  wire [      W-1:0] n_prime,  // -1/n mod 2^W
    output reg  [W*WORDS-1:0] result,
    output reg                done
);
  localparam [2:0] IDLE = 0, MULTIPLY = 1, FOLD = 2, QUOTIENT = 3, REDUCE = 4, SHIFT = 5,
                   COMPARE = 6, SUBTRACT = 7;
  localparam [W-1:0] ZERO = 0;

  reg [2:0] state;
  integer i, j;
  reg [W*WORDS-1:0] t;  // the partial product is {overflow, top, t}
  reg [W-1:0] top, carry, q;
  reg overflow, borrow, subtracts;

  wire [W-1:0] a_word = a[i*W+:W], b_word = b[j*W+:W], n_word = n[j*W+:W], t_word = t[j*W+:W];
  wire last_word = j == WORDS - 1;
  wire last_row = i == WORDS - 1;

  wire [2*W-1:0] product = state == MULTIPLY ? a_word * b_word : q * n_word;
  wire [2*W-1:0] sum = product + {ZERO, t_word} + {ZERO, carry};
  wire [W:0] top_sum = {1'b0, top} + {1'b0, carry};
  wire [W:0] difference = {1'b0, t_word} - {1'b0, n_word} - {ZERO, borrow};

  always @(posedge clk)
    if (reset) {state, done} <= {IDLE, 1'b0};
    else
      case (state)
        IDLE:
        if (start) begin
          t <= {WORDS{ZERO}};
          {i, j, top, carry, done} <= 0;
          state <= MULTIPLY;
        end
        MULTIPLY: begin
          {carry, t[j*W+:W]} <= sum[2*W-1:0];
          j <= last_word ? 0 : j + 1;
          if (last_word) state <= FOLD;
        end
        FOLD: begin
          {overflow, top} <= top_sum;
          carry <= 0;
          state <= QUOTIENT;
        end
        QUOTIENT: begin
          q <= t_word * n_prime;
          state <= REDUCE;
        end
        REDUCE: begin  // word 0 of the sum is zero, and the rest moves down a word
          if (j > 0) t[(j-1)*W+:W] <= sum[W-1:0];
          carry <= sum[2*W-1:W];
          if (last_word) state <= SHIFT;
          else j <= j + 1;
        end
        SHIFT: begin
          t[j*W+:W] <= top_sum[W-1:0];
          top <= {ZERO[W-2:0], overflow | top_sum[W]};
          carry <= 0;
          if (last_row) state <= COMPARE;
          else {i, j, state} <= {i + 32'd1, 32'd0, MULTIPLY};
        end
        COMPARE:  // from the top word down, until a word decides
        if (top != 0 || t_word != n_word || j == 0) begin
          subtracts <= top[0] || t_word >= n_word;
          {j, borrow} <= 0;
          state <= SUBTRACT;
        end else j <= j - 1;
        default: begin
          result[j*W+:W] <= subtracts ? difference[W-1:0] : t_word;
          borrow <= difference[W];
          if (last_word) {state, done} <= {IDLE, 1'b1};
          else j <= j + 1;
        end
      endcase
endmodule
