//! How one entity of the arena moves. Metres and seconds, with y up.

use super::Entity;
use super::math::{Quaternion, Random, Vector, forward, ground, normalized, turned};

/// The length of a tick, in seconds.
pub const TICK: f64 = 1.0 / 30.0;
const GRAVITY: f64 = 9.81;
/// How far from the centre an entity may go.
const EDGE: f64 = 511.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Player,
    Npc,
    Vehicle,
    Projectile,
    Prop,
}

/// How a kind that moves by itself does so.
struct Gait {
    top_speed: f64,
    /// In radians a second.
    top_turn: f64,
    /// The mean number of ticks for which it stands, and for which it moves.
    standing: f64,
    moving: f64,
}

impl Kind {
    fn gait(self) -> Option<Gait> {
        let (top_speed, top_turn, standing, moving) = match self {
            Self::Player => (7.0, 3.0, 30.0, 90.0),
            Self::Npc => (3.5, 1.5, 200.0, 90.0),
            Self::Vehicle => (25.0, 0.8, 200.0, 200.0),
            Self::Projectile | Self::Prop => return None,
        };
        Some(Gait { top_speed, top_turn, standing, moving })
    }

    fn full_health(self) -> u16 {
        [1000, 400, 5000, 1, 100][self as usize]
    }

    fn random_name(self, rng: &mut Random) -> String {
        let names: &[&str] = match self {
            Self::Player => return player_name(rng),
            Self::Npc => &["Wolf", "Bandit", "Guard", "Merchant", "Skeleton Archer", "野猪"],
            Self::Vehicle => &["Buggy", "Truck", "Hoverbike"],
            Self::Projectile => &["Arrow", "Rocket", "Grenade"],
            Self::Prop => &["Crate", "Barrel", "Ammo Box", "Health Pack", "Boulder"],
        };
        rng.pick(names).into()
    }
}

fn player_name(rng: &mut Random) -> String {
    let syllables = ["ka", "ri", "mo", "zen", "tor", "vex", "lu", "na", "dar", "shi", "bo", "el"];
    let mut name: String = (0..rng.pick(&[2, 3, 4])).map(|_| rng.pick(&syllables)).collect();
    name[..1].make_ascii_uppercase();
    format!("{name}{}", rng.between(1.0, 100.0) as u32)
}

pub struct Actor {
    pub kind: Kind,
    pub alive: bool,
    pub firing: bool,
    pub position: Vector,
    pub velocity: Vector,
    pub rotation: Quaternion,
    /// In radians a second.
    pub spin: Vector,
    yaw: Quaternion,
    speed: f64,
    wanted_speed: f64,
    turn: f64,
    /// The height of a jump, and its vertical speed.
    lift: f64,
    climb: f64,
    crouched: bool,
    grounded: bool,
    health: u16,
    name: String,
}

impl Actor {
    pub fn new(kind: Kind, shooter: Option<&Actor>, rng: &mut Random) -> Self {
        let [x, z] = rng.within(480.0);
        let [yaw_y, yaw_w] = rng.within(1.0);
        let yaw = normalized([0.0, yaw_y, 0.0, yaw_w]);
        let mut actor = Self {
            kind,
            alive: true,
            firing: false,
            position: [x, ground(x, z), z],
            velocity: [0.0; 3],
            rotation: yaw,
            spin: [0.0; 3],
            yaw,
            speed: 0.0,
            wanted_speed: 0.0,
            turn: 0.0,
            lift: 0.0,
            climb: 0.0,
            crouched: false,
            grounded: kind != Kind::Projectile,
            health: kind.full_health(),
            name: kind.random_name(rng),
        };
        if let Some(gait) = kind.gait() {
            let (start, stop) = (1.0 / gait.standing, 1.0 / gait.moving);
            if rng.fraction() < start / (start + stop) {
                actor.speed = gait.top_speed * rng.between(0.5, 1.0);
                actor.wanted_speed = actor.speed;
            }
        } else if kind == Kind::Prop {
            actor.rotation = normalized(rng.within(1.0));
        } else {
            actor.launch(shooter, rng);
        }
        actor
    }

    fn launch(&mut self, shooter: Option<&Actor>, rng: &mut Random) {
        if let Some(shooter) = shooter {
            (self.position, self.yaw) = (shooter.position, shooter.yaw);
        }
        self.position[1] += 1.5;
        let ((dx, dz), speed) = (forward(self.yaw), rng.between(20.0, 55.0));
        self.velocity = [dx * speed, rng.between(2.0, 8.0), dz * speed];
        self.rotation = self.yaw;
        self.spin = [rng.between(0.0, 0.4), 0.0, rng.between(-6.0, 6.0)];
    }

    pub fn step(&mut self, rng: &mut Random) {
        let Some(gait) = self.kind.gait() else { return self.fly(rng) };
        self.decide(&gait, rng);
        if self.speed == 0.0 && self.grounded {
            self.velocity = [0.0; 3];
        } else {
            self.steer(&gait, rng);
            self.walk();
        }
        if rng.one_in(100.0) {
            self.health = self.health.saturating_sub(rng.between(5.0, 250.0) as u16);
            self.alive = self.health > 0;
        } else if self.health < self.kind.full_health() && rng.one_in(30.0) {
            self.health += 1;
        }
    }

    fn decide(&mut self, gait: &Gait, rng: &mut Random) {
        let moves = self.wanted_speed != 0.0;
        if rng.one_in(if moves { gait.moving } else { gait.standing }) {
            self.wanted_speed = if moves { 0.0 } else { gait.top_speed * rng.between(0.5, 1.0) };
        }
        let most = if self.kind == Kind::Vehicle { 8.0 } else { 20.0 } * TICK;
        self.speed += (self.wanted_speed - self.speed).clamp(-most, most);
        if self.kind == Kind::Player {
            self.firing ^= rng.one_in(if self.firing { 15.0 } else { 90.0 });
            self.crouched ^= rng.one_in(if self.crouched { 45.0 } else { 300.0 });
            if self.grounded && rng.one_in(200.0) {
                (self.grounded, self.climb) = (false, 5.0);
            }
        }
    }

    /// A player's mouse never holds still. The others go straight half of the time.
    fn steer(&mut self, &Gait { top_turn, .. }: &Gait, rng: &mut Random) {
        if self.kind == Kind::Player {
            self.turn = (0.9 * self.turn + rng.between(-0.6, 0.6)).clamp(-top_turn, top_turn);
        } else if rng.one_in(30.0) {
            self.turn = rng.pick(&[0.0, 1.0]) * rng.between(-1.0, 1.0) * top_turn;
        }
        if self.turn != 0.0 {
            self.yaw = turned(self.yaw, [0.0, self.turn * TICK, 0.0]);
        }
    }

    fn walk(&mut self) {
        if !self.grounded {
            self.climb -= GRAVITY * TICK;
            self.lift = (self.lift + self.climb * TICK).max(0.0);
            self.grounded = self.lift == 0.0;
        }
        let (dx, dz) = forward(self.yaw);
        let x = (self.position[0] + dx * self.speed * TICK).clamp(-EDGE, EDGE);
        let z = (self.position[2] + dz * self.speed * TICK).clamp(-EDGE, EDGE);
        let position = [x, ground(x, z) + self.lift, z];
        self.velocity = std::array::from_fn(|axis| (position[axis] - self.position[axis]) / TICK);
        (self.position, self.rotation) = (position, self.yaw);
        if self.kind == Kind::Vehicle {
            let pitch = (ground(x - dx, z - dz) - ground(x + dx, z + dz)) / 2.0;
            let roll = (ground(x + dz, z - dx) - ground(x - dz, z + dx)) / 2.0;
            self.rotation = turned(self.yaw, [pitch, 0.0, roll]);
        }
    }

    fn fly(&mut self, rng: &mut Random) {
        if self.grounded {
            if !rng.one_in(1200.0) {
                return;
            }
            self.knock_away(rng);
        }
        if self.fall() {
            (self.velocity, self.grounded) = ([0.0; 3], true);
            self.alive = self.kind == Kind::Prop;
        }
    }

    pub fn knock_away(&mut self, rng: &mut Random) {
        self.grounded = false;
        self.velocity = [rng.between(-5.0, 5.0), rng.between(3.0, 8.0), rng.between(-5.0, 5.0)];
        self.spin = rng.within(5.0);
    }

    /// Moves through the air for a tick, and returns whether it hit the ground.
    pub fn fall(&mut self) -> bool {
        self.velocity[1] -= GRAVITY * TICK;
        for (position, speed) in self.position.iter_mut().zip(self.velocity) {
            *position = (*position + speed * TICK).clamp(-EDGE, EDGE);
        }
        self.rotation = turned(self.rotation, self.spin.map(|spin| spin * TICK));
        let floor = ground(self.position[0], self.position[2]);
        let landed = self.position[1] <= floor;
        self.position[1] = self.position[1].max(floor);
        landed
    }

    pub fn entity(&self) -> Entity {
        // Adding zero turns -0.0 into 0.0.
        let single = |value: f64| value as f32 + 0.0;
        Entity {
            kind: self.kind as u8,
            position: self.position.map(single),
            rotation: self.rotation.map(single),
            velocity: self.velocity.map(single),
            health: self.health,
            grounded: self.grounded,
            firing: self.firing,
            crouched: self.crouched,
            name: self.name.clone(),
        }
    }
}
