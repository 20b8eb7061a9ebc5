//! The books of `:dir :teachpacks`. Their functions are written in Lisp, and parsed on first use.

use std::sync::OnceLock;

use crate::load::prelude::{self, Index};

pub struct Teachpack {
    pub(super) name: &'static str,
    /// Another teachpack that comes with it.
    pub(super) includes: &'static str,
    /// Its functions that we do not have.
    pub(super) lacks: &'static str,
    /// Its events that only run tests or set up a window.
    pub(super) inert: &'static str,
    text: &'static str,
    index: OnceLock<Index>,
}

impl Teachpack {
    const fn new(name: &'static str, includes: &'static str, text: &'static str) -> Teachpack {
        Teachpack { name, includes, lacks: "", inert: "", text, index: OnceLock::new() }
    }

    const fn lacking(mut self, names: &'static str) -> Teachpack {
        self.lacks = names;
        self
    }

    const fn with_inert(mut self, names: &'static str) -> Teachpack {
        self.inert = names;
        self
    }

    pub fn all() -> impl Iterator<Item = &'static Teachpack> {
        TEACHPACKS.iter()
    }

    /// Courses are written where the case of a file's name does not matter.
    pub fn named(name: &str) -> Option<&'static Teachpack> {
        Teachpack::all().find(|it| it.name.eq_ignore_ascii_case(name))
    }

    /// Whether it is made of macros whose real expansions would lose what their author wrote.
    pub fn is_for_tests(&self) -> bool {
        [self.name, self.includes].iter().any(|it| matches!(*it, "doublecheck" | "testing"))
    }

    pub(super) fn index(&self) -> &Index {
        self.index.get_or_init(|| prelude::index(&[self.text]))
    }
}

static TEACHPACKS: [Teachpack; 13] = [
    Teachpack::new("doublecheck", "", "").with_inert("CHECK-PROPERTIES CHECK-PROPERTIES!"),
    Teachpack::new("testing", "", "").with_inert("GENERATE-REPORT GENERATE-REPORT!"),
    // Proof Pad's parts of those two.
    Teachpack::new("defrandom", "doublecheck", ""),
    Teachpack::new("check-expect", "testing", ""),
    Teachpack::new("defstructure", "", ""),
    Teachpack::new("list-utilities", "", include_str!("list-utilities.lisp")),
    Teachpack::new("io-utilities", "list-utilities", include_str!("io-utilities.lisp")).lacking(
        "FILE->STRING STRING-LIST->FILE READ-N-CHARS WRITE-ALL-STRINGS NUM-NONCOMMENTS LOC
         LOC-FROM-FILE-AS-STRING MAP-CHRS->STR",
    ),
    Teachpack::new("binary-io-utilities", "", "")
        .lacking("BINARY-FILE->BYTE-LIST BYTE-LIST->BINARY-FILE READ-N-BYTES BINARY-WRITE"),
    Teachpack::new("avl-rational-keys", "", include_str!("avl-rational-keys.lisp")).lacking(
        "ALTERNATE-OCCURS-IN-TREE? LEFT-HEAVY? RIGHT-HEAVY? OUTSIDE-LEFT-HEAVY? OUTSIDE-RIGHT-HEAVY?
         INSIDE-LEFT-HEAVY? INSIDE-RIGHT-HEAVY? LEFT-ROTATABLE? RIGHT-ROTATABLE? HARD-L-ROTATABLE?
         HARD-R-ROTATABLE? EASY-L EASY-R HARD-L HARD-R ROT-L ROT-R EASY-DELETE SHRINK RAISE-SACRUM
         DELETE-ROOT",
    ),
    Teachpack::new("rand", "", include_str!("rand.lisp")),
    Teachpack::new("audio", "", "").lacking("PLAY-WAV"),
    Teachpack::new("image", "", include_str!("image.lisp")).lacking(
        "MODE? COLOR? IMAGE-COLOR? MAKE-COLOR COLOR-RED COLOR-GREEN COLOR-BLUE IMAGE? CIRCLE RECTANGLE
         TRIANGLE STAR LINE ADD-LINE TEXT OVERLAY OVERLAY/XY IMAGE-WIDTH IMAGE-HEIGHT PINHOLE-X PINHOLE-Y
         MOVE-PINHOLE PUT-PINHOLE IMAGE-INSIDE? FIND-IMAGE IMAGE->COLOR-LIST COLOR-LIST->IMAGE",
    ),
    Teachpack::new("world", "image", include_str!("world.lisp"))
        .lacking("EMPTY-SCENE PLACE-IMAGE PACKET PACKET-P PACKET-WORLD PACKET-MESSAGE")
        .with_inert(
            "BIG-BANG STOP-WHEN UNIVERSE REGISTER ON-REDRAW ON-TICK-EVENT ON-KEY-EVENT ON-MOUSE-EVENT
             ON-RECEIVE-EVENT ON-TICK-EVENT/STATE ON-KEY-EVENT/STATE ON-MOUSE-EVENT/STATE
             ON-RECEIVE-EVENT/STATE",
        ),
];
