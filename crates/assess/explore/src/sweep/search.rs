//! The search through every value of the parameters that a study leaves open.
//!
//! There are millions of designs, so it is a branch and bound. Each form is searched by itself. A
//! *region* has a span of each size, and is cut wherever the table has a row, so the fit is smooth
//! inside it. No design in it can then have fewer cycles, a quicker clock or fewer cells than the
//! best of its corners. A region whose outline cannot beat the best design so far is dropped, and
//! any other is halved.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use cryptosim_catalog::{Choice, timing};
use cryptosim_kernel::Parameter;
use itertools::Itertools;

use super::cost::Core;
use super::outline::{Goal, Outline};
use super::point::{WORD_SIZE, counts};
use super::rank::{Rank, rank};
use super::space::{forms, sizes};
use super::{Obstacle, Point, Row, Secrecy, Workshop};

/// Some values of one size, with both ends.
#[derive(Clone, Copy)]
struct Span {
    parameter: &'static Parameter,
    ends: [usize; 2],
    /// Whether it lies beyond the table's last row, where a larger design gets no better figures.
    is_last: bool,
}

#[derive(Clone)]
struct Region {
    /// Its place in [`Search::forms`].
    form: usize,
    spans: Vec<Span>,
}

/// A design that could be an answer to some question.
struct Design<'a> {
    point: Point,
    core: Core<'a>,
    unit: Option<String>,
    outline: Outline,
}

/// The best row so far in each unit of area.
type Leaders = BTreeMap<Option<String>, (Rank, Row)>;

/// The designs for one task.
pub(super) struct Search<'a> {
    workshop: &'a Workshop<'a>,
    /// Whether a design must have an area, as those that it would be ranked against do.
    needs_area: bool,
    forms: Vec<(Point, Secrecy)>,
    regions: Vec<Region>,
    /// By form and sizes. Regions share their corners.
    designs: HashMap<(usize, Vec<usize>), Option<Rc<Design<'a>>>>,
}

impl<'a> Search<'a> {
    /// Each of the `starts` stands for an architecture at the task, whatever its parameters.
    pub(super) fn new(workshop: &'a Workshop<'a>, starts: &[Point], needs_area: bool) -> Self {
        let (forms, regions, designs) = Default::default();
        let mut search = Self { workshop, needs_area, forms, regions, designs };
        let is_open = |start: &&Point| {
            start.choice.settings().iter().any(|it| !workshop.study.fixes(it.parameter))
        };
        for start in starts.iter().filter(is_open) {
            for choice in self::forms(start.choice.arch()) {
                search.add(Point { choice, ..start.clone() });
            }
        }
        search
    }

    /// Cuts the form of `point` into regions, unless the study leaves it out.
    fn add(&mut self, point: Point) {
        let (study, arch) = (self.workshop.study, point.choice.arch());
        let is_size = |parameter| sizes(arch).any(|(size, _)| size == parameter);
        let is_allowed = point.choice.settings().iter().all(|it| {
            !study.fixes(it.parameter)
                || is_size(it.parameter)
                || study.axis(it.parameter).contains(&it)
        });
        if !is_allowed {
            return;
        }
        let secrecy = self.workshop.judge.of(point.choice);
        if secrecy == Secrecy::Lost {
            return;
        }
        let spans = sizes(arch).map(|(parameter, range)| self.spans(&point, parameter, range));
        let form = self.forms.len();
        let regions = spans.multi_cartesian_product().map(|spans| Region { form, spans });
        self.regions.extend(regions);
        self.forms.push((point, secrecy));
    }

    /// Each listed value of a size, or else its whole range in spans between the table's rows.
    fn spans(&self, point: &Point, parameter: &'static Parameter, range: [usize; 2]) -> Vec<Span> {
        let Workshop { study, table, .. } = *self.workshop;
        if study.fixes(parameter) {
            let only = |value| Span { parameter, ends: [value; 2], is_last: false };
            return study.axis(parameter).iter().map(|it| only(it.value)).collect();
        }
        let arch = point.choice.arch();
        let parts = [arch, arch.processor()].map(|it| it.description().parts).concat();
        let blocks = point.choice.blocks(point.bits).ok().filter(|_| !arch.is_system());
        let own = timing::shipped(blocks.map_or(arch.description().table, |it| it.table));
        let mut marks = table.unwrap_or(own).sizes(&parts, parameter.name);
        marks.retain(|mark| (range[0]..range[1]).contains(mark));
        marks.extend(range);
        marks.sort_unstable();
        marks.dedup();
        let span =
            |it: &[usize]| Span { parameter, ends: [it[0], it[1]], is_last: it[1] == range[1] };
        marks.windows(2).map(span).collect()
    }

    /// For each unit of area, the row that is best for the `goal`, if it beats all that are `known`.
    pub(super) fn run(&mut self, goal: &Goal, known: &[&Row]) -> Vec<Row> {
        let mut leaders = Leaders::new();
        known.iter().for_each(|row| offer(&mut leaders, goal, row));

        // The most promising region is last.
        let mut open: Vec<(f64, Option<String>, Region)> = Vec::new();
        let mut fresh = self.regions.clone();
        loop {
            while let Some(region) = fresh.pop() {
                if let Some((bound, unit, region)) = self.bound(region, goal, &mut fresh) {
                    open.insert(open.partition_point(|it| it.0 >= bound), (bound, unit, region));
                }
            }
            let Some((bound, unit, region)) = open.pop() else { break };
            if leaders.get(&unit).is_some_and(|((least, _), _)| bound > *least) {
                continue;
            }
            match region.halves() {
                Some(halves) => fresh.extend(halves),
                None => self.try_counts(&region, goal, &mut leaders),
            }
        }
        let rows = leaders.into_values().map(|(_, row)| row);
        rows.filter(|row| known.iter().all(|it| it.point != row.point)).collect()
    }

    /// The least cost in `region` with its unit of area, and the part of it that is worth a search.
    /// Parts that need a bound of their own go to `fresh`.
    fn bound(
        &mut self,
        mut region: Region,
        goal: &Goal,
        fresh: &mut Vec<Region>,
    ) -> Option<(f64, Option<String>, Region)> {
        let corners: Option<Vec<_>> = self.corners(&region).into_iter().collect();
        let Some(corners) = corners else {
            // The table says nothing between a size that it knows and one that it does not.
            fresh.extend(self.known_faces(&region));
            return None;
        };
        for axis in region.spans.iter().positions(|span| span.is_last).collect_vec() {
            let [low, high] = [0, 1].map(|end| self.corners(&region.face(axis, end)));
            let mut pairs = low.iter().flatten().zip(high.iter().flatten());
            if pairs.all(|(low, high)| low.outline.is_as_good_as(&high.outline)) {
                region = region.face(axis, 0);
            }
        }
        let first = &corners[0];
        let mut outline =
            corners.iter().fold(first.outline.clone(), |all, it| all.least(&it.outline));
        let wide = || region.spans.iter().filter(|span| span.ends[0] < span.ends[1]);
        if wide().next().is_some() {
            outline = outline.widened(wide().any(|span| span.parameter.name == WORD_SIZE));
        }
        let bound = outline.best(goal, counts(self.workshop.study, first.point.choice.arch()))?;
        Some((bound, first.unit.clone(), region))
    }

    /// The faces of `region` that have a corner which the table knows.
    fn known_faces(&mut self, region: &Region) -> Vec<Region> {
        let wide = region.spans.iter().positions(|span| span.ends[0] < span.ends[1]);
        let faces = wide.flat_map(|axis| [0, 1].map(|end| region.face(axis, end)));
        faces.filter(|face| self.corners(face).iter().any(Option::is_some)).collect()
    }

    /// `region` is one design.
    fn try_counts(&mut self, region: &Region, goal: &Goal, leaders: &mut Leaders) {
        let study = self.workshop.study;
        for Design { point, core, .. } in self.corners(region).iter().flatten().map(Rc::as_ref) {
            let row = |cores| core.row(point, cores, study).ok();
            let listed = counts(study, point.choice.arch()).iter().copied();
            for row in listed.chain(goal.wanted.counts(row)).filter_map(row) {
                offer(leaders, goal, &row);
            }
        }
    }

    fn corners(&mut self, region: &Region) -> Vec<Option<Rc<Design<'a>>>> {
        let ends = |span: &Span| span.ends[..1 + usize::from(span.ends[0] < span.ends[1])].to_vec();
        let corner = |values: Vec<usize>| {
            let key = (region.form, values);
            if let Some(known) = self.designs.get(&key) {
                return known.clone();
            }
            let sizes = region.spans.iter().map(|span| span.parameter).zip(key.1.iter().copied());
            let choice = self.forms[region.form].0.choice.with(sizes);
            let design = choice.and_then(|choice| self.design(region.form, choice)).map(Rc::new);
            self.designs.entry(key).or_insert(design).clone()
        };
        region.spans.iter().map(ends).multi_cartesian_product().map(corner).collect()
    }

    /// `None` if it cannot be built, or its figures cannot be held to the limits.
    fn design(&self, form: usize, choice: Choice) -> Option<Design<'a>> {
        let (Workshop { study, table, .. }, (point, secrecy)) = (self.workshop, &self.forms[form]);
        let point = Point { choice, ..point.clone() };
        let is_wanted = |has_area: bool| has_area || !self.needs_area;
        let core = Core::new(&point, study, *table, *secrecy, is_wanted).ok()??;
        let [one, two] = [core.row(&point, 1, study).ok()?, core.row(&point, 2, study).ok()?];
        if one.obstacles.iter().any(Obstacle::is_of_table) || !is_wanted(one.area.is_some()) {
            return None;
        }
        let (unit, outline) = (one.unit().map(str::to_owned), Outline::new([&one, &two], study));
        Some(Design { point, core, unit, outline })
    }
}

fn offer(leaders: &mut Leaders, goal: &Goal, row: &Row) {
    let (unit, own) = (row.unit().map(str::to_owned), rank(row, goal.objective));
    if goal.admits(row) && leaders.get(&unit).is_none_or(|(best, _)| own < *best) {
        leaders.insert(unit, (own, row.clone()));
    }
}

impl Region {
    /// Its designs at one `end` of a span.
    fn face(&self, axis: usize, end: usize) -> Self {
        let mut face = self.clone();
        face.spans[axis].ends = [self.spans[axis].ends[end]; 2];
        face
    }

    /// Cut across its widest span, as a ratio. `None` if it is one design.
    fn halves(&self) -> Option<[Self; 2]> {
        let ratio = |axis: &usize| {
            let [low, high] = self.spans[*axis].ends;
            (high + 1) as f64 / (low + 1) as f64
        };
        let axes = (0..self.spans.len()).filter(|axis| ratio(axis) > 1.0);
        let axis = axes.max_by(|a, b| ratio(a).total_cmp(&ratio(b)))?;
        let [low, high] = self.spans[axis].ends;
        if high == low + 1 {
            return Some([0, 1].map(|end| self.face(axis, end)));
        }
        // Both halves end on the middle, so that they share its corners.
        let middle = (low * high).isqrt().max(low + 1);
        Some([[low, middle], [middle, high]].map(|ends| {
            let mut half = self.clone();
            half.spans[axis].ends = ends;
            half
        }))
    }
}
