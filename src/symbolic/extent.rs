//! How much of the space of inputs one problem holds, and which of its limits were felt.
//!
//! A tactic solves one extent in each round:
//!
//! | tactic | each round |
//! | --- | --- |
//! | deepen | lets recursive shapes repeat more often, with narrow integers |
//! | widen | gives bounded integers their whole range and others ever more bits; every other round has symbolic ratios |
//! | lengthen | gives lists one exact length |
//! | words | as widen and lengthen together, in a few long steps; ratios are binary fractions |
//! | cover | takes the next scope exactly |
//!
//! Only a limit that was felt grows, and each variable's share of the problem grows by about half.

/// Which atoms stand at the leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    /// Exactly those of a [`crate::shape::Scope`].
    Scope,
    /// Few and cheap ones: every range of integers is cut to the bit width.
    Narrow,
    /// A range that the hypotheses bound is whole.
    Wide,
    /// As `Wide`, with symbolic ratios and complex numbers.
    Rich,
    /// As `Wide`, with ratios whose denominators are powers of two.
    Binary,
}

#[derive(Clone, Debug)]
pub struct InputExtent {
    /// For each variable, how often a recursive shape may repeat, if that is limited.
    pub depths: Option<Vec<usize>>,
    /// Whether a variable that is a list has exactly the length that its depth allows. Then all that
    /// depends only on lengths and positions is constant.
    pub fills_lists: bool,
    /// For each variable, the most conses. Every variable needs this or a depth.
    pub conses: Vec<Option<usize>>,
    /// The most conses in all variables together.
    pub total_conses: Option<usize>,
    pub bitwidth: u32,
    pub palette: Palette,
    /// How many steps a recursion may take that does not descend into an argument.
    pub unrolling: u32,
    /// How far a shift to the left may go beyond its least distance.
    pub longest_shift: usize,
    /// Whether a function may be taken to obey a law that it was only tested for.
    pub may_guess: bool,
    /// Problems that differ only in this are searched differently.
    pub attempt: u64,
}

impl InputExtent {
    pub const FIRST_UNROLLING: u32 = 6;
    pub const MAX_UNROLLING: u32 = 5_000;
    pub const SHORT_SHIFT: usize = 160;
    pub const ANY_SHIFT: usize = 10_000;

    /// With the first limits, and none on depth.
    pub fn new(conses: Vec<Option<usize>>, bitwidth: u32, palette: Palette) -> InputExtent {
        InputExtent {
            depths: None,
            fills_lists: false,
            conses,
            total_conses: None,
            bitwidth,
            palette,
            unrolling: InputExtent::FIRST_UNROLLING,
            longest_shift: InputExtent::SHORT_SHIFT,
            may_guess: false,
            attempt: 0,
        }
    }

    /// Lets runs go further where they were cut. Whether any limit could grow.
    pub fn extend_runs(&mut self, cuts: &Cuts, unrolling: u32) -> bool {
        let before = (self.unrolling, self.longest_shift);
        if cuts.unrolling {
            self.unrolling = self.unrolling.max(unrolling).min(InputExtent::MAX_UNROLLING);
        }
        if cuts.shifts {
            self.longest_shift = (4 * self.longest_shift).min(InputExtent::ANY_SHIFT);
        }
        before != (self.unrolling, self.longest_shift)
    }
}

/// Where the verdict reached the edge of an [`InputExtent`].
#[derive(Clone, Debug, Default)]
pub struct Cuts {
    /// For each variable, whether a part was opened that could have been larger.
    pub size: Vec<bool>,
    /// For each variable, how many of its parts were opened.
    pub opened: Vec<usize>,
    /// Whether a part was opened that lacks some atom which the hypotheses allow.
    pub atoms_left_out: bool,
    pub unrolling: bool,
    pub shifts: bool,
    /// Whether such a law was used. Then the problem can only find.
    pub has_guessed: bool,
}

impl Cuts {
    /// Whether the problem's inputs stand for all objects.
    pub fn leave_inputs_whole(&self) -> bool {
        !(self.size.contains(&true) || self.atoms_left_out)
    }

    /// Whether a larger extent would give the same problem.
    pub fn are_none(&self) -> bool {
        self.leave_inputs_whole() && !self.unrolling && !self.shifts
    }
}
