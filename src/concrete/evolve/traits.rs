//! What a run was like: the traits by which it may be new.
//!
//! A trait is a hash. Symbols hash by an index that differs from run to run, so only the equality of
//! traits may matter, and never their order.

use itertools::iproduct;
use rustc_hash::FxHashMap;

use super::grammar::NAMES;
use crate::eval::{Heap, HeapMark, Machine, MachineValue, RunObserver};
use crate::logic::World;

const MAX_CALLS: usize = 1_000;
const MAX_ARGUMENTS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TraitKind {
    /// A way through a function's body, on an input that fails the hypotheses.
    FailingPath,
    /// The same on one that meets them, and about how often it was taken.
    Path,
    /// A path, with the tags of its arguments and its result.
    Tags,
    /// A path, with the paths that made its arguments and its result, or that made theirs. This
    /// tells a chain of events, such as a read after a write.
    Flow,
    /// The top of one part of a result.
    Result,
    /// Two such parts, of the results of two of the conjecture's own calls.
    Outcome,
    /// Where two of those calls of one function differ in their results.
    Difference,
}

const KINDS: usize = TraitKind::Difference as usize + 1;

/// The parts of a result that are told apart, and the depths to which each is read.
const PARTS: usize = 3;
const DEPTHS: [usize; 2] = [1, 4];

/// For each part of a result, and each depth.
type Tops = [[u64; DEPTHS.len()]; PARTS];

/// The traits of one kind that are about the same thing.
#[derive(Clone, Copy)]
pub struct Family {
    pub kind: TraitKind,
    pub number: usize,
}

impl TraitKind {
    fn of(self, function: u32, variant: usize) -> Family {
        let subject = function as usize * PARTS * PARTS * DEPTHS.len() + variant;
        Family { kind: self, number: subject * KINDS + self as usize }
    }
}

/// A call of one of the user's functions.
#[derive(Clone, Copy)]
struct Call {
    function: u32,
    is_outermost: bool,
    /// Where its arguments start, and end.
    arguments: (u32, u32),
    result: MachineValue,
    /// The branches of its own body.
    path: u64,
    /// All branches since the outermost call began.
    history: u64,
}

struct Frame {
    depth: usize,
    /// `None` in a built-in.
    call: Option<usize>,
    /// Those of the caller.
    path: u64,
    maker: u32,
}

#[derive(Default)]
pub struct Watcher {
    /// By address, the number and arity of the user's function that starts there.
    functions: Vec<Option<(u32, u32)>>,
    names: [Option<MachineValue>; NAMES],
    calls: Vec<Call>,
    arguments: Vec<MachineValue>,
    frames: Vec<Frame>,
    path: u64,
    history: u64,
    counts: FxHashMap<u64, u32>,
    /// The heap that held the input.
    given: HeapMark,
    /// For each cons since, the call that made it.
    makers: Vec<u32>,
    /// The innermost call that is running.
    maker: u32,
    /// For each call, its path and those of the calls that made its arguments.
    flows: Vec<u64>,
}

/// Requires that `hash` is no small number, unless it is always the same one.
#[inline]
pub fn mix(hash: u64, more: u64) -> u64 {
    (hash ^ more).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

impl RunObserver for Watcher {
    #[inline]
    fn branch(&mut self, site: usize, taken: bool) {
        self.path = mix(self.path, 2 * site as u64 + u64::from(taken));
    }

    #[inline]
    fn call(&mut self, target: u32, depth: usize, frame: &[MachineValue], heap: &Heap) {
        let is_tail = self.frames.last().is_some_and(|it| it.depth == depth);
        let is_outermost = self.frames.is_empty();
        self.history = if is_outermost { 0 } else { self.history.rotate_left(7) ^ self.path };
        let function = self.functions[target as usize].filter(|_| self.calls.len() < MAX_CALLS);
        if function.is_none() && is_tail {
            return;
        }
        self.makers.resize(self.given.conses_since(heap), self.maker);
        let call = function.map(|(function, arity)| {
            let start = self.arguments.len() as u32;
            self.arguments.extend_from_slice(&frame[..arity as usize]);
            self.calls.push(Call {
                function,
                is_outermost,
                arguments: (start, start + arity),
                result: MachineValue::NIL,
                path: 0,
                history: self.history,
            });
            self.calls.len() - 1
        });
        let path = std::mem::take(&mut self.path);
        self.frames.push(Frame { depth, call, path, maker: self.maker });
        self.maker = call.map_or(self.maker, |it| it as u32);
    }

    #[inline]
    fn result(&mut self, _: u32, depth: usize, value: MachineValue, heap: &Heap) {
        self.makers.resize(self.given.conses_since(heap), self.maker);
        while let Some(frame) = self.frames.pop_if(|it| it.depth > depth) {
            if let Some(call) = frame.call {
                (self.calls[call].result, self.calls[call].path) = (value, self.path);
            }
            (self.path, self.maker) = (frame.path, frame.maker);
        }
    }
}

impl Watcher {
    /// Requires that the machine compiles no more.
    pub fn new(machine: &Machine, world: &World, names: [MachineValue; NAMES]) -> Watcher {
        let mut watcher = Watcher { names: names.map(Some), ..Watcher::default() };
        let mut number = 0;
        for (start, id) in machine.functions() {
            let function = world.function(id);
            let arity = function.formals.len().min(MAX_ARGUMENTS) as u32;
            watcher.functions.resize(start as usize, None);
            watcher.functions.push((!function.built_in).then_some((number, arity)));
            number += u32::from(!function.built_in);
        }
        watcher
    }

    /// Requires that the input is on the heap.
    pub fn begin(&mut self, heap: &Heap) {
        (self.given, self.maker) = (heap.mark(), u32::MAX);
        self.makers.clear();
        self.calls.clear();
        self.arguments.clear();
        self.frames.clear();
    }

    pub fn calls(&self) -> usize {
        self.calls.len()
    }

    /// Tells `note` of each trait of a run whose input failed the hypotheses.
    pub fn failing_traits(&self, mut note: impl FnMut(Family, u64)) {
        for call in &self.calls {
            note(TraitKind::FailingPath.of(call.function, 0), call.path);
        }
    }

    pub fn traits(&mut self, heap: &Heap, mut note: impl FnMut(Family, u64)) {
        self.note_flows(heap, &mut note);
        self.note_paths(heap, &mut note);
        self.note_results(heap, &mut note);
    }

    /// Two outermost calls of one function go in step until they take different branches. What the
    /// second does from then on has families of its own.
    fn note_paths(&mut self, heap: &Heap, note: &mut impl FnMut(Family, u64)) {
        self.counts.clear();
        let (mut like, mut has_parted) = (None::<usize>, false);
        for (at, call) in self.calls.iter().enumerate() {
            if call.is_outermost {
                (like, has_parted) = (self.earlier_like(at), false);
            } else if let Some(other) = like.as_mut().filter(|_| !has_parted) {
                *other += 1;
                has_parted = self.calls[*other].history != call.history;
            }
            let (function, parted) = (call.function, usize::from(has_parted));
            let path = mix(call.path, function.into());
            let count = self.counts.entry(path ^ parted as u64).or_default();
            *count += 1;
            if matches!(*count, 1..=4 | 8) {
                note(TraitKind::Path.of(function, parted), mix(path, (*count).into()));
            }
            let mut tags = mix(path, self.tag(call.result, heap));
            for argument in self.arguments_of(call) {
                tags = mix(tags, self.tag(*argument, heap));
            }
            note(TraitKind::Tags.of(function, parted), tags);
        }
    }

    fn note_flows(&mut self, heap: &Heap, note: &mut impl FnMut(Family, u64)) {
        self.flows.clear();
        for call in &self.calls {
            let (mut flow, mut lineage) = (mix(call.path, 1), mix(call.path, 1));
            let mut reads_a_result = false;
            for argument in self.arguments_of(call) {
                let maker = self.maker_of(*argument);
                reads_a_result |= maker.is_some();
                flow = mix(flow, maker.map_or(0, |it| self.calls[it].path));
                lineage = mix(lineage, *maker.and_then(|it| self.flows.get(it)).unwrap_or(&0));
            }
            self.flows.push(flow);
            if reads_a_result {
                let first = heap.parts(call.result).map_or(call.result, |it| it[0]);
                let origin = self.maker_of(first).map(|it| self.calls[it].path);
                let origin = origin.unwrap_or_else(|| self.tag(first, heap));
                note(TraitKind::Flow.of(call.function, 0), mix(flow, origin));
                note(TraitKind::Flow.of(call.function, 1), lineage);
            }
        }
    }

    fn arguments_of(&self, call: &Call) -> &[MachineValue] {
        &self.arguments[call.arguments.0 as usize..call.arguments.1 as usize]
    }

    fn maker_of(&self, value: MachineValue) -> Option<usize> {
        let maker = *self.makers.get(self.given.conses_until(value)?)? as usize;
        (maker < self.calls.len()).then_some(maker)
    }

    fn note_results(&self, heap: &Heap, note: &mut impl FnMut(Family, u64)) {
        let (mut earlier, mut last) = (None::<Tops>, MachineValue::NIL);
        for (at, &Call { function, is_outermost, result, .. }) in self.calls.iter().enumerate() {
            if is_outermost && let Some(other) = self.earlier_like(at) {
                let mut all = 0;
                self.differences(
                    [self.calls[other].result, result],
                    mix(0, 0),
                    0,
                    heap,
                    &mut |it| {
                        all = mix(mix(all, 0), it);
                        note(TraitKind::Difference.of(function, 0), it)
                    },
                );
                note(TraitKind::Difference.of(function, 1), all);
            }
            let is_new = result.is_cons() && std::mem::replace(&mut last, result) != result;
            if !(is_new || is_outermost && result != MachineValue::T) {
                continue;
            }
            let tops = self.tops(result, heap);
            for (variant, top) in tops.as_flattened().iter().enumerate() {
                note(TraitKind::Result.of(function, variant), *top);
            }
            if is_outermost && let Some(others) = earlier.replace(tops) {
                let pairs = iproduct!(0..PARTS, 0..PARTS, 0..DEPTHS.len());
                for (variant, (a, b, depth)) in pairs.enumerate() {
                    let both = mix(mix(0, others[a][depth]), tops[b][depth]);
                    note(TraitKind::Outcome.of(function, variant), both);
                }
            }
        }
    }

    fn earlier_like(&self, at: usize) -> Option<usize> {
        let function = self.calls[at].function;
        self.calls[..at].iter().position(|it| it.is_outermost && it.function == function)
    }

    /// A tagged list is one part. Another has its first two items, and its rest.
    fn tops(&self, value: MachineValue, heap: &Heap) -> Tops {
        let parts = match heap.parts(value) {
            Some([car, cdr]) if car.is_cons() || car.as_int().is_some() => {
                let [second, rest] = heap.parts(cdr).unwrap_or([cdr, MachineValue::NIL]);
                [car, second, rest]
            }
            _ => [value, MachineValue::NIL, MachineValue::NIL],
        };
        parts.map(|it| DEPTHS.map(|depth| self.top(it, depth, &mut None, heap)))
    }

    /// Names are all alike, and so are large integers.
    #[inline]
    fn class(&self, atom: MachineValue) -> u64 {
        match atom.as_int() {
            Some(n) => (n.clamp(-1, 2) + 1) as u64 * 2 + 1,
            None if atom.is_cons() => 4,
            None if !atom.is_immediate() || self.names.contains(&Some(atom)) => 6,
            None => atom.bits(),
        }
    }

    #[inline]
    fn tag(&self, value: MachineValue, heap: &Heap) -> u64 {
        match heap.parts(value) {
            Some([car, _]) => !self.class(car),
            None => self.class(value),
        }
    }

    /// A part of the input says nothing of the run beyond its tag. An integer only says whether it
    /// is the `last` one again.
    fn top(
        &self,
        value: MachineValue,
        depth: usize,
        last: &mut Option<MachineValue>,
        heap: &Heap,
    ) -> u64 {
        match heap.parts(value) {
            Some(_) if self.given.holds(value) => self.tag(value, heap),
            Some([car, cdr]) if depth > 0 => {
                let first = self.top(car, depth - 1, last, heap);
                mix(mix(0, first), self.top(cdr, depth - 1, last, heap))
            }
            None if value.as_int().is_some() => {
                1 + 2 * u64::from(last.replace(value) == Some(value))
            }
            _ => self.class(value),
        }
    }

    /// `place` hashes the way down, on which the items of a list from the fourth on are alike.
    fn differences(
        &self,
        values: [MachineValue; 2],
        place: u64,
        depth: usize,
        heap: &Heap,
        note: &mut impl FnMut(u64),
    ) {
        let ([mut own, mut other], mut index) = (values, 0);
        while own != other && depth < 4 && index < 64 {
            let here = mix(place, index.min(3));
            let Some((a, b)) = heap.parts(own).zip(heap.parts(other)) else {
                return note(mix(here, u64::from(own.is_cons() || other.is_cons())));
            };
            let beside = if a[1].is_cons() { 0 } else { self.class(a[1]) };
            self.differences([a[0], b[0]], mix(here, beside), depth + 1, heap, note);
            (own, other, index) = (a[1], b[1], index + 1);
        }
    }
}
