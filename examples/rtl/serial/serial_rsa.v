// The word-serial RSA processor: the twin of `cryptosim run --arch serial`, register for register.
//
// While it is idle, write M = ceil((K+3)/S) words each of N, X and R^2 mod N, with R = 2^(K+2),
// and all ceil(E_BITS/S) words of E in rising order. Then raise `start` for one clock. The result
// comes out least significant word first; `done` rises with its last word.
//
// Left to a wrapper: a reset leaves the operands and their products in the memories, and a fault goes unnoticed.
// Whoever can set `exponent_bits` or write one word of E can read E out.
module serial_rsa #(
    parameter K = 1024,     // modulus capacity
    parameter S = 64,       // word size, at least 4
    parameter E_BITS = K,   // exponent capacity
    parameter CILARDO = 0   // 1: the controller of Cilardo et al.
) (
    input  wire         clk,
    input  wire         reset,
    input  wire         write,
    input  wire [  1:0] write_operand,  // 0: N, 1: X, 2: R^2 mod N, 3: E
    input  wire [ 15:0] write_address,
    input  wire [S-1:0] write_data,
    input  wire         start,
    input  wire [ 16:0] exponent_bits,  // H, read with `start`
    output reg          product_valid,
    output reg          result_valid,
    output reg  [S-1:0] result_word,
    output wire         done
);
  `include "serial_codes.vh"

  localparam M = (K + 3 + S - 1) / S;
  localparam ADDRESS_BITS = M > 1 ? $clog2(M) : 1;

  wire [3:0] state;
  wire [ADDRESS_BITS-1:0] fetch_word, execute_word, write_word;
  wire first_iteration, entering, leaving, multiplies;
  wire [S-1:0] n_word, two_b_word, two_b_plus_n_word, doubled;
  wire [S-1:0] z_word, z_sum, p_word, p_sum, p_left, p_adder;
  wire p_adder_carry;
  wire [2:0] z_execute_op, z_write_op, p_execute_op;
  reg at_least_n;

  wire [ADDRESS_BITS-1:0] host_address = write_address[ADDRESS_BITS-1:0];
  wire [S-1:0] one = {{(S - 1) {1'b0}}, fetch_word == 0};

  wire [2:0] z_op = state == ITERATE ? OP_ITERATE
                  : state == LOAD ? OP_LOAD
                  : state == PREPARE ? OP_PREPARE : OP_IDLE;
  // On an exponent bit of zero the P unit sits out the loop, and so keeps P.
  wire [2:0] p_op = state == ITERATE ? (multiplies ? OP_ITERATE : OP_IDLE)
                  : state == COMPARE ? OP_COMPARE
                  : state == OUTPUT ? OP_OUTPUT : z_op;

  serial_control #(
      .K(K), .S(S), .M(M), .ADDRESS_BITS(ADDRESS_BITS), .E_BITS(E_BITS), .CILARDO(CILARDO)
  ) control (
      .clk(clk), .reset(reset),
      .write_exponent(write && write_operand == 2'd3), .write_address(write_address), .write_data(write_data),
      .start(start), .exponent_bits(exponent_bits),
      .state(state), .fetch_word(fetch_word), .execute_word(execute_word), .write_word(write_word),
      .first_iteration(first_iteration), .entering(entering), .leaving(leaving),
      .multiplies(multiplies), .done(done)
  );

  // Only Cilardo's drain of M = 1 cycle is shorter than the pipeline.
  serial_memory #(
      .S(S), .M(M), .ADDRESS_BITS(ADDRESS_BITS), .BYPASS(CILARDO != 0 && M == 1)
  ) memory (
      .clk(clk),
      .host_write(write && write_operand == 2'd0), .host_address(host_address), .host_data(write_data),
      .fetch_word(fetch_word),
      .n_word(n_word), .two_b_word(two_b_word), .two_b_plus_n_word(two_b_plus_n_word),
      .shift(state == PREPARE), .b_word(entering ? p_word : leaving ? one : z_word), .doubled(doubled),
      .write(z_write_op == OP_PREPARE), .write_word(write_word),
      .new_two_b(z_sum), .new_two_b_plus_n(p_sum)
  );

  /* verilator lint_off PINCONNECTEMPTY */
  serial_unit #(
      .S(S), .M(M), .ADDRESS_BITS(ADDRESS_BITS)
  ) z (
      .clk(clk), .reset(reset),
      .fetch_word(fetch_word), .execute_word(execute_word), .write_word(write_word),
      .host_write(write && write_operand == 2'd1), .host_address(host_address), .host_data(write_data),
      .fetch_op(z_op), .first_iteration(first_iteration),
      .fetch_left(state == LOAD ? z_word : doubled), .fetch_right({S{1'b0}}),
      .n_word(n_word), .two_b_word(two_b_word), .two_b_plus_n_word(two_b_plus_n_word), .u_word(z_word),
      .execute_op(z_execute_op), .left(), .adder(), .adder_carry(),
      .write_op(z_write_op), .sum(z_sum)
  );

  serial_unit #(
      .S(S), .M(M), .ADDRESS_BITS(ADDRESS_BITS)
  ) p (
      .clk(clk), .reset(reset),
      .fetch_word(fetch_word), .execute_word(execute_word), .write_word(write_word),
      .host_write(write && write_operand == 2'd2), .host_address(host_address), .host_data(write_data),
      .fetch_op(p_op), .first_iteration(first_iteration),
      .fetch_left(state == PREPARE ? doubled : state == LOAD && entering ? one : p_word),
      .fetch_right(state == LOAD ? {S{1'b0}} : state == PREPARE ? n_word : ~n_word),
      .n_word(n_word), .two_b_word(two_b_word), .two_b_plus_n_word(two_b_plus_n_word), .u_word(p_word),
      .execute_op(p_execute_op), .left(p_left), .adder(p_adder), .adder_carry(p_adder_carry),
      .write_op(), .sum(p_sum)
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // COMPARE keeps the carry of P - N; OUTPUT subtracts again, and sends P or the difference.
  always @(posedge clk) begin
    product_valid <= z_write_op == OP_ITERATE && z_execute_op != OP_ITERATE;
    result_valid  <= p_execute_op == OP_OUTPUT;
    if (p_execute_op == OP_COMPARE) at_least_n <= p_adder_carry;
    if (p_execute_op == OP_OUTPUT) result_word <= at_least_n ? p_adder : p_left;
    if (reset) {product_valid, result_valid, at_least_n} <= 0;
  end

  initial result_word = 0;
endmodule
