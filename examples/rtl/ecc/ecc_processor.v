// The distributed-memory elliptic-curve processor: the twin of `cryptosim run --arch ecc`, register
// for register. It runs what `run --export` or `schedule --export` wrote, whose head gives the
// parameters and the memory map.
//
// While it is idle, the host has the second ports. Write p, p' and the inputs, which go to all
// memories, and every word of the scalar register. Then raise `start` for one clock. After `done`,
// `read` gives a word on the next clock. An address is {slot, word}, with five bits of word.
//
// Left to a wrapper: a reset wipes the scalar but not the memories, where the host can read every slot that a job
// has left. One word of the scalar can be overwritten alone, and a fault goes unnoticed.
module ecc_processor #(
    //% if not rom
    parameter PROGRAM = "program.memh",
    //% endif
    parameter S = 5,  // 32-bit words in a value
    parameter MULTIPLIERS = 2,
    parameter SLOTS = 64,
    parameter INSTRUCTIONS = 2,
    parameter SCALAR_BITS = 32,
    parameter K_BITS = SCALAR_BITS  // the low bits of that register, which hold k
) (
    input  wire        clk,
    input  wire        reset,
    input  wire        write,
    input  wire [ 1:0] write_operand,  // 0: the memories, 1: the scalar register, 2: its k alone
    input  wire [15:0] write_address,
    input  wire [31:0] write_data,
    input  wire        start,
    input  wire        read,
    input  wire [ 3:0] read_memory,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire [15:0] read_address,   // short values use only the low bits of its word
    /* verilator lint_on UNUSEDSIGNAL */
    output wire [31:0] result_word,
    output wire        zero,           // after a point operation: the result is infinity
    output wire        done
);
  localparam WORD_BITS = S > 1 ? $clog2(S) : 1;

  wire running, issues;
  wire [MULTIPLIERS:0] busy;
  wire [40*MULTIPLIERS+47:0] commands;
  wire [MULTIPLIERS-1:0] adder_read, adder_write;
  wire [11:0] adder_slot;
  wire [WORD_BITS-1:0] adder_word;
  wire [31:0] adder_out;
  wire [32*MULTIPLIERS-1:0] all_data;

  assign done = !running && busy == 0;
  // During a job the second ports carry the adder's operands, which would give the scalar away.
  assign result_word = done ? all_data[32*read_memory+:32] : 0;

  // The multiplexer between the host and the adder.
  wire host_writes = write && write_operand == 0;
  wire [11:0] second_slot = !done ? adder_slot : {1'b0, write ? write_address[15:5] : read_address[15:5]};
  wire [WORD_BITS-1:0] second_word = !done ? adder_word : write ? write_address[WORD_BITS-1:0] : read_address[WORD_BITS-1:0];
  wire [31:0] second_in = done ? write_data : adder_out;

  ecc_control #(
      //% if not rom
      .PROGRAM(PROGRAM),
      //% endif
      .MULTIPLIERS(MULTIPLIERS), .INSTRUCTIONS(INSTRUCTIONS), .SCALAR_BITS(SCALAR_BITS), .K_BITS(K_BITS)
  ) control (
      .clk(clk), .reset(reset),
      .write_scalar(write && write_operand == 1), .write_k(write && write_operand == 2),
      .write_address(write_address), .write_data(write_data),
      .start(start), .busy(busy), .zero(zero), .running(running), .issues(issues), .commands(commands)
  );

  ecc_adder #(
      .S(S), .WORD_BITS(WORD_BITS), .MEMORIES(MULTIPLIERS)
  ) adder (
      .clk(clk), .reset(reset),
      .start(issues && commands[40*MULTIPLIERS+44+:4] != 0), .command(commands[40*MULTIPLIERS+:47]),
      .busy(busy[0]), .zero(zero),
      .read(adder_read), .write(adder_write), .slot(adder_slot), .word(adder_word), .x(adder_out),
      .all_data(all_data)
  );

  genvar n;
  generate
    for (n = 0; n < MULTIPLIERS; n = n + 1) begin : lane
      wire first_read, first_write;
      wire [11:0] first_slot;
      wire [WORD_BITS-1:0] first_word;
      wire [31:0] first_in, first_data;

      ecc_multiplier #(
          .S(S), .WORD_BITS(WORD_BITS)
      ) multiplier (
          .clk(clk), .reset(reset),
          .start(issues && commands[40*n+36+:4] != 0), .slots(commands[40*n+:36]), .busy(busy[n+1]),
          .read(first_read), .write(first_write), .slot(first_slot), .word(first_word), .out(first_in),
          .data(first_data)
      );

      ecc_memory #(
          .S(S), .SLOTS(SLOTS), .WORD_BITS(WORD_BITS)
      ) memory (
          .clk(clk),
          .first_read(first_read), .first_write(first_write), .first_slot(first_slot),
          .first_word(first_word), .first_in(first_in), .first_data(first_data),
          .second_read(done ? read : adder_read[n]), .second_write(done ? host_writes : adder_write[n]),
          .second_slot(second_slot), .second_word(second_word), .second_in(second_in),
          .second_data(all_data[32*n+:32])
      );
    end
  endgenerate
endmodule
