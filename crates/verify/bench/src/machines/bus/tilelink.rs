//! TileLink's uncached lightweight level: a request on channel A, and its response on channel D.

use cryptosim_reference::montgomery::ones;
use cryptosim_text::require;

use super::wiring::{Standard, Wiring};
use super::{Access, Builder, Bus, GAP, Protocol};
use crate::Result;
use crate::interface::{Level, Pin};
use crate::machines::pressure::Outlet;
use crate::machines::source::after;
use crate::program::{Bits, Block, Compare, Condition, Statement, Variable, block, when};

pub(super) static STANDARD: Standard = Standard {
    name: "TL-UL",
    inputs: &[
        "aopcode abitsopcode",
        "avalid",
        "aparam abitsparam",
        "asize abitssize",
        "asource abitssource",
        "aaddress abitsaddress",
        "amask abitsmask",
        "adata abitsdata",
        "acorrupt abitscorrupt",
        "dready",
        "auserrsvd",
        "auserinstrtype",
        "ausercmdintg",
        "auserdataintg",
    ],
    outputs: &[
        "aready",
        "dvalid",
        "dopcode dbitsopcode",
        "dparam dbitsparam",
        "dsize dbitssize",
        "dsource dbitssource",
        "dsink dbitssink",
        "ddata dbitsdata",
        "derror ddenied dbitsdenied",
        "dcorrupt dbitscorrupt",
        "duserrspintg",
        "duserdataintg",
    ],
    keys: ["aaddress", "adata", "ddata", "", "", "", "", "derror"],
};

/// The opcodes of a request and of its response: PutFullData and AccessAck, or Get and AccessAckData.
const PUT: [u32; 2] = [0, 0];
const GET: [u32; 2] = [4, 1];

/// OpenTitan's devices refuse a request unless its `a_user` has check bits. Each is the parity of the
/// bits under one mask, and every other one is inverted.
const COMMAND_CHECKS: [u64; 7] = [
    0x0103_fff8_0000_7fff,
    0x017c_1ff8_01ff_801f,
    0x01bd_e1f8_7e07_81e1,
    0x01de_ee3b_8e38_8e22,
    0x01ef_76cd_b2c9_3244,
    0x01f7_bb56_d552_5488,
    0x01fb_dda7_69a4_6910,
];
const DATA_CHECKS: [u64; 7] =
    [0x2606_bd25, 0xdeba_8050, 0x413d_89aa, 0x3123_4ed1, 0xc2c1_323b, 0x2dcc_624c, 0x9850_5586];

/// The `instr_type` of an access to data.
const NO_FETCH: u32 = 0x9;

/// The source of the access in hand. Each has another than the last.
const SOURCE_ID: Variable = Variable("source_id");
const MOST_SOURCE_BITS: usize = 8;

/// The accesses that the core has taken and not answered.
const PENDING: Variable = Variable("pending");

#[derive(Clone)]
struct TileLink {
    opcodes: [u32; 2],
    /// The valid and the ready of each channel.
    request: [Level; 2],
    response: [Level; 2],
    opcode: Pin,
    data: Pin,
    source: Option<Pin>,
    /// `cmd_intg` and `data_intg`.
    checks: Option<[Pin; 2]>,
    /// A response's opcode, size and source.
    echoes: [Option<Pin>; 3],
    /// log₂ of the bytes in a word.
    size: u32,
    refusals: Vec<Pin>,
}

fn is_transfer([valid, ready]: &[Level; 2]) -> Condition {
    valid.active() & ready.active()
}

pub(super) fn bus(builder: &mut Builder<'_>, wiring: &Wiring<'_>) -> Result<Bus> {
    let (address, data) = (wiring.pin("aaddress")?, wiring.pin("adata")?);
    let size = data.bits.div_ceil(8).ilog2();
    for (role, value) in [("asize", size), ("auserinstrtype", NO_FETCH)] {
        wiring.optional(role)?.iter().for_each(|pin| builder.preset(pin, &value.into()));
    }
    builder.tie_high(wiring.optional("amask")?);
    let checks =
        wiring.optional("ausercmdintg")?.zip(wiring.optional("auserdataintg")?).map(<[_; 2]>::from);
    let widths =
        checks.iter().flatten().chain([&address, &data]).map(|it| it.bits).collect::<Vec<_>>();
    require!(
        checks.is_none() || widths == [7, 7, 32, 32],
        Unusable,
        "core",
        "the check bits in a_user are known only for addresses and data of 32 bits, with 7 for each"
    );
    let read = TileLink {
        opcodes: GET,
        request: [wiring.level("avalid")?, wiring.level("aready")?],
        response: [wiring.level("dvalid")?, wiring.level("dready")?],
        opcode: wiring.pin("aopcode")?,
        data: data.clone(),
        source: wiring.optional("asource")?,
        checks,
        echoes: [
            wiring.optional("dopcode")?,
            wiring.optional("dsize")?,
            wiring.optional("dsource")?,
        ],
        size,
        refusals: wiring
            .optional("derror")?
            .into_iter()
            .chain(wiring.optional("dcorrupt")?)
            .collect(),
    };
    let [valid, ready] = read.response.clone();
    builder.keep_inactive(read.request[0].clone());
    // A response may come in the very clock of its request, and so be offered before that is taken.
    let is_stray = !PENDING.set() & !read.request[0].active();
    builder.forbid_stray(&valid, None, is_stray, "is up with no access to answer");
    builder.monitors.extend(block![
        when(is_transfer(&read.request), PENDING.increment()),
        when(is_transfer(&read.response) & PENDING.set(), PENDING.decrement()),
    ]);
    builder.cleared.push(PENDING);
    let variables = [Variable("d_stall"), Variable("d_waited")];
    builder.press(Outlet {
        valid,
        ready,
        payload: Vec::new(),
        may_wait: true,
        is_steady: false,
        variables,
    });
    let write = TileLink { opcodes: PUT, ..read.clone() };
    Ok(Bus::with_one_address(&address, (data, write), (wiring.pin("ddata")?, read)))
}

/// What drives the check bits of a payload that has the value of `drive` from bit `low` up, and `fixed` beside that.
fn check_bits(pin: &Pin, masks: [u64; 7], drive: &Statement, low: usize, fixed: u64) -> Block {
    let Statement::Assign(_, value) = drive else { return Vec::new() };
    let bit = |(place, mask): (usize, u64)| {
        let is_inverted = (place + (mask & fixed).count_ones() as usize) % 2 == 1;
        pin.slice(place, 1).takes(Bits::Parity(
            value.clone().into(),
            (mask >> low) as u32,
            is_inverted,
        ))
    };
    masks.into_iter().enumerate().map(bit).collect()
}

impl TileLink {
    /// The command is the type, the address, the opcode and the mask, from the top down. The data of a
    /// read is checked too, so it is given some.
    fn checked(&self, address: &Option<Statement>, data: &Option<Statement>) -> Block {
        let Some(([command, of_data], address)) = self.checks.as_ref().zip(address.as_ref()) else {
            return Vec::new();
        };
        let fixed = u64::from(NO_FETCH) << 39 | u64::from(self.opcodes[0]) << 4 | 0xf;
        let data = data.clone().unwrap_or(self.data.takes(Bits::Number(ones(32))));
        block![
            check_bits(command, COMMAND_CHECKS, address, 7, fixed),
            check_bits(of_data, DATA_CHECKS, &data, 0, 0),
            data
        ]
    }
}

impl Protocol for TileLink {
    fn push(&self, builder: &mut Builder<'_>, access: Access<'_>) {
        let Access { purpose, address, data, other_address, other_data, finish, .. } = access;
        let Self {
            opcodes,
            request: [valid, ready],
            response,
            opcode,
            source,
            echoes,
            size,
            refusals,
            ..
        } = self;
        let sources = 1 << source.as_ref().map_or(0, |it| it.bits.min(MOST_SOURCE_BITS));
        let request = block![
            SOURCE_ID.becomes((SOURCE_ID * 5 + 1) % sources),
            source.as_ref().map(|it| it.takes(Bits::Address(0, SOURCE_ID.into()))),
            self.checked(&address, &data),
            address,
            data,
            [opcode.takes(Bits::Number(opcodes[0].into())), valid.drive(true), builder.onward()],
        ];
        builder.push(purpose, block![after(GAP, request)]);

        let dues = [
            Bits::Number(opcodes[1].into()),
            Bits::Number((*size).into()),
            Bits::Address(0, SOURCE_ID.into()),
        ];
        let mut checks = Vec::new();
        for (pin, due) in
            echoes.iter().zip(dues).filter_map(|(pin, due)| Some((pin.as_ref()?, due)))
        {
            let breach = builder.breach("wrong-response", pin, "does not match the request");
            checks.extend(when(!Condition::Same(Bits::Pin(pin.clone()), due), breach));
        }
        checks.extend(refusals.iter().flat_map(|it| when(!it.is_zero(), builder.refusal(it))));
        let early = builder.breach(
            "early-response",
            &response[0].pin,
            "answers an access that has not been taken",
        );
        let release = block![valid.drive(false), other_address, other_data];
        let ending = block![
            when(valid.active() & !ready.active(), early),
            checks,
            valid.drive(false),
            finish(builder)
        ];
        builder.push(
            "the core answers",
            block![when(is_transfer(&self.request), release), when(is_transfer(response), ending)],
        );
    }
}
