//! Values that a delta sends whole may differ between the two ends, as they may in any message.

use netmsg::{DeltaDecoder, NetData, to_vec};
use support::delta_zoo::delta_of;
use support::delta_zoo::versions::{new, old};

fn follows<T: NetData>(session: Vec<(Vec<u8>, Vec<u8>)>) {
    let mut decoder = DeltaDecoder::<T>::new();
    for (delta, state) in session {
        let expected = to_vec(&netmsg::from_slice::<T>(&state).unwrap());
        assert_eq!(to_vec(decoder.apply(&delta_of(&delta)).unwrap()), expected);
    }
}

#[test]
fn each_version_reads_the_deltas_of_the_other() {
    follows::<old::Farm>(new::session());
    follows::<new::Farm>(old::session());
}
