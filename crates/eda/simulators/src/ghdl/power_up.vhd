-- What a signal with no initial value holds at power-up. The first line of standard input is # and
-- a number: -3 for U, -2 for 0, -1 for 1, or else a seed.
library ieee;
use ieee.std_logic_1164.all;
use ieee.math_real.uniform;

package power_up is
  impure function fill return std_ulogic;
end package;

package body power_up is
  impure function first_line return integer is
    variable row : std.textio.line;
    variable mark : character;
    variable number : integer;
  begin
    std.textio.readline(std.textio.input, row);
    std.textio.read(row, mark);
    std.textio.read(row, number);
    return number;
  end function;

  constant state : integer := first_line;

  -- VHDL-93 has no protected types.
  shared variable first : positive := abs state;
  shared variable second : positive := 1 + (abs state mod 46337) ** 2;

  impure function fill return std_ulogic is
    variable drawn : real;
  begin
    -- The first number from a small seed is small.
    uniform(first, second, drawn);
    uniform(first, second, drawn);
    if state = -3 then
      return 'U';
    elsif state = -2 or (state > 0 and drawn < 0.5) then
      return '0';
    end if;
    return '1';
  end function;
end package body;
