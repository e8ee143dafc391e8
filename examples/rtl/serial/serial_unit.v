// A processing unit: registers A and U, and the three stages around one S-bit adder.
// The loop computes U <- (U + V) / 2 a word at a time.
module serial_unit #(
    parameter S = 64,
    parameter M = 17,
    parameter ADDRESS_BITS = 5
) (
    input  wire                    clk,
    input  wire                    reset,
    input  wire [ADDRESS_BITS-1:0] fetch_word,
    input  wire [ADDRESS_BITS-1:0] execute_word,
    input  wire [ADDRESS_BITS-1:0] write_word,
    // The host's port to U.
    input  wire                    host_write,
    input  wire [ADDRESS_BITS-1:0] host_address,
    input  wire [           S-1:0] host_data,
    // The fetch stage. OP_ITERATE takes U and V; every other operation takes the two operands.
    input  wire [             2:0] fetch_op,
    input  wire                    first_iteration,
    input  wire [           S-1:0] fetch_left,
    input  wire [           S-1:0] fetch_right,
    input  wire [           S-1:0] n_word,
    input  wire [           S-1:0] two_b_word,
    input  wire [           S-1:0] two_b_plus_n_word,
    output wire [           S-1:0] u_word,
    // The later stages.
    output reg  [             2:0] execute_op,
    output reg  [           S-1:0] left,
    output wire [           S-1:0] adder,
    output wire                    adder_carry,
    output reg  [             2:0] write_op,
    output reg  [           S-1:0] sum
);
  `include "serial_codes.vh"

  localparam [31:0] LAST_WORD = M - 1;

  (* ram_style = "distributed" *)
  reg [S-1:0] u     [0:M-1];
  reg [S-1:0] right;
  reg         q;
  reg         carry;

  // Execute.
  wire subtracts = execute_op == OP_COMPARE || execute_op == OP_OUTPUT;
  wire carry_in = execute_word == 0 ? subtracts : carry;
  assign adder = left + right + {{(S - 1) {1'b0}}, carry_in};
  // From the top bits, because simulators are slow at an (S+1)-bit sum when S fills a machine word.
  assign adder_carry = left[S-1] & right[S-1] | (left[S-1] | right[S-1]) & ~adder[S-1];

  // Write back. The half needs bit 0 of the sum's next word, or the carry above its last.
  wire above = write_word == LAST_WORD[ADDRESS_BITS-1:0] ? carry : adder[0];
  wire [S-1:0] half = {above, sum[S-1:1]};

  // With fewer words than stages, the word to fetch has not reached U yet.
  assign u_word = M == 1 && execute_op == OP_ITERATE ? {adder_carry, adder[S-1:1]}
                : M <= 2 && write_op == OP_ITERATE && write_word == fetch_word ? half
                : u[fetch_word];

  wire next_q = fetch_word == 0 ? !first_iteration && u_word[0] : q;

  // Register A takes a word at the top, or gives up a bit at the bottom.
  wire loads_a = write_op == OP_LOAD;
  wire shifts_a = fetch_op == OP_ITERATE && fetch_word == LAST_WORD[ADDRESS_BITS-1:0];
  wire a_bit;
  serial_bits #(
      .S(S), .WORDS(M), .ADDRESS_BITS(ADDRESS_BITS)
  ) a_store (
      .clk(clk), .write(loads_a), .address(write_word), .data(sum), .shift(shifts_a), .low_bit(a_bit)
  );

`ifndef SYNTHESIS
  // The same bits as one number, for a waveform. Nothing reads it.
  /* verilator lint_off UNUSEDSIGNAL */
  reg [M*S-1:0] a = 0;
  /* verilator lint_on UNUSEDSIGNAL */
  always @(posedge clk) if (loads_a || shifts_a) a <= loads_a ? a >> S | {sum, {(M - 1) * S{1'b0}}} : a >> 1;
`endif

  // U has one port to write, which the host has between jobs.
  wire writes_back = write_op == OP_ITERATE;
  always @(posedge clk)
    if (writes_back || host_write) u[writes_back ? write_word : host_address] <= writes_back ? half : host_data;

  always @(posedge clk) begin
    if (fetch_op == OP_ITERATE) begin
      q     <= next_q;
      left  <= first_iteration ? {S{1'b0}} : u_word;
      right <= a_bit ? (next_q ? two_b_plus_n_word : two_b_word) : (next_q ? n_word : {S{1'b0}});
    end else if (fetch_op != OP_IDLE) begin
      left  <= fetch_left;
      right <= fetch_right;
    end
    if (execute_op != OP_IDLE) begin
      sum   <= adder;
      carry <= adder_carry;
    end
    execute_op <= reset ? OP_IDLE : fetch_op;
    write_op   <= reset ? OP_IDLE : execute_op;
  end

  // Only the operation codes need a reset. The rest powers up as zero, as on an FPGA.
  initial {left, right, q, sum, carry} = 0;
endmodule
