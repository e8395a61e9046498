/// Marks a type that returns `In` and takes `Out`, and stores neither.
pub(super) type Messages<In, Out> = core::marker::PhantomData<fn(&Out) -> In>;
