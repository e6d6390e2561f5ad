// What the core needs of the operating system and the C library. Every difference between platforms is in this file.

const LINUX = OS === "linux";
const DARWIN = OS === "darwin";
const WINDOWS = OS === "windows";
const ARM64 = ARCH === "aarch64";
export const ANDROID = ENVIRONMENT === "android";

/** Clears the tag that Android's allocator puts in a pointer's top byte, so that a double can hold the address. */
export const ADDRESS_MASK = ANDROID && ARM64 ? (1 << 56) - 1 : -1;

// The C library.
export const malloc = extern("malloc", "(i64) => ptr");
export const calloc = extern("calloc", "(i64, i64) => ptr");
export const realloc = extern("realloc", "(ptr, i64) => ptr");
export const free = extern("free", "(ptr) => void");
export const strlen = extern("strlen", "(ptr) => i64");
export const fwrite = extern("fwrite", "(ptr, i64, i64, ptr) => i64");
export const fflush = extern("fflush", "(ptr) => i32");
// MinGW's names are those that link with both msvcrt and the UCRT.
const MINGW = WINDOWS && ENVIRONMENT === "gnu";
const WINDOWS_SETJMP = MINGW ? (ARM64 ? "__mingw_setjmp" : "setjmp") : ARM64 ? "_setjmpex" : "_setjmp";
const WINDOWS_LONGJMP = MINGW && ARM64 ? "__mingw_longjmp" : "longjmp";
/** Its second argument is the frame that Windows would unwind to. Zero asks for no unwinding; others ignore it. */
export const setjmp = extern(WINDOWS ? WINDOWS_SETJMP : "_setjmp", "(ptr, ptr) => i32", "returns_twice");
export const longjmp = extern(WINDOWS ? WINDOWS_LONGJMP : "_longjmp", "(ptr, i32) => void", "noreturn");

// POSIX.
const PROT_READ_WRITE = 3;
const MAP_PRIVATE_ANONYMOUS = DARWIN ? 0x1002 : 0x22;
const CLOCK_MONOTONIC = DARWIN ? 6 : 1;
const mmap = extern("mmap", "(ptr, i64, i32, i32, i32, i64) => ptr");
const munmap = extern("munmap", "(ptr, i64) => i32");
const clockGettime = extern("clock_gettime", "(i32, ptr) => i32");
const pthreadSelf = extern("pthread_self", "() => ptr");
const pthreadKeyCreate = extern("pthread_key_create", "(ptr, ptr) => i32");
// These two are variables. Only their addresses are taken.
const stdoutVariable = extern(DARWIN ? "__stdoutp" : "stdout", "() => void");
const stderrVariable = extern(DARWIN ? "__stderrp" : "stderr", "() => void");

// Linux.
const pthreadGetattr = extern("pthread_getattr_np", "(ptr, ptr) => i32");
const pthreadAttrGetstack = extern("pthread_attr_getstack", "(ptr, ptr, ptr) => i32");
const pthreadAttrDestroy = extern("pthread_attr_destroy", "(ptr) => i32");
export const registerForkHandlers = extern("pthread_atfork", "(ptr, ptr, ptr) => i32");
export const registerExitHandler = extern("atexit", "(ptr) => i32");
const CLOCK_MONOTONIC_COARSE = 6;
const MADV_HUGEPAGE = 14;
const madvise = extern("madvise", "(ptr, i64, i32) => i32");
const AT_EXECFN = 31;
const RLIMIT_STACK = 3;
const getauxval = extern("getauxval", "(i64) => i64");
const getrlimit = extern("getrlimit", "(i32, ptr) => i32");
// Only glibc has it.
const makecontext = extern("makecontext", "(ptr, ptr, i32) => void", "weak");
/** The part of a ucontext_t that `makecontext` uses, and then a stack for it. */
const CONTEXT_BYTES = 1024;
const CONTEXT_STACK_BYTES = 128;
const CONTEXT_STACK_BASE = 16;
const CONTEXT_STACK_SIZE = 32;
/** The offset of x86-64's stack pointer, or of arm64's link register. */
const CONTEXT_REGISTER = ARCH === "x86_64" ? 160 : 424;

// macOS and iOS.
const pthreadStackTop = extern("pthread_get_stackaddr_np", "(ptr) => ptr");
const pthreadStackSize = extern("pthread_get_stacksize_np", "(ptr) => i64");

// Windows.
const MEM_COMMIT_RESERVE = 0x3000;
const MEM_RELEASE = 0x8000;
const PAGE_READWRITE = 4;
const virtualAlloc = extern("VirtualAlloc", "(ptr, i64, u32, u32) => ptr");
const virtualFree = extern("VirtualFree", "(ptr, i64, u32) => i32");
const queryCounter = extern("QueryPerformanceCounter", "(ptr) => i32");
const queryFrequency = extern("QueryPerformanceFrequency", "(ptr) => i32");
const windowsThreadId = extern("GetCurrentThreadId", "() => u32");
const windowsStackLimits = extern("GetCurrentThreadStackLimits", "(ptr, ptr) => void");
const windowsStream = extern("__acrt_iob_func", "(u32) => ptr");
const flsAlloc = extern("FlsAlloc", "(ptr) => i32");
const LMEM_FIXED = 0;
const LMEM_MOVEABLE = 2;
const localAlloc = extern("LocalAlloc", "(u32, i64) => ptr");
const localReAlloc = extern("LocalReAlloc", "(ptr, i64, u32) => ptr");
const getModuleHandle = extern("GetModuleHandleA", "(ptr) => ptr");
const getProcAddress = extern("GetProcAddress", "(ptr, ptr) => ptr");
const FROM_ADDRESS_WITHOUT_REFERENCE = 6;
const getModuleHandleEx = extern("GetModuleHandleExA", "(u32, ptr, ptr) => i32");

// The same call under three names. On each system, a mutex of zeros is ready for use.
export const MUTEX_BYTES = 64;
export const lockMutex = extern(
  LINUX ? "pthread_mutex_lock" : DARWIN ? "os_unfair_lock_lock" : "AcquireSRWLockExclusive",
  "(ptr) => void",
);
export const unlockMutex = extern(
  LINUX ? "pthread_mutex_unlock" : DARWIN ? "os_unfair_lock_unlock" : "ReleaseSRWLockExclusive",
  "(ptr) => void",
);
export const deleteThreadKey = extern(WINDOWS ? "FlsFree" : "pthread_key_delete", "(i64) => void");
export const getThreadValue = extern(WINDOWS ? "FlsGetValue" : "pthread_getspecific", "(i64) => ptr");
export const setThreadValue = extern(WINDOWS ? "FlsSetValue" : "pthread_setspecific", "(i64, ptr) => void");

export const freeThreadValue = extern(WINDOWS ? "LocalFree" : "free", "(ptr) => void");

/** As `realloc`, for the value of a thread key. @type {(ptr, i64) => ptr} @inline */
export function resizeThreadValue(value, bytes) {
  if (!WINDOWS) return realloc(value, bytes);
  return value === 0 ? localAlloc(LMEM_FIXED, bytes) : localReAlloc(value, bytes, LMEM_MOVEABLE);
}

/** A key for a value of each thread's own, which is freed when the thread ends; or -1. @type {() => i64} @inline */
export function createThreadKey() {
  // The callback may run after this DLL is unloaded, and the address of an import is that of a thunk inside the DLL.
  if (WINDOWS) return flsAlloc(getProcAddress(getModuleHandle(text("kernel32.dll")), text("LocalFree")));
  const key = stackSlot(8);
  store(i64, key, 0, 0);
  return pthreadKeyCreate(key, addressOf(free)) === 0 ? load(i64, key) : -1;
}

/** For Windows: whether the code at `address` is in a DLL. @type {(ptr) => bool} @inline */
export function isInDll(address) {
  const module = stackSlot(8);
  const isFound = getModuleHandleEx(FROM_ADDRESS_WITHOUT_REFERENCE, address, module) !== 0;
  return isFound && load(i64, module) !== getModuleHandle(0);
}

/** Never 0. @type {() => i64} @inline */
export function getCurrentThread() {
  if (WINDOWS) return windowsThreadId();
  return pthreadSelf();
}

/**
 * On Linux, stores the range that the main thread's stack may grow to. The C library can't be asked: musl reports only
 * the pages in use, and glibc needs /proc. The kernel puts the executable's name at the top of that stack.
 * @type {(ptr, ptr) => void} @inline
 */
export function findMainStackBounds(low, high) {
  if (!LINUX) return;
  const limits = stackSlot(16);
  const top = getauxval(AT_EXECFN) & -8;
  if (top === 0 || getrlimit(RLIMIT_STACK, limits) !== 0) return;
  store(i64, high, 0, top);
  store(i64, low, 0, ult(load(i64, limits), top) ? top - load(i64, limits) : 0);
}

/** The return address that `makecontext` gives a coroutine, shifted past any pointer signature; or 0. */
let contextMarker = i64(0);

/** @type {() => i64} @inline */
function findContextMarker() {
  const context = malloc(CONTEXT_BYTES + CONTEXT_STACK_BYTES);
  if (context === 0) return 0;
  fill(context, 0, CONTEXT_BYTES);
  store(i64, context + CONTEXT_STACK_BASE, 0, context + CONTEXT_BYTES);
  store(i64, context + CONTEXT_STACK_SIZE, 0, CONTEXT_STACK_BYTES);
  makecontext(context, 0, 0);
  const register = load(i64, context + CONTEXT_REGISTER);
  const marker = (ARCH === "x86_64" ? load(i64, register) : register) << 16;
  free(context);
  return marker;
}

/**
 * Whether the frames in [from, to) of a thread's stack include the first frame of a `makecontext` coroutine. Its stack
 * is then a local array, with the thread's live frames below it.
 * @type {(ptr, ptr) => bool} @inline
 */
export function isInsideUserContext(from, to) {
  if (!LINUX || ANDROID) return false;
  if (addressOf(makecontext) === 0) return false;
  if (contextMarker === 0) contextMarker = findContextMarker();
  for (let slot = from & -8; slot < to - 8; slot += 8) {
    if (load(i64, slot) << 16 !== contextMarker) continue;
    if (ARCH === "x86_64") return true;
    // On arm64 the marker is also in each ucontext_t, followed by a pointer to the top of that context's stack.
    const context = slot - CONTEXT_REGISTER;
    const stackTop = load(i64, context + CONTEXT_STACK_BASE) + load(i64, context + CONTEXT_STACK_SIZE);
    if (load(i64, context + CONTEXT_STACK_SIZE) === 0 || !ult(stackTop - load(i64, slot, 1), 32)) return true;
  }
  return false;
}

/** Stores the two ends of this thread's stack, or nothing if they are unknown. @type {(ptr, ptr) => void} @inline */
export function findThreadStackBounds(low, high) {
  if (WINDOWS) {
    windowsStackLimits(low, high);
  } else if (DARWIN) {
    store(i64, high, 0, pthreadStackTop(pthreadSelf()));
    store(i64, low, 0, load(i64, high) - pthreadStackSize(pthreadSelf()));
  } else {
    const attributes = stackSlot(64);
    if (pthreadGetattr(pthreadSelf(), attributes) !== 0) return;
    pthreadAttrGetstack(attributes, low, high);
    store(i64, high, 0, load(i64, low) + load(i64, high));
    pthreadAttrDestroy(attributes);
  }
}

/** Zeroed pages, or 0. @type {(i64) => ptr} */
export function mapPages(bytes) {
  if (WINDOWS) return virtualAlloc(0, bytes, MEM_COMMIT_RESERVE, PAGE_READWRITE);
  const pages = mmap(0, bytes, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0);
  return pages === -1 ? 0 : pages;
}

/** Whether the system has transparent huge pages. It can then also unmap part of a mapping. */
export const HAS_HUGE_PAGES = LINUX && !ANDROID;

/** A hint, which the system may ignore. @type {(ptr, i64) => void} @inline */
export function requestHugePages(pages, bytes) {
  if (HAS_HUGE_PAGES) madvise(pages, bytes, MADV_HUGEPAGE);
}

/** Takes the whole of one mapping, unless HAS_HUGE_PAGES. @type {(ptr, i64) => void} @inline */
export function unmapPages(pages, bytes) {
  if (WINDOWS) virtualFree(pages, 0, MEM_RELEASE);
  else munmap(pages, bytes);
}

/** The FILE of stream 1 or 2. @type {(i64) => ptr} @inline */
export function getStandardFile(stream) {
  if (WINDOWS) return windowsStream(stream);
  return load(i64, stream === 1 ? addressOf(stdoutVariable) : addressOf(stderrVariable));
}

/** Since some fixed moment. @type {() => f64} */
export function readClockMilliseconds() {
  const time = stackSlot(16);
  if (WINDOWS) {
    queryCounter(time);
    queryFrequency(time + 8);
    return (f64(load(i64, time, 0)) * 1e3) / f64(load(i64, time, 1));
  }
  clockGettime(CLOCK_MONOTONIC, time);
  return f64(load(i64, time, 0)) * 1e3 + f64(load(i64, time, 1)) / 1e6;
}

/** Faster than `readClockMilliseconds`, and accurate to a few milliseconds. @type {() => i64} @inline */
export function readCoarseMilliseconds() {
  if (!LINUX) return i64(readClockMilliseconds());
  const time = stackSlot(16);
  clockGettime(CLOCK_MONOTONIC_COARSE, time);
  return load(i64, time, 0) * 1000 + load(i64, time, 1) / 1000000;
}

// The target, by Node's names.

/** @type {() => string} @pure */
export function getPlatformName() {
  if (WINDOWS) return "win32";
  if (DARWIN) return "darwin";
  return ANDROID ? "android" : "linux";
}

/** @type {() => string} @pure */
export function getArchitectureName() {
  return ARM64 ? "arm64" : "x64";
}
