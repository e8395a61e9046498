"""A WebTransport client that is written from docs/wire-format.md. It prints what arrives, and how.

Usage: aioquic_client.py PORT GREETING_IN_HEX. The variable CHAIN holds the certificate to trust.
"""

import asyncio
import os
import struct
import sys
from collections.abc import Iterator

from aioquic.asyncio.client import connect
from aioquic.asyncio.protocol import QuicConnectionProtocol
from aioquic.h3.connection import H3_ALPN, H3Connection
from aioquic.h3.events import DatagramReceived, HeadersReceived
from aioquic.quic.configuration import QuicConfiguration
from aioquic.quic.events import QuicEvent, StreamDataReceived

CONTROL, ITEM, ASK = 2**31 - 1, 2, 3
WELCOME, PING, PONG, GOODBYE, TABLE, WHOLE, NUMBERED, ACKNOWLEDGEMENT, UNRELIABLE = 3, 4, 5, 6, 7, 8, 10, 11, 12
SLOT_OF_LATEST = 2


def frame(message_id: int, layout: str, *fields: int | bytes) -> bytes:
    body = struct.pack("<" + layout, *fields)
    return struct.pack("<ii", message_id, len(body)) + body


def take_frames(buffer: bytearray) -> Iterator[tuple[int, bytes]]:
    while len(buffer) >= 8:
        message_id, length = struct.unpack_from("<ii", buffer)
        if len(buffer) < 8 + length:
            return
        body = bytes(buffer[8 : 8 + length])
        del buffer[: 8 + length]
        yield message_id, body


class Client(QuicConnectionProtocol):
    def prepare(self) -> None:
        self.http = H3Connection(self._quic, enable_webtransport=True)
        self.accepted = asyncio.Event()
        self.arrivals: asyncio.Queue[str] = asyncio.Queue()
        self.stream = -1
        self.input = bytearray()
        self.message_number = 0
        self.last_to_acknowledge = 3
        self.seen: set[int] = set()

    async def open(self, port: int) -> None:
        self.session = self._quic.get_next_available_stream_id()
        request = {
            ":method": "CONNECT",
            ":protocol": "webtransport",
            ":scheme": "https",
            ":authority": f"127.0.0.1:{port}",
            ":path": "/",
            "origin": "https://game.example",
        }
        self.http.send_headers(self.session, [(name.encode(), value.encode()) for name, value in request.items()])
        self.transmit()
        await self.accepted.wait()
        self.stream = self.http.create_webtransport_stream(self.session)

    def send(self, data: bytes) -> None:
        self._quic.send_stream_data(self.stream, data)
        self.transmit()

    def send_datagram(self, data: bytes) -> None:
        self.http.send_datagram(self.session, data)
        self.transmit()

    def quic_event_received(self, event: QuicEvent) -> None:
        if not hasattr(self, "http"):
            self.prepare()
        if isinstance(event, StreamDataReceived) and event.stream_id == self.stream:
            self.input += event.data
            self.read("stream", self.input)
            return
        for http_event in self.http.handle_event(event):
            if isinstance(http_event, HeadersReceived) and (b":status", b"200") in http_event.headers:
                self.accepted.set()
            elif isinstance(http_event, DatagramReceived):
                self.read("datagram", bytearray(http_event.data))

    def read(self, way: str, buffer: bytearray) -> None:
        for message_id, body in take_frames(buffer):
            if message_id == ITEM:
                self.arrivals.put_nowait(f"{way}: item {body[0]}, as number {self.message_number}")
            elif body[0] == UNRELIABLE:
                self.message_number = struct.unpack_from("<I", body, 1)[0]
            elif body[0] == PING:
                self.send(frame(CONTROL, "B12s", PONG, body[1:13]))
            elif body[0] == NUMBERED:
                self.read_state(way, body)
            elif body[0] in (WELCOME, TABLE, GOODBYE):
                self.arrivals.put_nowait(f"{way}: " + {WELCOME: "welcome", TABLE: "table", GOODBYE: "goodbye"}[body[0]])

    def read_state(self, way: str, body: bytes) -> None:
        number, back, kind = struct.unpack_from("<IBB", body, 1)
        if number <= self.last_to_acknowledge:
            self.send_datagram(frame(CONTROL, "BII", ACKNOWLEDGEMENT, SLOT_OF_LATEST, number))
            # On a busy machine the acknowledgement may be late, and the state then comes again.
            if number in self.seen:
                return
        self.seen.add(number)
        self.arrivals.put_nowait(f"{way}: {'whole' if kind == WHOLE else 'changes'} {number}, back {back}")

    async def show(self, count: int) -> None:
        for _ in range(count):
            print(await self.arrivals.get())


async def play(port: int, greeting: bytearray) -> None:
    settings = QuicConfiguration(alpn_protocols=H3_ALPN, max_datagram_frame_size=65536)
    settings.load_verify_locations(cadata=os.environ["CHAIN"].encode())
    async with connect("127.0.0.1", port, configuration=settings, create_protocol=Client) as client:
        assert isinstance(client, Client)
        await client.open(port)
        greeting[10] |= 2
        client.send(bytes(greeting))
        assert await client.arrivals.get() == "stream: welcome"

        for number, arrivals in enumerate([2, 1, 1, 2, 2]):
            client.send(frame(ASK, "II", 0, number))
            await client.show(arrivals)

        # A message that comes twice, or after a later one, is dropped.
        for number in (2, 2, 1, 3):
            client.send_datagram(frame(CONTROL, "BI", UNRELIABLE, number) + frame(ITEM, "Ii", number, 0))
        await client.show(2)

        client.send(frame(CONTROL, "BBB", GOODBYE, 0, 0))
        assert await client.arrivals.get() == "stream: goodbye"


asyncio.run(play(int(sys.argv[1]), bytearray.fromhex(sys.argv[2])))
