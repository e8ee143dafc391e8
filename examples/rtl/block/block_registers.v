// What the host sees of one copy, and the rules of its accesses.
//
// The key and then the job's inputs lie side by side, and `loaded` counts how many of their words have been
// written. Only the next word may be written, or the first of either. So a job never runs on a key that is
// part old and part new, nor on an earlier job's nonce.
module block_registers #(
    parameter REGION_BITS = 8,
    parameter KEY_WORDS = 1,
    parameter INPUT_WORDS = 2,  // with the key's
    parameter OUTPUT_WORDS = 1,
    // The regions, the registers of the first, and their values.
    parameter CONTROL = 0,
    parameter INPUTS = 1,
    parameter OUTPUTS = 2,
    parameter COMMAND = 0,
    parameter STATUS = 1,
    parameter VERDICT = 2,
    parameter INTERRUPT = 3,
    parameter IDENTITY = 4,
    parameter START = 1,
    parameter WIPE = 2,
    parameter ACKNOWLEDGE = 4,
    parameter BUSY = 1,
    parameter DONE = 2,
    parameter KEYED = 4,
    parameter [31:0] VALID = 3,
    parameter [31:0] FINGERPRINT = 0
) (
    input  wire                   clk,
    input  wire                   reset,
    input  wire                   is_asked,
    input  wire                   is_write,
    input  wire [REGION_BITS+1:0] word,
    input  wire [           31:0] data,
    output reg                    accepts,
    output reg  [           31:0] read_data,
    output wire                   irq,
    input  wire                   running,
    input  wire [            1:0] passed,
    input  wire [           31:0] output_word,
    input  wire                   is_output_damaged,
    output wire                   loads,
    output reg                    wipes,
    output reg                    prepares,  // a job starts, with the key's constants still to work out
    output reg                    starts,    // a job starts, and they are there
    output wire                   forgets    // the last verdict
);
  reg [REGION_BITS-1:0] loaded;
  reg is_job, is_done, is_prepared, interrupts;
  // An access in its second and third clocks, while the outputs' memory is read.
  reg [1:0] is_allowed, shows_output;
  reg [2:0] next_shown, shown;

  wire [1:0] region = word[REGION_BITS+:2];
  wire [REGION_BITS-1:0] offset = word[REGION_BITS-1:0];
  wire is_busy = running || is_job || wipes;
  wire has_key = loaded >= KEY_WORDS;

  wire writes = is_asked && is_write, reads = is_asked && !is_write;
  wire commands = writes && region == CONTROL && offset == COMMAND;
  wire enables = writes && region == CONTROL && offset == INTERRUPT;
  wire is_in_turn = offset == 0 || offset == KEY_WORDS && has_key || offset == loaded && loaded != INPUT_WORDS;
  assign loads = writes && region == INPUTS && is_in_turn && !is_busy;
  wire asks_start = commands && data == START && !is_busy;
  wire begins = asks_start && loaded == INPUT_WORDS;
  wire asks_wipe = commands && data == WIPE, acknowledges = commands && data == ACKNOWLEDGE;
  wire reads_control = reads && region == CONTROL && offset != COMMAND && offset <= IDENTITY;
  /* verilator lint_off UNSIGNED */
  wire reads_output = reads && region == OUTPUTS && offset < OUTPUT_WORDS && &passed && !is_busy;
  /* verilator lint_on UNSIGNED */
  wire releases = shows_output[1] && &passed && !is_output_damaged;
  assign forgets = loads || asks_start;
  assign irq = is_done && interrupts;

  // Each of the two checks gives half of the verdict's ones, so no one flip-flop decides it.
  wire [31:0] verdict = is_busy ? 0 : VALID & {16{passed}};
  wire [31:0] status = (is_busy ? BUSY : 0) | (is_done ? DONE : 0) | (has_key ? KEYED : 0);
  wire [31:0] control = shown == STATUS ? status : shown == VERDICT ? verdict
                      : shown == INTERRUPT ? {31'b0, interrupts} : shown == IDENTITY ? FINGERPRINT : 0;

  always @(posedge clk) begin
    is_allowed <= {is_allowed[0], loads || begins || asks_wipe || acknowledges || enables || reads_control};
    shows_output <= {shows_output[0], reads_output};
    {shown, next_shown} <= {next_shown, reads_control ? offset[2:0] : 3'(COMMAND)};
    accepts <= is_allowed[1] || releases;
    read_data <= control | (releases ? output_word : 0);

    wipes <= reset || asks_wipe;
    {prepares, starts} <= {begins && !is_prepared, begins && is_prepared};
    if (enables) interrupts <= data[0];
    if (acknowledges) is_done <= 1'b0;
    if (loads) loaded <= offset + 1'b1;
    if (loads && offset == 0) is_prepared <= 1'b0;
    if (begins) {is_job, is_done, loaded} <= {2'b10, REGION_BITS'(KEY_WORDS)};
    // A refusal may be a fault's doing, so the key's constants are then worked out again.
    if (is_job && !(running || prepares || starts)) {is_job, is_done, is_prepared} <= {2'b01, &passed};
    if (reset || asks_wipe) {loaded, is_job, is_done, is_prepared} <= 0;
    if (reset) interrupts <= 1'b0;
  end
endmodule
