//! An exhaustive check of the main controller.
//!
//! The controller is the one that the system runs. Around it, a processor may finish on any edge
//! and the host may write a request for a free processor on any edge, so the graph of states holds
//! every order of completion.

use std::collections::HashMap;

use super::{Command, Controller, End, State, Status};

/// A property that does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Violation {
    /// A processor was started or answered without a request, or a request was refused.
    #[error("a request is repeated, answered twice or refused")]
    Unsafe,
    /// From some state, no run answers this processor's request.
    #[error("the request for processor {0} is lost or deadlocked")]
    Lost(usize),
    /// On some endless run, this processor's request waits for the controller and is never served.
    #[error("processor {0} can starve")]
    Starved(usize),
}

/// Where a processor's request is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    Free,
    InTable,
    Taken,
    Computing,
    Done,
    Collected,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct World {
    controller: Controller,
    port: Option<u8>,
    stages: Vec<Stage>,
    /// One key may be loaded, at any time.
    has_loaded: bool,
}

type Clock = dyn Fn(&mut Controller, &mut Option<u8>, Option<End>, bool) -> Option<Status>;

/// Explores `cores` processors, and gives the number of states.
fn explore(cores: usize, clock: &Clock) -> Result<usize, Violation> {
    let stages = vec![Stage::Free; cores];
    let start = World { controller: Controller::new(cores), port: None, stages, has_loaded: false };
    let (mut worlds, mut numbers) = (vec![start.clone()], HashMap::from([(start, 0)]));
    let mut edges: Vec<Vec<usize>> = Vec::new();
    while let Some(world) = worlds.get(edges.len()).cloned() {
        let mut successors = Vec::new();
        for next in world.moves() {
            let next = next.clocked(clock)?;
            successors.push(*numbers.entry(next.clone()).or_insert_with(|| {
                worlds.push(next);
                worlds.len() - 1
            }));
        }
        edges.push(successors);
    }
    for core in 0..cores {
        let in_stages =
            |wanted: fn(Stage) -> bool| worlds.iter().map(|it| wanted(it.stages[core])).collect();
        // A trap: a set of waiting states that no move leaves.
        if remains(in_stages(|stage| stage != Stage::Free), |inside, state| {
            edges[state].iter().all(|&it| inside[it])
        }) {
            return Err(Violation::Lost(core));
        }
        // A cycle: a set of waiting states that some move always stays in. Computing may take any time.
        let waits = |stage| !matches!(stage, Stage::Free | Stage::Computing);
        if remains(in_stages(waits), |inside, state| edges[state].iter().any(|&it| inside[it])) {
            return Err(Violation::Starved(core));
        }
    }
    Ok(worlds.len())
}

/// Drops states from `inside` until all that are left may `stay`, and says whether any are.
fn remains(mut inside: Vec<bool>, stays: impl Fn(&[bool], usize) -> bool) -> bool {
    loop {
        let next: Vec<bool> =
            (0..inside.len()).map(|state| inside[state] && stays(&inside, state)).collect();
        if next == inside {
            return inside.contains(&true);
        }
        inside = next;
    }
}

impl World {
    /// Everything that the processors and the host can do before an edge, together.
    fn moves(&self) -> Vec<Self> {
        let mut worlds = vec![self.clone()];
        for (core, stage) in self.stages.iter().enumerate() {
            let (stage, command) = match stage {
                Stage::Free => (Stage::InTable, Some(Command::ReadRequestTable as u8)),
                Stage::Computing => (Stage::Done, None),
                _ => continue,
            };
            for mut world in worlds.clone() {
                (world.stages[core], world.port) = (stage, command.or(world.port));
                worlds.push(world);
            }
        }
        let is_idle = |world: &Self| world.controller.state == State::Idle && world.port.is_none();
        let mut loading: Vec<_> =
            worlds.iter().filter(|it| is_idle(it) && !it.has_loaded).cloned().collect();
        loading
            .iter_mut()
            .for_each(|it| (it.port, it.has_loaded) = (Some(Command::ReadKey as u8), true));
        // A host with nothing new to say polls.
        worlds
            .iter_mut()
            .filter(|it| is_idle(it))
            .for_each(|it| it.port = Some(Command::Polling as u8));
        worlds.extend(loading);
        worlds
    }

    /// One edge, on which a transfer ends: the controller does nothing on a transfer's other edges.
    fn clocked(mut self, clock: &Clock) -> Result<Self, Violation> {
        let Controller { state, entry, polled, .. } = self.controller;
        let done = self.stages[polled] == Stage::Done;
        let mut advance = |core: usize, from, to| {
            (std::mem::replace(&mut self.stages[core], to) == from)
                .then_some(End::Done)
                .ok_or(Violation::Unsafe)
        };
        let end = match state {
            State::Start => advance(entry, Stage::Taken, Stage::Computing)?,
            State::Receive => advance(polled, Stage::Done, Stage::Collected)?,
            State::ReadEntry if self.stages[entry] != Stage::InTable => End::NoRequest,
            State::ReadEntry => {
                self.stages[entry] = Stage::Taken;
                End::Done
            }
            _ => End::Done,
        };
        match clock(&mut self.controller, &mut self.port, Some(end), done) {
            Some(Status::Done(core)) if self.stages[core] == Stage::Collected => {
                self.stages[core] = Stage::Free
            }
            Some(Status::Done(_) | Status::Refused(_)) => return Err(Violation::Unsafe),
            Some(Status::Void) | None => {}
        }
        Ok(self)
    }
}

#[test]
fn round_robin_answers_every_request_once() {
    let states = [1, 2, 3, 4].map(|cores| explore(cores, &Controller::clock).unwrap());
    assert!(states.is_sorted() && states[3] > 10_000, "{states:?}");
}

#[test]
fn polling_from_zero_starves_the_others() {
    let from_zero: &Clock = &|it, port, end, done| {
        let status = it.clock(port, end, done);
        if matches!(status, Some(Status::Done(_))) {
            it.polled = 0;
        }
        status
    };
    assert!(explore(1, from_zero).is_ok());
    assert_eq!([2, 3].map(|cores| explore(cores, from_zero)), [Err(Violation::Starved(1)); 2]);
}

#[test]
fn it_notices_a_lost_request_and_a_second_answer() {
    let deaf: &Clock = &|it, port, end, done| it.clock(port, end, done && it.polled == 0);
    assert_eq!(explore(2, deaf), Err(Violation::Lost(1)));
    let repeating: &Clock =
        &|it, port, end, done| it.clock(port, end, done).map(|_| Status::Done(0));
    assert_eq!(explore(2, repeating), Err(Violation::Unsafe));
}
