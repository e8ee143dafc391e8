// The sequencer. It issues an instruction as soon as the units that it waits for report idle.
module ecc_control #(
    //% if not rom
    parameter PROGRAM = "program.memh",
    //% endif
    parameter MULTIPLIERS = 2,
    parameter INSTRUCTIONS = 2,
    parameter SCALAR_BITS = 32,
    parameter K_BITS = 32
) (
    input  wire                       clk,
    input  wire                       reset,
    input  wire                       write_scalar,
    input  wire                       write_k,
    input  wire [               15:0] write_address,
    input  wire [               31:0] write_data,
    input  wire                       start,
    input  wire [      MULTIPLIERS:0] busy,  // the adder is bit 0
    input  wire                       zero,
    output reg                        running,
    output wire                       issues,
    output wire [40*MULTIPLIERS+47:0] commands
);
  localparam [3:0] JUMP = 1, IF_ZERO = 2, IF_BIT = 3, COUNT = 4, REPEAT = 5, HALT = 6;

  reg [40*MULTIPLIERS+99:0] rom[0:INSTRUCTIONS-1];
  reg [11:0] pc;
  reg [15:0] index;
  reg [SCALAR_BITS-1:0] scalar;

  wire [3:0] flow;
  wire [11:0] target;
  wire [15:0] operand;
  /* verilator lint_off UNUSEDSIGNAL */
  wire [19:0] waits;
  /* verilator lint_on UNUSEDSIGNAL */
  /* verilator lint_off WIDTH */
  assign {flow, target, operand, waits, commands} = rom[pc];
  wire scalar_bit = scalar[operand+index];
  /* verilator lint_on WIDTH */
  wire jumps = flow == JUMP || flow == IF_ZERO && zero || flow == IF_BIT && scalar_bit || flow == REPEAT && index != 0;

  assign issues = running && (busy & waits[MULTIPLIERS:0]) == 0;

  integer place;
  always @(posedge clk) begin
    if (write_scalar || write_k)
      for (place = 0; place < SCALAR_BITS; place = place + 1)
        if (write_address == place[20:5] && (write_scalar || place < K_BITS)) scalar[place] <= write_data[place[4:0]];
    if (issues) begin
      if (flow == HALT) running <= 1'b0;
      else pc <= jumps ? target : pc + 1'b1;
      if (flow == COUNT) index <= operand;
      if (flow == REPEAT && jumps) index <= index - 1'b1;
    end
    if (start) {running, pc, index} <= {1'b1, 28'b0};
    if (reset) {running, scalar} <= 0;
  end

  initial begin
    //% for statement in rom
    //{{ statement }}
    //% else
    $readmemh(PROGRAM, rom);
    //% endfor
    {running, pc, index} = 0;
  end
endmodule
