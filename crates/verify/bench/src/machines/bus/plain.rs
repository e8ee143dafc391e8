//! A bus whose pins the core file names: a select and strobes, and perhaps an enable and a ready.

use super::{Builder, Bus, Channel};
use crate::Result;
use crate::core_file::named;
use crate::interface::Direction::{Input, Output};
use crate::interface::Pin;

pub(super) fn bus(builder: &mut Builder<'_>) -> Result<Bus> {
    let keys = &builder.file.bus;
    let address = builder.pin(&keys.address, Input)?;
    let read_address = builder.pin(&keys.read_address, Input)?.or(address.clone());
    let write_data = builder.pin(&keys.write_data, Input)?;
    let read_data = builder.pin(&keys.read_data, Output)?;
    // APB's addresses count bytes.
    let stride = named(&keys.enable).and(write_data.as_ref()).map_or(1, |it| it.bits.div_ceil(8));
    let mut channel = |address, data: Option<Pin>, strobe, latency: u16| -> Result<_> {
        let Some(data) = data else { return Ok(None) };
        let requests = [builder.optional_control(&keys.select)?, builder.optional_control(strobe)?];
        Ok(Some(Channel {
            address,
            data,
            requests: requests.into_iter().flatten().map(|it| (it, None)).collect(),
            enable: builder.optional_control(&keys.enable)?,
            end: builder.status(&keys.ready)?,
            latency: latency.into(),
        }))
    };
    Ok(Bus {
        write: channel(address, write_data, &keys.write, 0)?,
        read: channel(read_address, read_data, &keys.read, keys.read_latency.unwrap_or(0))?,
        stride,
    })
}
