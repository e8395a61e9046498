//! Checks that are written in C#, in programs/Suite. Each runs on Mono, and all on .NET.

support::csharp_checks! {
    crate::suite;
    messages_keep_the_meanings_of_base_msg = "MessageChecks";
    errors_name_the_field_and_limits_hold = "RefusalChecks";
    new_encodings_and_types_read_and_refuse_as_documented = "EncodingChecks";
    copies_are_deep_and_make_no_garbage_once_warm = "CopyChecks";
    the_splitter_and_the_sets_cut_and_dispatch = "FrameChecks";
}
