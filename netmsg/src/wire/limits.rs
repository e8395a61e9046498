/// Limits on the nesting, stack and memory of one decoded message.
///
/// The limit on a frame's size is part of its `Framing`.
///
/// ```
/// let limits = netmsg::Limits::new().with_max_depth(8).with_max_memory(1 << 20);
/// let splitter = netmsg::Splitter::new().with_limits(limits);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) max_depth: usize,
    pub(crate) max_stack: usize,
    pub(crate) max_memory: usize,
}

impl Limits {
    /// For bytes that this process wrote, or has checked already.
    pub(crate) const UNLIMITED: Self =
        Self { max_depth: usize::MAX, max_stack: usize::MAX, max_memory: usize::MAX };

    /// How many boxes and collections may nest inside one another. Real messages need far fewer.
    pub const DEFAULT_MAX_DEPTH: usize = 100;

    /// The most stack that nested values may take: half of the smallest usual stack.
    ///
    /// That is 1 MiB, or 512 KiB on Windows and WebAssembly, whose main thread has only 1 MiB.
    /// The limit on depth is not enough alone: a debug build overflows 2 MiB in 100 levels once a
    /// recursive type holds 4 KiB.
    pub const DEFAULT_MAX_STACK: usize =
        if cfg!(any(windows, target_family = "wasm")) { 512 << 10 } else { 1 << 20 };

    /// The most heap memory for one message. It fits a 1 MiB frame that is all empty lists or `None`s,
    /// at up to 64 bytes of memory each.
    pub const DEFAULT_MAX_MEMORY: usize = 64 << 20;

    /// The memory charged for an item that takes no bytes on the wire. This also bounds the time that a
    /// list of such items takes.
    pub const EMPTY_ITEM_COST: usize = 64;

    /// The default limits.
    pub const fn new() -> Self {
        Self {
            max_depth: Self::DEFAULT_MAX_DEPTH,
            max_stack: Self::DEFAULT_MAX_STACK,
            max_memory: Self::DEFAULT_MAX_MEMORY,
        }
    }

    /// Sets how many boxes or collections deep a value may nest.
    #[must_use]
    pub const fn with_max_depth(mut self, levels: usize) -> Self {
        self.max_depth = levels;
        self
    }

    /// Sets how much stack nested values may take.
    #[must_use]
    pub const fn with_max_stack(mut self, bytes: usize) -> Self {
        self.max_stack = bytes;
        self
    }

    /// Sets how much heap memory one decoded message may take.
    #[must_use]
    pub const fn with_max_memory(mut self, bytes: usize) -> Self {
        self.max_memory = bytes;
        self
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}
