//! From a design's rows to its blocks: what is counted, what is fitted, and by which fit.

use cryptosim_kernel::{Form, Piece};

use crate::estimate::{Quantity, distinct};
use crate::row::Row;
use crate::series::Route;
use crate::{Basis, Block, Figure, Resource, Resources, Size, Table, lines};

/// One design on its way through one table.
pub(crate) struct Fit<'a> {
    table: &'a Table,
    size: Size<'a>,
    /// Whether the design's rows say which blocks grow with its units.
    knows_each: bool,
    /// By the designs that a figure has rows for. Most figures have rows for the same ones.
    routes: Vec<(Vec<usize>, Route)>,
    /// What earlier blocks have left unused of a large cell of each kind.
    spare: [f64; 4],
}

impl<'a> Fit<'a> {
    /// A design with one block that is unknown for its options is unknown as a whole.
    pub(crate) fn blocks(table: &'a Table, rows: &[&Row], size: Size<'a>) -> Option<Vec<Block>> {
        let mut groups: Vec<Vec<&Row>> = Vec::new();
        for &row in rows {
            match groups.iter_mut().find(|rows| rows[0].block == row.block) {
                Some(rows) => rows.push(row),
                None => groups.push(vec![row]),
            }
        }
        let knows_each = rows.iter().any(|row| row.each);
        let mut fit = Self { table, size, knows_each, routes: Vec::new(), spare: [0.0; 4] };
        let mut blocks = groups.iter().map(|rows| fit.block(rows)).collect::<Option<Vec<_>>>()?;
        if table.basis == Basis::Synthesised && table.is_itemised {
            fit.scale_to_whole(&mut blocks, &groups.concat());
        }
        Some(blocks)
    }

    fn block(&mut self, rows: &[&Row]) -> Option<Block> {
        let pieces = self.pieces(rows);
        let is_registers = |piece: &Piece| matches!(piece.form, Form::Registers { .. });
        let is_bare = !pieces.is_empty() && pieces.iter().all(is_registers);
        let family = self.table.family();
        let counted =
            |kind| pieces.iter().filter_map(|it| Some(family?.count(it, kind))).sum::<f64>();

        // The logic around a memory goes when the memory does, so the rows without it say nothing.
        let mut alike = rows.to_vec();
        if counted(Resource::Brams) > 0.0 && rows.iter().any(|row| row.brams > Some(0.0)) {
            alike.retain(|row| row.brams > Some(0.0));
        }
        let mut t_ck_ns = self.figure(rows, Quantity::Period);
        let mut area = self.figure(&alike, Quantity::Area);
        let resources = Resource::gather(|kind| {
            let value = match is_bare || kind.is_hard() && !pieces.is_empty() {
                true => counted(kind),
                false => self.value(&alike, Quantity::Count(kind))?.0,
            };
            Some(self.whole(kind, value))
        });
        if self.table.is_itemised {
            if let Some(period) = &mut t_ck_ns {
                period.value = (period.value * 1e3).round() / 1e3;
            }
            if let Some(area) = area.as_mut().filter(|_| self.table.area_unit == "LUTs") {
                area.value = if is_bare { 0.0 } else { area.value.round() };
            }
        }
        // Pieces alone do not make a block known.
        let is_fitted = pieces.is_empty() && resources != Resources::default();
        let is_known = t_ck_ns.is_some() || area.is_some() || is_fitted;
        is_known.then(|| Block { name: rows[0].name.clone(), t_ck_ns, area, resources })
    }

    /// Those of the block with these `rows`, if they are to be counted. That takes a chip whose
    /// mapping is known. A row of this very design stands, as other tools may map in another way.
    fn pieces(&mut self, rows: &[&Row]) -> Vec<Piece> {
        let is_mapped = self.table.is_itemised && self.table.family().is_some();
        let own = self.size.pieces.iter().filter(|it| is_mapped && rows[0].is_block(it.block));
        let own: Vec<Piece> = own.copied().collect();
        let is_programmed = own.iter().any(|it| matches!(it.form, Form::Programmed { .. }));
        if own.is_empty() || !is_programmed && self.route(rows).is_at_row() {
            Vec::new()
        } else {
            own
        }
    }

    /// Vendors count half memories, which two blocks may share.
    fn whole(&mut self, kind: Resource, value: f64) -> u64 {
        let due = value - self.spare[kind as usize];
        // The margin is for binary fractions.
        let count = if kind.is_hard() { (due - 1e-6).ceil().max(0.0) } else { value.round() };
        self.spare[kind as usize] = count - due;
        count as u64
    }

    fn figure(&mut self, rows: &[&Row], quantity: Quantity) -> Option<Figure> {
        let (value, basis) = self.value(rows, quantity)?;
        let giving = rows.iter().filter(|row| row.source.is_some() && quantity.of(row).is_some());
        let details = distinct(giving.filter_map(|row| row.source.as_deref()));
        let source = [vec![self.table.source.as_str()], details].concat().join(", ");
        Some(Figure { value, basis, source })
    }

    fn value(&mut self, rows: &[&Row], quantity: Quantity) -> Option<(f64, Basis)> {
        let mut rows = rows.to_vec();
        rows.retain(|row| quantity.of(row).is_some());
        let Self { table, size, knows_each, .. } = *self;
        match table.is_itemised {
            _ if rows.is_empty() => None,
            true => self.route(&rows).follow(&rows, quantity, table.basis, knows_each),
            false => lines::fit(&rows, quantity, size, table.basis).map(|it| (it.value, it.basis)),
        }
    }

    /// There is at least one of `rows`.
    fn route(&mut self, rows: &[&Row]) -> &Route {
        let designs = || rows.iter().map(|row| row.design);
        let known = self.routes.iter().position(|(it, _)| it.iter().copied().eq(designs()));
        let index = known.unwrap_or_else(|| {
            self.routes
                .push((designs().collect(), Route::new(rows, self.size, self.table.family())));
            self.routes.len() - 1
        });
        &self.routes[index].1
    }

    /// A placer leaves a block as slow as the others allow, so one block's T_CK is far noisier than the
    /// design's. The design's is therefore fitted by itself, and the blocks' periods are scaled to it.
    fn scale_to_whole(&mut self, blocks: &mut [Block], rows: &[&Row]) -> Option<()> {
        let mut slowest: Vec<&Row> = Vec::new();
        for &row in rows {
            match slowest.iter_mut().find(|known| known.design == row.design) {
                Some(known) if known.t_ck_ns < row.t_ck_ns => *known = row,
                Some(_) => {}
                None => slowest.push(row),
            }
        }
        let (whole, _) = self.value(&slowest, Quantity::Period)?;
        let longest =
            blocks.iter().filter_map(|it| Some(it.t_ck_ns.as_ref()?.value)).reduce(f64::max)?;
        for period in blocks.iter_mut().filter_map(|block| block.t_ck_ns.as_mut()) {
            period.value = (period.value / longest * whole * 1e3).round() / 1e3;
        }
        Some(())
    }
}
