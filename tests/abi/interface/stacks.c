#define _GNU_SOURCE
#include <pthread.h>
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif
#ifdef __GLIBC__
#include <ucontext.h>
#endif

#include "check.h"
#include "stacks.h"

#define LAST_ERROR stacks_js_error
#define COROUTINE_STACK_BYTES (64 << 10)

static void *overflow_stack(void *unused) {
  CHECK(measureDepth(20) == 20 && measureDepthWithHeap(20) == 20);
  FAILS(isnan(measureDepth(-1)), "Maximum call stack size exceeded");
  FAILS(isnan(measureDepthWithHeap(-1)), "Maximum call stack size exceeded");
  return unused;
}

static void test_thread_stack(size_t size) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  if (pthread_attr_setstacksize(&attributes, size) != 0) return; /* Below this platform's minimum. */
  CHECK(pthread_create(&thread, &attributes, overflow_stack, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

#ifdef __GLIBC__
static ucontext_t scheduler, coroutines[3];
static int current, finished_count;

static void start_coroutine(int index, void (*body)(void), char *stack) {
  getcontext(&coroutines[index]);
  coroutines[index].uc_stack.ss_sp = stack;
  coroutines[index].uc_stack.ss_size = COROUTINE_STACK_BYTES;
  coroutines[index].uc_link = &scheduler;
  makecontext(&coroutines[index], body, 0);
}

static void overflow_coroutine(void) { overflow_stack(NULL); }

static __attribute__((noinline)) void test_coroutine_inside_thread_stack(void) {
  volatile char memory[2 * COROUTINE_STACK_BYTES];
  int is_intact = 1;
  for (int i = 0; i < COROUTINE_STACK_BYTES; i++) memory[i] = 7;
  start_coroutine(0, overflow_coroutine, (char *)memory + COROUTINE_STACK_BYTES);
  swapcontext(&scheduler, &coroutines[0]);
  for (int i = 0; i < COROUTINE_STACK_BYTES; i++) is_intact &= memory[i] == 7;
  CHECK(is_intact);
}

static void yield_to_scheduler(void *context) { swapcontext(context, &scheduler); }

static void sum_in_coroutine(void) {
  int index = current;
  CHECK(sumAcrossCallback(index, yield_to_scheduler, &coroutines[index]) == 499500 + 1000 * index);
  overflow_stack(NULL);
  finished_count++;
}

/* The calls end in the order in which they began, so they don't nest. */
static void test_interleaved_calls(void) {
  for (int i = 0; i < 3; i++) start_coroutine(i, sum_in_coroutine, malloc(COROUTINE_STACK_BYTES));
  for (current = 0; finished_count < 3; current = (current + 1) % 3) swapcontext(&scheduler, &coroutines[current]);
}
#endif

#ifndef _WIN32
static int pipe_ends[2];

static double run_in_child(double (*body)(void)) {
  double result = 0;
  if (fork() == 0) {
    alarm(20);
    result = body();
    _exit(write(pipe_ends[1], &result, sizeof result) != sizeof result);
  }
  int status;
  wait(&status);
  CHECK(status == 0 && read(pipe_ends[0], &result, sizeof result) == sizeof result);
  return result;
}

static double expect_fork_error(void) { return isnan(keepObjects(1)) && strstr(LAST_ERROR(), "forked"); }

static void *fork_and_call(void *unused) {
  CHECK(run_in_child(expect_fork_error) == 1);
  return unused;
}

static void fork_on_another_thread(void *context) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, fork_and_call, context) == 0 && pthread_join(thread, NULL) == 0);
}

static void fork_on_this_thread(void *context) {
  (void)context;
  CHECK(run_in_child(drawRandom) >= 0);
}

static void test_fork(void) {
  CHECK(pipe(pipe_ends) == 0 && drawRandom() >= 0);
  double first = run_in_child(drawRandom), second = run_in_child(drawRandom);
  CHECK(first != second && first != drawRandom());
  CHECK(sumAcrossCallback(0, fork_on_this_thread, NULL) == 499500);
#ifndef EMULATED
  CHECK(sumAcrossCallback(0, fork_on_another_thread, NULL) == 499500);
#endif
}
#endif

/* On arm64, GCC passes `first` in a register whose higher bits still hold `second`. */
typedef struct { bool first, second; } Pair;
static __attribute__((noipa)) Pair make_pair(void) { return (Pair){false, true}; }
static bool read_first(void *context) { return (void)context, make_pair().first; }
static __attribute__((noipa)) double count_first(Pair pair) { return countFlags(pair.first, read_first, NULL); }

int main(void) {
  stacks_js_on_error(ignore_error, NULL);
  CHECK(count_first(make_pair()) == 0);
  CHECK(measureDepth(20000) == 20000 && measureDepthWithHeap(20000) == 20000);
  overflow_stack(NULL);
  for (size_t size = 16 << 10; size <= 128 << 10; size *= 2) test_thread_stack(size);
#ifdef __GLIBC__
  test_interleaved_calls();
  test_coroutine_inside_thread_stack();
#endif
#ifndef _WIN32
  test_fork();
#endif
  return failures;
}
