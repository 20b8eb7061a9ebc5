//! The values of the gates and words that a goal depends on. A test of words stands for its gates.

use num_bigint::BigInt;

use crate::budget::{Stop, deep};
use crate::circuit::{Bit, GateKind};
use crate::word::compare::Test;
use crate::word::{Word, WordGraph};

const UNPLACED: usize = usize::MAX;

#[derive(Clone)]
pub enum Cell {
    Gate(Bit),
    Word(Word),
}

pub struct Valuation<'a> {
    graph: &'a WordGraph,
    /// Operands come first.
    cells: Vec<Cell>,
    words: Vec<Word>,
    gate_places: Vec<usize>,
    word_places: Vec<usize>,
    /// The rest is by place.
    readers: Vec<Vec<usize>>,
    truths: Vec<bool>,
    values: Vec<BigInt>,
    is_stale: Vec<bool>,
}

impl<'a> Valuation<'a> {
    pub fn new(graph: &'a WordGraph, roots: [Bit; 2]) -> Self {
        let (cells, words, readers, truths, values, is_stale) = Default::default();
        let gate_places = vec![UNPLACED; graph.gate_count()];
        let word_places = vec![UNPLACED; graph.entries.len()];
        let mut new = Valuation {
            graph,
            cells,
            words,
            gate_places,
            word_places,
            readers,
            truths,
            values,
            is_stale,
        };
        roots.into_iter().for_each(|root| _ = new.place(Cell::Gate(root.positive())));
        new
    }

    fn place_of(&mut self, cell: &Cell) -> &mut usize {
        match cell {
            Cell::Gate(bit) => &mut self.gate_places[bit.gate()],
            Cell::Word(word) => &mut self.word_places[word.index()],
        }
    }

    fn place(&mut self, cell: Cell) -> usize {
        if *self.place_of(&cell) != UNPLACED {
            return *self.place_of(&cell);
        }
        let (gates, words): (&[Bit], Vec<&Word>) = match &cell {
            Cell::Gate(bit) => match self.meaning(*bit) {
                Some((test, _)) => (&[], test.operands().iter().collect()),
                None => (self.graph.gate(*bit).1, Vec::new()),
            },
            Cell::Word(word) => {
                let operation = &self.graph.entries[word.index()].operation;
                self.words.push(word.clone());
                (operation.gates(), operation.operands().collect())
            }
        };
        let words =
            words.into_iter().filter(|it| it.as_constant().is_none()).cloned().map(Cell::Word);
        let operands = gates.iter().map(|it| Cell::Gate(it.positive())).chain(words);
        let operands: Vec<usize> = deep(|| operands.map(|it| self.place(it)).collect());
        let place = self.cells.len();
        operands.into_iter().for_each(|it| self.readers[it].push(place));
        *self.place_of(&cell) = place;
        self.cells.push(cell);
        self.readers.push(Vec::new());
        self.truths.push(false);
        self.values.push(BigInt::ZERO);
        self.is_stale.push(true);
        place
    }

    /// The test that a gate is, and the bit that says that it holds.
    pub fn meaning(&self, bit: Bit) -> Option<&'a (Test, Bit)> {
        self.graph.meanings.get(&bit.positive())
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn words(&self) -> &[Word] {
        &self.words
    }

    pub fn place_of_gate(&self, bit: Bit) -> usize {
        self.gate_places[bit.gate()]
    }

    pub fn place_of_word(&self, word: &Word) -> usize {
        self.word_places[word.index()]
    }

    pub fn truth(&self, bit: Bit) -> bool {
        self.truths[self.place_of_gate(bit)] != bit.is_negated()
    }

    pub fn value<'w>(&'w self, word: &'w Word) -> &'w BigInt {
        word.as_constant().unwrap_or_else(|| &self.values[self.place_of_word(word)])
    }

    pub fn inputs(&self) -> Vec<(Bit, bool)> {
        let input = |cell: &Cell| match cell {
            Cell::Gate(bit) if self.graph.gate(*bit).0 == GateKind::Input => {
                Some((*bit, self.truth(*bit)))
            }
            _ => None,
        };
        self.cells.iter().filter_map(input).collect()
    }

    /// Makes `bit` true. What depends on it follows at the next [`Valuation::settle`].
    pub fn set_input(&mut self, bit: Bit) {
        let place = self.place_of_gate(bit);
        if std::mem::replace(&mut self.truths[place], !bit.is_negated()) == bit.is_negated() {
            self.readers[place].iter().for_each(|it| self.is_stale[*it] = true);
        }
    }

    pub fn settle(&mut self) -> Result<(), Stop> {
        let mut work = self.cells.len() / 16;
        for place in 0..self.cells.len() {
            if !std::mem::take(&mut self.is_stale[place]) {
                continue;
            }
            let has_changed = match &self.cells[place] {
                Cell::Gate(bit) => {
                    let truth = self.computed(*bit);
                    work += 2;
                    std::mem::replace(&mut self.truths[place], truth) != truth
                }
                Cell::Word(word) => {
                    let operation = &self.graph.entries[word.index()].operation;
                    let value = operation.value(|it| self.value(it), |it| self.truth(it));
                    // Out of its range an input could ask for a shift that fills the memory.
                    let value = match (word.lo()..=word.hi()).contains(&&value) {
                        true => value,
                        false => word.lo().clone(),
                    };
                    work += 8 + word.width() / 32;
                    std::mem::replace(&mut self.values[place], value) != self.values[place]
                }
            };
            if has_changed {
                self.readers[place].iter().for_each(|it| self.is_stale[*it] = true);
            }
        }
        self.graph.meter().spend(2 + work as u64 / 8)
    }

    fn computed(&self, gate: Bit) -> bool {
        if let Some((test, holds)) = self.meaning(gate) {
            return test.holds(|it| self.value(it)) == (*holds == gate);
        }
        let (kind, operands) = self.graph.gate(gate);
        kind.value(operands, |it| self.truth(it)).unwrap_or_else(|| self.truth(gate))
    }
}
