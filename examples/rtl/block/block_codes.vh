// The steward's operations, and the spaces that its operands lie in. The cores' spaces come last.
/* verilator lint_off UNUSEDPARAM */
localparam [3:0] MOVE = 0, ADD = 1, RESTORE = 2, DOUBLE = 3, SUBTRACT = 4, MATCH = 5, BELOW = 6,
                 START = 8, START_SHORT = 9, CHECK = 10;
localparam [2:0] NOTHING = 0, CONSTANTS = 1, INPUTS = 2, OUTPUTS = 3, STORE = 4, CORE = 6;
/* verilator lint_on UNUSEDPARAM */
