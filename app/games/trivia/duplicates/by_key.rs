//! Which questions hold each key.

use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;

/// Keys are dealt into this many tables, each small enough for the cache and built on any core.
const SHARDS: usize = 32;
/// A little more than most questions have.
const KEYS_PER_QUESTION: usize = 14;

/// A key's table, and what it is known by there. Two keys in a hundred billion look alike, which costs a comparison.
fn split(key: u64) -> (usize, u32) {
    let mixed = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed >> 59) as usize % SHARDS, (mixed >> 27) as u32)
}

/// Each key with its holder.
type Uses = Vec<(u32, u32)>;

/// The keys of a run of questions, by shard.
pub struct Keys([Uses; SHARDS]);

impl Keys {
    pub fn for_questions(count: usize) -> Self {
        Self(std::array::from_fn(|_| Vec::with_capacity(count * KEYS_PER_QUESTION / SHARDS)))
    }

    /// Holders must come in rising order.
    pub fn file(&mut self, key: u64, holder: usize) {
        let (shard, key) = split(key);
        self.0[shard].push((key, holder as u32));
    }
}

pub struct QuestionsByKey(Vec<Shard>);

struct Shard {
    numbers: HashMap<u32, u32>,
    /// The questions with key number `n` are `holders[starts[n]..starts[n + 1]]`, in rising order.
    starts: Vec<u32>,
    holders: Vec<u32>,
}

impl QuestionsByKey {
    /// From the runs in order.
    pub fn new(runs: Vec<Keys>) -> Self {
        let mut shards = vec![Vec::new(); SHARDS];
        for Keys(run) in runs {
            shards.iter_mut().zip(run).for_each(|(shard, uses)| shard.push(uses));
        }
        Self(shards.into_par_iter().map(Shard::new).collect())
    }

    pub fn questions_with(&self, key: u64) -> &[u32] {
        let (shard, key) = split(key);
        let Shard { numbers, starts, holders } = &self.0[shard];
        let number = numbers.get(&key).map(|number| *number as usize);
        number.map_or(&[], |number| &holders[starts[number] as usize..starts[number + 1] as usize])
    }
}

impl Shard {
    fn new(mut runs: Vec<Uses>) -> Self {
        let total = runs.iter().map(Vec::len).sum();
        let mut numbers = HashMap::with_capacity(total / 4);
        for (key, _) in runs.iter_mut().flatten() {
            let next = numbers.len() as u32;
            *key = *numbers.entry(*key).or_insert(next);
        }
        // A counting sort, filled from the back so that each end becomes a start.
        let mut starts = vec![0; numbers.len() + 1];
        runs.iter().flatten().for_each(|(number, _)| starts[*number as usize] += 1);
        for number in 1..starts.len() {
            starts[number] += starts[number - 1];
        }
        let mut holders = vec![0; total];
        for (number, holder) in runs.iter().flatten().rev() {
            let start = &mut starts[*number as usize];
            *start -= 1;
            holders[*start as usize] = *holder;
        }
        Self { numbers, starts, holders }
    }
}
