//! The machine's inner loop.

use super::code::{Address, Op, Register};
use super::memo::LOOKUP_FUEL;
use super::native::{apply_native, on_words, test_words};
use super::primitive::{apply_primitive, cost};
use super::probe::RunObserver;
use super::{Heap, HeapMark, Machine, MachineValue, Stuck, ValueView};
use crate::lisp::{Object, Packages};
use crate::logic::{Meaning, Native, Primitive};

pub const FUEL_PER_UNIT: u64 = 8;

/// Fuel between two looks at the meter, the heap's size and the stack's.
const FUEL_PER_SLICE: i64 = 4096;

/// 128 MB of registers.
const MAX_STACK: usize = 16 << 20;

/// The state of one run.
#[derive(Default)]
pub struct Thread {
    pub next: Address,
    base: usize,
    registers: Vec<MachineValue>,
    /// Where each caller goes on, and its base.
    callers: Vec<(Address, u32)>,
    pub fuel: i64,
}

/// A suspended run, to be resumed any number of times.
#[derive(Default)]
pub struct Snapshot {
    thread: Thread,
    mark: HeapMark,
}

impl Snapshot {
    /// The words that saving or restoring it copies.
    pub fn words(&self) -> usize {
        self.thread.registers.len() + self.thread.callers.len()
    }
}

impl Thread {
    pub fn register(&self, register: Register) -> MachineValue {
        self.registers[self.base + register as usize]
    }

    pub fn set_register(&mut self, register: Register, value: MachineValue) {
        self.registers[self.base + register as usize] = value;
    }

    fn copy_from(&mut self, other: &Thread, live: usize) {
        (self.next, self.base, self.fuel) = (other.next, other.base, other.fuel);
        self.callers.clone_from(&other.callers);
        self.registers.clear();
        self.registers.extend_from_slice(&other.registers[..live.min(other.registers.len())]);
    }

    pub fn reset(&mut self, entry: Address, arguments: &[MachineValue], fuel: u64) {
        (self.next, self.base, self.fuel) = (entry, 0, i64::try_from(fuel).unwrap_or(i64::MAX));
        self.callers.clear();
        self.registers.resize(self.registers.len().max(arguments.len()), MachineValue::NIL);
        self.registers[..arguments.len()].copy_from_slice(arguments);
    }
}

impl Machine {
    /// Runs to a value, which is no hole. After [`Stuck::Demands`], fill the hole and call again.
    pub fn resume(&mut self) -> Result<MachineValue, Stuck> {
        self.resume_watched(&mut ())
    }

    /// Overwrites `snapshot` with the live part of the run.
    pub fn save(&self, snapshot: &mut Snapshot) {
        snapshot.thread.copy_from(&self.thread, self.thread.base + self.code.frame_size);
        snapshot.mark = self.heap.mark();
    }

    /// Also frees what was made since. Older holes stay as they are now.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.thread.copy_from(&snapshot.thread, usize::MAX);
        self.heap.release(snapshot.mark);
    }

    pub fn resume_watched(
        &mut self,
        observer: &mut impl RunObserver,
    ) -> Result<MachineValue, Stuck> {
        loop {
            let before = self.thread.fuel;
            let outcome = self.run_slice(observer);
            self.meter.spend(1 + (before - self.thread.fuel) as u64 / FUEL_PER_UNIT)?;
            match outcome {
                Ok(Some(value)) => return Ok(value),
                Ok(None) if self.thread.fuel > 0 && self.thread.base < MAX_STACK => {
                    if self.heap.is_full() {
                        return Err(Stuck::TooLarge);
                    }
                }
                Ok(None) | Err(Stuck::OutOfFuel(_)) => return Err(self.out_of_fuel()),
                Err(Stuck::Undefined(id)) => match self.world.clone().function(id).meaning.get() {
                    Some(Meaning::Sought(bound, condition)) => self.seek(id, bound, condition)?,
                    _ => return Err(Stuck::Undefined(id)),
                },
                Err(stuck) => return Err(stuck),
            }
        }
    }

    /// Blames the user's function that fills most of the top of the stack.
    fn out_of_fuel(&self) -> Stuck {
        let callers = self.thread.callers.iter().rev().take(64).map(|(address, _)| *address - 1);
        let addresses = std::iter::once(self.thread.next).chain(callers);
        let running: Vec<_> = addresses.filter_map(|address| self.code.owner(address)).collect();
        let blame = |id: &_| {
            (
                !self.world.function(*id).built_in,
                running.iter().filter(|other| *other == id).count(),
            )
        };
        Stuck::OutOfFuel(running.iter().copied().max_by_key(blame))
    }

    /// `None` if the slice of fuel ran out first. An instruction that fails has had no effect.
    fn run_slice(
        &mut self,
        observer: &mut impl RunObserver,
    ) -> Result<Option<MachineValue>, Stuck> {
        let Machine { heap, world, code, thread, .. } = self;
        let Thread { registers, callers, .. } = thread;
        let (mut next, mut base, mut fuel) = (thread.next as usize, thread.base, thread.fuel);
        let (ops, memos, frame_size, pause_at) =
            (&code.ops[..], &mut code.memos, code.frame_size, (fuel - FUEL_PER_SLICE).max(0));
        if registers.len() < base + frame_size {
            registers.resize(base + frame_size, MachineValue::NIL);
        }
        let outcome = loop {
            macro_rules! at {
                ($register:expr) => {
                    registers[base + $register as usize]
                };
            }
            macro_rules! attempt {
                ($result:expr) => {
                    match $result {
                        Ok(value) => value,
                        Err(stuck) => break Err(stuck),
                    }
                };
            }
            // The register's value, with a hole replaced by what fills it.
            macro_rules! known {
                ($register:expr) => {{
                    let value = at!($register);
                    if value.is_hole() { attempt!(heap.resolve(value)) } else { value }
                }};
            }
            macro_rules! general {
                ($primitive:expr, $a:expr, $b:expr) => {{
                    let (value, cost) =
                        attempt!(general($primitive, $a, $b, heap, &world.packages));
                    fuel -= cost;
                    value
                }};
            }
            macro_rules! arithmetic {
                ($primitive:expr, $checked:path, $a:expr, $b:expr) => {{
                    let (a, b) = ($a, $b);
                    match a
                        .as_int()
                        .zip(b.as_int())
                        .and_then(|(a, b)| MachineValue::int($checked(a, b)?))
                    {
                        Some(value) => value,
                        None => general!($primitive, a, b),
                    }
                }};
            }
            macro_rules! less {
                ($a:expr, $b:expr) => {{
                    let (a, b) = ($a, $b);
                    observer.comparison(next, a, b);
                    match a.as_int().zip(b.as_int()) {
                        Some((a, b)) => a < b,
                        None => general!(Primitive::Less, a, b) != MachineValue::NIL,
                    }
                }};
            }
            macro_rules! jump_if {
                ($test:expr, $when:expr, $target:expr) => {{
                    let taken = ($test) == $when;
                    observer.branch(next, taken);
                    if taken {
                        next = $target as usize;
                        continue;
                    }
                }};
            }
            macro_rules! enter {
                ($target:expr) => {{
                    observer.call($target, callers.len(), &registers[base..], heap);
                    next = $target as usize;
                    fuel -= 1;
                    if fuel <= pause_at {
                        break Ok(None);
                    }
                    continue;
                }};
            }
            match ops[next] {
                Op::Constant { to, value } => at!(to) = value,
                Op::Move { to, from } => at!(to) = at!(from),
                Op::Car { to, a } => {
                    at!(to) =
                        known!(a).as_cons().map_or(MachineValue::NIL, |cell| heap.cells[cell][0]);
                }
                Op::Cdr { to, a } => {
                    at!(to) =
                        known!(a).as_cons().map_or(MachineValue::NIL, |cell| heap.cells[cell][1]);
                }
                Op::Path { to, a, steps } => at!(to) = attempt!(heap.follow(at!(a), steps)),
                Op::Cons { to, a, b } => at!(to) = heap.cons(at!(a), at!(b)),
                Op::Add { to, a, b } => {
                    at!(to) = arithmetic!(Primitive::Add, i64::checked_add, at!(a), at!(b));
                }
                Op::AddSmall { to, a, addend } => {
                    at!(to) = arithmetic!(Primitive::Add, i64::checked_add, at!(a), small(addend));
                }
                Op::Multiply { to, a, b } => {
                    at!(to) = arithmetic!(Primitive::Multiply, i64::checked_mul, at!(a), at!(b));
                }
                Op::Negate { to, a } => {
                    at!(to) = arithmetic!(Primitive::Multiply, i64::checked_mul, at!(a), small(-1));
                }
                Op::Primitive { primitive, to, a, b } => {
                    at!(to) = general!(primitive, at!(a), at!(b))
                }
                Op::Native { native, at } => {
                    let (a, b) = (known!(at), known!(at + native.arity() as u32 - 1));
                    observer.native(native, a, b);
                    if let Some((value, cost)) = attempt!(direct(native, a, b, heap)) {
                        at!(at) = value;
                        fuel -= cost;
                        next += 1;
                    }
                }
                Op::Order { at } => {
                    if let Some(holds) = is_ordered(at!(at), at!(at + 1), heap) {
                        at!(at) = MachineValue::boolean(holds);
                        (fuel, next) = (fuel - 2, next + 1);
                    }
                }
                Op::Walk { walk, at } => {
                    if !observer.watches_walks()
                        && let Some((value, cost)) =
                            walk.apply(&registers[base + at as usize..], heap)
                    {
                        at!(at) = value;
                        (fuel, next) = (fuel - cost, next + 1);
                    }
                }
                Op::Recall { table, at, count } if memos[table as usize].is_in_use() => {
                    fuel -= LOOKUP_FUEL;
                    let arguments = &registers[base + at as usize..][..count as usize];
                    match memos[table as usize].recall(arguments, heap) {
                        Some(value) => (at!(at + count + 1), next) = (value, next + 2),
                        None => {
                            at!(at + count) = MachineValue::int(fuel).unwrap_or(MachineValue::NIL)
                        }
                    }
                }
                Op::Remember { table, at, count } if memos[table as usize].is_in_use() => {
                    let spent = at!(at + count).as_int().map_or(0, |before| before - fuel);
                    let arguments = &registers[base + at as usize..][..count as usize];
                    memos[table as usize].remember(arguments, at!(at + count + 1), spent, heap);
                }
                Op::Recall { .. } | Op::Remember { .. } => {}
                Op::Jump { target } => {
                    next = target as usize;
                    continue;
                }
                Op::JumpIfNil { when, a, target } => {
                    jump_if!(known!(a) == MachineValue::NIL, when, target)
                }
                Op::JumpIfCons { when, a, target } => {
                    jump_if!(known!(a).as_cons().is_some(), when, target);
                }
                Op::JumpIfType { when, recogniser, a, target } => {
                    jump_if!(has_type(recogniser, known!(a), heap, &world.packages), when, target);
                }
                Op::JumpIfEqual { when, a, b, target } => {
                    let (a, b) = (at!(a), at!(b));
                    observer.comparison(next, a, b);
                    let equal = if a.is_immediate() && b.is_immediate() {
                        a == b
                    } else if a.is_immediate() || b.is_immediate() {
                        attempt!(heap.resolve(a)) == attempt!(heap.resolve(b))
                    } else {
                        let mut left = fuel;
                        let equal = heap.equal(a, b, &mut left);
                        fuel = left;
                        attempt!(equal)
                    };
                    jump_if!(equal, when, target);
                }
                Op::JumpIfIs { when, a, constant, target } => {
                    let constant = MachineValue::from_short(constant);
                    observer.comparison(next, at!(a), constant);
                    jump_if!(known!(a) == constant, when, target);
                }
                Op::JumpIfLess { when, a, b, target } => {
                    jump_if!(less!(at!(a), at!(b)), when, target)
                }
                Op::JumpIfBelow { when, a, bound, target } => {
                    jump_if!(less!(at!(a), small(bound)), when, target);
                }
                Op::JumpIfAbove { when, a, bound, target } => {
                    jump_if!(less!(small(bound), at!(a)), when, target);
                }
                Op::Call { at, target } => {
                    callers.push((next as Address + 1, base as u32));
                    base += at as usize;
                    if registers.len() < base + frame_size {
                        registers.resize(base + frame_size + 256, MachineValue::NIL);
                    }
                    // A call at the frame's start takes no register, but its record takes room.
                    if callers.len() > MAX_STACK {
                        break Err(Stuck::OutOfFuel(None));
                    }
                    enter!(target);
                }
                Op::TailCall { at, count, target } => {
                    for argument in 0..count {
                        at!(argument) = at!(at + argument);
                    }
                    enter!(target);
                }
                Op::Return { a } => {
                    let Some((address, caller_base)) = callers.pop() else {
                        break Ok(Some(known!(a)));
                    };
                    at!(0) = at!(a);
                    observer.result(address, callers.len(), at!(0), heap);
                    (next, base) = (address as usize, caller_base as usize);
                    // Work done on the way back from a recursion is paid for here.
                    if fuel <= pause_at {
                        break Ok(None);
                    }
                    continue;
                }
                Op::Undefined { function } => break Err(Stuck::Undefined(function)),
            }
            next += 1;
        };
        (thread.next, thread.base, thread.fuel) = (next as Address, base, fuel);
        outcome
    }
}

#[inline]
fn small(n: i32) -> MachineValue {
    MachineValue::int(n.into()).unwrap_or(MachineValue::NIL)
}

#[inline(always)]
pub(super) fn has_type(
    recogniser: Primitive,
    value: MachineValue,
    heap: &Heap,
    packages: &Packages,
) -> bool {
    use Primitive::{Characterp, Consp, Integerp, Numberp, Rationalp, Symbolp};
    match value.view() {
        ValueView::Int(_) => matches!(recogniser, Integerp | Rationalp | Numberp),
        ValueView::Symbol(_) => recogniser == Symbolp,
        ValueView::Char(_) => recogniser == Characterp,
        ValueView::Cons(_) => recogniser == Consp,
        _ => apply_primitive(recogniser, &[heap.atom(value)], packages) == Ok(Object::T),
    }
}

/// A primitive by way of objects, and the fuel that it took.
#[inline(never)]
fn general(
    primitive: Primitive,
    a: MachineValue,
    b: MachineValue,
    heap: &mut Heap,
    packages: &Packages,
) -> Result<(MachineValue, i64), Stuck> {
    let (a, b) = (heap.resolve(a)?, heap.resolve(b)?);
    // Integers come here when they were in holes.
    if let Some((a, b)) = a.as_int().zip(b.as_int()) {
        let quick = match primitive {
            Primitive::Add => MachineValue::int(a + b),
            Primitive::Multiply => a.checked_mul(b).and_then(MachineValue::int),
            Primitive::Less => Some(MachineValue::boolean(a < b)),
            _ => None,
        };
        if let Some(value) = quick {
            return Ok((value, 0));
        }
    }
    // Of the primitives that come here, only `coerce` looks into a cons. To the others it is just
    // something of the wrong type, and a zero serves as well.
    let argument = |value: MachineValue| match (value.view(), primitive) {
        (ValueView::Cons(_), Primitive::Coerce) => heap.export(value),
        (ValueView::Cons(_), _) => Ok(Object::Int(0)),
        _ => Ok(heap.atom(value)),
    };
    let arguments = [argument(a)?, argument(b)?];
    let result = apply_primitive(primitive, &arguments, packages)?;
    Ok((heap.import(&result), cost(arguments.iter().chain([&result]))))
}

/// `None` leaves it to the definition of `lexorder`.
fn is_ordered(a: MachineValue, b: MachineValue, heap: &Heap) -> Option<bool> {
    let (a, b) = (heap.resolve(a).ok()?, heap.resolve(b).ok()?);
    if let (Some(a), Some(b)) = (a.as_int(), b.as_int()) {
        return Some(a <= b);
    }
    match (a.view(), b.view()) {
        (ValueView::Symbol(a), ValueView::Symbol(b)) => {
            Some((a.name(), a.package_name()) <= (b.name(), b.package_name()))
        }
        (_, ValueView::Symbol(_)) => a.as_int().map(|_| true),
        (ValueView::Symbol(_), _) => b.as_int().map(|_| false),
        _ => None,
    }
}

/// A native function's value and the fuel that it took, or `None` if its definition must run.
#[inline]
fn direct(
    native: Native,
    a: MachineValue,
    b: MachineValue,
    heap: &mut Heap,
) -> Result<Option<(MachineValue, i64)>, Stuck> {
    let quick = a.as_int().zip(b.as_int()).and_then(|(a, b)| {
        on_words(native, a, b)
            .and_then(MachineValue::int)
            .or(test_words(native, a, b).map(MachineValue::boolean))
    });
    if let Some(value) = quick {
        return Ok(Some((value, 0)));
    }
    let arguments = [heap.atom(a), heap.atom(b)];
    let result = apply_native(native, &arguments).transpose()?;
    Ok(result.map(|result| (heap.import(&result), cost(arguments.iter().chain([&result])))))
}
