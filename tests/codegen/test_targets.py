"""Objects for other systems: run where an emulator exists, and otherwise linked against stubs of their libraries."""

import struct
from pathlib import Path

import pytest
from harness import FIBO, RUNS_ALL_CASES, TESTS, require_tool, run_command, run_jsvm, write_file

from jsvm.codegen.targets import Target
from jsvm.diagnostics import CompileError

SOURCES = TESTS / "codegen" / "portability"
INTERFACE = TESTS / "abi" / "interface"
INTERFACE_HOSTS = ["faults.c", "values.c", "modes.c", "stacks.c", "instances.c", "objects.cpp", "orders.cpp"]
HOST = [SOURCES / "host.c", "-I.", f"-I{INTERFACE}"]
EXPECTED_OUTPUT = "Thu Feb 29 2024 12:00:00\n"

# The symbols that each system's libraries define, of those that an object may import.
STANDARD_C = """
    malloc calloc realloc free memcpy memmove memset memcmp memchr strlen fwrite fputc fflush getenv strftime
    pow fmod fegetround fesetround """
POSIX = f"""{STANDARD_C}
    _setjmp _longjmp mmap munmap clock_gettime localtime_r tzset readlink arc4random_buf pthread_self
    pthread_key_create pthread_key_delete pthread_getspecific pthread_setspecific """
ANDROID = f"""{POSIX}
    stdout stderr atexit getauxval getrlimit __system_property_get pthread_atfork pthread_getattr_np
    pthread_attr_getstack pthread_attr_destroy pthread_mutex_lock pthread_mutex_unlock """
APPLE = f"""{POSIX}
    bzero __bzero __stdoutp __stderrp __chkstk_darwin memset_pattern16 os_unfair_lock_lock os_unfair_lock_unlock
    pthread_get_stackaddr_np pthread_get_stacksize_np """
WINDOWS = f"""{STANDARD_C}
    longjmp rand_s _tzset _localtime64_s _mkgmtime64 __acrt_iob_func __chkstk _fltused VirtualAlloc VirtualFree
    QueryPerformanceCounter QueryPerformanceFrequency GetSystemTimeAsFileTime GetCurrentThreadId
    GetCurrentThreadStackLimits FlsAlloc FlsFree FlsGetValue FlsSetValue AcquireSRWLockExclusive
    ReleaseSRWLockExclusive LocalAlloc LocalReAlloc LocalFree GetModuleHandleA GetModuleHandleExA GetProcAddress
    atexit """

MACH_O_64, LC_BUILD_VERSION = 0xFEEDFACF, 0x32
MACH_X86_64, MACH_ARM64 = 0x01000007, 0x0100000C
MACOS, IOS, IOS_SIMULATOR = 1, 2, 7


def build_object(triple, level="-O0"):
    run_jsvm(SOURCES / "module.js", level, "--target", triple, "-o", "module.o", "--header", "module.h")
    return Path("module.o").read_bytes()


def list_symbols(path, *flags):
    return set(run_command(require_tool("llvm-nm"), "--format=just-symbols", *flags, path).stdout.split())


def read_build_version(data):
    """The platform, and the major part of its minimum version."""
    offset = 32
    for _ in range(struct.unpack_from("<I", data, 16)[0]):
        command, size, platform, version = struct.unpack_from("<4I", data, offset)
        if command == LC_BUILD_VERSION:
            return platform, version >> 16
        offset += size
    return None


@pytest.mark.parametrize(
    ("spelling", "triple"),
    [
        ("aarch64-none-linux-gnu", "aarch64-unknown-linux-gnu"),
        ("x86_64-conda-linux-gnu", "x86_64-unknown-linux-gnu"),
        ("x86_64-alpine-linux-musl", "x86_64-unknown-linux-musl"),
        ("aarch64-linux-android", "aarch64-unknown-linux-android23"),
        ("x86_64-none-linux-android35", "x86_64-unknown-linux-android35"),
        ("aarch64-pc-windows-gnullvm", "aarch64-w64-windows-gnu"),
        ("x86_64-apple-ios", "x86_64-apple-ios14.0-simulator"),
    ],
)
def test_triples_are_normalized(spelling, triple):
    assert Target.parse(spelling).triple == triple


@pytest.mark.parametrize("triple", ["aarch64-linux-android21", "armv7a-linux-androideabi", "aarch64-none-elf"])
def test_unsupported_triples_are_rejected(triple):
    with pytest.raises(CompileError, match=triple):
        Target.parse(triple)


def test_musl_runs(working_directory):
    build_object("x86_64-linux-musl")
    run_command(require_tool("musl-gcc"), *HOST, "module.o", "-static", "-o", "host")
    assert run_command("./host").stdout == EXPECTED_OUTPUT


@pytest.mark.parametrize("host", INTERFACE_HOSTS if RUNS_ALL_CASES else INTERFACE_HOSTS[:1])
def test_hosts_on_other_systems(host, system):
    stem = Path(host).stem
    if host.endswith(".cpp") and not system.cxx_compiler:
        pytest.skip(f"no C++ library is packaged for {system.triple}")
    flags = ["--target", system.triple, *["--instances"] * (stem == "instances")]
    run_jsvm(INTERFACE / f"{stem}.js", *flags, "-o", "module.o", "--header", f"{stem}.h")
    system.link(INTERFACE / host, "module.o")
    done = system.run(status=None)
    assert (done.stdout, done.stderr, done.returncode) == ("", "", 0)


def test_objects_keep_cet_enabled(working_directory):
    build_object("x86_64-linux-gnu")
    run_command(require_tool("ld.lld"), "-r", "-z", "cet-report=error", "module.o", "-o", "linked.o")
    assert run_command(require_tool("llvm-readelf"), "--notes", "module.o").stdout.count("IBT, SHSTK") == 1


def test_objective_c_imports_the_module_with_nullability(working_directory):
    flags = ["--emit", "header", "-o", "-", "--header", "a b/geo.h", "--module-map", "module.modulemap"]
    Path("a b").mkdir()
    run_jsvm(SOURCES / "module.js", "-O0", *flags)
    client = write_file("client.m", "@import geo;\nchar *call(void) { return describe(0, 0, 0); }\n")
    options = ["-fmodules", "-fmodules-cache-path=cache", "-I.", "-Wall", "-fsyntax-only"]
    warnings = run_command(require_tool("clang"), *options, client).stderr
    assert "client.m:2:" in warnings and "[-Wnonnull]" in warnings and "1 warning generated" in warnings


def test_mingw_runs_with_both_c_runtimes(working_directory, wine):
    compiler = require_tool(wine.c_compiler)
    build_object("x86_64-w64-mingw32", "-O2")
    write_file("ucrt.specs", run_command(compiler, "-dumpspecs").stdout.replace("-lmsvcrt", "-lucrt"))
    for flags in [], ["-specs=ucrt.specs", "-D_UCRT"]:
        run_command(compiler, *flags, *HOST, "module.o", "-o", "program.exe")
        assert wine.run().stdout == EXPECTED_OUTPUT
    run_command(compiler, "-shared", "module.o", "-o", "module.dll")
    run_command(compiler, SOURCES / "unload-dll.c", "-o", "program.exe")
    assert wine.run().stderr == ""


def test_android_runs_with_tagged_pointers_and_bti(working_directory):
    """It runs on glibc, whose structures are the same where the runtime uses them. QEMU enforces BTI in the library."""
    build_object("aarch64-linux-android", "-O2")
    assert run_command(require_tool("llvm-readelf"), "--notes", "module.o").stdout.count("feature: BTI") == 1
    compiler = [require_tool("aarch64-linux-gnu-gcc"), "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free"]
    # glibc's start files have no landing pads, so the library goes without them.
    handle = write_file("handle.c", "void *__dso_handle = &__dso_handle;\n")
    run_command(*compiler, "-shared", "-nostartfiles", "-Wl,-z,force-bti", "module.o", handle, "-lm", "-o", "module.so")
    run_command(*compiler, *HOST, SOURCES / "tagged-heap.c", "./module.so", "-o", "host")
    emulator = [require_tool("qemu-aarch64"), "-cpu", "max", "-L", "/usr/aarch64-linux-gnu"]
    assert run_command(*emulator, "host").stdout == EXPECTED_OUTPUT


def test_musl_links_on_arm64(working_directory):
    """The stub has the symbols of musl for x86-64, which are the same."""
    build_object("aarch64-linux-musl")
    require_tool("musl-gcc")
    names = list_symbols("/lib/ld-musl-x86_64.so.1", "--dynamic", "--defined-only")
    stub = write_file("stub.s", "".join(f".globl {name}\n{name}: ret\n" for name in names))
    compiler = [require_tool("clang"), "--target=aarch64-linux-musl", "-fuse-ld=lld", "-nostdlib", "-shared"]
    run_command(*compiler, stub, "-o", "libc.so")
    run_command(*compiler, "module.o", "libc.so", "-Wl,--no-undefined", "-o", "out.so")


@pytest.mark.parametrize("triple", ["aarch64-linux-android23", "x86_64-linux-android23"])
def test_android_links_for_16_kb_pages(working_directory, triple):
    require_tool("ld.lld")
    compiler = [require_tool("clang"), f"--target={triple}", "-fuse-ld=lld", "-nostdlib"]
    stub = write_file("stub.c", "".join(f"void {name}(void) {{}}\n" for name in ANDROID.split()))
    run_command(*compiler, "-w", "-shared", stub, "-o", "libm.so")
    environment = {"CC": " ".join([*compiler, "-L.", "-Wl,--no-undefined"])}
    run_jsvm(SOURCES / "module.js", "-O0", "--target", triple, "--emit", "shared", "-o", "out.so", env=environment)
    headers = run_command(require_tool("llvm-readelf"), "--segments", "out.so").stdout.splitlines()
    assert {line.split()[-1] for line in headers if "LOAD" in line} == {"0x4000"}
    assert "describe" in list_symbols("out.so", "--dynamic", "--defined-only")


@pytest.mark.parametrize(
    ("triple", "machine", "version", "stub_target"),
    [
        ("arm64-apple-darwin", MACH_ARM64, (MACOS, 11), "arm64-macos"),
        ("x86_64-apple-macos13", MACH_X86_64, (MACOS, 13), "x86_64-macos"),
        ("aarch64-apple-ios", MACH_ARM64, (IOS, 14), "arm64-ios"),
        ("arm64-apple-ios16.0-simulator", MACH_ARM64, (IOS_SIMULATOR, 16), "arm64-ios-simulator"),
        ("x86_64-apple-ios-simulator", MACH_X86_64, (IOS_SIMULATOR, 14), "x86_64-ios-simulator"),
    ],
)
def test_mach_o_links(working_directory, triple, machine, version, stub_target):
    data = build_object(triple)
    assert struct.unpack_from("<2I", data) == (MACH_O_64, machine)
    assert read_build_version(data) == version
    symbols = ", ".join(["dyld_stub_binder", *(f"_{name}" for name in APPLE.split())])
    stub = write_file(
        "libSystem.tbd",
        f"--- !tapi-tbd\ntbd-version: 4\ntargets: [{stub_target}]\ninstall-name: /usr/lib/libSystem.B.dylib\n"
        f"exports:\n  - targets: [{stub_target}]\n    symbols: [{symbols}]\n...\n",
    )
    architecture, _, platform = stub_target.partition("-")
    flags = ["-arch", architecture, "-platform_version", platform, *[f"{version[1]}.0"] * 2]
    run_command(require_tool("lld"), "-flavor", "darwin", "-dylib", *flags, "module.o", stub, "-o", "out.dylib")
    assert "_describe" in list_symbols("out.dylib", "--defined-only", "--extern-only")


@pytest.mark.parametrize(
    ("triple", "machine", "jump_symbols"),
    [
        ("x86_64-windows", "i386:x86-64", "_setjmp"),
        ("aarch64-pc-windows-msvc", "arm64", "_setjmpex"),
        ("aarch64-w64-mingw32", "arm64", "__mingw_setjmp __mingw_longjmp"),
    ],
)
def test_coff_links(working_directory, triple, machine, jump_symbols):
    build_object(triple)
    write_file("stub.def", "\n".join(["LIBRARY stub.dll", "EXPORTS", *(WINDOWS + jump_symbols).split(), ""]))
    run_command(require_tool("llvm-dlltool"), "-m", machine, "-d", "stub.def", "-l", "stub.lib")
    run_command(require_tool("lld-link"), "/dll", "/noentry", "/export:describe", "module.o", "stub.lib")
    assert "describe" in list_symbols("module.lib", "--defined-only")


def test_linking_for_another_system_says_what_it_needs(working_directory):
    done = run_jsvm(FIBO, "--target", "arm64-apple-macos", "--emit", "shared", "-o", "out", env={"CC": ""}, status=1)
    assert "needs a C compiler for arm64-apple-macosx" in done.stderr
