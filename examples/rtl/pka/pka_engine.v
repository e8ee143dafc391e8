// A signature engine with the program for one operation on one curve. `cryptosim rtl --arch pka` sets
// these parameters and fills in the memories; they go together, so change none by hand.
//
// While `done` is high the host writes the inputs, a word of W bits at a time and the lowest first, and
// pulses `start`. When `done` is high again it reads the outputs, each on the clock after its address.
// It can write nothing but inputs and read nothing but outputs, and neither during a job.
//
//% for line in map
//{{ line }}
//% endfor
//
// Left to a wrapper, such as that of `cryptosim rtl --bus`: a secret stays in the memories until it is overwritten,
// also after a reset; one word of it can be overwritten alone; and a fault goes unnoticed. With IN_BLOCK, that wrapper
// can write every word, and its sign.
module pka_engine #(
    parameter DIGITS = 4,  // of 17 bits, in a word
    parameter LANES = 1,
    parameter WORDS = 512,
    parameter INSTRUCTIONS = 2,
    parameter STEPS = 2,
    parameter OFFSET_BITS = 3,
    parameter CYCLES_BITS = 6,
    parameter TURN_BITS = 7,
    parameter FIRST_INPUT = 5,
    parameter FIRST_OUTPUT = 25,
    parameter LAST_OUTPUT = 25,
    parameter IN_BLOCK = 0,
    parameter W = 17 * DIGITS,
    parameter ADDRESS_BITS = $clog2(WORDS)
) (
    input  wire                    clk,
    input  wire                    reset,
    input  wire                    write,
    input  wire [ADDRESS_BITS-1:0] address,
    input  wire [  W+IN_BLOCK-1:0] write_data,
    input  wire                    start,
    output wire                    done,
    output wire [           W-1:0] read_data
);
  localparam OWN_BITS = OFFSET_BITS + 7, LANE_BITS = OFFSET_BITS + ADDRESS_BITS + 11;
  localparam STEP_BITS = OWN_BITS + LANES * LANE_BITS;

  wire running, stores, write_index;
  wire [STEP_BITS-1:0] step;
  wire [5*ADDRESS_BITS-1:0] bases;
  wire [ADDRESS_BITS-1:0] store_address;
  wire [W:0] word;
  wire [W-1:0] quotient;
  wire [LANES-1:0] are_inverted;

  wire is_input = IN_BLOCK != 0 || address >= FIRST_INPUT && address < FIRST_OUTPUT;
  wire is_output = !running && !reset && address >= FIRST_OUTPUT && address <= LAST_OUTPUT;
  wire memory_write = running ? stores : write && is_input;
  wire [ADDRESS_BITS-1:0] memory_address = running ? store_address : address;
  wire [W:0] memory_data = running ? word : (W + 1)'(write_data);

  pka_sequencer #(INSTRUCTIONS, STEPS, STEP_BITS, ADDRESS_BITS, CYCLES_BITS, TURN_BITS) sequencer (
      .clk(clk), .reset(reset), .start(start), .write_index(write_index), .new_index(word[ADDRESS_BITS-1:0]),
      .running(running), .step(step), .bases(bases));

  genvar i;
  generate
    for (i = 0; i < LANES; i = i + 1) begin : lane
      wire [ADDRESS_BITS+2:0] y_field;
      wire [OFFSET_BITS+2:0] x_field;
      wire [4:0] order;
      assign {y_field, x_field, order} = step[OWN_BITS+i*LANE_BITS+:LANE_BITS];

      wire [W:0] x_data, y_data;
      wire [2*W+2:0] term;
      /* verilator lint_off UNUSEDSIGNAL */
      wire has_quotient;
      wire [W-1:0] new_quotient;
      /* verilator lint_on UNUSEDSIGNAL */
      pka_memory #(W, WORDS, ADDRESS_BITS, OFFSET_BITS) x_memory (
          .clk(clk), .bases(bases), .field(x_field), .is_hosts(i == 0 && is_output), .host_address(address),
          .write(memory_write), .write_address(memory_address), .write_data(memory_data), .data(x_data));
      pka_memory #(W, WORDS, ADDRESS_BITS, ADDRESS_BITS) y_memory (
          .clk(clk), .bases(bases), .field(y_field), .is_hosts(1'b0), .host_address(address),
          .write(memory_write), .write_address(memory_address), .write_data(memory_data), .data(y_data));
      pka_multiplier #(DIGITS) multiplier (
          .clk(clk), .order(order), .x_data(x_data), .y_data(y_data), .low_word(word[W-1:0]), .quotient(quotient),
          .has_quotient(has_quotient), .new_quotient(new_quotient), .term(term), .is_inverted(are_inverted[i]));
    end
  endgenerate

  pka_accumulator #(W, LANES, ADDRESS_BITS, OFFSET_BITS) accumulator (
      .clk(clk), .reset(reset), .bases(bases), .order(step[OWN_BITS-1:0]),
      .first_term(lane[0].term), .last_term(lane[LANES-1].term), .are_inverted(are_inverted),
      .has_quotient(lane[0].has_quotient), .new_quotient(lane[0].new_quotient), .quotient(quotient),
      .word(word), .write(stores), .write_index(write_index), .write_address(store_address));

  // Whether the first memory's last read was the host's.
  reg is_shown = 0;
  always @(posedge clk) is_shown <= is_output;

  assign read_data = is_shown ? lane[0].x_data[W-1:0] : {W{1'b0}};
  assign done = !running;
endmodule
