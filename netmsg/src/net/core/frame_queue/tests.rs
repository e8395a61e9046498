use super::*;
use crate::UnknownFrame;
use crate::net::core::charge::Gauge;

const FRAMING: Framing = Framing::ID_LEN;
const FRAMER: Framer = Framer { framing: FRAMING, reserved: None };

/// A frame in the simple list that the queue is compared with.
struct Waiting {
    bytes: Vec<u8>,
    latest_id: Option<i32>,
    has_begun: bool,
}

fn push_random(rng: &mut fastrand::Rng, batch: &mut FrameQueue, model: &mut Vec<Waiting>) {
    let len = if rng.u8(..20) == 0 { encoded::MIN_SHARED_LEN } else { rng.usize(..9) };
    let message = UnknownFrame::new(0, rng.i32(1..4), alloc::vec![rng.u8(..); len]);
    let latest_id = rng.bool().then(|| message.id());
    if latest_id.is_some() {
        model.retain(|frame| frame.has_begun || frame.latest_id != latest_id);
        batch.push(&Encoded::latest(&FRAMER, &message, &Gauge::default()).unwrap());
    } else {
        batch.push(&Encoded::new(&FRAMER, &message, &mut Vec::new(), &Gauge::default()).unwrap());
    }
    model.push(Waiting { bytes: message.to_frame().unwrap(), latest_id, has_begun: false });
}

#[test]
fn frames_leave_whole_and_in_order_and_only_unbegun_ones_are_dropped() {
    let mut rng = fastrand::Rng::with_seed(4);
    let (mut queue, mut model) = (FrameQueue::default(), Vec::new());
    for _ in 0..10_000 {
        let mut batch = FrameQueue::default();
        (0..rng.usize(..4)).for_each(|_| push_random(&mut rng, &mut batch, &mut model));
        queue.append(batch);
        if rng.u8(..30) == 0 {
            queue.drop_backlog(&FRAMING);
            model.retain(|frame| frame.has_begun);
        }
        let expected: Vec<u8> = model.iter().flat_map(|frame| frame.bytes.clone()).collect();
        assert_eq!(queue.len(), expected.len());

        let mut slices = [IoSlice::new(&[]); 4];
        let used = queue.front(&mut slices);
        let front: Vec<u8> = slices[..used].iter().flat_map(|slice| slice.to_vec()).collect();
        assert!(expected.starts_with(&front) && front.is_empty() == expected.is_empty());
        let mut count = rng.usize(..=front.len());
        queue.advance(count);
        model.retain_mut(|frame| {
            let written = frame.bytes.drain(..count.min(frame.bytes.len())).count();
            count -= written;
            frame.has_begun |= written > 0;
            !frame.bytes.is_empty()
        });
    }
}

#[test]
fn small_frames_between_replaced_ones_stay_packed() {
    let (mut queue, message) = (FrameQueue::default(), UnknownFrame::new(0, 1, []));
    for _ in 0..1_000 {
        let mut batch = FrameQueue::default();
        batch.encode(&FRAMER, &message).unwrap();
        batch.push(&Encoded::latest(&FRAMER, &message, &Gauge::default()).unwrap());
        queue.append(batch);
    }
    assert_eq!(queue.chunks.len(), 2);
    assert_eq!(queue.advance(queue.len()), 1_001);
}
