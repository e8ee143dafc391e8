// The block's copies behind one port. An access is registered on its way in and on its way out, so that
// copies at the far ends of a chip are not in the bus's timing.
module block_units #(
    parameter ADDRESS_BITS = 12,
    parameter REGION_BITS = 8,  // of a word's place in one of a copy's four regions
    parameter COPIES = 1
) (
    input  wire                    clk,
    input  wire                    reset,
    input  wire                    asks,  // for one clock
    input  wire                    writes,
    input  wire [ADDRESS_BITS-1:0] address,
    input  wire [            31:0] write_data,
    input  wire [             3:0] strobes,
    output reg                     is_answered,  // until `is_taken`
    output reg                     is_refused,
    output reg  [            31:0] read_data,
    input  wire                    is_taken,
    output reg                     irq
);
  reg [COPIES-1:0] is_asked;
  reg [3:0] due;  // the access, on its way through a copy
  reg is_write;
  reg [REGION_BITS+1:0] word;
  reg [32:0] data;  // with its parity. It may be part of a key, so it stays for one clock

  wire [COPIES-1:0] accepts, interrupts;
  wire [32*COPIES-1:0] words;

  reg [31:0] any_word;
  integer copy;
  always @* begin
    any_word = 0;
    for (copy = 0; copy < COPIES; copy = copy + 1) any_word = any_word | words[32*copy+:32];
  end

  wire is_whole = address[1:0] == 0 && (!writes || &strobes);

  always @(posedge clk) begin
    is_asked <= asks && is_whole ? COPIES'(1) << (address >> (REGION_BITS + 4)) : 0;
    due <= {due[2:0], asks};
    {is_write, word} <= {writes, address[REGION_BITS+3:2]};
    data <= asks && writes ? {^write_data, write_data} : 0;
    irq <= |interrupts;
    if (due[3]) {is_answered, is_refused, read_data} <= {1'b1, ~|accepts, any_word};
    if (is_taken || reset) {is_answered, is_refused, read_data} <= 0;
    if (reset) {is_asked, due, irq} <= 0;
  end

  genvar n;
  generate
    for (n = 0; n < COPIES; n = n + 1) begin : each
      block_unit unit (
          .clk, .reset, .is_asked(is_asked[n]), .is_write, .word, .data, .accepts(accepts[n]),
          .read_data(words[32*n+:32]), .irq(interrupts[n])
      );
    end
  endgenerate
endmodule
