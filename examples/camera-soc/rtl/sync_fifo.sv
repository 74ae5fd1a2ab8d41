module sync_fifo #(parameter int WIDTH = 10, DEPTH = 16) (
  input  logic             clk, rst_n, push, pop,
  input  logic [WIDTH-1:0] wdata,
  output logic [WIDTH-1:0] rdata,
  output logic             full, empty
);
endmodule
