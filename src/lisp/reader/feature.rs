//! Decides the feature expressions of `#+` and `#-`, as far as they are the same on every host.

use crate::budget::deep;
use crate::lisp::{Object, Symbol, Version};

/// These hold whenever ACL2 reads a book, on the systems where Pythia runs.
const COMMON: [&str; 6] = ["ACL2", "ACL2-LOOP-ONLY", "COMMON-LISP", "CLTL2", "ANSI-CL", "UNIX"];

/// Lisps, systems, processors and build options. Any other name, as in `#+ignore`, holds nowhere.
const OF_HOSTS: &str = "
    SBCL CCL CLOZURE CLOZURE-COMMON-LISP OPENMCL MCL GCL AKCL KCL ALLEGRO EXCL FRANZ-INC LISPWORKS
    CMU CMUCL CLISP LINUX DARWIN MACOS MACOSX BSD FREEBSD OPENBSD NETBSD SOLARIS SUNOS ELF MACH-O
    GNU POSIX X86 X86-64 X86_64 AMD64 I386 I686 ARM ARM64 AARCH64 PPC PPC64 POWERPC RISCV SPARC
    64-BIT 32-BIT LITTLE-ENDIAN BIG-ENDIAN CLITTLE-ENDIAN IEEE-FLOATING-POINT GENCGC SGC UNICODE
    PACKAGE-LOCAL-NICKNAMES THREAD-SUPPORT OS-THREADS NATIVE-RELOC UNEXEC RELOCATE READLINE XGCL
    STATIC-HONS ACL2-SMALL-FIXNUMS ACL2-PRINT-NUMBER-BASE-16-UPCASE-DIGITS";
const HOST_PREFIXES: [&str; 8] =
    ["SB-", "CCL-", "OPENMCL-", "GCL-", "ALLEGRO-", "LISPWORKS", "CMU", "X8664"];
const HOST_SUFFIXES: [&str; 2] = ["-TARGET", "-HOST"];

/// The head of `(marker "#+feature" form)`, which the reader leaves for a form that only some hosts
/// read. The form is missing if it is not ACL2's. No file can name the marker.
pub fn host_marker() -> Symbol {
    Symbol::with_home("pythia", "HOST-DEPENDENT")
}

/// `None` if the host decides.
pub fn holds(feature: &Object, version: &dyn Fn() -> Option<Version>) -> Option<bool> {
    let parts = || feature.cdr().iter().map(|part| deep(|| holds(part, version)));
    match feature.car().as_symbol().map_or("", Symbol::name) {
        "AND" => any(parts().map(|part| part.map(|it| !it))).map(|it| !it),
        "OR" => any(parts()),
        "NOT" => any(parts()).map(|it| !it),
        _ => match feature.as_symbol().map_or("", Symbol::name) {
            "HONS" => version().map(|it| it == Version::V8_5),
            name if is_of_host(name) => None,
            name => Some(COMMON.contains(&name)),
        },
    }
}

fn any(mut parts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut is_decided = true;
    let is_true = parts.any(|part| {
        is_decided &= part.is_some();
        part == Some(true)
    });
    (is_true || is_decided).then_some(is_true)
}

fn is_of_host(name: &str) -> bool {
    OF_HOSTS.split_ascii_whitespace().any(|it| it == name)
        || HOST_PREFIXES.iter().any(|it| name.starts_with(it))
        || HOST_SUFFIXES.iter().any(|it| name.ends_with(it))
}
