use std::time::Instant;

use netmsg::EncodeErrorKind;
use netmsg::discovery::{HostList, Layout, MAX_SENT_LEN, Request, Response};

use crate::{HANDSHAKE, LAYOUTS, Room, URI, raw_response, response, room, vectors};

fn random_bytes(rng: &mut fastrand::Rng) -> Vec<u8> {
    let byte = |rng: &mut fastrand::Rng| if rng.bool() { 0 } else { rng.u8(..) };
    (0..rng.usize(..16)).map(|_| byte(rng)).collect()
}

#[test]
fn with_no_layout_the_id_suits_both_generations_of_mirror() {
    let bytes = response(-3);
    assert_eq!(bytes, raw_response(URI.as_bytes(), &[0xFF, 5, 0, 0, 0, 0, 0, 0, 0]));
    assert_eq!(Response::from_bytes(&bytes, Some(Layout::Varint)).unwrap().server_id, -3);
    assert_eq!(Response::from_bytes(&bytes, Some(Layout::Fixed)).unwrap().server_id, 0x05FF);
}

#[test]
fn any_id_and_data_come_back_where_both_ends_name_the_same_layout_or_none() {
    let mut rng = fastrand::Rng::with_seed(1);
    let small_ids = -34_000..34_000;
    let wide_ids = (0..10_000).map(|_| rng.i64(..) >> rng.u32(..64)).collect::<Vec<_>>();
    for id in small_ids.chain(wide_ids) {
        let data = random_bytes(&mut rng);
        let sent = Response::new(HANDSHAKE, URI, id).with_data(&data);
        for layout in LAYOUTS {
            assert_eq!(Response::from_bytes(&sent.to_bytes(layout).unwrap(), layout), Ok(sent));
        }
    }
}

#[test]
fn data_after_an_eight_byte_id_is_found_whichever_layout_it_was() {
    let bytes = raw_response(URI.as_bytes(), &[0xFE, 1, 2, 3, 4, 5, 6, 7, 42]);
    for layout in LAYOUTS {
        assert_eq!(Response::from_bytes(&bytes, layout).unwrap().data, [42]);
    }
}

#[test]
fn data_is_optional_and_may_gain_fields() {
    let stock = Response::new(HANDSHAKE, URI, 1);
    assert_eq!(stock.decode_data::<Room>(), Ok(None));
    let newer = netmsg::to_vec(&(room(2), 99u32)).unwrap();
    assert_eq!(stock.with_data(&newer).decode_data(), Ok(Some(room(2))));
    let error = stock.with_data(&newer[..6]).decode_data::<Room>().unwrap_err();
    assert_eq!(error.path(), "name");
}

#[test]
fn a_request_with_any_data_is_still_a_request() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..50_000 {
        let data = random_bytes(&mut rng);
        match Request::new(HANDSHAKE).with_data(&data).to_bytes() {
            Ok(bytes) => assert!(Request::from_bytes(&bytes).unwrap().data.starts_with(&data)),
            Err(_) => assert!(data.starts_with(&[0, 0, 0xFF]), "{data:?}"),
        }
    }
}

#[test]
fn request_data_that_spells_a_response_is_refused() {
    let error = Request::new(HANDSHAKE).with_data(&response(1)[8..]).to_bytes().unwrap_err();
    assert!(error.to_string().contains("reads as a response"), "{error}");
}

#[test]
fn a_bad_uri_is_refused_with_its_cause_in_both_directions() {
    for (uri, cause) in [
        ("", "scheme"),
        ("myhost:7777", "scheme"),
        ("k p://myhost", "scheme"),
        ("kcp://:7777", "no host"),
        ("kcp://myhost:65536/", "port"),
        ("kcp://myhost:+1/", "port"),
    ] {
        let written = Response::new(HANDSHAKE, uri, 1).to_bytes(None).unwrap_err();
        let read = Response::from_bytes(&raw_response(uri.as_bytes(), &[1]), None).unwrap_err();
        assert!(written.to_string().contains(cause), "{written}");
        assert!(read.to_string().contains(cause), "{read}");
    }
    let error = Response::from_bytes(&raw_response(b"kcp://\xFF/", &[1]), None).unwrap_err();
    assert_eq!(error.to_string(), "uri at byte 8: invalid UTF-8");
}

#[test]
fn no_datagram_is_written_past_the_limit() {
    let data = [1; MAX_SENT_LEN];
    let room_left = MAX_SENT_LEN - response(1).len();
    let with = |len: usize| Response::new(HANDSHAKE, URI, 1).with_data(&data[..len]).to_bytes(None);
    assert_eq!(with(room_left).unwrap().len(), MAX_SENT_LEN);

    let wrapping_uri = format!("{URI}{}", "a".repeat(1 << 16));
    for refused in [
        with(room_left + 1),
        Response::new(HANDSHAKE, &wrapping_uri, 1).to_bytes(None),
        Request::new(HANDSHAKE).with_data(&data).to_bytes(),
    ] {
        assert_eq!(refused.unwrap_err().kind(), EncodeErrorKind::TooLong);
    }
}

#[test]
fn a_damaged_response_is_never_both_listed_and_answered() {
    let mut rng = fastrand::Rng::with_seed(3);
    let (vectors, now) = (vectors::of_kind("response"), Instant::now());
    for _ in 0..20_000 {
        let mut bytes = rng.choice(&vectors).unwrap().bytes.clone();
        let at = rng.usize(8..bytes.len());
        bytes[at] = rng.u8(..);
        bytes.extend(random_bytes(&mut rng));
        bytes.truncate(rng.usize(..2 * bytes.len()));

        let mut list = HostList::new(HANDSHAKE).with_layout(rng.choice(LAYOUTS).unwrap());
        for event in list.receive(&bytes, [10, 0, 0, 1].into(), now) {
            assert!(event.host().uri().contains("://10.0.0.1"), "{event:?}");
            assert!(Request::from_bytes(&bytes).is_err(), "{bytes:?}");
        }
    }
}
