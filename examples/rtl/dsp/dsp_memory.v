// The three block memories. Each has one port to read and one to write, of one word.
// A has the base and then the last product; Y has N, R^2, the running value and the table.
module dsp_memory #(
    parameter S = 17,
    parameter M = 16,
    parameter SLOTS = 5,
    parameter E_WORDS = 16,
    parameter IN_BLOCK = 0,
    parameter WORD_BITS = 4,
    parameter SLOT_BITS = 3,
    parameter E_WORD_BITS = 4
) (
    input  wire                   clk,
    input  wire                   reset,
    input  wire                   host_write,
    input  wire [            1:0] host_operand,
    input  wire [           15:0] host_address,
    input  wire [          S-1:0] host_data,
    input  wire                   claims,
    input  wire [  SLOT_BITS-1:0] target,
    input  wire                   is_leaving,
    input  wire                   write,
    input  wire [  WORD_BITS-1:0] write_word,
    input  wire [          S-1:0] write_data,
    output reg                    is_result,
    input  wire                   read_a,
    input  wire [  WORD_BITS-1:0] a_word,
    output reg  [          S-1:0] a_data,
    input  wire                   read_y,
    input  wire [  SLOT_BITS-1:0] y_slot,
    input  wire [  WORD_BITS-1:0] y_word,
    output reg  [          S-1:0] y_data,
    input  wire                   read_e,
    input  wire [E_WORD_BITS-1:0] e_word,
    output reg  [          S-1:0] e_data
);
  `include "dsp_codes.vh"

  (* ram_style = "block", no_rw_check *)
  reg [S-1:0] a[0:M-1];
  (* ram_style = "block", no_rw_check *)
  reg [S-1:0] y[0:(SLOTS<<WORD_BITS)-1];
  (* ram_style = "block", no_rw_check *)
  reg [S-1:0] e[0:E_WORDS-1];
  reg [SLOT_BITS-1:0] slot;

  wire host_fits = host_write && (IN_BLOCK != 0 || host_address < 16'(M));
  wire [WORD_BITS-1:0] word = write ? write_word : host_address[WORD_BITS-1:0];
  wire [S-1:0] data = write ? write_data : host_data;
  wire [SLOT_BITS-1:0] hosts = IN_BLOCK != 0 ? SLOT_BITS'(host_address >> WORD_BITS)
                             : host_operand[1] ? SLOT_R_SQUARED : SLOT_MODULUS;
  wire [SLOT_BITS-1:0] written = write ? slot : hosts;

  always @(posedge clk) begin
    if (write || host_fits && host_operand == 1) a[word] <= data;
    if (write || host_fits && !host_operand[0]) y[{written, word}] <= data;
    if (host_write && host_operand == 3 && host_address < 16'(E_WORDS)) e[host_address[E_WORD_BITS-1:0]] <= host_data;
    if (read_a) a_data <= a[a_word];
    if (read_y) y_data <= y[{y_slot, y_word}];
    if (read_e) e_data <= e[e_word];
    if (claims) {slot, is_result} <= {target, is_leaving};
    if (reset) {a_data, y_data, e_data, slot, is_result} <= 0;
  end

  integer address;
  initial for (address = 0; address < SLOTS << WORD_BITS; address = address + 1) y[address] = 0;
endmodule
