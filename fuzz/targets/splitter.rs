//! The splitter and the datagram walker, under every framing.

#![no_main]

use arbitrary::{Arbitrary, Result, Unstructured};
use libfuzzer_sys::fuzz_target;
use netmsg::HeaderField::{Group, Id, Len, Spare};
use netmsg::HeaderInt::{I32Be, I32Le, U8, U16Be, U16Le};
use netmsg::{Frame, FrameError, Framing, LenCovers, Splitter, UnknownFrame};

/// The longest stream. It exceeds the size at which the splitter shrinks its buffer.
const MAX_STREAM: usize = 400 << 10;

#[derive(Arbitrary, Debug)]
struct Input<'a> {
    #[arbitrary(with = framing)]
    framing: Framing,
    max_body: Option<u32>,
    cuts: Vec<Cut>,
    pieces: Vec<Piece<'a>>,
}

#[derive(Arbitrary, Debug)]
enum Piece<'a> {
    Raw(&'a [u8]),
    Frame { group: i8, id: i32, len: Size },
}

#[derive(Arbitrary, Debug)]
struct Cut {
    len: Size,
    is_read: bool,
    /// Frames past this count are left waiting behind the next bytes.
    most_taken: u8,
}

/// Mostly small, and up to 255 KiB.
#[derive(Arbitrary, Clone, Copy, Debug)]
struct Size(u8, u8);

impl Size {
    fn get(self) -> usize {
        usize::from(self.0) << self.1.saturating_sub(u8::MAX - 10)
    }
}

fn framing(input: &mut Unstructured) -> Result<Framing> {
    if input.arbitrary()? {
        let presets = [Framing::ID_LEN, Framing::LEN, Framing::LEN_ID, Framing::LEN_GROUP_ID];
        return input.choose(&presets).copied();
    }
    let mut fields = Vec::new();
    let mut kinds: Vec<fn(_) -> _> = vec![Len, Id, Group];
    kinds.truncate(input.int_in_range(1..=3)?);
    kinds.resize(kinds.len() + input.int_in_range(0..=4)?, Spare);
    for field in kinds {
        let int = *input.choose(&[U8, U16Le, U16Be, I32Le, I32Be])?;
        fields.insert(input.int_in_range(0..=fields.len())?, field(int));
    }
    let covers = input.choose(&[LenCovers::Body, LenCovers::Following, LenCovers::Frame])?;
    Ok(Framing::new(&fields, *covers))
}

fuzz_target!(|input: Input| {
    let limit = input.max_body.map_or(Framing::DEFAULT_MAX_BODY, |most| most as usize);
    let framing = input.framing.with_max_body(limit);
    let stream = join(framing, &input.pieces);

    let walked: Vec<_> = framing.frames(&stream).map(|frame| frame.map(owned)).collect();
    let lens = walked.iter().flatten().map(|(.., body)| body.len());
    assert!(lens.clone().all(|len| len <= limit));
    let covered: usize = lens.map(|len| framing.header_len() + len).sum();
    assert_eq!(covered == stream.len(), walked.iter().all(|frame| frame.is_ok()));

    assert_eq!(split(framing, &stream, &input.cuts), walked);
});

/// A frame's group, id, spare fields and body.
type Owned = (i32, i32, [Option<i32>; 4], Vec<u8>);

fn owned(frame: Frame) -> Owned {
    (frame.group(), frame.id(), [0, 1, 2, 3].map(|at| frame.spare(at)), frame.body().to_vec())
}

fn join(framing: Framing, pieces: &[Piece]) -> Vec<u8> {
    let mut stream = Vec::new();
    for piece in pieces {
        match *piece {
            Piece::Raw(bytes) => stream.extend(bytes),
            Piece::Frame { len, .. } if stream.len() + len.get() > MAX_STREAM => {}
            Piece::Frame { group, id, len } => {
                // A period that is prime shows bytes that have moved.
                let body = &b"seventeen bytes\0\x01".repeat(len.get() / 17 + 1)[..len.get()];
                write(framing, UnknownFrame::new(group.into(), id, body), &mut stream);
            }
        }
    }
    stream
}

/// A frame is refused whole, or reads back.
fn write(framing: Framing, message: UnknownFrame, stream: &mut Vec<u8>) {
    let start = stream.len();
    let is_written = framing.write(&message, stream).is_ok();
    let bodies: Vec<_> = framing.frames(&stream[start..]).map(|it| it.unwrap().body()).collect();
    assert_eq!(bodies, Vec::from_iter(is_written.then_some(message.body())));
}

fn split(framing: Framing, mut rest: &[u8], cuts: &[Cut]) -> Vec<Result<Owned, FrameError>> {
    let (mut splitter, mut frames, mut lost) = (Splitter::with_framing(framing), Vec::new(), None);
    let mut take = |splitter: &mut Splitter, most: usize| {
        for _ in 0..most {
            let (has_frame, next) = (splitter.has_frame(), splitter.next_frame());
            assert_eq!(has_frame, next.clone().map(|frame| frame.is_some()));
            assert!(lost.is_none() || lost == next.clone().err(), "a lost stream stays lost");
            lost = next.clone().err();
            let Ok(Some(frame)) = next else { break };
            frames.push(Ok(owned(frame)));
        }
    };
    for cut in cuts {
        let mut chunk = rest.split_off(..cut.len.get().min(rest.len())).unwrap();
        if cut.is_read {
            while splitter.read_from(&mut chunk).is_ok_and(|count| count > 0) {}
        } else {
            splitter.push(chunk);
        }
        take(&mut splitter, cut.most_taken.into());
    }
    splitter.push(rest);
    let end = splitter.finish();
    take(&mut splitter, usize::MAX);
    assert_eq!(splitter.finish(), end, "frames that wait do not matter");
    frames.extend(end.err().map(Err));
    frames
}
