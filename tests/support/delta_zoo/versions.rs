//! Two versions of a state, which differ in every way that values sent whole may.

macro_rules! version {
    ($name:ident: variants { $($variant:ident)* }, fields { $($field:ident)* }, poses { $($pose:ident)* }) => {
        pub mod $name {
            use std::collections::{BTreeMap, BTreeSet};

            use fastrand::Rng;
            use netmsg::prelude::*;
            use netmsg::schema::Schema;
            use netmsg::{Delta, DeltaEncoder};

            use crate::delta_zoo::bytes_of;

            #[derive(NetData, Clone)]
            #[msg(sized = u8, tag = u8)]
            pub enum Creature {
                Npc { anim: u8, $(#[msg(default = 9)] $field: u8)* },
                $($variant(u8),)*
                #[msg(unknown)]
                Other(u8, Vec<u8>),
            }

            #[derive(NetData, Clone)]
            #[msg(sized)]
            pub struct Gear { weight: u8, $(#[msg(default = 9)] $field: u8)* }

            #[derive(NetData, Clone, PartialEq, Eq, PartialOrd, Ord)]
            #[msg(tag = u8)]
            pub enum Pose {
                Standing,
                $($pose,)*
                #[msg(unknown)]
                Other(u8),
            }

            #[derive(NetData, NetDelta, Clone)]
            #[msg(sized = u8)]
            pub struct Pen { gear: Gear, pet: Option<Creature> }

            #[derive(NetData, NetDelta, Clone)]
            pub struct Farm {
                herd: Vec<Creature>,
                pens: BTreeMap<Pose, Pen>,
                poses: BTreeSet<Pose>,
                tick: u32,
                /// Makes the changes shorter than the whole state.
                name: String,
            }

            #[derive(NetMessage)]
            #[msg(id = 1, no_registry)]
            pub struct FarmUpdate { farm: Delta<Farm> }

            #[derive(MessageSet)]
            pub enum FarmMsg { Update(FarmUpdate) }

            fn farm(tick: u32, rng: &mut Rng) -> Farm {
                let mut byte = || rng.u8(..2);
                let herd = vec![Creature::Npc { anim: byte(), $($field: byte())* }, $(Creature::$variant(byte()))*];
                let gear = Gear { weight: byte(), $($field: byte())* };
                let poses = BTreeSet::from_iter([Pose::Standing, $(Pose::$pose)*].into_iter().filter(|_| byte() > 0));
                let pen = Pen { gear, pet: herd.get(rng.usize(..3)).cloned() };
                let pens = poses.iter().map(|pose| (pose.clone(), pen.clone())).collect();
                Farm { herd, pens, poses, tick, name: "x".repeat(100) }
            }

            /// The bytes of each delta that a server of this version sends, and of the state's
            /// ordinary encoding.
            pub fn session() -> Vec<(Vec<u8>, Vec<u8>)> {
                let (mut encoder, mut baseline, mut rng) = (DeltaEncoder::new(), None, Rng::with_seed(1));
                let next = |tick| {
                    let farm = farm(tick, &mut rng);
                    let mut latest = encoder.push(&farm).unwrap();
                    let delta = latest.delta_since(baseline.replace(latest.sequence()));
                    assert_eq!(delta.is_whole(), tick == 0);
                    (bytes_of(&delta), netmsg::to_vec(&farm).unwrap())
                };
                (0..60).map(next).collect()
            }

            /// What this version reads from an ordinary encoding of either, encoded again.
            pub fn read(bytes: &[u8]) -> Vec<u8> {
                netmsg::to_vec(&netmsg::from_slice::<Farm>(bytes).unwrap()).unwrap()
            }

            pub fn schema() -> Schema {
                Schema::new(Framing::ID_LEN).with_set::<FarmMsg>()
            }
        }
    };
}

version!(old: variants {}, fields {}, poses {});
version!(new: variants { Drone }, fields { rage }, poses { Prone });
