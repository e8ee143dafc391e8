// The adder unit. It stores the plain and the corrected result in memory 0, then copies the one that
// lies below p to all memories.
module ecc_adder #(
    parameter S = 5,
    parameter WORD_BITS = 3,
    parameter MEMORIES = 2
) (
    input  wire                   clk,
    input  wire                   reset,
    input  wire                   start,
    input  wire [           46:0] command,  // op, to, a's memory, a, b's memory, b
    output wire                   busy,
    output reg                    zero,     // whether the last result is zero
    output wire [   MEMORIES-1:0] read,
    output wire [   MEMORIES-1:0] write,
    output wire [           11:0] slot,
    output reg  [  WORD_BITS-1:0] word,
    output reg  [           31:0] x,
    input  wire [32*MEMORIES-1:0] all_data
);
  `include "ecc_codes.vh"
  localparam [1:0] IDLE = 0, COMBINE = 1, SELECT = 2;
  localparam LAST_WORD = S - 1;
  localparam [MEMORIES-1:0] FIRST = 1;

  reg [         1:0] state;
  reg [         2:0] beat;
  reg [         2:0] op;
  reg [        11:0] to;
  reg [MEMORIES-1:0] targets;
  reg [        11:0] a;
  reg [         3:0] a_memory;
  reg [        11:0] b;
  reg [         3:0] b_memory;
  reg                carry;  // of the plain result; in SELECT, the bit that a halving shifts in
  reg                correction_carry;
  reg                corrects;  // until the end of COMBINE, bit 0 of a

  wire combines = state == COMBINE, selects = state == SELECT;
  wire [3:0] source = combines && beat == 1 ? a_memory : combines && beat == 2 ? b_memory : 4'd0;
  wire [32:0] left = {1'b0, x}, right = {1'b0, all_data[32*source+:32]};
  // An odd a plus p is even, and may be one bit longer than S words.
  wire needs_correction = op == OP_ADD ? carry || !correction_carry
                        : op == OP_SUBTRACT ? carry : op == OP_HALVE && corrects;
  // A copy in place spares its source, which the multiplier there may be reading.
  wire in_place = command[46:44] == OP_COPY && command[43:32] == command[27:16];

  assign busy = state != IDLE;
  assign read = combines && beat == 0 ? FIRST << a_memory
              : combines && beat == 1 ? FIRST << b_memory
              : combines && beat == 2 || selects && beat == 0 ? FIRST : 0;
  assign write = combines && beat > 2 ? FIRST : selects && beat == 2 ? targets : 0;
  assign slot = selects ? (beat != 0 ? to : corrects ? CORRECTED : PLAIN)
              : beat == 0 ? a : beat == 1 ? b : beat == 2 ? MODULUS : beat == 3 ? PLAIN : CORRECTED;

  always @(posedge clk) begin
    if (busy) beat <= beat + 1'b1;
    if (combines)
      case (beat)
        0: ;
        1: begin
          x <= right[31:0];
          if (word == 0) corrects <= right[0];
        end
        2:
        if (op == OP_ADD) {carry, x} <= left + right + {32'b0, carry};
        else if (op == OP_SUBTRACT) {carry, x} <= left - right - {32'b0, carry};
        3:
        if (op == OP_ADD) {correction_carry, x} <= left - right - {32'b0, correction_carry};
        else {correction_carry, x} <= left + right + {32'b0, correction_carry};
        default: begin
          beat <= 0;
          if (word != LAST_WORD[WORD_BITS-1:0]) word <= word + 1'b1;
          else {corrects, carry, state} <= {needs_correction, needs_correction && correction_carry, SELECT};
        end
      endcase
    else if (selects)
      if (beat == 1) begin
        x     <= op == OP_HALVE ? {carry, right[31:1]} : right[31:0];
        carry <= right[0];
      end else if (beat == 2) begin
        {zero, beat} <= {zero && x == 0, 3'd0};
        if (word != 0) word <= word - 1'b1;
        else state <= IDLE;
      end
    if (start) begin
      {op, to, a_memory, a, b_memory, b} <= command;
      targets <= ~(in_place ? FIRST << command[31:28] : 0);
      {state, carry, correction_carry, zero} <= {COMBINE, 3'b001};
    end
    if (reset) {state, beat, word} <= 0;
  end

  initial {state, op, to, targets, a, a_memory, b, b_memory, x, carry, correction_carry, corrects, zero} = 0;
endmodule
