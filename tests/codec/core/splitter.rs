//! Streams: sticky and split packets, lost streams, and their ends.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};

use netmsg::prelude::*;
use netmsg::{FrameErrorKind, UnknownFrame};

use crate::{bytes, framed};

fn drain(splitter: &mut Splitter) -> Vec<String> {
    std::iter::from_fn(|| {
        let frame = splitter.next_frame().unwrap()?;
        Some(String::from_utf8(frame.body().to_vec()).unwrap())
    })
    .collect()
}

#[test]
fn two_greetings_survive_every_cutting() {
    const GREETINGS: [&str; 2] = ["你好世界", "世界你好"];
    let stream = GREETINGS.map(|text| UnknownFrame::new(0, 1, text).to_frame().unwrap()).concat();
    let mut splitter = Splitter::new();
    splitter.push(&stream[..28]);
    assert_eq!(drain(&mut splitter), GREETINGS[..1]);
    splitter.push(&stream[28..]);
    assert_eq!(drain(&mut splitter), GREETINGS[1..]);

    // A splitter's state after a chunk depends on where that chunk and the one before it ended.
    for first in 0..=40 {
        for second in first..=40 {
            for third in second..=40 {
                let (mut splitter, mut received) = (Splitter::new(), Vec::new());
                for cut in [0, first, second, third, 40].windows(2) {
                    splitter.push(&stream[cut[0]..cut[1]]);
                    received.extend(drain(&mut splitter));
                }
                assert_eq!(received, GREETINGS);
            }
        }
    }
}

#[test]
fn messages_written_at_once_arrive_whole_and_in_order_over_tcp() {
    let sent: Vec<_> = (0..2333).map(|number| number.to_string()).collect();
    let mut stream = Vec::new();
    sent.iter().for_each(|text| Framing::LEN.write_body(text.as_bytes(), &mut stream).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let writer = std::thread::spawn(move || client.write_all(&stream));

    let (mut socket, _) = listener.accept().unwrap();
    let (mut splitter, mut received) = (Splitter::with_framing(Framing::LEN), Vec::new());
    while splitter.read_from(&mut socket).unwrap() > 0 {
        received.extend(drain(&mut splitter));
    }
    writer.join().unwrap().unwrap();
    assert_eq!((received, splitter.finish()), (sent, Ok(())));
}

#[test]
fn a_bad_length_loses_the_stream_after_the_frames_before_it() {
    for (framing, header, kind, reason) in [
        (
            Framing::ID_LEN,
            "01000000 ffffffff",
            FrameErrorKind::InvalidLength,
            "negative frame length -1",
        ),
        (
            Framing::ID_LEN,
            "01000000 f8ffffff",
            FrameErrorKind::InvalidLength,
            "negative frame length -8",
        ),
        (
            Framing::LEN_ID,
            "00000080 01000000",
            FrameErrorKind::InvalidLength,
            "negative frame length -2147483648",
        ),
        (
            Framing::LEN_ID,
            "03000000 01000000",
            FrameErrorKind::InvalidLength,
            "frame length 3 is less than the 4 header bytes that it counts",
        ),
        (
            Framing::LEN,
            "01001000",
            FrameErrorKind::TooLarge,
            "frame body of 1048577 bytes is over the limit of 1048576",
        ),
    ] {
        let (mut splitter, mut good) = (Splitter::with_framing(framing), Vec::new());
        framing.write_body(b"ok", &mut good).unwrap();
        splitter.push(&[good.clone(), bytes(header)].concat());
        assert_eq!(splitter.next_frame().unwrap().unwrap().body(), b"ok");
        let error = splitter.next_frame().unwrap_err();
        assert_eq!((error.kind(), &*error.to_string()), (kind, reason));

        splitter.push(&good);
        assert_eq!(
            splitter.read_from(&mut io::empty()).unwrap_err().kind(),
            io::ErrorKind::InvalidData
        );
        assert_eq!(splitter.next_frame().unwrap_err(), error);
        assert_eq!((splitter.has_frame(), splitter.finish()), (Err(error.clone()), Err(error)));
    }
}

#[test]
fn a_bad_length_is_known_before_the_rest_of_its_header() {
    let mut splitter = Splitter::with_framing(Framing::LEN_GROUP_ID);
    splitter.push(&bytes("04000000"));
    assert_eq!(splitter.next_frame().unwrap_err().kind(), FrameErrorKind::InvalidLength);
}

#[test]
fn the_stream_may_end_between_frames_only() {
    let stream = framed(1, "aabb").repeat(2);
    for cut in 0..=stream.len() {
        let mut splitter = Splitter::new();
        splitter.push(&stream[..cut]);
        let expected = if cut % 10 == 0 { Ok(()) } else { Err(FrameErrorKind::Truncated) };
        assert_eq!(splitter.finish().map_err(|error| error.kind()), expected, "{cut}");
    }
}

#[test]
fn a_failed_read_loses_nothing() {
    struct Script(Vec<io::Result<Vec<u8>>>);
    impl Read for Script {
        fn read(&mut self, buf: &mut [u8]) -> io::Result<usize> {
            self.0.remove(0)?.as_slice().read(buf)
        }
    }
    let (frame, fail) = (framed(1, "6869"), |kind: io::ErrorKind| Err(kind.into()));
    let reads = [
        Ok(frame[..9].to_vec()),
        fail(io::ErrorKind::WouldBlock),
        fail(io::ErrorKind::Interrupted),
        Ok(frame[9..].to_vec()),
    ];
    let (mut source, mut splitter) = (Script(reads.into()), Splitter::new());
    let results = [(); 3].map(|()| splitter.read_from(&mut source).map_err(|error| error.kind()));
    assert_eq!(results, [Ok(9), Err(io::ErrorKind::WouldBlock), Ok(1)]);
    assert_eq!(drain(&mut splitter), ["hi"]);
}

#[test]
fn a_function_can_read_until_it_lends_a_frame() {
    fn receive<'a>(
        splitter: &'a mut Splitter,
        source: &mut dyn Read,
    ) -> io::Result<Option<netmsg::Frame<'a>>> {
        while !splitter.has_frame()? && splitter.read_from(source)? > 0 {}
        Ok(splitter.next_frame()?)
    }
    let stream = framed(1, &"00".repeat(1 << 20));
    let mut splitter = Splitter::new();
    assert_eq!(receive(&mut splitter, &mut &stream[..]).unwrap().unwrap().body().len(), 1 << 20);
}

#[test]
fn a_frame_that_comes_byte_by_byte_is_not_moved_again_and_again() {
    // Quadratic copying would move 512 GiB here.
    let stream = [framed(1, "61"), framed(1, &"62".repeat(1 << 20))].concat();
    let (mut splitter, mut lengths) = (Splitter::new(), Vec::new());
    for byte in stream {
        splitter.push(&[byte]);
        lengths.extend(splitter.next_frame().unwrap().map(|frame| frame.body().len()));
    }
    assert_eq!(lengths, [1, 1 << 20]);
}
