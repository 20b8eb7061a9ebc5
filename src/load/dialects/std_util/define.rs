//! `define`, `defines` and `define-sk`.

use std::rc::Rc;

use super::formals::{self, Formal, Parameters};
use super::returns::{self, DefineSignature, Signatures};
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::Naming;
use crate::load::dialects::arguments::{Arguments, fault, symbol};
use crate::load::dialects::sections::{flag_macro, scoped};
use crate::load::syntax::{name_of, show};
use crate::load::template::form;

/// The options that stay with the function, as declarations.
const XARGS: &[&str] = &["GUARD", "MEASURE", "MODE", "STOBJS", "WELL-FOUNDED-RELATION"];
const SHARED: &str = "GUARD MEASURE MODE STOBJS WELL-FOUNDED-RELATION NON-EXECUTABLE NORMALIZE
    RULER-EXTENDERS SPLIT-TYPES LOOP$-RECURSION TYPE-PRESCRIPTION IGNORE-OK IRRELEVANT-FORMALS-OK
    PREPWORK PROGN ENABLED HOOKS";
const OF_DEFINE: &str = "INLINE RETURNS T-PROOF NO-FUNCTION LOCAL-DEF RET-PATBINDER FLAG";
const OF_DEFINES: &str = "FLAG FLAG-VAR FLAG-LOCAL FLAG-DEFTHM-MACRO FLAG-HINTS RETURNS-HINTS
    RETURNS-NO-INDUCT BOGUS-OK LOCALLY-ENABLE";
const OF_DEFINE_SK: &str =
    "RETURNS IMPLIES QUANT-OK SKOLEM-NAME THM-NAME REWRITE STRENGTHEN CONSTRAIN";

/// The events of one function, in their order.
struct DefineEvents {
    before: Vec<Object>,
    definition: Object,
    after: Vec<Object>,
}

struct Define {
    name: Symbol,
    /// What is really defined, when `name` is a macro.
    inner: Symbol,
    parameters: Parameters,
    arguments: Arguments,
}

impl Define {
    fn parse(naming: Naming, form: &Object, known: &str) -> Result<Define> {
        let (name, arguments) =
            (symbol(form.car())?, Arguments::parse(form.cdr(), &[SHARED, known])?);
        if arguments.positional.len() < 2 {
            return Err(fault(format!("{name} needs parameters and a body")));
        }
        let parameters = Parameters::parse(&arguments.positional[0])?;
        let inner = match arguments.get("INLINE").map(name_of) {
            Some("T") => naming.affixed("", name, "$INLINE"),
            Some("NIL") => naming.affixed("", name, "$NOTINLINE"),
            _ if parameters.need_macro() => naming.affixed("", name, "-FN"),
            _ => name,
        };
        Ok(Define { name, inner, parameters, arguments })
    }

    fn declaration(&self, inherited: &[Object]) -> Object {
        let (own, xargs) = (self.parameters.declarations(), self.arguments.pass_on(XARGS));
        form!("(declare @own (xargs @xargs @inherited))", own, xargs, inherited)
    }

    fn defun(&self, inherited: &[Object]) -> Object {
        let mut forms = self.arguments.positional[1..].to_vec();
        let own_name = form!("__function__");
        // Left out where it is not used, so that the body keeps the shape that it was written in.
        if let Some(body) = forms.last_mut().filter(|it| it.leaves().any(|leaf| *leaf == own_name))
            && !self.arguments.is_on("NO-FUNCTION")
        {
            let rest =
                form!("((($own_name '$name)) $body)", own_name, name = self.name, body = *body);
            *body = Object::cons_at(form!("let"), rest, body.place());
        }
        form!(
            "(defun $name $formals $declaration @forms)",
            name = self.inner,
            formals = formals::names(&self.parameters.formals),
            declaration = self.declaration(inherited),
            forms
        )
    }

    /// With `by_flag`, the results are proved along with those of other functions.
    fn parts(
        &self,
        known: &mut Signatures,
        naming: Naming,
        definition: Object,
        by_flag: bool,
    ) -> Result<DefineEvents> {
        let Define { name, inner, ref parameters, ref arguments } = *self;
        let mut before: Vec<Object> =
            arguments.or("PREPWORK", Object::NIL).iter().cloned().collect();
        before.extend((inner != name).then(|| parameters.wrapper(name, inner)));
        let mut results = match arguments.given("RETURNS") {
            Some(list) if name_of(list.car()) == "MV" => Formal::parse_all(list.cdr())?,
            other => other.into_iter().map(Formal::parse).collect::<Result<_>>()?,
        };
        for result in results.iter_mut().filter(|_| by_flag) {
            let suffix = format!(".{}", result.name.name());
            let theorem = naming.affixed("RETURN-TYPE-OF-", name, &suffix);
            result.options.options.insert(0, (Symbol::keyword("NAME"), theorem.into()));
        }
        let formals = formals::names(&parameters.formals);
        let signature =
            Rc::new(DefineSignature { name, inner, formals, results: formals::names(&results) });
        known.functions.insert(name, signature.clone());
        let mut after = Vec::new();
        if arguments.is_on("RET-PATBINDER") {
            after.push(signature.binder(naming, &definition));
        }
        after.extend(signature.claims(naming, &results, &returns::declarations(&definition)));
        // A function that an event defines locally is current only within that event.
        let current = form!("(%current-function $name)", name);
        after.push(current.clone());
        for event in arguments.events.iter() {
            after.push(event.clone());
            after.extend((name_of(event.car()) != "DEFINE").then(|| current.clone()));
        }
        Ok(DefineEvents { before, definition, after })
    }

    fn events(&self, known: &mut Signatures, naming: Naming, definition: Object) -> Result<Object> {
        let DefineEvents { before, mut definition, after } =
            self.parts(known, naming, definition, false)?;
        if self.arguments.is_on("LOCAL-DEF") {
            definition = form!("(local $definition)", definition);
        }
        let events = form!("(@before $definition @after)", before, definition, after);
        Ok(scoped(events, self.arguments.is_on("PROGN")))
    }
}

pub fn define(known: &mut Signatures, naming: Naming, arguments: &Object) -> Result<Object> {
    let function = Define::parse(naming, arguments, OF_DEFINE)?;
    function.events(known, naming, function.defun(&[]))
}

pub fn define_sk(known: &mut Signatures, naming: Naming, arguments: &Object) -> Result<Object> {
    let function = Define::parse(naming, arguments, OF_DEFINE_SK)?;
    let [_, body] = function.arguments.exactly("parameters and a quantified body")?;
    let bound = match body.nth(1) {
        one if !one.is_cons() || matches!(one.nth(1), Object::String(_)) => {
            vec![Formal::parse(one)?]
        }
        several => Formal::parse_all(several)?,
    };
    let witness = naming.affixed("", function.name, "-WITNESS");
    let suffix = if name_of(body.car()) == "FORALL" { "-NECC" } else { "-SUFF" };
    let theorem = naming.affixed("", function.name, suffix);
    let definition = form!(
        "(defun-sk $name $formals $declaration ($quantifier $bound @matrix)
           :skolem-name $witness :thm-name $theorem @options)",
        name = function.inner,
        formals = formals::names(&function.parameters.formals),
        declaration = function.declaration(&[]),
        quantifier = body.car(),
        bound = formals::names(&bound),
        matrix = body.cdr().cdr(),
        witness = function.arguments.name_or("SKOLEM-NAME", witness)?,
        theorem = function.arguments.name_or("THM-NAME", theorem)?,
        options = function.arguments.pass_on(&["QUANT-OK", "STRENGTHEN"]),
    );
    function.events(known, naming, definition)
}

pub fn defines(known: &mut Signatures, naming: Naming, arguments: &Object) -> Result<Object> {
    let name = symbol(arguments.car())?;
    let shared = Arguments::parse(arguments.cdr(), &[SHARED, OF_DEFINES])?;
    let (mut before, mut definitions, mut after) = (Vec::new(), Vec::new(), Vec::new());
    let by_flag = shared.get("FLAG") != Some(&Object::NIL) && !shared.is_on("RETURNS-NO-INDUCT");
    let mode = shared.pass_on(&["MODE"]);
    for member in shared.positional.iter().filter(|it| !matches!(it, Object::String(_))) {
        if name_of(member.car()) != "DEFINE" {
            return Err(fault(format!("a DEFINE was expected, not {}", show(member))));
        }
        let function = Define::parse(naming, member.cdr(), OF_DEFINE)?;
        let defun = match definitions.is_empty() {
            true => function.defun(&shared.pass_on(XARGS)),
            false => function.defun(&mode),
        };
        let defun = Object::cons_at(defun.car().clone(), defun.cdr().clone(), member.place());
        let parts = function.parts(known, naming, defun, by_flag)?;
        before.extend(parts.before);
        definitions.push(parts.definition);
        after.extend(parts.after);
    }
    let flag = shared.name_or("FLAG", naming.affixed("", name, "-FLAG"))?;
    let theorems = shared.name_or("FLAG-DEFTHM-MACRO", naming.affixed("DEFTHM-", flag, ""))?;
    // Events between two `///` come before those of the functions.
    let sections = shared.events.iter().cloned().collect::<Vec<_>>();
    let (early, late) = match sections.iter().position(|it| name_of(it) == "///") {
        Some(mark) => (&sections[..mark], &sections[mark + 1..]),
        None => (&[][..], &sections[..]),
    };
    let events = form!(
        "(@prepwork @before (mutual-recursion @definitions) $theorems @early @after @late)",
        prepwork = shared.get("PREPWORK"),
        before,
        definitions,
        theorems = flag_macro(theorems),
        early,
        after,
        late
    );
    Ok(scoped(events, shared.is_on("PROGN")))
}
