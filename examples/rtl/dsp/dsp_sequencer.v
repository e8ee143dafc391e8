// It starts a row every SPACING clocks, and feeds a product's first row from the memories.
module dsp_sequencer #(
    parameter M = 16,
    parameter DSPS = 5,
    parameter DEPTH = 3,
    parameter SPACING = 9,
    parameter WORD_BITS = 4,
    parameter HEAD_BITS = 3
) (
    input  wire                 clk,
    input  wire                 reset,
    input  wire                 begins,
    output wire                 is_free,    // the next product may begin on this edge
    output wire                 reads_a,
    output reg  [WORD_BITS-1:0] row,
    output wire                 is_last,
    output wire                 claims,     // the last row opens on this edge
    output wire [          2:0] next_op,
    output wire [WORD_BITS-1:0] next_word,
    output reg  [          2:0] op,
    output reg  [HEAD_BITS-1:0] head
);
  `include "dsp_codes.vh"
  localparam ROW_CLOCKS = 2 * M + 3 * DEPTH;
  localparam LAST_SPACING = SPACING > 3 * DEPTH + 5 ? SPACING : 3 * DEPTH + 5;
  localparam ADVANCE = M % DSPS;

  reg running;
  reg [$clog2(LAST_SPACING)-1:0] beat;
  reg [$clog2(ROW_CLOCKS+2)-1:0] slot;

  /* verilator lint_off WIDTH */
  /* verilator lint_off UNSIGNED */
  /* verilator lint_off CMPCONST */
  wire feeds = running && slot <= ROW_CLOCKS;
  wire is_looping = slot > 2 * DEPTH && slot < 2 * DEPTH + 2 * M - 1;  // on words 1 to M - 1
  wire row_ends = running && beat == (is_last ? LAST_SPACING - 1 : SPACING - 1);
  assign next_word = slot < 2 * DEPTH ? 0 : (slot - (2 * DEPTH - 1)) >> 1;
  assign next_op = !running ? IDLE : slot == 0 ? OPEN : slot == DEPTH ? QUOTIENT : slot == 2 * DEPTH ? CLEAR
                 : slot == 2 * DEPTH + 2 * M ? TOP : !is_looping ? IDLE : slot[0] ? MULTIPLY : REDUCE;
  assign is_last = row == M - 1;
  assign is_free = row_ends && is_last;
  assign reads_a = running && beat == 0;
  assign claims = is_last && beat == 1;

  always @(posedge clk)
    if (reset) {running, row, beat, head, slot, op} <= 0;
    else begin
      running <= begins || running && !is_free;
      slot <= begins ? 0 : slot + feeds;
      op <= next_op;
      beat <= row_ends ? 0 : beat + running;
      if (row_ends) row <= is_last ? 0 : row + 1;
      if (is_free) head <= head >= DSPS - ADVANCE ? head + ADVANCE - DSPS : head + ADVANCE;
    end
  /* verilator lint_on CMPCONST */
  /* verilator lint_on UNSIGNED */
  /* verilator lint_on WIDTH */
endmodule
