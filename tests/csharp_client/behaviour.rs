//! Checks that are written wholly in C#, in programs/Suite.

support::csharp_checks! {
    crate::suite;
    a_close_loses_nothing = "ClosingChecks";
    stalls_and_pauses_cause_no_timeout = "StallChecks";
    each_call_ends_with_its_reply_a_timeout_or_the_disconnection = "CallChecks";
    reconnecting_backs_off_and_starts_clean = "ReconnectChecks";
    urls_and_certificates_are_parsed_or_refused = "ParsingChecks";
    each_tcp_connection_ends_with_its_reason = "SocketChecks";
    websockets_shake_hands_answer_pings_and_tell_their_close_code = "WebSocketChecks";
    tcp_queues_are_bounded_and_make_no_garbage = "BufferChecks";
    the_lan_browser_finds_changes_and_loses_hosts = "LanChecks";
}
