//! Rewrites a temporal formula into one without time, about the states of a lasso.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lasso::Lasso;
use super::operators::Primitive;
use super::tense::{Tense, Tenses};
use crate::budget::{Meter, Stop, deep};
use crate::relational::{AstNode, Expr, ExprKind, Formula, IntExpr, Relation, Rewriter};

/// About a gigabyte of them.
const MAX_NODES: usize = 5_000_000;

/// A time, in the round of the loop that counts from 0. A time beyond the lasso runs on from there.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Moment {
    time: usize,
    round: usize,
}

type Images<T> = FxHashMap<(usize, Moment), T>;

/// By the address of a node, what it comes to at a moment.
#[derive(Default)]
struct ImageTables {
    formulas: Images<Formula>,
    exprs: Images<Expr>,
    ints: Images<IntExpr>,
}

/// Any node that it is given must outlive it.
pub struct Unroller {
    pub lasso: Lasso,
    pub tenses: Tenses,
    now: Moment,
    /// What holds for every length, and what only for this one.
    lasting: ImageTables,
    passing: ImageTables,
    /// Whether the next node may be asked for again, even if it has one parent.
    may_recur: bool,
    built: usize,
    meter: Meter,
}

impl Unroller {
    pub fn new(mutable: &[Relation], loop_start: Option<usize>, meter: &Meter) -> Unroller {
        Unroller {
            lasso: Lasso::new(mutable, loop_start),
            tenses: Tenses::new(mutable),
            now: Moment::default(),
            lasting: ImageTables::default(),
            passing: ImageTables::default(),
            may_recur: true,
            built: 0,
            meter: meter.clone(),
        }
    }

    pub fn set_length(&mut self, length: usize) -> Result<(), Stop> {
        self.spend(length.saturating_mul(1 + self.tenses.mutable.len()))?;
        self.passing = ImageTables::default();
        self.lasso.set_length(length);
        Ok(())
    }

    /// What `rewrite` gives when it is `time`.
    pub fn at<T>(&mut self, time: usize, rewrite: impl FnOnce(&mut Self) -> T) -> Result<T, Stop> {
        (self.now, self.may_recur) = (Moment { time, round: 0 }, true);
        let image = rewrite(self);
        self.spend(0).map(|()| image)
    }

    fn spend(&mut self, nodes: usize) -> Result<(), Stop> {
        self.built = self.built.saturating_add(nodes);
        if self.built > MAX_NODES { Err(Stop::Memory) } else { self.meter.spend(nodes as u64) }
    }

    /// `None` if the work was stopped, which [`Unroller::at`] then reports.
    fn image<K, T: Clone>(
        &mut self,
        node: &Rc<AstNode<K>>,
        tense: Tense,
        table: fn(&mut ImageTables) -> &mut Images<T>,
        build: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let now = Moment { round: self.now.round.min(tense.past_depth), ..self.now };
        let (key, lasts) = ((Rc::as_ptr(node).addr(), now), !tense.is_unbounded && now.round == 0);
        // The finder caches every node that is held twice, so no more are kept than need be.
        let is_kept = self.may_recur || Rc::strong_count(node) > 1;
        if is_kept && let Some(known) = table(self.tables(lasts)).get(&key) {
            return Some(known.clone());
        }
        self.spend(1).ok()?;
        let outer = (self.now, self.may_recur);
        (self.now, self.may_recur) = (now, !lasts);
        let image = deep(|| build(self));
        (self.now, self.may_recur) = outer;
        if is_kept {
            table(self.tables(lasts)).insert(key, image.clone());
        }
        Some(image)
    }

    fn tables(&mut self, lasts: bool) -> &mut ImageTables {
        if lasts { &mut self.lasting } else { &mut self.passing }
    }

    fn formula_at(&mut self, formula: &Formula, time: usize, round: usize) -> Formula {
        let outer = (self.now, self.may_recur);
        (self.now, self.may_recur) = (Moment { time, round }, true);
        let image = self.formula(formula);
        (self.now, self.may_recur) = outer;
        image
    }

    fn temporal(&mut self, whole: &Formula, primitive: Primitive, operands: &[Formula]) -> Formula {
        let Moment { time, round } = self.now;
        match (primitive, operands) {
            (Primitive::Before, _) => self.previously(&operands[0]),
            (_, [only]) if !self.tenses.of_formula(only).is_timed => only.clone(),
            (Primitive::After, _) => self.formula_at(&operands[0], time + 1, round),
            (Primitive::Since, _) => {
                let earlier = self.previously(whole);
                self.now_or_else(operands, time, earlier)
            }
            (Primitive::Until, _) => self.until(whole, operands),
        }
    }

    /// In a later round, the loop's start comes after its end.
    fn previously(&mut self, formula: &Formula) -> Formula {
        let (Moment { time, round }, length) = (self.now, self.lasso.length);
        let straight = match time {
            0 => Formula::constant(false),
            _ => self.formula_at(formula, time - 1, round),
        };
        if round == 0 || time >= length {
            return straight;
        }
        let around = self.formula_at(formula, length - 1, round - 1);
        self.lasso.starts_loop(time).ite(&around, &straight)
    }

    /// The last operand holds at `time`, or else any other does, and `rest`.
    fn now_or_else(&mut self, operands: &[Formula], time: usize, rest: Formula) -> Formula {
        let mut images = operands.iter().rev().map(|it| self.formula_at(it, time, self.now.round));
        let goal = images.next().expect("an operator has an operand");
        goal.or(&images.next().map_or(rest.clone(), |meanwhile| meanwhile.and(&rest)))
    }

    fn until(&mut self, whole: &Formula, operands: &[Formula]) -> Formula {
        let (Moment { time, round }, length) = (self.now, self.lasso.length);
        let is_settled = round == self.tenses.of_formula(whole).past_depth;
        match operands {
            [goal] if is_settled && time == 0 => {
                Formula::or_all((0..length).map(|time| self.formula_at(goal, time, round)))
            }
            _ if time < length => {
                let later = self.formula_at(whole, time + 1, round);
                self.now_or_else(operands, time, later)
            }
            // All later rounds are alike, so what does not come in the next one never does.
            [goal] if is_settled => {
                Formula::or_all((0..length).map(|time| {
                    self.lasso.is_in_loop(time).and(&self.formula_at(goal, time, round))
                }))
            }
            _ if is_settled && time == length => {
                let mut in_this_round = Formula::constant(false);
                Formula::or_all((0..length).rev().map(|start| {
                    in_this_round = self.now_or_else(operands, start, in_this_round.clone());
                    self.lasso.starts_loop(start).and(&in_this_round)
                }))
            }
            _ => Formula::or_all((0..length).map(|start| {
                let (time, rounds) = self.lasso.fold(time, start);
                self.lasso.starts_loop(start).and(&self.formula_at(whole, time, round + rounds))
            })),
        }
    }
}

impl Rewriter for Unroller {
    fn formula(&mut self, formula: &Formula) -> Formula {
        let tense = self.tenses.of_formula(formula);
        if !tense.is_timed {
            return formula.clone();
        }
        let build = |this: &mut Self| match Primitive::of(formula) {
            Some((primitive, operands)) => this.temporal(formula, primitive, operands),
            None => formula.map_children(this),
        };
        let image = self.image(formula.node(), tense, |it| &mut it.formulas, build);
        image.unwrap_or_else(|| Formula::constant(false))
    }

    fn expr(&mut self, expr: &Expr) -> Expr {
        let tense = self.tenses.of_expr(expr);
        if !tense.is_timed {
            return expr.clone();
        }
        let build = |this: &mut Self| match expr.node().kind() {
            ExprKind::Relation(relation) => {
                let index = this.tenses.mutable.get_index_of(relation).expect("it is timed");
                this.lasso.state(this.now.time)[index].expr()
            }
            ExprKind::Foreign(primed) => {
                this.now.time += 1;
                this.expr(primed)
            }
            _ => expr.map_children(this),
        };
        let image = self.image(expr.node(), tense, |it| &mut it.exprs, build);
        image.unwrap_or_else(|| Expr::none(expr.arity()))
    }

    fn int(&mut self, int: &IntExpr) -> IntExpr {
        let tense = self.tenses.of_int(int);
        if !tense.is_timed {
            return int.clone();
        }
        let image = self.image(int.node(), tense, |it| &mut it.ints, |this| int.map_children(this));
        image.unwrap_or_else(|| IntExpr::constant(0))
    }
}
