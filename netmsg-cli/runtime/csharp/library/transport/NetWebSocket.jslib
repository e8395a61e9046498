// The browser's WebSocket for Unity WebGL. BrowserTransport.cs polls these functions, and nothing calls
// back into C#. The code is ES5 and uses no helper of emscripten's, so that every Unity version links it.

var NetmsgSocketLibrary = {
    $netmsgSockets: {
        // The same numbers as BrowserTransport.Status.
        CONNECTING: 0, FORBIDDEN: 1, UNREACHABLE: 2, OPEN: 3, CLOSED: 4, LOST: 5, GOT_TEXT: 6, OVERFLOWED: 7,
        lastHandle: 0,
        byHandle: {}
    },

    /**
     * Starts to connect, and returns a handle for the other functions.
     * @param {number} url The address of the URL's UTF-8 bytes.
     * @param {number} length
     * @param {number} maxInboxBytes The connection fails if more received bytes than this wait to be read.
     */
    NetmsgSocketOpen: function (url, length, maxInboxBytes) {
        var all = netmsgSockets;
        /** @type {NetmsgSocket} */
        var entry = {
            socket: null, status: all.CONNECTING, closeCode: 0, early: [], earlyBytes: 0, isShutDown: false,
            inbox: [], inboxBytes: 0, nextMessage: 0, inspect: null, leavePage: null
        };
        all.byHandle[++all.lastHandle] = entry;
        /** @type {WebSocket} */
        var socket;
        try {
            socket = new WebSocket(new TextDecoder().decode(HEAPU8.slice(url >>> 0, (url >>> 0) + length)));
        } catch (error) {
            console.error(error);
            entry.status = all.FORBIDDEN;
            return all.lastHandle;
        }
        entry.socket = socket;
        socket.binaryType = "arraybuffer";
        socket.onopen = function () {
            entry.status = all.OPEN;
            entry.early.splice(0).forEach(function (message) { socket.send(message); });
            entry.earlyBytes = 0;
            if (entry.isShutDown) socket.close(1000);
        };
        socket.onmessage = function (event) {
            if (typeof event.data === "string") entry.status = all.GOT_TEXT;
            else if (entry.inboxBytes + event.data.byteLength > maxInboxBytes) entry.status = all.OVERFLOWED;
            if (entry.status !== all.OPEN) {
                socket.close();
            } else if (event.data.byteLength > 0) {
                var message = new Uint8Array(event.data);
                if (entry.inspect) entry.inspect(message);
                entry.inbox.push(message);
                entry.inboxBytes += event.data.byteLength;
            }
        };
        socket.onclose = function (event) {
            entry.closeCode = event.code;
            // The browser reports 1006 when no close message came.
            if (entry.status === all.OPEN) entry.status = event.code === 1006 ? all.LOST : all.CLOSED;
            if (entry.status === all.CONNECTING) entry.status = all.UNREACHABLE;
        };
        return all.lastHandle;
    },

    /**
     * Stands in for the game on a managed connection. It answers pings, since a hidden tab runs no Update, and says
     * goodbye when the page is left. The arguments are samples of those frames, whose fields are all 0.
     * @param {number} handle
     * @param {number} ping
     * @param {number} pingLength
     * @param {number} pong
     * @param {number} pongLength
     * @param {number} goodbye
     * @param {number} goodbyeLength
     */
    NetmsgSocketStandIn: function (handle, ping, pingLength, pong, pongLength, goodbye, goodbyeLength) {
        var entry = netmsgSockets.byHandle[handle];
        var socket = entry.socket;
        // A ping ends with a position, a stamp and a round trip. A pong repeats the first two.
        var PING_FIELDS = 16, PONG_FIELDS = 12, STAMP_AT = 8;
        var pingStart = HEAPU8.slice(ping >>> 0, (ping >>> 0) + pingLength - PING_FIELDS);
        var answer = HEAPU8.slice(pong >>> 0, (pong >>> 0) + pongLength);
        var farewell = HEAPU8.slice(goodbye >>> 0, (goodbye >>> 0) + goodbyeLength);
        // The server sends each ping as a message of its own.
        entry.inspect = function (message) {
            if (message.length !== pingLength || pingStart.some(function (byte, at) { return message[at] !== byte; })) return;
            var fields = message.subarray(pingStart.length, pingStart.length + PONG_FIELDS);
            answer.set(fields, pongLength - PONG_FIELDS);
            if (socket && socket.readyState === WebSocket.OPEN) socket.send(answer.slice());
            // The game answers too, but later. Without the stamp, its answer is not taken for a round trip.
            fields.fill(0, STAMP_AT);
        };
        entry.leavePage = function (event) {
            if (!event.persisted && socket && socket.readyState === WebSocket.OPEN) socket.send(farewell);
        };
        if (typeof addEventListener === "function") addEventListener("pagehide", entry.leavePage);
    },

    /** @param {number} handle */
    NetmsgSocketStatus: function (handle) {
        return netmsgSockets.byHandle[handle].status;
    },

    /**
     * Returns the code in the server's close message, once the status is CLOSED.
     * @param {number} handle
     */
    NetmsgSocketCloseCode: function (handle) {
        return netmsgSockets.byHandle[handle].closeCode;
    },

    /**
     * Returns the bytes that were sent and have not left the browser.
     * @param {number} handle
     */
    NetmsgSocketUnsent: function (handle) {
        var entry = netmsgSockets.byHandle[handle];
        return entry.earlyBytes + (entry.socket ? entry.socket.bufferedAmount : 0);
    },

    /**
     * Sends one binary message. Before the socket is open, the message waits here.
     * @param {number} handle
     * @param {number} bytes
     * @param {number} offset
     * @param {number} count
     */
    NetmsgSocketSend: function (handle, bytes, offset, count) {
        var entry = netmsgSockets.byHandle[handle];
        // Addresses above 2 GiB arrive as negative numbers.
        var start = (bytes >>> 0) + offset;
        var message = HEAPU8.slice(start, start + count);
        if (entry.status === netmsgSockets.CONNECTING) {
            entry.early.push(message);
            entry.earlyBytes += count;
        } else if (entry.socket && entry.socket.readyState === WebSocket.OPEN) {
            entry.socket.send(message);
        }
    },

    /**
     * Copies up to `count` received bytes, from any number of messages, and returns how many.
     * @param {number} handle
     * @param {number} bytes
     * @param {number} offset
     * @param {number} count
     */
    NetmsgSocketReceive: function (handle, bytes, offset, count) {
        var entry = netmsgSockets.byHandle[handle];
        var copied = 0;
        while (copied < count && entry.nextMessage < entry.inbox.length) {
            var message = entry.inbox[entry.nextMessage];
            var part = message.subarray(0, count - copied);
            HEAPU8.set(part, (bytes >>> 0) + offset + copied);
            copied += part.length;
            if (part.length === message.length) entry.nextMessage++;
            else entry.inbox[entry.nextMessage] = message.subarray(part.length);
        }
        // Removing messages only when half have been read keeps the total cost linear.
        if (2 * entry.nextMessage >= entry.inbox.length) {
            entry.inbox.splice(0, entry.nextMessage);
            entry.nextMessage = 0;
        }
        entry.inboxBytes -= copied;
        return copied;
    },

    /**
     * Closes the socket after all that was sent. The browser completes this even if the handle is released.
     * @param {number} handle
     */
    NetmsgSocketShutdown: function (handle) {
        var entry = netmsgSockets.byHandle[handle];
        entry.isShutDown = true;
        if (entry.socket && entry.status === netmsgSockets.OPEN) entry.socket.close(1000);
    },

    /**
     * Frees the handle, and closes the socket unless it is closing already.
     * @param {number} handle
     */
    NetmsgSocketRelease: function (handle) {
        var entry = netmsgSockets.byHandle[handle];
        delete netmsgSockets.byHandle[handle];
        if (entry.leavePage && typeof removeEventListener === "function") removeEventListener("pagehide", entry.leavePage);
        if (!entry.socket) return;
        entry.socket.onmessage = null;
        if (!entry.isShutDown) entry.socket.close();
    }
};

autoAddDeps(NetmsgSocketLibrary, "$netmsgSockets");
mergeInto(LibraryManager.library, NetmsgSocketLibrary);
