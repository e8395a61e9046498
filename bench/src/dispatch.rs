//! Dispatch among 5 messages and among 500, on frames of random ids.

use std::hint::black_box;

use fastrand::Rng;
use netmsg::prelude::*;
use netmsg::{Router, UnknownFrame};
use seq_macro::seq;

use crate::pipeline::each_frame;
use crate::race::{Race, Timing};
use crate::report::{figure, row, table};

/// The number of frames: enough that no branch predictor learns their order.
const FRAMES: usize = 1 << 16;

/// Declares messages, their set, router and registry, and a function that adds all three to a race.
macro_rules! protocol {
    ($module:ident, $count:literal, $stride:literal) => {
        mod $module {
            use super::*;

            const fn id(index: i32) -> i32 {
                index.wrapping_mul($stride).wrapping_add(1000)
            }

            seq!(N in 0..$count {
                #(
                    #[derive(NetMessage)]
                    #[msg(id = id(N), no_registry)]
                    struct M~N(u32, u32);
                )*

                #[derive(MessageSet)]
                enum Set { #(V~N(M~N),)* }

                /// Each message's handler is its own, as in a game.
                #[inline(always)]
                fn handle(message: Set) -> u32 {
                    match message { #(Set::V~N(message) => message.0.wrapping_mul(N + 1) ^ message.1,)* }
                }

                fn tables() -> (Router<(), (), u32>, Registry) {
                    let (mut router, mut registry) = (Router::new(), Registry::new());
                    #(
                        router.on(|_, (), message: M~N| message.0.wrapping_mul(N + 1) ^ message.1).unwrap();
                        registry.register::<M~N>().unwrap();
                    )*
                    (router, registry)
                }
            });

            pub fn enter(race: &mut Race) {
                let (stream, expected) = traffic($count, id);
                let (router, registry) = tables();
                let mut boxed = Vec::new();
                each_frame(&mut Splitter::new(), &stream, |frame| registry.decode(frame).unwrap().write_frame(&mut boxed).unwrap());
                assert!(boxed == stream);

                let name = |way| format!("{way} {}", stringify!($module));
                enter_summing(race, name("set"), &stream, expected, |frame| handle(frame.decode().unwrap()));
                enter_summing(race, name("Router"), &stream, expected, move |frame| router.dispatch(&mut (), (), frame).unwrap());
                enter_summing(race, name("Registry"), &stream, 0, move |frame| {
                    black_box(&registry.decode(frame).unwrap());
                    0
                });
            }
        }
    };
}

protocol!(few_near, 5, 1);
protocol!(many_near, 500, 1);
protocol!(few_far, 5, 104_729_011);
protocol!(many_far, 500, 104_729_011);

/// Returns a stream of frames, and the sum that their handlers should return.
fn traffic(count: u32, id: fn(i32) -> i32) -> (Vec<u8>, u32) {
    let (mut rng, mut stream, mut sum) = (Rng::with_seed(2), Vec::new(), 0u32);
    for _ in 0..FRAMES {
        let (index, fields) = (rng.u32(..count), (rng.u32(..), rng.u32(..)));
        UnknownFrame::new(0, id(index as i32), netmsg::to_vec(&fields).unwrap())
            .write_frame(&mut stream)
            .unwrap();
        sum = sum.wrapping_add(fields.0.wrapping_mul(index + 1) ^ fields.1);
    }
    (stream, sum)
}

fn enter_summing(
    race: &mut Race,
    name: String,
    stream: &[u8],
    expected: u32,
    handle: impl Fn(&netmsg::Frame) -> u32 + 'static,
) {
    let (stream, mut splitter) = (stream.to_vec(), Splitter::new());
    let mut run = move || {
        let mut sum = 0u32;
        each_frame(&mut splitter, &stream, |frame| sum = sum.wrapping_add(handle(frame)));
        assert_eq!(sum, expected);
    };
    run();
    race.enter(name, FRAMES, run);
}

pub fn run(timing: Timing) {
    let mut race = Race::default();
    for enter in [few_near::enter, many_near::enter, few_far::enter, many_far::enter] {
        enter(&mut race);
    }
    let Some(times) = race.run(timing) else { return };
    let rows = ["set", "Router", "Registry"].map(|way| {
        row(
            way,
            ["near", "far"].into_iter().flat_map(|ids| {
                let [few, many] =
                    ["few", "many"].map(|count| times.of(&format!("{way} {count}_{ids}")));
                [figure(few), format!("{} ({:.2})", figure(many), many / few)]
            }),
        )
    });
    table("Dispatch, ns", &["5, adjacent ids", "500", "5, far apart", "500"], rows);
}
