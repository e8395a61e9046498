//! Delta snapshots in Rust.

mod baselines;
mod bits;
mod derive;
mod hostile;
mod memory;
mod schema;
mod series;
mod sizes;
mod slow_players;
mod versions;

use netmsg::{DecodeError, Delta, DeltaDecoder, DeltaEncoder, NetData};

/// An encoder, and the decoder of one player who is sent every state.
struct Link<T> {
    encoder: DeltaEncoder<T>,
    decoder: DeltaDecoder<T>,
    baseline: Option<u32>,
}

impl<T: NetData> Link<T> {
    fn new() -> Self {
        Self::to(DeltaDecoder::new())
    }

    fn to(decoder: DeltaDecoder<T>) -> Self {
        Self { encoder: DeltaEncoder::new(), decoder, baseline: None }
    }

    /// The player's next delta, not yet applied.
    fn delta(&mut self, state: &T) -> Delta<T> {
        let mut latest = self.encoder.push(state).unwrap();
        latest.delta_since(self.baseline.replace(latest.sequence()))
    }

    fn try_send(&mut self, state: &T) -> Result<&T, DecodeError> {
        let delta = self.delta(state);
        self.decoder.apply(&delta)
    }

    /// Checks that `state` arrives as an ordinary encode and decode would give it, and returns the delta.
    #[track_caller]
    fn send(&mut self, state: &T) -> Delta<T>
    where
        T: PartialEq + std::fmt::Debug,
    {
        let delta = self.delta(state);
        assert_eq!(self.decoder.apply(&delta).unwrap(), &round_trip(state));
        delta
    }
}

fn round_trip<T: NetData>(value: &T) -> T {
    netmsg::from_slice(&netmsg::to_vec(value).unwrap()).unwrap()
}
