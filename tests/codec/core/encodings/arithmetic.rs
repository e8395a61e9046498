//! `quantize` and `smallest_three` avoid branches and casts. Here they meet the formulas of
//! docs/wire-format.md, written as directly as possible.

use fastrand::Rng;
use netmsg::prelude::*;
use netmsg::to_vec;

fn step(value: f64, steps: f64, limit: i32) -> u32 {
    let nearest = (value * steps + 0.5).floor() as i32;
    (nearest.clamp(-limit, limit) + limit) as u32
}

/// Any bits, or a value at or right beside the boundary between two steps.
fn awkward_float(steps: f32, limit: i32, rng: &mut Rng) -> f32 {
    let boundary = (rng.i32(-limit - 2..limit + 2) as f32 + 0.5) / steps;
    let special = rng.choice([0.0, -0.0, 0.5, -0.5, f32::NAN, f32::INFINITY]).unwrap();
    let any = f32::from_bits(rng.u32(..));
    rng.choice([boundary, boundary.next_up(), boundary.next_down(), special, any]).unwrap()
}

#[test]
fn quantize_follows_its_formula() {
    #[derive(NetData)]
    struct Height(#[msg(quantize(min = -512, max = 512, steps = 100))] f32);

    let mut rng = Rng::with_seed(1);
    for _ in 0..50_000 {
        let value = awkward_float(100.0, 51_200, &mut rng);
        let expected = step(value.into(), 100.0, 51_200).to_le_bytes();
        assert_eq!(to_vec(&Height(value)).unwrap(), expected[..3], "{value:?}");
    }
}

fn as_unit(rotation: [f32; 4]) -> [f64; 4] {
    let parts = rotation.map(f64::from);
    match parts.iter().map(|part| part * part).sum::<f64>() {
        square if square == 0.0 || !square.is_finite() => [0.0, 0.0, 0.0, 1.0],
        square if (square - 1.0).abs() <= 0.01 => parts,
        square => parts.map(|part| part / square.sqrt()),
    }
}

#[test]
fn smallest_three_follows_its_formula() {
    #[derive(NetData)]
    struct Rotation(#[msg(smallest_three)] [f32; 4]);

    let mut rng = Rng::with_seed(2);
    for _ in 0..50_000 {
        let mut rotation = [(); 4].map(|()| awkward_float(722.0, 511, &mut rng));
        if rng.bool() {
            // About half of these are near enough to a unit.
            let others: f32 = rotation[1..].iter().map(|part| part * part).sum();
            rotation[0] = (0.98 + 0.04 * rng.f32() - others).sqrt();
            rng.shuffle(&mut rotation);
        }
        let parts = as_unit(rotation);
        let larger = |best: usize, next: usize| {
            if parts[next].abs() > parts[best].abs() { next } else { best }
        };
        let largest = (1..4).fold(0, larger);
        let sign = if parts[largest] < 0.0 { -1.0 } else { 1.0 };
        let sent = (0..4).filter(|index| *index != largest).map(|index| sign * parts[index]);
        let expected = sent.fold(largest as u32, |high, part| high << 10 | step(part, 722.0, 511));
        assert_eq!(to_vec(&Rotation(rotation)).unwrap(), expected.to_le_bytes(), "{rotation:?}");
    }
}
