use core::fmt;

/// A message's group and id. Shown as `1001`, or as `2:1001` in group 2.
///
/// It is one word, because storing two halves and then comparing them whole would stall the CPU at
/// each frame.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key(pub(crate) u64);

impl Key {
    #[inline]
    pub(crate) const fn new(group: i32, id: i32) -> Self {
        Self((group as u32 as u64) << 32 | id as u32 as u64)
    }

    #[inline]
    pub(crate) const fn group(self) -> i32 {
        (self.0 >> 32) as i32
    }

    #[inline]
    pub(crate) const fn id(self) -> i32 {
        self.0 as i32
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.group() != 0 {
            write!(f, "{}:", self.group())?;
        }
        write!(f, "{}", self.id())
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
