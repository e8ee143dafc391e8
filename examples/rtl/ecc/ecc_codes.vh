/* verilator lint_off UNUSEDPARAM */
localparam [2:0] OP_NONE = 0, OP_ADD = 1, OP_SUBTRACT = 2, OP_HALVE = 3, OP_COPY = 4, OP_MULTIPLY = 5;
// The slots that the units use on their own.
localparam [11:0] MODULUS = 0, P_PRIME = 1, PARTIAL = 2, DIFFERENCE = 3, PLAIN = 4, CORRECTED = 5;
/* verilator lint_on UNUSEDPARAM */
