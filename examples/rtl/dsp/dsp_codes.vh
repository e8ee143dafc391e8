// What an element does in a slot, and the slots of memory Y.
/* verilator lint_off UNUSEDPARAM */
localparam [2:0] IDLE = 0, OPEN = 1, QUOTIENT = 2, CLEAR = 3, MULTIPLY = 4, REDUCE = 5, TOP = 6;
localparam SLOT_MODULUS = 0, SLOT_R_SQUARED = 1, SLOT_X = 2, SLOT_TABLE = 3;
/* verilator lint_on UNUSEDPARAM */
