//! The usual names of the ports that carry no value, the likeliest first. Each list is words
//! with spaces between them.

pub(super) const START: &str = "start go run begin trigger launch";
pub(super) const VALID: &str = "valid vld val tvalid dvalid dinvalid doutvalid dv req reqvalid";
/// They start a core only if it has nothing better.
pub(super) const LOAD: &str = "load ld init strobe stb ds";
pub(super) const ENABLE: &str = "en ena enable ce clken clkena clkenable";
pub(super) const DONE: &str =
    "done finished finish complete completed eoc end resultvalid resvalid rspvalid respvalid";
/// These count as any word of a longer name too.
pub(super) const START_MARKS: &str = "start go";
pub(super) const DONE_MARKS: &str = "done finished finish complete completed";
pub(super) const VALID_MARKS: &str = "valid vld";
pub(super) const READY: &str =
    "ready rdy tready idle reqready resready resultready rspready respready";
pub(super) const BUSY: &str = "busy";
pub(super) const STALL: &str = "stall";
pub(super) const LAST_MARKS: &str = "last tlast";
pub(super) const ERROR_MARKS: &str = "error errors err fault";
pub(super) const BUS_ERROR_MARKS: &str = "pslverr slverr";
/// A core runs with these low.
pub(super) const QUIET: &str = "abort stall zeroize scanen scanmode testen testmode";
pub(super) const CLEAR: &str = "clear clr flush";
/// Any word of the name of an input for masks or randomness.
pub(super) const RANDOM_MARKS: &str =
    "mask masks rnd rand random randomness entropy blind blinding";
/// With one of these among its words, a name is that of something which steers a clock or a test.
pub(super) const STEERING_MARKS: &str =
    "en ena enable sel select gate bypass ok good locked stop req ack div mode scan test dft";

/// AXI-Stream's side signals: the mark of a packet's end, those of its bytes, and those that route it.
pub(super) const STREAM_LAST: &str = "tlast";
pub(super) const STREAM_BYTES: &str = "tkeep tstrb";
pub(super) const STREAM_ROUTE: &str = "tuser tid tdest";

/// The last words of the names of a memory's pins.
pub(super) const MEMORY_ADDRESS: &str = "addr address adr address0 raddr rdaddr waddr wraddr";
pub(super) const MEMORY_READ_ADDRESS: &str = "addr address adr address0 raddr rdaddr";
pub(super) const MEMORY_WRITE_ADDRESS: &str = "waddr wraddr";
pub(super) const MEMORY_DATA: &str =
    "data din dout rdata rddata readdata wdata wrdata writedata q q0 d d0";
pub(super) const MEMORY_READ: &str = "re ren rd rden read ce0";
pub(super) const MEMORY_WRITE: &str = "we wen wr wren write we0";

pub(super) const ADDRESS: &str = "address addr adr paddr";
pub(super) const WRITE_DATA: &str = "writedata wdata wrdata pwdata din data dat";
pub(super) const READ_DATA: &str = "readdata rdata rddata prdata dout data dat";
pub(super) const SELECT: &str = "cs chipselect psel stb sel en req valid";
pub(super) const WRITE: &str = "we wr wen wren write pwrite writeenable";
pub(super) const READ: &str = "re rd ren rden read readenable";
pub(super) const SECOND_PHASE: &str = "penable";
pub(super) const ACKNOWLEDGE: &str = "pready ack";

/// Of the parameter that sets a core's word.
pub(super) const WORD_PARAMETER: &str =
    "w word wordbits wordwidth wordsize wordlen wordw limbwidth limbbits digitwidth s";
