//! Times contenders in turn, round after round, and keeps each one's best.

use std::time::{Duration, Instant};

const ROUNDS: usize = 200;

/// The fewest rounds that a race runs. Slow races stop early, but not before this.
const MIN_ROUNDS: usize = 15;
const TIME_BUDGET: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    On,
    Off,
}

struct Contender<'a> {
    name: String,
    items: usize,
    run: Box<dyn FnMut() + 'a>,
    best: f64,
}

#[derive(Default)]
pub struct Race<'a>(Vec<Contender<'a>>);

/// Each contender's name and nanoseconds per item, in the order they were added.
#[derive(Default)]
pub struct Times(pub Vec<(String, f64)>);

impl<'a> Race<'a> {
    /// `run` does `items` of work. Entries under one name are ways to use one library, and the
    /// fastest counts.
    pub fn enter(&mut self, name: impl Into<String>, items: usize, run: impl FnMut() + 'a) {
        self.0.push(Contender {
            name: name.into(),
            items,
            run: Box::new(run),
            best: f64::INFINITY,
        });
    }

    pub fn run(mut self, timing: Timing) -> Option<Times> {
        if timing == Timing::Off {
            return None;
        }
        let began = Instant::now();
        for _ in
            (0..ROUNDS).take_while(|round| *round < MIN_ROUNDS || began.elapsed() < TIME_BUDGET)
        {
            for contender in &mut self.0 {
                // Once untimed, so that no contender finds the caches as another left them.
                (contender.run)();
                let start = Instant::now();
                (contender.run)();
                let each = start.elapsed().as_secs_f64() * 1e9 / contender.items as f64;
                contender.best = contender.best.min(each);
            }
        }
        let mut times = Times::default();
        for Contender { name, best, .. } in self.0 {
            match times.0.iter_mut().find(|(known, _)| *known == name) {
                Some((_, time)) => *time = time.min(best),
                None => times.0.push((name, best)),
            }
        }
        Some(times)
    }
}

impl Times {
    pub fn get(&self, name: &str) -> Option<f64> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, time)| *time)
    }

    pub fn of(&self, name: &str) -> f64 {
        self.get(name).unwrap_or_else(|| panic!("{name} did not run"))
    }
}
