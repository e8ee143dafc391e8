// A dual-port block RAM of slots of S words. A read gives its word on the next clock, and the port
// keeps it until the next read.
module ecc_memory #(
    parameter S = 5,
    parameter SLOTS = 64,
    parameter WORD_BITS = 3
) (
    input  wire                 clk,
    input  wire                 first_read,
    input  wire                 first_write,
    input  wire [         11:0] first_slot,
    input  wire [WORD_BITS-1:0] first_word,
    input  wire [         31:0] first_in,
    output reg  [         31:0] first_data,
    input  wire                 second_read,
    input  wire                 second_write,
    input  wire [         11:0] second_slot,
    input  wire [WORD_BITS-1:0] second_word,
    input  wire [         31:0] second_in,
    output reg  [         31:0] second_data
);
  // The two ports never meet at a word that one of them writes.
  (* ram_style = "block", no_rw_check *)
  reg [31:0] words[0:SLOTS*S-1];

  // slot * S + word, by shifts and sums: Yosys would spend a DSP block on the product.
  /* verilator lint_off WIDTH */
  function [$clog2(SLOTS*S)-1:0] place(input [11:0] slot, input [WORD_BITS-1:0] word);
    integer power;
    begin
      place = word;
      for (power = 0; power < 6; power = power + 1) if (S >> power & 1) place = place + (slot << power);
    end
  endfunction
  /* verilator lint_on WIDTH */

  wire [$clog2(SLOTS*S)-1:0] first = place(first_slot, first_word);
  wire [$clog2(SLOTS*S)-1:0] second = place(second_slot, second_word);

  always @(posedge clk) begin
    if (first_read) first_data <= words[first];
    if (first_write) words[first] <= first_in;
    if (second_read) second_data <= words[second];
    if (second_write) words[second] <= second_in;
  end

  integer address;
  initial begin
    {first_data, second_data} = 0;
    for (address = 0; address < SLOTS * S; address = address + 1) words[address] = 0;
  end
endmodule
