// The functions of NetWebSocket.jslib, as IL2CPP declares the imports of BrowserTransport.cs.

#include <stdint.h>

enum { CONNECTING, FORBIDDEN, UNREACHABLE, OPEN, CLOSED, LOST, GOT_TEXT, OVERFLOWED };

int32_t NetmsgSocketOpen(const uint8_t *url, int32_t length, int32_t max_inbox_bytes);
void NetmsgSocketStandIn(int32_t handle, const uint8_t *ping, int32_t ping_length, const uint8_t *pong, int32_t pong_length,
                         const uint8_t *goodbye, int32_t goodbye_length);
int32_t NetmsgSocketStatus(int32_t handle);
int32_t NetmsgSocketCloseCode(int32_t handle);
int32_t NetmsgSocketUnsent(int32_t handle);
void NetmsgSocketSend(int32_t handle, const uint8_t *bytes, int32_t offset, int32_t count);
int32_t NetmsgSocketReceive(int32_t handle, uint8_t *bytes, int32_t offset, int32_t count);
void NetmsgSocketShutdown(int32_t handle);
void NetmsgSocketRelease(int32_t handle);
