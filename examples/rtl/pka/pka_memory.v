// A block RAM that gives a multiplier one factor on every clock. All of them are written alike.
// It holds the curve's constants from power-up.
module pka_memory #(
    parameter W = 68,
    parameter WORDS = 512,
    parameter ADDRESS_BITS = 9,
    parameter OFFSET_BITS = 3
) (
    input  wire                      clk,
    input  wire [5*ADDRESS_BITS-1:0] bases,
    input  wire [   OFFSET_BITS+2:0] field,
    input  wire                      is_hosts,
    input  wire [  ADDRESS_BITS-1:0] host_address,
    input  wire                      write,
    input  wire [  ADDRESS_BITS-1:0] write_address,
    input  wire [               W:0] write_data,
    output reg  [               W:0] data
);
  // A step never uses a word that it read on the clock that writes it.
  (* ram_style = "block", no_rw_check *)
  reg [W:0] words[0:WORDS-1];

  wire [ADDRESS_BITS-1:0] own_address;
  pka_address #(ADDRESS_BITS, OFFSET_BITS) address (.clk(clk), .bases(bases), .new_field(field), .sum(own_address));

  always @(posedge clk) begin
    data <= words[is_hosts ? host_address : own_address];
    if (write) words[write_address] <= write_data;
  end

  initial begin
    data = 0;
    //% for statement in words
    //{{ statement }}
    //% endfor
  end
endmodule
