//! Headers: the presets, other projects', and what they cannot say.

use netmsg::HeaderField::{Group, Id, Len};
use netmsg::HeaderInt::{I32Be, U8, U16Be, U16Le};
use netmsg::prelude::*;
use netmsg::{DecodeErrorKind, EncodeErrorKind, FrameErrorKind, LenCovers, UnknownFrame};

use crate::{PlayerMsg, alice, bytes, framed, only_frame};

const ET: Framing = Framing::new(&[Len(U16Le), Id(U16Le)], LenCovers::Following);
const SKYNET: Framing = Framing::new(&[Len(U16Be)], LenCovers::Body);
const LEAF: Framing = Framing::new(&[Len(U16Be), Id(U16Be)], LenCovers::Following);
const ZINX: Framing = Framing::new(&[Id(I32Be), Len(I32Be)], LenCovers::Body);
const TELEPATHY: Framing = Framing::new(&[Len(I32Be)], LenCovers::Body);
const TINY: Framing = Framing::new(&[Group(U8), Len(U8), Id(U16Be)], LenCovers::Frame);

fn write(
    framing: Framing,
    group: i32,
    id: i32,
    body: &[u8],
) -> Result<Vec<u8>, netmsg::EncodeError> {
    let mut frame = Vec::new();
    framing.write(&UnknownFrame::new(group, id, body), &mut frame).map(|()| frame)
}

#[test]
fn each_header_is_written_and_read() {
    for (framing, group, id, header) in [
        (Framing::ID_LEN, 0, -2, "feffffff 03000000"),
        (Framing::LEN, 0, 0, "03000000"),
        (Framing::LEN_ID, 0, 258, "07000000 02010000"),
        (Framing::LEN_GROUP_ID, -1, 258, "0b000000 ffffffff 02010000"),
        (ET, 0, 0xFF02, "0500 02ff"),
        (SKYNET, 0, 0, "0003"),
        (LEAF, 0, 258, "0005 0102"),
        (ZINX, 0, 258, "00000102 00000003"),
        (TELEPATHY, 0, 0, "00000003"),
        (TINY, 200, 258, "c8 07 0102"),
    ] {
        let expected = bytes(&format!("{header} 616263"));
        assert_eq!(write(framing, group, id, b"abc").unwrap(), expected);
        let frame = only_frame(framing, &expected);
        assert_eq!((frame.group(), frame.id(), frame.body()), (group, id, &b"abc"[..]));
    }
}

#[test]
fn a_length_is_never_cut_down_to_fit() {
    for (framing, most) in
        [(TINY, 251), (LEAF, 65_533), (SKYNET, 65_535), (Framing::ID_LEN, 1 << 20)]
    {
        let frame = write(framing, 0, 1, &vec![0; most]).unwrap();
        assert_eq!(only_frame(framing, &frame).body().len(), most);
        let error = write(framing, 0, 1, &vec![0; most + 1]).unwrap_err();
        assert_eq!(error.kind(), EncodeErrorKind::FrameTooLarge);
        assert_eq!(
            framing.write_body(&vec![0; most + 1], &mut Vec::new()).unwrap_err().kind(),
            error.kind()
        );
    }
}

#[test]
fn codes_that_do_not_fit_are_refused() {
    for (framing, group, id, reason) in [
        (LEAF, 0, 65_536, "id 65536 does not fit the header, which holds 0 to 65535"),
        (LEAF, 0, -1, "id -1 does not fit the header, which holds 0 to 65535"),
        (TINY, 256, 1, "group 256 does not fit the header, which holds 0 to 255"),
        (Framing::ID_LEN, 2, 1, "group 2 needs a header with a group"),
    ] {
        let error = write(framing, group, id, b"").unwrap_err();
        assert_eq!(error.kind(), EncodeErrorKind::IdOutOfRange);
        assert!(error.to_string().ends_with(reason), "{error}");
    }
}

#[test]
fn a_header_with_no_id_decodes_any_one_message() {
    let mut stream = Vec::new();
    Framing::LEN.write(&alice(), &mut stream).unwrap();
    let frame = only_frame(Framing::LEN, &stream);
    assert_eq!((frame.id(), frame.decode()), (0, Ok(alice())));
    assert_eq!(frame.decode::<support::zoo::Zoo>().unwrap_err().kind(), DecodeErrorKind::MissingId);
    assert_eq!(Registry::new().decode(&frame).unwrap_err().kind(), DecodeErrorKind::MissingId);
}

#[test]
fn from_frame_takes_one_whole_frame_with_the_right_id() {
    let (frame, kind) = (alice().to_frame().unwrap(), |bytes: &[u8]| {
        PlayerMsg::from_frame(bytes).unwrap_err().kind()
    });
    for cut in 0..frame.len() {
        assert_eq!(kind(&frame[..cut]), DecodeErrorKind::Truncated);
    }
    assert_eq!(kind(&frame.repeat(2)), DecodeErrorKind::TrailingBytes);
    assert_eq!(kind(&bytes("e9030000 ffffffff")), DecodeErrorKind::BadHeader);
    let error = PlayerMsg::from_frame(&framed(7, "")).unwrap_err();
    assert_eq!((error.id(), &*error.to_string()), (Some(7), "PlayerMsg(1001): the frame has id 7"));
}

#[test]
fn a_datagram_is_walked_in_place_up_to_its_first_fault() {
    let datagram = [framed(1, "aa"), framed(2, ""), bytes("03000000 05000000 bb")].concat();
    let mut frames = Framing::ID_LEN.frames(&datagram);
    assert_eq!(frames.next().unwrap().unwrap().body().as_ptr(), datagram[8..].as_ptr());
    assert_eq!(frames.next().unwrap().unwrap().id(), 2);
    assert_eq!(frames.next().unwrap().unwrap_err().kind(), FrameErrorKind::Truncated);
    assert!(frames.next().is_none());
}

#[test]
fn spare_fields_are_read_by_index_and_written_as_zero() {
    use netmsg::{HeaderField::*, HeaderInt::*, LenCovers};

    let fields =
        [Spare(I32Be), Len(I32Le), Spare(U8), Group(I32Le), Spare(U16Be), Id(I32Le), Spare(I32Le)];
    let framing = Framing::new(&fields, LenCovers::Following);
    let stream = bytes("fffffffe 14000000 80 00000000 0102 07000000 03000000 0102030405");
    let mut splitter = Splitter::with_framing(framing);
    splitter.push(&stream);
    for frame in [splitter.next_frame().unwrap().unwrap(), only_frame(framing, &stream)] {
        let spares = [0, 1, 2, 3, 4, usize::MAX].map(|index| frame.spare(index));
        assert_eq!(spares, [Some(-2), Some(128), Some(258), Some(3), None, None]);
        assert_eq!((frame.group(), frame.id(), frame.body().len()), (0, 7, 5));
    }
    assert_eq!(only_frame(Framing::ID_LEN, &crate::framed(1, "")).spare(0), None);

    let mut written = Vec::new();
    framing.write(&netmsg::UnknownFrame::new(0, 7, [9]), &mut written).unwrap();
    assert_eq!(written, bytes("00000000 10000000 00 00000000 0000 07000000 00000000 09"));

    let five = [fields.as_slice(), &[Spare(U8)]].concat();
    let panic = std::panic::catch_unwind(|| Framing::new(&five, LenCovers::Body)).unwrap_err();
    assert_eq!(panic.downcast_ref::<String>().unwrap(), "a header has four `Spare` fields at most");
}
