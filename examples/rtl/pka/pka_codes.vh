// The fields of a step of microcode.
/* verilator lint_off UNUSEDPARAM */
// Where a multiplier's x comes from.
localparam [1:0] FROM_MEMORY = 0, FROM_ACCUMULATOR = 1, FROM_QUOTIENT = 2;
// What is added of a product: itself, twice that, its high word, or nothing as it is the quotient.
localparam [1:0] ONE = 0, TWO = 1, HIGH = 2, QUOTIENT = 3;
// What it is added to.
localparam [1:0] KEEP = 0, SHIFT = 1, CLEAR = 2;
// Where the low word then goes. A top word takes the next bit as its sign.
localparam [1:0] NOWHERE = 0, WORD = 1, TOP = 2, INDEX = 3;
/* verilator lint_on UNUSEDPARAM */
