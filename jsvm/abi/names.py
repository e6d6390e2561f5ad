"""Which names C and C++ can take: for symbols, types, parameters and fields."""

import re
from collections.abc import Container

lazy from jsvm.diagnostics import CompileError, Diagnostic
lazy from jsvm.syntax.source import Span

_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_RESERVED = re.compile(r"_[A-Z_].*|u?int(_least|_fast)?\d+_t|U?INT\w*_(MIN|MAX|C)")

# Keywords, and the macros and types that a compiler or a standard header may define.
_LANGUAGE = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype
    default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline
    int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch
    template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using
    virtual void volatile wchar_t while xor xor_eq
    EOF INFINITY NAN NULL SIZE_MAX assert errno linux offsetof ptrdiff_t size_t std stderr stdin stdout unix
"""

# Each also has a float and a long double form.
_MATH = """
    acos acosh asin asinh atan atan2 atanh cabs carg cbrt ccos ceil cexp cimag clog conj copysign cos cosh cpow
    creal csin csqrt ctan drem erf erfc exp exp10 exp2 expm1 fabs fdim finite floor fma fmax fmin fmod frexp gamma
    hypot ilogb isinf isnan j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan
    nearbyint nextafter nexttoward pow remainder remquo rint round roundeven scalb scalbln scalbn significand sin
    sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn
"""

# ISO C, and the names of POSIX and its extensions that a JavaScript function might have.
_LIBRARY = """
    abort abs accept access alarm aligned_alloc alloca asctime asprintf atexit atof atoi atol atoll basename bcmp
    bcopy bind brk bsearch bzero calloc chdir chmod chown clearerr clock clock_gettime clone close closedir connect
    creat ctime daemon difftime dirname div dlclose dlerror dlopen dlsym dprintf drand48 dup dup2 environ err error
    errx execl execv execve execvp exit fclose fcntl fdopen feof ferror fflush ffs fgetc fgetpos fgets fileno flock
    fopen fork fprintf fputc fputs fread free freopen fscanf fseek fsetpos fstat fsync ftell ftruncate fwrite getc
    fegetround fesetround getauxval getrlimit makecontext
    getchar getcwd getenv getline getopt getpid getrandom gets gettimeofday getuid glob gmtime htonl htons index
    ioctl isalnum isalpha isascii isatty isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper
    isxdigit kill labs ldiv link listen llabs lldiv localeconv localtime longjmp lrand48 lseek lstat madvise main
    malloc mblen mbstowcs mbtowc memchr memcmp memcpy memmem memmove memset mkdir mkstemp mktime mmap mount mprotect
    munmap nanosleep nice ntohl ntohs open opendir pause pclose perror pipe poll popen posix_memalign pread printf
    putc putchar putenv puts pwrite qsort raise rand random read readdir readlink realloc realpath recv remove rename
    rewind rindex rmdir sbrk scanf select send setbuf setenv setjmp setlocale setvbuf shutdown sigaction signal sleep
    snprintf socket sprintf srand srand48 srandom sscanf stat strcasecmp strcat strchr strcmp strcoll strcpy strcspn
    strdup strerror strftime strlen strncasecmp strncat strncmp strncpy strndup strnlen strpbrk strrchr strsep strspn
    strstr strtod strtof strtok strtol strtold strtoll strtoul strtoull strxfrm swab symlink sync syscall sysconf
    syslog system time times timezone tmpfile tmpnam toascii tolower toupper truncate umask uname ungetc unlink usleep
    utime vfprintf vprintf vsnprintf vsprintf wait waitpid warn warnx wcslen wcstombs wctomb write
    _exit _fini _init _longjmp _setjmp _start
"""

_LANGUAGE_NAMES = frozenset(_LANGUAGE.split())
_LIBRARY_NAMES = frozenset([*_LIBRARY.split(), *(name + size for name in _MATH.split() for size in ("", "f", "l"))])


def is_valid(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name)) and name not in _LANGUAGE_NAMES and not _RESERVED.fullmatch(name)


def is_in_c_library(name: str) -> bool:
    return name in _LIBRARY_NAMES or name.startswith("pthread_")


def make_local_name(preferred_name: str, taken: Container[str]) -> str:
    """The nearest name to `preferred_name` that a parameter or a field can have."""
    name = re.sub(r"[^A-Za-z0-9_]", "_", preferred_name)
    if not _IDENTIFIER.fullmatch(name) or _RESERVED.fullmatch(name):
        name = "js_" + name.lstrip("_")
    while name in _LANGUAGE_NAMES or name in taken:
        name += "_"
    return name


class Symbols:
    """The names at file scope in one header."""

    def __init__(self, prefix: str, file_name: str, is_for_binding: bool = False, has_instances: bool = False) -> None:
        if prefix and not _IDENTIFIER.fullmatch(prefix):
            raise CompileError.at(None, f"the prefix '{prefix}' can't start a C name", "use letters, digits and _")
        self.prefix = prefix
        self.is_for_binding = is_for_binding
        self.stem = make_local_name(prefix + file_name, ())
        self._advice = f"{make_local_name(file_name.partition('.')[0], ()).rstrip('_')}_"
        suffixes = ["_error", "_error_json", "_on_error", "_interrupt", "_set_heap_limit"]
        suffixes += ["", "_new", "_free"] if has_instances else []
        self._claims: dict[str, Span | None] = {self.stem + suffix: None for suffix in suffixes}

    def claim(self, name: str, span: Span) -> None:
        """Raises `CompileError` unless the name, which has its prefix, is valid and unclaimed."""
        if name in self._claims:
            first = self._claims[name]
            notes = [Diagnostic("note", "the other is here", first)] if first else []
            raise CompileError.at(span, f"two things would be called '{name}' in C", "rename one of them", notes)
        if self.is_for_binding and name.replace("$", "_").isidentifier():
            self._claims[name] = span
            return
        advice = f"rename it, or compile with --prefix {self._advice}"
        if not is_valid(name):
            is_valid_with_prefix = is_valid(self._advice + name)
            advice = advice if is_valid_with_prefix else "rename it: --prefix can't help with these characters"
            raise CompileError.at(span, f"'{name}' is not a valid name in C or C++", advice)
        if is_in_c_library(name):
            whose = "program's" if name == "main" else "library's"
            raise CompileError.at(span, f"exporting '{name}' would replace the C {whose} own '{name}'", advice)
        self._claims[name] = span
