// The sequencer. It counts through an instruction's steps and its pause, while it fetches the next.
// Nothing that the datapath works out reaches its counters. The index only moves addresses.
module pka_sequencer #(
    parameter INSTRUCTIONS = 2,
    parameter STEPS = 2,
    parameter STEP_BITS = 36,
    parameter ADDRESS_BITS = 9,
    parameter CYCLES_BITS = 6,
    parameter TURN_BITS = 7
) (
    input  wire                      clk,
    input  wire                      reset,
    input  wire                      start,
    input  wire                      write_index,
    input  wire [  ADDRESS_BITS-1:0] new_index,
    output reg                       running,
    output reg  [     STEP_BITS-1:0] step,
    output reg  [5*ADDRESS_BITS-1:0] bases         // of the step before: four operands and the destination
);
  localparam PC_BITS = $clog2(INSTRUCTIONS), MICRO_BITS = $clog2(STEPS + 1);
  localparam INSTRUCTION_BITS = MICRO_BITS + CYCLES_BITS + PC_BITS + TURN_BITS + 5 * ADDRESS_BITS + 11;

  (* ram_style = "block" *) reg [INSTRUCTION_BITS-1:0] instructions[0:INSTRUCTIONS-1];
  (* ram_style = "block" *) reg [STEP_BITS-1:0] microcode[0:STEPS-1];

  reg [PC_BITS-1:0] pc;
  reg [INSTRUCTION_BITS-1:0] next;
  reg [TURN_BITS-1:0] turn;
  reg [MICRO_BITS-1:0] micro_pc;
  reg [CYCLES_BITS-1:0] left;
  reg [3:0] pause;
  reg is_last;
  reg [5*ADDRESS_BITS-1:0] operands;
  reg [4:0] indexed;
  reg [5*ADDRESS_BITS-1:0] early_bases;
  reg [ADDRESS_BITS-1:0] index;

  wire [5*ADDRESS_BITS-1:0] next_operands;
  wire [4:0] next_indexed;
  wire next_is_last, closes_loop;
  wire [TURN_BITS-1:0] repeats;
  wire [PC_BITS-1:0] target;
  wire [3:0] next_pause;
  wire [CYCLES_BITS-1:0] next_left;
  wire [MICRO_BITS-1:0] routine;
  assign {next_operands, next_indexed, next_is_last, closes_loop, repeats, target, next_pause, next_left, routine} = next;

  /* verilator lint_off WIDTH */
  wire is_issuing = running && left >= pause;
  /* verilator lint_on WIDTH */
  wire loads = running ? left == 0 && !is_last : start;
  wire goes_back = closes_loop && turn != repeats;

  integer base;
  always @(posedge clk) begin
    // The last instruction's target is 0, so the first waits here for `start`.
    next <= instructions[reset ? {PC_BITS{1'b0}} : pc];
    // Step 0 does nothing.
    step <= microcode[is_issuing && !reset ? micro_pc : {MICRO_BITS{1'b0}}];
    for (base = 0; base < 5; base = base + 1)
      early_bases[base*ADDRESS_BITS+:ADDRESS_BITS] <= operands[base*ADDRESS_BITS+:ADDRESS_BITS] + (index & {ADDRESS_BITS{indexed[base]}});
    bases <= early_bases;
    if (write_index) index <= new_index;

    if (is_issuing) micro_pc <= micro_pc + 1'b1;
    if (left != 0) left <= left - 1'b1;
    else running <= loads;
    if (loads) begin
      {operands, indexed, is_last} <= {next_operands, next_indexed, next_is_last};
      {micro_pc, left, pause} <= {routine, next_left, next_pause};
      pc <= goes_back || next_is_last ? target : pc + 1'b1;
      if (closes_loop) turn <= goes_back ? turn + 1'b1 : {TURN_BITS{1'b0}};
    end
    if (reset) {running, pc, turn, left, index} <= 0;
  end

  initial begin
    {running, pc, next, step, turn, micro_pc, left, pause, is_last, operands, indexed, index, early_bases, bases} = 0;
    //% for statement in instructions
    //{{ statement }}
    //% endfor
    //% for statement in microcode
    //{{ statement }}
    //% endfor
  end
endmodule
