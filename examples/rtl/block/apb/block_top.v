//% for line in head
//{{ line }}
//% endfor
//
// An APB4 completer. Tie `pstrb` high if the requester has none. The reset is synchronous.
module block_top #(
    parameter ADDRESS_BITS = 12
) (
    input  wire                    pclk,
    input  wire                    presetn,
    input  wire                    psel,
    input  wire                    penable,
    input  wire                    pwrite,
    input  wire [ADDRESS_BITS-1:0] paddr,
    input  wire [            31:0] pwdata,
    input  wire [             3:0] pstrb,
    output wire [            31:0] prdata,
    output wire                    pready,
    output wire                    pslverr,
    output wire                    irq
);
  // Every setup clock is followed by its access, which waits for the answer.
  block_units units (
      .clk(pclk), .reset(!presetn), .asks(psel && !penable), .writes(pwrite), .address(paddr), .write_data(pwdata),
      .strobes(pstrb), .is_answered(pready), .is_refused(pslverr), .read_data(prdata), .is_taken(pready), .irq
  );
endmodule
