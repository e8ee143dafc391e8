// Codes shared by the blocks of the word-serial processor. The model uses the same values.
/* verilator lint_off UNUSEDPARAM */

// What the fetch stage does in this cycle.
localparam [3:0] IDLE = 4'd0, LOAD = 4'd1, PREPARE = 4'd2, DRAIN = 4'd3, ITERATE = 4'd4,
                 COMPARE = 4'd5, WAIT = 4'd6, OUTPUT = 4'd7, FLUSH = 4'd8;

// What a later stage does with its word.
localparam [2:0] OP_IDLE = 3'd0, OP_LOAD = 3'd1, OP_PREPARE = 3'd2, OP_ITERATE = 3'd3,
                 OP_COMPARE = 3'd4, OP_OUTPUT = 3'd5;

/* verilator lint_on UNUSEDPARAM */
