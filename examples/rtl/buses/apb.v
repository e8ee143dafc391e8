// APB with one wait in each access.
module apb (
    input  wire        PCLK,
    input  wire        PRESETn,
    input  wire        PSEL,
    input  wire        PENABLE,
    input  wire        PWRITE,
    input  wire [ 5:0] PADDR,
    input  wire [31:0] PWDATA,
    output wire [31:0] PRDATA,
    output reg         PREADY,
    output wire        PSLVERR
);
  wire is_access = PSEL && PENABLE;
  assign PSLVERR = PADDR > 6'h20;
  always @(posedge PCLK) PREADY <= PRESETn && is_access && !PREADY;
  registers core (PCLK, PRESETn, is_access && PWRITE, PADDR, PWDATA, PRDATA);
endmodule
