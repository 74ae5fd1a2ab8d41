module apb_regs (
  input  logic        pclk, presetn, psel, penable, pwrite,
  input  logic [11:0] paddr,
  input  logic [31:0] pwdata,
  output logic [31:0] prdata,
  output logic        pready, pslverr
);
endmodule
