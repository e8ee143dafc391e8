-- (a - b) mod n for a, b < n, with records as ports. It uses Synopsys's packages, and is VHDL-93:
-- `default` is a reserved word in VHDL-2008.
library ieee, arithmetic;
use ieee.std_logic_1164.all;
use ieee.std_logic_unsigned.all;
use arithmetic.types.all;

entity records is
  port (clk, rst : in std_logic; job : in request; answer : out response);
end entity;

architecture rtl of records is
  constant default : response := ('0', 0);
begin
  process (clk)
  begin
    if rising_edge(clk) then
      if rst = '1' or not job.start then
        answer <= default;
      elsif job.a < job.b then
        answer <= ('1', conv_integer(job.a - job.b + job.n));
      else
        answer <= ('1', conv_integer(job.a - job.b));
      end if;
    end if;
  end process;
end architecture;
