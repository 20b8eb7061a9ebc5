//! fty's lists, alists, ordered sets and ordered maps.

use super::fixtype::{fixed, test};
use super::{Bodies, FtyGroup, FtyHeader};
use crate::lisp::Object;
use crate::load::Result;
use crate::load::dialects::arguments::fault;
use crate::load::syntax::name_of;
use crate::load::template::{all, form};

/// How a list ends, and which of its functions exist already.
struct Spine {
    has_pred: bool,
    has_fix: bool,
    is_true_list: bool,
}

impl Spine {
    fn of(group: &mut FtyGroup, header: &FtyHeader) -> Spine {
        let is_alone = group.members.len() == 1;
        Spine {
            has_pred: is_alone && group.naming.is_defined(header.pred),
            has_fix: is_alone && group.naming.is_defined(header.fix),
            is_true_list: header.options.is_on("TRUE-LISTP"),
        }
    }

    fn accepts(&self, end: &Object) -> Object {
        if self.is_true_list { form!("(eq $end nil)", end) } else { Object::T }
    }

    /// A recogniser that exists already shows on `t` whether it wants true lists.
    fn fixes(&self, header: &FtyHeader, end: &Object) -> Object {
        match (self.is_true_list, self.has_pred) {
            (true, _) => Object::NIL,
            (false, true) => form!("(and ($pred t) $end)", pred = header.pred, end),
            (false, false) => end.clone(),
        }
    }

    fn bodies(&self, pred: Object, fix: Object, count: Object) -> Bodies {
        let (pred, fix) = ((!self.has_pred).then_some(pred), (!self.has_fix).then_some(fix));
        Bodies { pred, fix, count, before_fix: Vec::new(), after_fix: Vec::new(), tags: Vec::new() }
    }
}

pub fn deflist(group: &mut FtyGroup, header: &FtyHeader) -> Result<Bodies> {
    let FtyHeader { pred, fix, count, x, options, .. } = header;
    let element = group.fixtype(options.get("ELT-TYPE"))?;
    if element.is_none() {
        return Err(fault(":ELT-TYPE is missing"));
    }
    let (spine, car, cdr) = (Spine::of(group, header), form!("(car $x)", x), form!("(cdr $x)", x));
    let (ok, first) = (test(&element, car.clone()), fixed(&element, car.clone()));
    let own = Vec::from_iter(group.count(&element, car));
    if options.is_on("NON-EMPTYP") {
        let (accepted, end) = (spine.accepts(&cdr), spine.fixes(header, &cdr));
        return Ok(spine.bodies(
            form!(
                "(and (consp $x) $ok (if (consp $cdr) ($pred $cdr) $accepted))",
                x,
                ok,
                cdr,
                pred,
                accepted
            ),
            form!("(cons $first (if (consp $cdr) ($fix $cdr) $end))", first, cdr, fix, end),
            form!("(+ 1 @own (if (consp $cdr) ($count $cdr) 0))", own, cdr, count),
        ));
    }
    let (accepted, end) = (spine.accepts(&(*x).into()), spine.fixes(header, &(*x).into()));
    Ok(spine.bodies(
        form!("(if (consp $x) (and $ok ($pred $cdr)) $accepted)", x, ok, pred, cdr, accepted),
        form!("(if (consp $x) (cons $first ($fix $cdr)) $end)", x, first, fix, cdr, end),
        form!("(if (consp $x) (+ 1 @own ($count $cdr)) 1)", x, own, count, cdr),
    ))
}

pub fn defalist(group: &mut FtyGroup, header: &FtyHeader) -> Result<Bodies> {
    let FtyHeader { pred, fix, count, x, options, .. } = header;
    let keys = group.fixtype(options.get("KEY-TYPE"))?;
    let values = group.fixtype(options.get("VAL-TYPE"))?;
    let (key, value) = (form!("(caar $x)", x), form!("(cdar $x)", x));
    let (spine, is_pair) = (Spine::of(group, header), form!("(consp (car $x))", x));
    let is_new = |key: &Object, rest: Object| match options.is_on("UNIQUE-KEYS") {
        true => form!("(not (hons-assoc-equal $key $rest))", key, rest),
        false => Object::T,
    };
    let key_fits = test(&keys, key.clone());
    let fits = all([
        is_pair.clone(),
        is_new(&key, form!("(cdr $x)", x)),
        key_fits.clone(),
        test(&values, value.clone()),
        form!("($pred (cdr $x))", pred, x),
    ]);
    let drops_keys = header.kind == "DEFMAP"
        || options.get("STRATEGY").is_some_and(|it| name_of(it) == "DROP-KEYS");
    let (new_key, may_stay) =
        if drops_keys { (key.clone(), key_fits) } else { (fixed(&keys, key.clone()), Object::T) };
    let stays = all([is_pair, may_stay, is_new(&new_key, form!("%rest"))]);
    let fixer = form!(
        "(if (consp $x)
             (let ((%rest ($fix (cdr $x)))) (if $stays (cons (cons $new_key $new_value) %rest) %rest))
           $end)",
        x,
        fix,
        stays,
        new_key,
        new_value = fixed(&values, value.clone()),
        end = spine.fixes(header, &(*x).into()),
    );
    let own =
        Vec::from_iter(group.count(&keys, key).into_iter().chain(group.count(&values, value)));
    Ok(spine.bodies(
        form!("(if (consp $x) $fits $end)", x, fits, end = spine.accepts(&(*x).into())),
        fixer,
        form!(
            "(let (($x ($fix $x))) (if (consp $x) (+ 1 @own ($count (cdr $x))) 1))",
            x,
            fix,
            own,
            count
        ),
    ))
}

pub fn defset(group: &mut FtyGroup, header: &FtyHeader) -> Result<Bodies> {
    let element = group.fixtype(header.options.get("ELT-TYPE"))?;
    if element.is_none() {
        return Err(fault(":ELT-TYPE is missing"));
    }
    let (x, first) = (header.x, form!("(car $x)", x = header.x));
    let (fits, own) = (test(&element, first.clone()), group.count(&element, first.clone()));
    Ok(ordered(group, header, fits, [first, form!("(cadr $x)", x)], Vec::from_iter(own)))
}

pub fn defomap(group: &mut FtyGroup, header: &FtyHeader) -> Result<Bodies> {
    let keys = group.fixtype(header.options.get("KEY-TYPE"))?;
    let values = group.fixtype(header.options.get("VAL-TYPE"))?;
    if keys.is_none() || values.is_none() {
        return Err(fault(":KEY-TYPE or :VAL-TYPE is missing"));
    }
    let x = header.x;
    let (key, value) = (form!("(caar $x)", x), form!("(cdar $x)", x));
    let fits =
        all([form!("(consp (car $x))", x), test(&keys, key.clone()), test(&values, value.clone())]);
    let own = [(keys, key.clone()), (values, value)].map(|(fixtype, part)| {
        group.count(&fixtype, part.clone()).unwrap_or_else(|| form!("(acl2-count $part)", part))
    });
    Ok(ordered(group, header, fits, [key, form!("(caadr $x)", x)], own.into()))
}

/// A true list whose keys rise. `fits` and the `own` counts are those of its first element.
fn ordered(
    group: &mut FtyGroup,
    header: &FtyHeader,
    fits: Object,
    [key, next]: [Object; 2],
    own: Vec<Object>,
) -> Bodies {
    let FtyHeader { pred, count, x, .. } = header;
    let rises = form!("(and (lexorder $key $next) (not (equal $key $next)))", key, next);
    Spine::of(group, header).bodies(
        form!(
            "(if (consp $x) (and $fits (or (atom (cdr $x)) $rises) ($pred (cdr $x))) (eq $x nil))",
            x,
            fits,
            rises,
            pred
        ),
        form!("(if ($pred $x) $x nil)", pred, x),
        form!(
            "(if (and (consp $x) ($pred $x)) (+ 1 @own ($count (cdr $x))) 1)",
            x,
            pred,
            own,
            count
        ),
    )
}
