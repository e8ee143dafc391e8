// The controller: it finds N', fills the table, and takes a fixed window from the exponent's top down.
module dsp_control #(
    parameter S = 17,
    parameter WINDOW = 1,
    parameter SLOT_BITS = 3,
    parameter E_WORD_BITS = 4
) (
    input  wire                   clk,
    input  wire                   reset,
    input  wire                   start,
    input  wire [           16:0] exponent_bits,
    input  wire                   multiplies,  // the job is its first product alone
    input  wire [          S-1:0] y_data,
    input  wire [          S-1:0] e_data,
    input  wire                   is_free,
    input  wire                   product_valid,
    output wire                   begins,
    output wire                   is_seeking,
    output wire                   takes_one,
    output wire                   is_leaving,
    output wire                   done,
    output reg  [  SLOT_BITS-1:0] source,
    output reg  [  SLOT_BITS-1:0] target,
    output reg  [E_WORD_BITS-1:0] word,
    output reg  [          S-1:0] n_prime
);
  `include "dsp_codes.vh"
  localparam [3:0] RESTING = 0, SEEK = 1, INVERT = 2, ENTER = 3, TABLE = 4, ONE = 5, SQUARE = 6,
                   TIMES_TABLE = 7, LEAVE = 8, DRAIN = 9;

  reg [3:0] state;
  reg [16:0] bits;  // the exponent has word * S + bits bits left
  reg [WINDOW-1:0] digit;
  reg [2:0] taken;
  reg is_lone;
  reg [S-1:0] rest;  // (N * N' + 1) / 2^k, for the k bits of N' so far

  assign begins = state == INVERT && n_prime[0] || is_free && state != LEAVE;
  assign is_seeking = state == SEEK;
  assign takes_one = state == ONE || state == LEAVE && !is_lone;
  assign is_leaving = state == LEAVE;
  assign done = state == RESTING;

  /* verilator lint_off WIDTH */
  wire is_open = state == SQUARE && taken < WINDOW && bits > 0;

  always @(posedge clk)
    if (reset) {state, digit, is_lone} <= {RESTING, {WINDOW + 1{1'b0}}};
    else if (state == RESTING) begin
      if (start) begin
        {state, bits, word, digit, taken} <= {SEEK, exponent_bits, {E_WORD_BITS + WINDOW + 3{1'b0}}};
        source <= SLOT_R_SQUARED;
        target <= SLOT_TABLE + 1;
        n_prime <= {1'b1, {S - 1{1'b0}}};  // the marker that ends INVERT
        rest <= 1;
        is_lone <= multiplies;
      end
    end else if (state == SEEK) begin
      if (bits > S) {word, bits} <= {word + 1'b1, bits - 17'(S)};
      else state <= INVERT;
    end else if (state == INVERT) begin
      rest <= ({1'b0, rest} + (rest[0] ? y_data : {S{1'b0}})) >> 1;
      n_prime <= {rest[0], n_prime[S-1:1]};
      if (n_prime[0]) state <= is_lone ? LEAVE : ENTER;
    end else if (state == DRAIN) begin
      if (product_valid) state <= RESTING;
    end else if (is_free) begin
      if (state == LEAVE) state <= DRAIN;
      else if (state == ENTER || state == TABLE) begin
        state <= target < SLOT_TABLE + 2 ** WINDOW - 1 ? TABLE : ONE;
        source <= target < SLOT_TABLE + 2 ** WINDOW - 1 ? SLOT_TABLE + 1 : SLOT_R_SQUARED;
        target <= target < SLOT_TABLE + 2 ** WINDOW - 1 ? target + 1 : SLOT_TABLE;
      end else if (state == SQUARE && !is_open && (WINDOW > 1 || digit > 0)) begin
        state <= TIMES_TABLE;
        source <= SLOT_TABLE + digit;
      end else begin
        state <= bits > 0 ? SQUARE : LEAVE;
        source <= target;
        target <= SLOT_X;
        if (bits > 0) begin
          digit <= {is_open ? digit : {WINDOW{1'b0}}, e_data[bits-1]};
          taken <= is_open ? taken + 1 : 1;
          if (bits == 1 && word > 0) {word, bits} <= {word - 1'b1, 17'(S)};
          else bits <= bits - 1;
        end
      end
    end
  /* verilator lint_on WIDTH */
endmodule
