//! The order of tasks on one pipelined unit, which takes a task before earlier ones have finished.

/// A task whose interval is shorter than its latency.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pipelined {
    /// The cycles from its start until the unit can start another.
    pub interval: u64,
    /// The cycles from its start until all of its result can be read.
    pub latency: u64,
    /// The earlier tasks that it must follow, each with the least cycles from that start to its own.
    pub after: Vec<(usize, u64)>,
}

/// The cycle on which the last result is there, if the tasks start in this `order` and as soon as they may.
fn length(tasks: &[Pipelined], order: &[usize], starts: &mut [u64]) -> u64 {
    let (mut free, mut end) = (0, 0);
    for &index in order {
        let task = &tasks[index];
        let ready = task.after.iter().map(|&(earlier, distance)| starts[earlier] + distance);
        starts[index] = ready.fold(free, u64::max);
        free = starts[index] + task.interval;
        end = end.max(starts[index] + task.latency);
    }
    end
}

/// Starts from the order of the list, and moves one task at a time for as long as that saves a cycle.
pub(crate) fn search(tasks: &[Pipelined]) -> Vec<usize> {
    let mut starts = vec![0; tasks.len()];
    let mut order = Vec::from_iter(0..tasks.len());
    let mut best = length(tasks, &order, &mut starts);
    let follows = |later: usize, earlier| tasks[later].after.iter().any(|it| it.0 == earlier);
    loop {
        let before = best;
        for task in 0..tasks.len() {
            let mut trial = Vec::from_iter(order.iter().copied().filter(|&it| it != task));
            let earliest = trial.iter().rposition(|&it| follows(task, it)).map_or(0, |at| at + 1);
            let latest = trial.iter().position(|&it| follows(it, task)).unwrap_or(trial.len());
            for place in earliest..=latest {
                trial.insert(place, task);
                let cycles = length(tasks, &trial, &mut starts);
                if cycles < best {
                    (best, order) = (cycles, trial.clone());
                }
                trial.remove(place);
            }
        }
        if best == before {
            return order;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_chains_fill_each_others_waits() {
        let task = |after: &[usize]| Pipelined {
            interval: 4,
            latency: 8,
            after: after.iter().map(|&earlier| (earlier, 8)).collect(),
        };
        let tasks = [task(&[]), task(&[0]), task(&[]), task(&[2])];
        assert_eq!(length(&tasks, &[0, 1, 2, 3], &mut [0; 4]), 28);
        assert_eq!(length(&tasks, &search(&tasks), &mut [0; 4]), 20);
    }
}
