// A stand-in for NetWebSocket.jslib, for Mono. It prints each call that has an effect, and echoes what is
// sent. The URL's last digit is the status that the socket ends in, once the echo has been read.

#include <stdio.h>
#include <string.h>

#include "netmsg_socket.h"

static uint8_t echo[1024];
static int32_t written, read_so_far, status_calls, last_status;

int32_t NetmsgSocketOpen(const uint8_t *url, int32_t length, int32_t max_inbox_bytes) {
    setbuf(stdout, NULL);
    printf("open %.*s %d MiB\n", length, (const char *)url, max_inbox_bytes >> 20);
    written = read_so_far = status_calls = 0;
    last_status = url[length - 1] - '0';
    return 7;
}

int32_t NetmsgSocketStatus(int32_t handle) {
    if (status_calls++ == 0) return CONNECTING;
    return last_status < OPEN || (written > 0 && read_so_far == written) ? last_status : OPEN;
}

int32_t NetmsgSocketCloseCode(int32_t handle) { return 1001; }

int32_t NetmsgSocketUnsent(int32_t handle) { return written - read_so_far; }

void NetmsgSocketSend(int32_t handle, const uint8_t *bytes, int32_t offset, int32_t count) {
    printf("send %d\n", count);
    memcpy(echo + written, bytes + offset, count);
    written += count;
}

int32_t NetmsgSocketReceive(int32_t handle, uint8_t *bytes, int32_t offset, int32_t count) {
    if (count > written - read_so_far) count = written - read_so_far;
    memcpy(bytes + offset, echo + read_so_far, count);
    read_so_far += count;
    return count;
}

void NetmsgSocketShutdown(int32_t handle) { printf("shutdown %d\n", handle); }

void NetmsgSocketRelease(int32_t handle) { printf("release %d\n", handle); }
