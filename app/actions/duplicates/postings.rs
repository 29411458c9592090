//! Which questions hold each key.

use foldhash::HashMap;

/// The keys of a run of questions.
#[derive(Default)]
pub struct Keys {
    all: Vec<u64>,
    /// How many each question has.
    counts: Vec<usize>,
}

impl Keys {
    /// Files the keys that `list` gives under the next question.
    pub fn of_next<T>(&mut self, list: impl FnOnce(&mut dyn FnMut(u64)) -> T) -> T {
        let before = self.all.len();
        let result = list(&mut |key| self.all.push(key));
        self.counts.push(self.all.len() - before);
        result
    }
}

pub struct Postings {
    numbers: HashMap<u64, u32>,
    /// The questions with key number `n` are `holders[starts[n]..starts[n + 1]]`, in rising order.
    starts: Vec<usize>,
    holders: Vec<u32>,
}

impl Postings {
    /// Numbers the questions from 0, through all the runs.
    pub fn new(runs: &[Keys]) -> Self {
        let counts: Vec<_> = runs.iter().flat_map(|run| &run.counts).copied().collect();
        // Each question's whole text is a key of its own.
        let mut numbers = HashMap::with_capacity_and_hasher(counts.len() * 2, Default::default());
        let mut uses = Vec::with_capacity(counts.iter().sum());
        for key in runs.iter().flat_map(|run| &run.all) {
            let next = numbers.len() as u32;
            uses.push(*numbers.entry(*key).or_insert(next));
        }
        // A counting sort, filled from the back so that each end becomes a start.
        let mut starts = vec![0; numbers.len() + 1];
        uses.iter().for_each(|key| starts[*key as usize] += 1);
        for key in 1..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut holders = vec![0; uses.len()];
        for (holder, count) in counts.into_iter().enumerate().rev() {
            for key in uses.drain(uses.len() - count..) {
                starts[key as usize] -= 1;
                holders[starts[key as usize]] = holder as u32;
            }
        }
        Self { numbers, starts, holders }
    }

    pub fn holders_of(&self, key: u64) -> &[u32] {
        let number = self.numbers.get(&key).map(|number| *number as usize);
        number.map_or(&[], |number| &self.holders[self.starts[number]..self.starts[number + 1]])
    }
}
