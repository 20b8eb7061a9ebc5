//! What a generator of DoubleCheck can give, as tests that each of its values passes. They may
//! pass more: of a generator that is not understood, nothing is said.

use std::sync::LazyLock;

use crate::lisp::{Object, Symbol};
use crate::load::dialects::arguments::Arguments;
use crate::load::syntax::{self, head, is_among};
use crate::load::template::{self, all, form};

/// Those of Dracula and of Proof Pad.
pub const BUILT_IN: &str = "RANDOM-ATOM RANDOM-BETWEEN RANDOM-BETWEEN-LIST
    RANDOM-BETWEEN-LIST-OF-LENGTH RANDOM-BOOLEAN RANDOM-CASE RANDOM-CHAR RANDOM-COMPLEX RANDOM-DATA-SIZE
    RANDOM-DIGIT-LIST RANDOM-ELEMENT-OF RANDOM-GEOMETRIC RANDOM-INCREASING-LIST RANDOM-INTEGER
    RANDOM-INTEGER-LIST RANDOM-INTEGER-LIST-OF-LENGTH RANDOM-LIST-OF RANDOM-NATURAL RANDOM-NATURAL-LIST
    RANDOM-NATURAL-LIST-OF-LENGTH RANDOM-NUMBER RANDOM-POSITIVE RANDOM-POSITIVE-INTEGER RANDOM-RATIONAL
    RANDOM-SEXP RANDOM-SEXP-OF RANDOM-STRING RANDOM-SYMBOL";

/// Generators, the recogniser of what they give, and those of a list of such, weakest first.
const TYPES: [(&str, &str, &str); 11] = [
    ("RANDOM-NATURAL RANDOM-DATA-SIZE RANDOM-GEOMETRIC", "NATP", "INTEGER-LISTP NAT-LISTP"),
    ("RANDOM-POSITIVE RANDOM-POSITIVE-INTEGER", "POSP", "INTEGER-LISTP POS-LISTP"),
    ("RANDOM-INTEGER RANDOM-BETWEEN", "INTEGERP", "INTEGER-LISTP"),
    ("RANDOM-RATIONAL", "RATIONALP", "RATIONAL-LISTP"),
    ("RANDOM-NUMBER RANDOM-COMPLEX", "ACL2-NUMBERP", "ACL2-NUMBER-LISTP"),
    ("RANDOM-BOOLEAN", "BOOLEANP", "BOOLEAN-LISTP"),
    ("RANDOM-SYMBOL", "SYMBOLP", "SYMBOL-LISTP"),
    ("RANDOM-CHAR", "CHARACTERP", "CHARACTER-LISTP"),
    ("RANDOM-STRING", "STRINGP", "STRING-LISTP"),
    ("RANDOM-ATOM", "ATOM", "ATOM-LISTP"),
    ("RANDOM-LIST-OF LIST", "TRUE-LISTP", "TRUE-LIST-LISTP"),
];

/// Proof Pad's generators of lists, each with the like of it in Dracula.
static SYNONYMS: LazyLock<Object> = LazyLock::new(|| {
    let text = "
        (((random-natural-list) (random-list-of (random-natural)))
         ((random-increasing-list) (random-list-of (random-natural)))
         ((random-integer-list) (random-list-of (random-integer)))
         ((random-digit-list) (random-list-of (random-between 0 9)))
         ((random-between-list a b) (random-list-of (random-between a b)))
         ((random-natural-list-of-length n) (random-list-of (random-natural) :size n))
         ((random-integer-list-of-length n) (random-list-of (random-integer) :size n))
         ((random-between-list-of-length a b n) (random-list-of (random-between a b) :size n)))";
    template::fill(&template::read(text), &[])
});

/// A generator may be recursive, so only so many of its forms are looked at.
const MAX_FORMS: usize = 60;

pub fn is_built_in(name: &str) -> bool {
    is_among(BUILT_IN, name)
}

/// What is known of the user's functions.
pub trait Definitions {
    /// Whether the value of `form` may depend on a generator.
    fn is_random(&self, form: &Object) -> bool;
    fn is_own(&self, name: Symbol) -> bool;
    /// The formals and the body of the user's function.
    fn function(&self, name: Symbol) -> Option<(&[Symbol], &Object)>;
}

/// The tests that `value` passes if `generator` gave it, and whether all of that was understood.
pub fn tests(
    generator: &Object,
    value: &Object,
    definitions: &dyn Definitions,
) -> (Vec<Object>, bool) {
    let mut analysis = Analysis { definitions, forms_left: MAX_FORMS, is_exact: true };
    (analysis.tests(generator, value), analysis.is_exact)
}

struct Analysis<'a> {
    definitions: &'a dyn Definitions,
    forms_left: usize,
    is_exact: bool,
}

/// The recogniser of what a built-in generator gives, and those of a list of such.
fn types_of(generator: &Object) -> Option<(Symbol, &'static str)> {
    let (_, one, lists) = TYPES.iter().find(|it| is_among(it.0, head(generator)))?;
    Some((Symbol::acl2(one), lists))
}

/// A variable that is not in `form`.
fn variable_outside(form: &Object) -> Object {
    let mut names = (1..).map(|n| Object::from(Symbol::acl2(&format!("V{n}"))));
    names.find(|name| form.leaves().all(|it| it != name)).expect("a form has only so many")
}

impl Analysis<'_> {
    /// Whether a test can use `form`. If not, it will say less than there is to say.
    fn is_fixed(&mut self, form: &Object) -> bool {
        let is_fixed = !self.definitions.is_random(form);
        self.is_exact &= is_fixed;
        is_fixed
    }

    fn give_up(&mut self) -> Vec<Object> {
        self.is_exact = false;
        Vec::new()
    }

    fn test(&mut self, generator: &Object, x: &Object) -> Object {
        all(self.tests(generator, x))
    }

    fn tests(&mut self, generator: &Object, x: &Object) -> Vec<Object> {
        let Some(forms_left) = self.forms_left.checked_sub(1) else { return self.give_up() };
        self.forms_left = forms_left;
        let (arguments, definitions) = (generator.cdr(), self.definitions);
        if !definitions.is_random(generator) {
            return vec![form!("(equal $x $generator)", x, generator)];
        } else if let Some(name) = generator.car().as_symbol().filter(|it| definitions.is_own(*it))
        {
            return match definitions.function(name) {
                Some(own) => self.of_call(own, arguments, x),
                None => self.give_up(),
            };
        } else if let Some(entry) = SYNONYMS.iter().find(|it| it.car().car() == generator.car()) {
            self.is_exact &= head(generator) != "RANDOM-INCREASING-LIST";
            let index = |name: Symbol| entry.car().cdr().iter().position(|it| *it == name.into());
            let argument = |name| Some(arguments.nth(index(name)?).clone());
            return self.tests(&template::substitute(entry.nth(1), &argument), x);
        }
        let [a, b, c] = [0, 1, 2].map(|index| arguments.nth(index));
        let mut tests =
            Vec::from_iter(types_of(generator).map(|it| Object::form(it.0, [x.clone()])));
        match head(generator) {
            "RANDOM-BETWEEN" => {
                tests.extend(self.is_fixed(a).then(|| form!("(<= $a $x)", a, x)));
                tests.extend(self.is_fixed(b).then(|| form!("(<= $x $b)", x, b)));
            }
            "RANDOM-ELEMENT-OF" if self.is_fixed(a) => {
                tests.push(form!("(member-equal $x $a)", x, a))
            }
            "RANDOM-LIST-OF" => tests.extend(self.of_list(arguments, x)),
            "RANDOM-CASE" if let Ok(Arguments { positional, .. }) = Arguments::split(arguments) => {
                tests.push(self.of_any(&positional, x))
            }
            "IF" if self.is_fixed(a) => {
                tests.push(form!("(if $a $b $c)", a, b = self.test(b, x), c = self.test(c, x)))
            }
            "IF" => tests.push(self.of_any(&[b.clone(), c.clone()], x)),
            "CONS" => tests = self.of_cons(a, b, x),
            "LIST" => tests = self.of_cons(a, &form!("(list @rest)", rest = arguments.cdr()), x),
            "RANDOM-SEXP" => {}
            _ if tests.is_empty() => return self.give_up(),
            _ => {}
        }
        tests
    }

    fn of_any(&mut self, generators: &[Object], x: &Object) -> Object {
        form!("(or @each)", each = generators.iter().map(|it| self.test(it, x)).collect::<Vec<_>>())
    }

    fn of_cons(&mut self, car: &Object, cdr: &Object, x: &Object) -> Vec<Object> {
        let parts =
            [self.tests(car, &form!("(car $x)", x)), self.tests(cdr, &form!("(cdr $x)", x))];
        [vec![form!("(consp $x)", x)], parts.concat()].concat()
    }

    /// `arguments` are the generator of an element, and perhaps a size.
    fn of_list(&mut self, arguments: &Object, x: &Object) -> Vec<Object> {
        let (generator, element) = (arguments.car(), variable_outside(arguments));
        let is_own = generator.car().as_symbol().is_some_and(|it| self.definitions.is_own(it));
        let types = types_of(generator).filter(|_| !is_own);
        let lists = types.iter().flat_map(|it| it.1.split(' '));
        let mut tests: Vec<_> =
            lists.map(|it| Object::form(Symbol::acl2(it), [x.clone()])).collect();
        let size = syntax::keyword_value(arguments.cdr(), "SIZE").filter(|it| self.is_fixed(it));
        tests.extend(size.map(|size| match size {
            Object::Int(0..) => form!("(equal (len $x) $size)", x, size),
            _ => form!("(equal (len $x) (nfix $size))", x, size),
        }));
        let each = self.test(generator, &element);
        if each != types.map_or(Object::T, |it| Object::form(it.0, [element.clone()])) {
            tests.push(form!("(loop$ for $element in $x always $each)", element, x, each));
        }
        tests
    }

    fn of_call(
        &mut self,
        (formals, body): (&[Symbol], &Object),
        arguments: &Object,
        x: &Object,
    ) -> Vec<Object> {
        if formals.len() != arguments.iter().count() || !self.is_fixed(arguments) {
            return self.give_up();
        } else if formals.is_empty() {
            return self.tests(body, x);
        }
        // A formal may have the name of a variable in `x`.
        let value = variable_outside(&form!("($body @formals)", body, formals));
        let bindings =
            formals.iter().zip(arguments.iter()).map(|(name, it)| form!("($name $it)", name, it));
        vec![form!(
            "(let (($value $x) @bindings) (declare (ignorable $value @formals)) $test)",
            value,
            x,
            bindings = Object::list(bindings),
            formals,
            test = self.test(body, &value),
        )]
    }
}
