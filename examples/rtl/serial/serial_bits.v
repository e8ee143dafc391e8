// A long right-shift register, A or E, kept in a memory as Saggese et al. keep it. The words stay
// where they are, and a pointer moves over their bits. Zeros follow the last one.
module serial_bits #(
    parameter S = 64,
    parameter WORDS = 17,
    parameter ADDRESS_BITS = 5
) (
    input  wire                    clk,
    input  wire                    write,    // word 0 starts the register anew
    input  wire [ADDRESS_BITS-1:0] address,
    input  wire [           S-1:0] data,
    input  wire                    shift,
    output reg                     low_bit
);
  localparam WORD_BITS = $clog2(WORDS + 1), PLACE_BITS = $clog2(S);
  localparam [31:0] END = WORDS, LAST_PLACE = S - 1;

  (* ram_style = "distributed" *)
  reg [         S-1:0] words      [0:WORDS-1];
  // The bit above `low_bit`, so that the memory has a whole clock to give it.
  reg [ WORD_BITS-1:0] next_word;
  reg [PLACE_BITS-1:0] next_place;

  wire is_past = next_word == END[WORD_BITS-1:0];
  wire ends_word = next_place == LAST_PLACE[PLACE_BITS-1:0];

  always @(posedge clk)
    if (write) begin
      words[address] <= data;
      if (address == 0) begin
        low_bit    <= data[0];
        next_word  <= 0;
        next_place <= 1;
      end
    end else if (shift) begin
      low_bit    <= !is_past && words[next_word[ADDRESS_BITS-1:0]][next_place];
      next_place <= ends_word ? 0 : next_place + 1'b1;
      if (ends_word && !is_past) next_word <= next_word + 1'b1;
    end
endmodule
