// RSA on a ring of DSP multipliers: the twin of `cryptosim run --arch dsp`, register for register.
//
// While it is idle, write M = ceil((K+2)/S) words each of N, X and R^2 mod N, with R = 2^(S*M), and
// all ceil(E_BITS/S) words of E. Then raise `start` for one clock. The result, which may be N in
// place of 0, comes out a word every other clock, least significant first. Only X must be written anew.
//
// Left to a wrapper, such as that of `cryptosim rtl --bus`: a reset leaves the operands and their products in
// the memories, and a fault goes unnoticed. Whoever can set `exponent_bits` or write one word of E can read E out.
//
// With IN_BLOCK it has three more ways, for that wrapper. Operand 0 is all of memory Y. A `start` with operand 1
// works out just X times the slot of R^2, over R. And `result_word` is the last product's word at the last address.
module dsp_rsa #(
    parameter K = 2048,    // modulus capacity
    parameter S = 17,      // word size, from 8 to 64
    parameter DSPS = 8,    // elements
    parameter DEPTH = 3,   // pipeline levels in each multiplier, from 1 to 3
    parameter WINDOW = 4,  // exponent bits for each multiplication, 1 to 6; the time of 1 gives E away
    parameter E_BITS = K,  // exponent capacity
    parameter IN_BLOCK = 0
) (
    input  wire         clk,
    input  wire         reset,
    input  wire         write,
    input  wire [  1:0] write_operand,  // 0: N, 1: X, 2: R^2 mod N, 3: E
    input  wire [ 15:0] write_address,
    input  wire [S-1:0] write_data,
    input  wire         start,
    input  wire [ 16:0] exponent_bits,  // H, read with `start`
    output wire         product_valid,
    output wire         result_valid,
    output wire [S-1:0] result_word,
    output wire         done
);
  `include "dsp_codes.vh"

  function integer counter_bits(input integer count);
    counter_bits = count > 1 ? $clog2(count) : 1;
  endfunction

  localparam M = (K + 2 + S - 1) / S, E_WORDS = (E_BITS + S - 1) / S, SLOTS = SLOT_TABLE + 2 ** WINDOW;
  // The lines make the ring long enough for an element to be free when its turn returns.
  localparam LEAST_SPACING = 2 * DEPTH + 3, SHARE = (2 * M + 3 * DEPTH + DSPS - 1) / DSPS;
  localparam LINE = SHARE > LEAST_SPACING ? SHARE - LEAST_SPACING : 0;
  localparam WORD_BITS = counter_bits(M), SLOT_BITS = counter_bits(SLOTS), E_WORD_BITS = counter_bits(E_WORDS);
  localparam HEAD_BITS = counter_bits(DSPS), POINTER_BITS = counter_bits(LINE - 1);

  wire begins, is_free, is_seeking, takes_one, is_leaving, reads_a, is_last, claims, is_result, collected;
  wire [2:0] op, next_op;
  wire [SLOT_BITS-1:0] source, target;
  wire [WORD_BITS-1:0] row, next_word, address;
  wire [E_WORD_BITS-1:0] e_word;
  wire [HEAD_BITS-1:0] head;
  wire [S-1:0] a_data, y_data, e_data, n_prime, product_word;

  // Each job starts on an empty ring.
  wire clears = reset || start && done;
  wire reads_b = next_op == OPEN || next_op == MULTIPLY, reads_n = next_op == CLEAR || next_op == REDUCE;
  wire [S-1:0] bus_a = takes_one ? S'(row == 0) : a_data;
  wire [S-1:0] bus_y = op == QUOTIENT ? n_prime : op == TOP ? 0 : y_data;
  assign result_valid = collected && is_result;
  // The products on the way to the result would give E away.
  assign result_word = IN_BLOCK != 0 ? a_data : result_valid ? product_word : 0;
  wire shows_a = IN_BLOCK != 0 && done;

  dsp_control #(.S(S), .WINDOW(WINDOW), .SLOT_BITS(SLOT_BITS), .E_WORD_BITS(E_WORD_BITS)) control (
      .clk, .reset, .start, .exponent_bits, .multiplies(IN_BLOCK != 0 && write_operand == 1),
      .y_data, .e_data, .is_free, .product_valid, .begins,
      .is_seeking, .takes_one, .is_leaving, .done, .source, .target, .word(e_word), .n_prime
  );

  dsp_sequencer #(
      .M(M), .DSPS(DSPS), .DEPTH(DEPTH), .SPACING(LEAST_SPACING + LINE), .WORD_BITS(WORD_BITS), .HEAD_BITS(HEAD_BITS)
  ) sequencer (
      .clk, .reset(clears), .begins, .is_free, .reads_a, .row, .is_last, .claims, .next_op, .next_word, .op, .head
  );

  dsp_memory #(
      .S(S), .M(M), .SLOTS(SLOTS), .E_WORDS(E_WORDS), .IN_BLOCK(IN_BLOCK),
      .WORD_BITS(WORD_BITS), .SLOT_BITS(SLOT_BITS), .E_WORD_BITS(E_WORD_BITS)
  ) memory (
      .clk, .reset(clears),
      .host_write(write && done), .host_operand(write_operand), .host_address(write_address), .host_data(write_data),
      .claims, .target, .is_leaving, .write(collected), .write_word(address), .write_data(product_word), .is_result,
      .read_a(reads_a || shows_a), .a_word(shows_a ? write_address[WORD_BITS-1:0] : row), .a_data,
      .read_y(is_seeking || reads_b || reads_n), .y_slot(reads_b ? source : SLOT_BITS'(SLOT_MODULUS)),
      .y_word(next_word), .y_data,
      .read_e(!done), .e_word, .e_data
  );

  reg [POINTER_BITS-1:0] pointer;
  reg is_filled;
  wire wraps = pointer == POINTER_BITS'(LINE > 1 ? LINE - 2 : 0);
  wire [POINTER_BITS-1:0] next_pointer = wraps ? 0 : pointer + 1'b1;
  always @(posedge clk)
    if (clears) {pointer, is_filled} <= 0;
    else {pointer, is_filled} <= {next_pointer, is_filled || wraps};

  genvar n;
  generate
    for (n = 0; n < DSPS; n = n + 1) begin : lane
      wire [2:0] op_out, op_on;
      wire [S-1:0] y_out, y_on, t_out, t_on;
      wire has_result;
      wire [S:0] gathered;  // {has_result, word} of the lanes up to this one

      dsp_element #(.S(S), .DEPTH(DEPTH)) element (
          .clk, .reset(clears), .is_fed(head == HEAD_BITS'(n) && op != IDLE), .bus_op(op), .bus_y, .bus_a,
          .bus_is_last(is_last), .op_in(lane[(n+DSPS-1)%DSPS].op_on), .y_in(lane[(n+DSPS-1)%DSPS].y_on),
          .t_in(lane[(n+DSPS-1)%DSPS].t_on), .op_out, .y_out, .t_out, .has_result
      );

      dsp_line #(.WIDTH(3 + 2 * S), .CLOCKS(LINE), .POINTER_BITS(POINTER_BITS)) line (
          .clk, .running(!done), .is_filled, .pointer, .next_pointer,
          .in({op_out, y_out, t_out}), .out({op_on, y_on, t_on})
      );

      if (n == 0) begin : first
        assign gathered = has_result ? {1'b1, t_out} : 0;
      end else begin : later
        assign gathered = lane[n-1].gathered | (has_result ? {1'b1, t_out} : 0);
      end
    end
  endgenerate

  dsp_collector #(.S(S), .M(M), .WORD_BITS(WORD_BITS)) collector (
      .clk, .reset(clears), .has_result(lane[DSPS-1].gathered[S]), .result(lane[DSPS-1].gathered[S-1:0]),
      .valid(collected), .word(product_word), .address, .product_valid
  );
endmodule
