// AHB-Lite with one wait in each write.
module ahb (
    input  wire        hclk,
    input  wire        hresetn,
    input  wire        hsel,
    input  wire        hready,
    input  wire [ 1:0] htrans,
    input  wire [ 2:0] hsize,
    input  wire        hwrite,
    input  wire [ 5:0] haddr,
    input  wire [31:0] hwdata,
    output wire [31:0] hrdata,
    output reg         hreadyout,
    output wire        hresp
);
  reg writes;
  reg [5:0] address;
  wire starts_write = hsel && htrans[1] && hwrite && hsize == 2;
  assign hresp = 0;

  always @(posedge hclk)
    if (!hresetn) {writes, hreadyout} <= 2'b01;
    else if (hready) {writes, hreadyout, address} <= {starts_write, !starts_write, haddr};
    else hreadyout <= 1;

  registers core (hclk, hresetn, writes && hreadyout, address, hwdata, hrdata);
endmodule
