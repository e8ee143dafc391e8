// The steward does what a bare core leaves to its host. Its program has no branch.
//
// An instruction takes a source and a target through one adder, a word at a time and the lowest first:
//
//   FETCH ─► DECODE ─► WAIT ─► READ ─► TAKE ─┬─► LOAD ─► SUM ─┬─► PUT ─► the next word, or instruction
//                 for its cores     x ← source └───── MOVE ─────┘
//
// The buffers have words of 32 bits, so TAKE and PUT move theirs a bit a clock. Past `limit` words or
// bits, a source gives zeros. A failed comparison sets `differs`, which the next CHECK records.
module block_steward #(
    parameter W = 17,
    parameter CORES = 1,
    parameter OFFSET_BITS = 14,
    parameter WORDS_BITS = 8,
    parameter LIMIT_BITS = 12,
    parameter INSTRUCTIONS = 2,
    parameter PREPARE = 1,  // where these routines start. The wipe starts at 0
    parameter JOB = 1
) (
    input  wire                   clk,
    input  wire                   wipes,  // at once, whatever it is doing
    input  wire                   prepares,
    input  wire                   starts,
    input  wire                   forgets,
    output reg                    running,
    output reg  [            1:0] passed,
    output reg  [OFFSET_BITS-1:0] from,
    output reg  [OFFSET_BITS-1:0] to,
    input  wire                   input_bit,
    input  wire                   is_input_damaged,
    input  wire                   output_bit,
    input  wire                   is_output_damaged,
    output wire                   writes_input,
    output wire                   writes_output,
    output wire [           32:0] gathered,
    output reg                    resets_cores,
    output wire [OFFSET_BITS-1:0] core_address,
    output wire [      CORES-1:0] core_writes,
    output wire [          W-1:0] core_data,
    output reg  [      CORES-1:0] core_starts,
    output wire [           16:0] exponent_bits,
    input  wire [      CORES-1:0] cores_done,
    input  wire [    W*CORES-1:0] core_words
);
  `include "block_codes.vh"
  localparam PC_BITS = $clog2(INSTRUCTIONS), PLACE_BITS = $clog2(W);
  localparam INSTRUCTION_BITS = 11 + 2 * OFFSET_BITS + WORDS_BITS + LIMIT_BITS;
  localparam [2:0] FETCH = 0, DECODE = 1, WAIT = 2, READ = 3, TAKE = 4, LOAD = 5, SUM = 6, PUT = 7;

  (* ram_style = "block" *)
  reg [INSTRUCTION_BITS-1:0] instructions[0:INSTRUCTIONS-1];
  reg [INSTRUCTION_BITS-1:0] fetched, instruction;  // a block memory needs most of a clock to give a word
  reg [PC_BITS-1:0] pc;
  reg [2:0] beat;
  reg [WORDS_BITS-1:0] left;  // the words after this one
  reg [LIMIT_BITS-1:0] count;  // of the source's words or bits so far; for DOUBLE, of its turns
  reg [PLACE_BITS-1:0] place;  // the bits of this word so far
  reg [W-1:0] x, y;
  reg [30:0] bits;  // on their way to a buffer
  reg [5:0] length;  // of the last number from a buffer, if that is a public exponent
  reg carry, spill, negative, differs, was_damaged;

  wire is_last;
  wire [3:0] op;
  wire [2:0] target, source;
  wire [OFFSET_BITS-1:0] first_to, first_from;
  wire [WORDS_BITS-1:0] last_word;
  wire [LIMIT_BITS-1:0] limit;
  assign {is_last, op, target, source, first_to, first_from, last_word, limit} = instruction;

  // The memories of whole words share one address, and one multiplexer.
  wire [W-1:0] stored, constant;
  wire [2:0] space = beat == TAKE ? source : target;
  wire [W-1:0] of_core = space[0] ? core_words[W*(CORES-1)+:W] : core_words[W-1:0];
  wire [W-1:0] data = space >= CORE ? of_core : space == STORE ? stored : space == CONSTANTS ? constant : 0;
  assign core_address = beat == READ ? from : to;
  assign core_data = x;

  wire takes_bits = source == INPUTS || source == OUTPUTS, puts_bits = target == INPUTS || target == OUTPUTS;
  wire is_order = op >= START, compares = op == MATCH || op == BELOW;
  wire subtracts = op == DOUBLE ? !negative : op >= SUBTRACT;
  wire is_within = op == DOUBLE || count != limit;
  wire is_taken = is_within && (op != RESTORE || negative);
  wire taken_bit = is_taken && (source == INPUTS ? input_bit : output_bit);
  wire ends_word = place == PLACE_BITS'(W - 1);
  wire [LIMIT_BITS-1:0] next_count = count + 1'b1;

  wire [CORES-1:0] is_target = CORES'({target == CORE + 3'd1, target == CORE});
  wire [CORES-1:0] is_source = CORES'({source == CORE + 3'd1, source == CORE});
  wire puts = beat == PUT && !compares && !is_order;
  assign core_writes = puts ? is_target : 0;
  assign exponent_bits = op == START_SHORT ? 17'(length) : 17'(limit);
  assign gathered = {^{x[0], bits}, x[0], bits};

  // One flipped bit could send a prime to the outputs after their check. `fetched` is read anew on each clock, so it is a second copy.
  wire is_misread = beat >= WAIT && fetched != instruction;
  wire fills_word = puts && &to[4:0] && fetched[INSTRUCTION_BITS-6-:3] == target;
  assign writes_input = fills_word && target == INPUTS;
  assign writes_output = fills_word && target == OUTPUTS;

  block_memories memories (.clk, .address(core_address), .write(puts && target == STORE), .write_data(x), .stored, .constant);

  always @(posedge clk) begin
    fetched <= instructions[pc];
    {core_starts, resets_cores} <= 0;
    was_damaged <= is_misread || beat == TAKE && is_within && takes_bits && (source == INPUTS ? is_input_damaged : is_output_damaged);

    case (beat)
      FETCH: if (running) beat <= DECODE;
      DECODE: {instruction, count, beat} <= {fetched, LIMIT_BITS'(0), WAIT};
      WAIT: begin
        {to, from, left, place} <= {first_to, first_from, last_word, PLACE_BITS'(0)};
        {carry, spill} <= {subtracts, 1'b0};
        if (takes_bits) length <= 0;
        if (&(cores_done | ~(is_target | is_source))) beat <= is_order ? PUT : READ;
      end
      READ: begin
        from <= from + 1'b1;
        // A buffer takes two clocks to give a bit.
        {place, beat} <= takes_bits && place == 0 ? {PLACE_BITS'(1), READ} : {PLACE_BITS'(0), TAKE};
      end
      TAKE: begin
        x <= takes_bits ? {taken_bit, x[W-1:1]} : is_taken ? data : 0;
        if (takes_bits && taken_bit) length <= 6'(next_count);
        if (is_within && op != DOUBLE) count <= next_count;
        if (takes_bits && place < PLACE_BITS'(W - 2)) from <= from + 1'b1;
        if (takes_bits && !ends_word) place <= place + 1'b1;
        else {place, beat} <= {PLACE_BITS'(0), op == MOVE ? PUT : LOAD};
      end
      LOAD: begin
        y <= op == DOUBLE ? {data[W-2:0], spill} : data;
        {spill, beat} <= {data[W-1], SUM};
      end
      SUM: begin
        {carry, x} <= {1'b0, y} + {1'b0, subtracts ? ~x : x} + (W + 1)'(carry);
        beat <= PUT;
      end
      PUT: begin
        if (!is_order) to <= to + 1'b1;
        if (puts_bits) {x, bits} <= {1'b0, x, bits[30:1]};
        if (op == MATCH && x != 0 || op == BELOW && left == 0 && carry) differs <= 1'b1;
        if (op == START || op == START_SHORT) core_starts <= is_target;
        if (op == CHECK) {passed, differs} <= {limit[0] ? {!differs, passed[0]} : {passed[1], !differs}, 1'b0};

        if (puts_bits && !ends_word) place <= place + 1'b1;
        else if (left != 0) {left, place, beat} <= {left - 1'b1, PLACE_BITS'(0), READ};
        else if (op == DOUBLE && next_count != limit) {negative, count, beat} <= {x[W-1], next_count, WAIT};
        else if (!is_last) {negative, pc, beat} <= {x[W-1], pc + 1'b1, FETCH};
        else {running, resets_cores, pc, beat} <= {2'b01, PC_BITS'(0), FETCH};
      end
    endcase

    if (was_damaged) {passed, differs} <= 3'b001;
    if (resets_cores) {x, y, bits, length, carry, spill, negative} <= 0;
    if (prepares || starts) {running, pc, differs} <= {1'b1, PC_BITS'(prepares ? PREPARE : JOB), 1'b0};
    if (forgets || wipes) passed <= 0;
    if (wipes) {running, resets_cores, pc, beat, core_starts, was_damaged, differs} <= {2'b11, PC_BITS'(0), FETCH, CORES'(0), 2'b0};
  end

  initial begin
    //% for statement in instructions
    //{{ statement }}
    //% endfor
  end
endmodule
