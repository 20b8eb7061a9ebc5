//! Compiles terms to register code, inlining small functions and turning tests into jumps.
//!
//! Variables are resolved to registers and functions to addresses, so a run looks nothing up.

use std::mem;

use super::code::{Address, Code, Op, Register};
use super::lists::ListWalk;
use super::memo::is_remembered;
use super::{Heap, MachineValue};
use crate::budget::deep;
use crate::lisp::{Object, Symbol};
use crate::logic::{Bindings, Function, FunctionId, Primitive, Term, TermKind, World};

const MAX_INLINED_SIZE: usize = 16;
const MAX_INLINED_DEPTH: usize = 3;

/// Compiles `term` and every function that it reaches. Requires that `variables` cover the term's.
pub fn compile(
    term: &Term,
    variables: &[Symbol],
    world: &World,
    code: &mut Code,
    heap: &mut Heap,
) -> Address {
    let (scope, calls, inlining) = Default::default();
    let mut compiler = Compiler { world, code, heap, scope, calls, inlining, free: 0 };
    let entry = compiler.start(None, variables);
    compiler.emit_term(term, ValueUse::Return);
    let mut linked = 0;
    while let Some(&(site, id)) = compiler.calls.get(linked) {
        let start = compiler.function(id);
        compiler.patch(site, start);
        linked += 1;
    }
    entry
}

/// Jumps that still lack their target.
type Jumps = Vec<usize>;

/// What is to become of a term's value.
enum ValueUse<'a> {
    Store(Register),
    Return,
    /// Jump if its truth is this, else go on.
    JumpIf(bool, &'a mut Jumps),
}

impl ValueUse<'_> {
    fn again(&mut self) -> ValueUse<'_> {
        match self {
            ValueUse::Store(to) => ValueUse::Store(*to),
            ValueUse::Return => ValueUse::Return,
            ValueUse::JumpIf(when, jumps) => ValueUse::JumpIf(*when, jumps),
        }
    }
}

struct Compiler<'a> {
    world: &'a World,
    code: &'a mut Code,
    heap: &'a mut Heap,
    scope: Bindings<Register>,
    calls: Vec<(usize, FunctionId)>,
    inlining: Vec<FunctionId>,
    /// The first register not in use.
    free: Register,
}

impl<'a> Compiler<'a> {
    fn here(&self) -> Address {
        self.code.ops.len() as Address
    }

    fn emit(&mut self, op: Op) -> usize {
        self.code.ops.push(op);
        self.code.ops.len() - 1
    }

    fn patch(&mut self, site: usize, address: Address) {
        if let Some(target) = self.code.ops[site].target_mut() {
            *target = address;
        }
    }

    fn land(&mut self, jumps: Jumps) {
        jumps.into_iter().for_each(|site| self.patch(site, self.here()));
    }

    fn allocate(&mut self) -> Register {
        self.free += 1;
        self.code.frame_size = self.code.frame_size.max(self.free as usize);
        self.free - 1
    }

    fn start(&mut self, owner: Option<FunctionId>, formals: &[Symbol]) -> Address {
        self.free = 0;
        self.scope = formals.iter().map(|name| (*name, self.allocate())).collect();
        self.code.owners.push((self.here(), owner));
        self.here()
    }

    fn function(&mut self, id: FunctionId) -> Address {
        if let Some(start) = self.code.starts.get(&id) {
            return *start;
        }
        let function = self.world.function(id);
        let start = self.start(Some(id), &function.formals);
        self.code.starts.insert(id, start);
        match function.body() {
            Some(body) => self.emit_term(body, ValueUse::Return),
            None => {
                self.emit(Op::Undefined { function: id });
                // Reached if it seeks objects, and the machine has put its value here.
                self.allocate();
                self.emit(Op::Return { a: 0 });
            }
        }
        start
    }

    /// A register that holds the value of `term`.
    fn operand(&mut self, term: &Term) -> Register {
        if let TermKind::Var(name) = term.kind()
            && let Some(register) = self.scope.get(*name)
        {
            return *register;
        }
        self.temporary(term)
    }

    fn temporary(&mut self, term: &Term) -> Register {
        let to = self.allocate();
        self.emit_term(term, ValueUse::Store(to));
        to
    }

    fn emit_term(&mut self, term: &Term, usage: ValueUse<'_>) {
        let free = self.free;
        deep(|| match term.kind() {
            TermKind::Var(name) => {
                let register = self.scope.get(*name).expect("the loader refuses free variables");
                self.finish(*register, usage);
            }
            TermKind::Quote(object) => self.constant(object, usage),
            TermKind::If(parts) => self.branch(parts, usage),
            TermKind::Or(parts) => self.or(parts, usage),
            TermKind::Let(bindings, body) => {
                let bound: Vec<_> =
                    bindings.iter().map(|(name, value)| (*name, self.operand(value))).collect();
                let outer = self.scope.enter(bound);
                self.emit_term(body, usage);
                self.scope.leave(outer);
            }
            TermKind::Primitive(primitive, arguments) => {
                self.primitive(*primitive, arguments, usage)
            }
            TermKind::Call(id, arguments) => self.call(*id, arguments, usage),
        });
        self.free = free;
    }

    /// Uses the value that is in `a`.
    fn finish(&mut self, a: Register, usage: ValueUse<'_>) {
        match usage {
            ValueUse::Store(to) if to == a => {}
            ValueUse::Store(to) => _ = self.emit(Op::Move { to, from: a }),
            ValueUse::Return => _ = self.emit(Op::Return { a }),
            ValueUse::JumpIf(when, jumps) => {
                jumps.push(self.emit(Op::JumpIfNil { when: !when, a, target: 0 }));
            }
        }
    }

    /// Emits an instruction that computes a value, and uses that value.
    fn produce(&mut self, usage: ValueUse<'_>, op: impl FnOnce(Register) -> Op) {
        let to = if let ValueUse::Store(to) = usage { to } else { self.allocate() };
        self.emit(op(to));
        self.finish(to, usage);
    }

    fn constant(&mut self, object: &Object, usage: ValueUse<'_>) {
        match usage {
            ValueUse::JumpIf(when, _) if when == object.is_nil() => {}
            ValueUse::JumpIf(_, jumps) => jumps.push(self.emit(Op::Jump { target: 0 })),
            _ => {
                let value: MachineValue = self.heap.import(object);
                self.produce(usage, |to| Op::Constant { to, value });
            }
        }
    }

    fn branch(&mut self, [test, then, otherwise]: &[Term; 3], mut usage: ValueUse<'_>) {
        // With a constant arm, as in `and` and `not`, the test jumps straight to its destination.
        for (arm, other, taken_when) in [(otherwise, then, false), (then, otherwise, true)] {
            if let (ValueUse::JumpIf(when, jumps), Some(constant)) = (&mut usage, arm.as_constant())
            {
                let (arm_jumps, mut past) = (*when != constant.is_nil(), Jumps::new());
                match other.as_constant() {
                    Some(value) if !arm_jumps && value.is_nil() != constant.is_nil() => {
                        return self.emit_term(test, ValueUse::JumpIf(!taken_when, jumps));
                    }
                    _ if arm_jumps => self.emit_term(test, ValueUse::JumpIf(taken_when, jumps)),
                    _ => self.emit_term(test, ValueUse::JumpIf(taken_when, &mut past)),
                }
                self.emit_term(other, usage);
                return self.land(past);
            }
        }
        let mut to_otherwise = Jumps::new();
        self.emit_term(test, ValueUse::JumpIf(false, &mut to_otherwise));
        self.arms(
            to_otherwise,
            usage,
            |c, u| c.emit_term(then, u),
            |c, u| c.emit_term(otherwise, u),
        );
    }

    /// The first arm runs next; `to_second` jump to the second.
    fn arms(
        &mut self,
        to_second: Jumps,
        mut usage: ValueUse<'_>,
        first: impl FnOnce(&mut Self, ValueUse<'_>),
        second: impl FnOnce(&mut Self, ValueUse<'_>),
    ) {
        first(self, usage.again());
        let to_end =
            (!matches!(usage, ValueUse::Return)).then(|| self.emit(Op::Jump { target: 0 }));
        self.land(to_second);
        second(self, usage);
        self.land(to_end.into_iter().collect());
    }

    fn or(&mut self, [first, second]: &[Term; 2], mut usage: ValueUse<'_>) {
        let mut jumps = Jumps::new();
        match usage {
            ValueUse::JumpIf(true, _) => self.emit_term(first, usage.again()),
            ValueUse::JumpIf(false, _) => self.emit_term(first, ValueUse::JumpIf(true, &mut jumps)),
            _ => {
                let a = self.operand(first);
                self.finish(a, ValueUse::JumpIf(false, &mut jumps));
                return self.arms(
                    jumps,
                    usage,
                    |c, u| c.finish(a, u),
                    |c, u| c.emit_term(second, u),
                );
            }
        }
        self.emit_term(second, usage);
        self.land(jumps);
    }

    fn primitive(&mut self, primitive: Primitive, arguments: &[Term], usage: ValueUse<'_>) {
        if primitive.is_recogniser() || matches!(primitive, Primitive::Equal | Primitive::Less) {
            return self.test(primitive, arguments, usage);
        }
        if let (Primitive::Add, [x, y]) = (primitive, arguments)
            && let Some((addend, other)) = small(x).zip(Some(y)).or(small(y).zip(Some(x)))
        {
            let a = self.operand(other);
            return self.produce(usage, |to| Op::AddSmall { to, a, addend });
        }
        if let Some((whole, steps)) = path(primitive, arguments) {
            let a = self.operand(whole);
            return self.produce(usage, |to| Op::Path { to, a, steps });
        }
        let (a, b) = self.operands(arguments);
        self.produce(usage, |to| match primitive {
            Primitive::Car => Op::Car { to, a },
            Primitive::Cdr => Op::Cdr { to, a },
            Primitive::Cons => Op::Cons { to, a, b },
            Primitive::Add => Op::Add { to, a, b },
            Primitive::Multiply => Op::Multiply { to, a, b },
            Primitive::Negate => Op::Negate { to, a },
            _ => Op::Primitive { primitive, to, a, b },
        });
    }

    fn operands(&mut self, arguments: &[Term]) -> (Register, Register) {
        let a = self.operand(&arguments[0]);
        (a, arguments.get(1).map_or(a, |second| self.operand(second)))
    }

    fn test(&mut self, primitive: Primitive, arguments: &[Term], usage: ValueUse<'_>) {
        let ValueUse::JumpIf(when, jumps) = usage else {
            let mut to_false = Jumps::new();
            self.test(primitive, arguments, ValueUse::JumpIf(false, &mut to_false));
            let arm =
                |truth: bool| move |c: &mut Self, u: ValueUse<'_>| c.constant(&truth.into(), u);
            return self.arms(to_false, usage, arm(true), arm(false));
        };
        let target = 0;
        let op =
            match (primitive, arguments, small(&arguments[0]), arguments.get(1).and_then(small)) {
                (Primitive::Less, [x, _], _, Some(bound)) => {
                    Op::JumpIfBelow { when, a: self.operand(x), bound, target }
                }
                (Primitive::Less, [_, y], Some(bound), _) => {
                    Op::JumpIfAbove { when, a: self.operand(y), bound, target }
                }
                (Primitive::Equal, [x, y], ..) if y.is_nil() => {
                    Op::JumpIfNil { when, a: self.operand(x), target }
                }
                (Primitive::Equal, [x, y], ..)
                    if let Some((constant, other)) =
                        short(y).zip(Some(x)).or(short(x).zip(Some(y))) =>
                {
                    Op::JumpIfIs { when, a: self.operand(other), constant, target }
                }
                _ => match (primitive, self.operands(arguments)) {
                    (Primitive::Less, (a, b)) => Op::JumpIfLess { when, a, b, target },
                    (Primitive::Equal, (a, b)) => Op::JumpIfEqual { when, a, b, target },
                    (Primitive::Consp, (a, _)) => Op::JumpIfCons { when, a, target },
                    (recogniser, (a, _)) => Op::JumpIfType { when, recogniser, a, target },
                },
            };
        jumps.push(self.emit(op));
    }

    fn body_to_inline(&self, id: FunctionId) -> Option<&'a Term> {
        let function = self.world.function(id);
        let body = function.body().filter(|_| function.native.is_none() && !is_order(function))?;
        let is_worth_it = self.inlining.len() < MAX_INLINED_DEPTH
            && !self.inlining.contains(&id)
            && body.subterms().nth(MAX_INLINED_SIZE).is_none()
            && body.callees().all(|callee| callee != id);
        is_worth_it.then_some(body)
    }

    fn call(&mut self, id: FunctionId, arguments: &[Term], usage: ValueUse<'_>) {
        let function = self.world.function(id);
        if let Some(body) = self.body_to_inline(id) {
            let registers: Vec<_> = arguments.iter().map(|term| self.operand(term)).collect();
            let inner = function.formals.iter().copied().zip(registers).collect();
            let outer = mem::replace(&mut self.scope, inner);
            self.inlining.push(id);
            self.emit_term(body, usage);
            self.inlining.pop();
            self.scope = outer;
            return;
        }
        let caller = self.code.owners.last().and_then(|it| it.1);
        if is_remembered(id, caller, self.world) {
            return self.remembered_call(id, arguments, usage);
        }
        // A destination on top of the frame is dead until the value arrives, so the callee's
        // frame can start there.
        if matches!(usage, ValueUse::Store(to) if to + 1 == self.free) {
            self.free -= 1;
        }
        let at = self.free;
        arguments.iter().for_each(|argument| _ = self.temporary(argument));
        self.allocate();
        if let Some(native) = function.native {
            self.emit(Op::Native { native, at });
        } else if is_order(function) {
            self.emit(Op::Order { at });
        } else if let Some(walk) = ListWalk::of(function).filter(|_| caller != Some(id)) {
            self.emit(Op::Walk { walk, at });
        } else if let ValueUse::Return = usage {
            let site = self.emit(Op::TailCall { at, count: arguments.len() as u32, target: 0 });
            return self.calls.push((site, id));
        }
        let site = self.emit(Op::Call { at, target: 0 });
        self.calls.push((site, id));
        self.finish(at, usage);
    }

    fn remembered_call(&mut self, id: FunctionId, arguments: &[Term], usage: ValueUse<'_>) {
        let (at, count) = (self.free, arguments.len() as u32);
        arguments.iter().for_each(|argument| _ = self.temporary(argument));
        self.allocate();
        for from in at..at + count {
            let to = self.allocate();
            self.emit(Op::Move { to, from });
        }
        let entry = self.code.memos.entry(id);
        let (table, frame) = (entry.index() as u32, at + count + 1);
        entry.or_default();
        self.emit(Op::Recall { table, at, count });
        let site = self.emit(Op::Call { at: frame, target: 0 });
        self.calls.push((site, id));
        self.emit(Op::Remember { table, at, count });
        self.finish(frame, usage);
    }
}

fn small(term: &Term) -> Option<i32> {
    if let Some(Object::Int(n)) = term.as_constant() { i32::try_from(*n).ok() } else { None }
}

fn short(term: &Term) -> Option<u32> {
    match term.as_constant()? {
        Object::Int(n) => MachineValue::int(*n)?.shortened(),
        Object::Symbol(symbol) => MachineValue::symbol(*symbol).shortened(),
        Object::Char(code) => MachineValue::character(*code).shortened(),
        _ => None,
    }
}

/// For two or more of `car` and `cdr`: what they start from, and the steps of an [`Op::Path`].
fn path(mut primitive: Primitive, mut arguments: &[Term]) -> Option<(&Term, u32)> {
    let (mut steps, mut whole) = (1u32, None);
    while matches!(primitive, Primitive::Car | Primitive::Cdr) && steps.leading_zeros() > 0 {
        steps = steps << 1 | u32::from(primitive == Primitive::Cdr);
        let TermKind::Primitive(inner, operands) = whole.insert(&arguments[0]).kind() else {
            break;
        };
        (primitive, arguments) = (*inner, operands);
    }
    whole.filter(|_| steps >= 4).zip(Some(steps))
}

/// Records and ordered sets compare keys at every step, and the definition spells out symbols' names.
fn is_order(function: &Function) -> bool {
    function.built_in && matches!(function.name.acl2_name(), "LEXORDER" | "ALPHORDER")
}
