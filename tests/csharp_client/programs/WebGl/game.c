// Calls NetWebSocket.jslib from WebAssembly, as a Unity WebGL build would. The page's query string
// lists the URLs. It stores a line for each in `globalThis.result`, which webgl.rs checks.

#include <emscripten.h>
#include <stdio.h>
#include <string.h>

#include "netmsg_socket.h"

enum { HEADER = 8, TEXT_ID = 6, EXACT_ID = 8, ROOMY = 1 << 20 };

static const char *STATUS_NAMES[] = {"connecting", "forbidden", "unreachable", "open", "closed", "lost", "text", "overflowed"};

static void report(const char *text) {
    EM_ASM({ globalThis.words = (globalThis.words || []).concat(UTF8ToString($0)); }, text);
}

static int32_t open_url(const char *name, int32_t max_inbox_bytes) {
    char script[100];
    snprintf(script, sizeof script, "new URLSearchParams(location.search).get('%s')", name);
    const char *url = emscripten_run_script_string(script);
    return NetmsgSocketOpen((const uint8_t *)url, strlen(url), max_inbox_bytes);
}

// The frame starts one byte into its array, to exercise the offset.
static void send_frame(int32_t socket, uint8_t id, const void *body, uint8_t length) {
    uint8_t bytes[1 + HEADER + 255] = {[1] = id, [5] = length};
    memcpy(bytes + 1 + HEADER, body, length);
    NetmsgSocketSend(socket, bytes, 1, HEADER + length);
}

static void say(int32_t socket, const char *text) { send_frame(socket, TEXT_ID, text, strlen(text)); }

// Returns false if the socket ends first.
static int read_exactly(int32_t socket, uint8_t *bytes, int32_t count) {
    for (int32_t done = 0; done < count;) {
        int32_t received = NetmsgSocketReceive(socket, bytes, done, count - done);
        int32_t status = NetmsgSocketStatus(socket);
        if (received == 0 && status != CONNECTING && status != OPEN) return 0;
        if (received == 0) emscripten_sleep(5);
        done += received;
    }
    return 1;
}

// Reports the next frame: its text, or its id. Returns false if the socket ends first.
static int hear(int32_t socket) {
    uint8_t header[HEADER];
    char body[256] = "";
    if (!read_exactly(socket, header, HEADER) || !read_exactly(socket, (uint8_t *)body, header[4])) return 0;
    if (header[0] != TEXT_ID) snprintf(body, sizeof body, "id %d", header[0]);
    report(body);
    return 1;
}

static void hear_to_the_end(int32_t socket) {
    while (hear(socket)) {}
    report(STATUS_NAMES[NetmsgSocketStatus(socket)]);
    char code[20];
    snprintf(code, sizeof code, "code %d", NetmsgSocketCloseCode(socket));
    if (NetmsgSocketStatus(socket) == CLOSED) report(code);
    NetmsgSocketRelease(socket);
}

// Sends 3,000 messages and lets go of the socket at once, as Disconnect does.
static void count_and_leave(int32_t socket) {
    for (uint16_t value = 0; value < 3000; value++) send_frame(socket, EXACT_ID, &value, sizeof value);
    report(NetmsgSocketUnsent(socket) == 30000 ? "unsent" : "wrong count of unsent bytes");
    NetmsgSocketShutdown(socket);
    NetmsgSocketRelease(socket);
}

static void play(const char *name) {
    int32_t watcher = open_url(name, ROOMY);
    say(watcher, "watch");
    hear(watcher);

    // One player leaves while it is still connecting, and one after it has been heard.
    count_and_leave(open_url(name, ROOMY));
    hear(watcher);
    int32_t player = open_url(name, ROOMY);
    say(player, "你好");
    hear(player);
    count_and_leave(player);
    hear(watcher);

    say(watcher, "kick");
    hear_to_the_end(watcher);
}

int main(void) {
    play("ws");
    play("wss");

    int32_t foreign = open_url("foreign", ROOMY);
    say(foreign, "x");
    say(foreign, "yz");
    hear_to_the_end(foreign);

    int32_t cramped = open_url("ws", HEADER);
    say(cramped, "too long");
    hear_to_the_end(cramped);
    hear_to_the_end(open_url("untrusted", ROOMY));
    hear_to_the_end(open_url("malformed", ROOMY));
    EM_ASM({ globalThis.result = globalThis.words.join(", "); });
}
