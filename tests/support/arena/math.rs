//! Random numbers and geometry. They use only `+ - * /` and `sqrt`, so that a seed gives the same
//! trace on every machine.

pub type Vector = [f64; 3];
pub type Quaternion = [f64; 4];

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    /// A number in `0.0..1.0`.
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.fraction()
    }

    /// `N` numbers from `-limit` to `limit`.
    pub fn within<const N: usize>(&mut self, limit: f64) -> [f64; N] {
        [(); N].map(|()| self.between(-limit, limit))
    }

    /// True once in `odds` calls, on average.
    pub fn one_in(&mut self, odds: f64) -> bool {
        self.fraction() < 1.0 / odds
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[(self.fraction() * items.len() as f64) as usize]
    }
}

pub fn normalized(q: Quaternion) -> Quaternion {
    let length = (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]).sqrt();
    q.map(|component| component / length)
}

/// `a` after small turns about its own axes, in radians.
pub fn turned(a: Quaternion, [x, y, z]: Vector) -> Quaternion {
    let b = [x / 2.0, y / 2.0, z / 2.0, 1.0];
    normalized([
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    ])
}

/// The x and z of the direction that a turn about the vertical axis faces.
pub fn forward(yaw: Quaternion) -> (f64, f64) {
    (2.0 * yaw[1] * yaw[3], 1.0 - 2.0 * yaw[1] * yaw[1])
}

/// The height of the terrain.
pub fn ground(x: f64, z: f64) -> f64 {
    let wave = |t: f64| {
        let t = t.rem_euclid(2.0) - 1.0;
        4.0 * t * (1.0 - t.abs())
    };
    6.0 * wave(x / 97.0) * wave(z / 131.0) + 0.5 * wave((x + z) / 17.0)
}
