#define _POSIX_C_SOURCE 200809L
#include <pthread.h>

#include "check.h"
#include "faults.h"
#include "peak-memory.h"

#define LAST_ERROR faults_js_error
#define THREADS 8

static int rounds = 20000;

static void count_error(const char *message, void *context) { *(int *)context += message[0] != 0; }

static void errors(void) {
  int reported = 0;
  faults_js_on_error(count_error, &reported);
  FAILS(isnan(fail(0)), "RangeError: too far");
  CHECK(!LAST_ERROR());
  FAILS(isnan(fail(1)), "Uncaught 42");
  FAILS(isnan(fail(2)), "Uncaught");
  FAILS(isnan(fail(3)), "faults.js:10: TypeError");
  FAILS(isnan(fail(4)), "not supported");
  CHECK(reported == 5 && addToTotal(0) == 0);
  faults_js_on_error(ignore_error, NULL);
}

static void *work(void *has_failed) {
  int wrong = 0;
  for (int i = 0; i < rounds; i++) wrong |= !(addToTotal(1) > i) || depth(10) != 10;
  wrong |= LAST_ERROR() || !isnan(fail(1)) || !LAST_ERROR();
  *(int *)has_failed = wrong;
  return NULL;
}

static void *recurse(void *unused) {
  CHECK(depth(1000) == 1000 && depthWithState(1000) == 1000);
  FAILS(isnan(depth(-1)), "RangeError: Maximum call stack size exceeded");
  FAILS(isnan(depthWithState(-1)), "RangeError: Maximum call stack size exceeded");
  return unused;
}

static void threads(void) {
  pthread_t thread[THREADS];
  int has_failed[THREADS];
  CHECK(isnan(fail(0)));
  for (int i = 0; i < THREADS; i++) pthread_create(&thread[i], NULL, work, &has_failed[i]);
  for (int i = 0; i < THREADS; i++) CHECK(pthread_join(thread[i], NULL) == 0 && !has_failed[i]);
  FAILS(addToTotal(0) == THREADS * rounds, "too far");

  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 256 << 10);
  CHECK(pthread_create(&thread[0], &small, recurse, NULL) == 0 && pthread_join(thread[0], NULL) == 0);
  pthread_attr_destroy(&small);
  recurse(NULL);
}

static void round_trips(int count) {
  static const double given[] = {1, 2, 3};
  for (int i = 0; i < count; i++) {
    size_t length;
    Echo *echo = Echo_new("three: ", given, 3);
    double *numbers = Echo_numbers(echo, &length);
    CHECK(gave(Echo_get_text(echo), "three: 3") && length == 3 && numbers[2] == 3);
    free(numbers);
    Echo_release(echo);
  }
}

static void flat_memory(void) {
  round_trips(100000);
  long before = get_peak_kilobytes();
  round_trips(1000000);
  CHECK(get_peak_kilobytes() - before < 2048);
}

static void heap_limit(int megabytes) {
  faults_js_set_heap_limit((size_t)megabytes << 20);
  FAILS(isnan(hoardMegabytes(INFINITY)), "Out of memory");
  letGo();
  CHECK(hoardMegabytes(megabytes / 2) == megabytes / 2);
}

/* With an argument, it is built with a sanitiser and the collector's stress switch, and does less. */
int main(int argc, char **argv) {
  (void)argv;
  if (argc > 1) rounds = 20;
  if (argc > 1) round_trips(100);
  else flat_memory();
  errors();
  threads();
  heap_limit(argc > 1 ? 2 : 32);
  CHECK(!LAST_ERROR());
  return failures;
}
