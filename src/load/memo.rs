//! A value that is worked out when it is first needed, and may be forgotten again.

use std::cell::RefCell;

pub struct Memo<T>(RefCell<Option<T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Memo(RefCell::new(None))
    }
}

impl<T: Clone> Memo<T> {
    pub fn get(&self) -> Option<T> {
        self.0.borrow().clone()
    }

    pub fn get_or_init(&self, work_out: impl FnOnce() -> T) -> T {
        self.get().unwrap_or_else(|| {
            let value = work_out();
            self.0.borrow_mut().insert(value).clone()
        })
    }

    pub fn forget(&self) {
        self.0.take();
    }
}
