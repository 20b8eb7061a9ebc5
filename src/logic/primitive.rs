//! The functions that engines know without a definition.

/// Defines an enum of built-in functions, each with its name in ACL2 and its arity.
macro_rules! built_ins {
    ($(#[$doc:meta])* $kind:ident { $($variant:ident $name:literal $arity:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $kind { $($variant,)* }

        // Only tests list the natives, or name them.
        #[allow(dead_code)]
        impl $kind {
            pub const ALL: &[$kind] = &[$($kind::$variant,)*];

            pub fn from_name(name: &str) -> Option<$kind> {
                match name { $($name => Some($kind::$variant),)* _ => None }
            }

            pub fn name(self) -> &'static str {
                match self { $($kind::$variant => $name,)* }
            }

            pub fn arity(self) -> usize {
                match self { $($kind::$variant => $arity,)* }
            }
        }
    };
}

built_ins! {
    /// ACL2's primitives, apart from `if`.
    Primitive {
        Numberp "ACL2-NUMBERP" 1,
        BadAtomLessEqual "BAD-ATOM<=" 2,
        Multiply "BINARY-*" 2,
        Add "BINARY-+" 2,
        Negate "UNARY--" 1,
        Reciprocal "UNARY-/" 1,
        Less "<" 2,
        Car "CAR" 1,
        Cdr "CDR" 1,
        CharCode "CHAR-CODE" 1,
        Characterp "CHARACTERP" 1,
        CodeChar "CODE-CHAR" 1,
        Complex "COMPLEX" 2,
        ComplexRationalp "COMPLEX-RATIONALP" 1,
        Coerce "COERCE" 2,
        Cons "CONS" 2,
        Consp "CONSP" 1,
        Denominator "DENOMINATOR" 1,
        Equal "EQUAL" 2,
        Imagpart "IMAGPART" 1,
        Integerp "INTEGERP" 1,
        Intern "INTERN-IN-PACKAGE-OF-SYMBOL" 2,
        Numerator "NUMERATOR" 1,
        PkgImports "PKG-IMPORTS" 1,
        PkgWitness "PKG-WITNESS" 1,
        Rationalp "RATIONALP" 1,
        Realpart "REALPART" 1,
        Stringp "STRINGP" 1,
        SymbolName "SYMBOL-NAME" 1,
        SymbolPackageName "SYMBOL-PACKAGE-NAME" 1,
        Symbolp "SYMBOLP" 1,
    }
}

built_ins! {
    /// Prelude functions whose definitions go through rationals or unary recursion. An engine may
    /// compute one directly, above all on integers. The definition in Lisp says what it means.
    Native {
        Floor "FLOOR" 2,
        Ceiling "CEILING" 2,
        Truncate "TRUNCATE" 2,
        Mod "MOD" 2,
        Rem "REM" 2,
        Quotient "NONNEGATIVE-INTEGER-QUOTIENT" 2,
        Ash "ASH" 2,
        Expt "EXPT" 2,
        Logand "BINARY-LOGAND" 2,
        Logior "BINARY-LOGIOR" 2,
        Logxor "BINARY-LOGXOR" 2,
        Logbitp "LOGBITP" 2,
        Logcount "LOGCOUNT" 1,
        IntegerLength "INTEGER-LENGTH" 1,
        Evenp "EVENP" 1,
    }
}

impl Primitive {
    /// Whether this is a type test, such as `consp`.
    pub fn is_recogniser(self) -> bool {
        use Primitive::*;
        matches!(
            self,
            Numberp
                | Characterp
                | ComplexRationalp
                | Consp
                | Integerp
                | Rationalp
                | Stringp
                | Symbolp
        )
    }
}
