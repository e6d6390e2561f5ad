#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

#include "check.h"
#include "instances.h"
#include "peak-memory.h"

#define LAST_ERROR instances_js_error

/* With a sanitizer and the collector's stress switch, it does less. */
static int is_stressed;

static double add_one(void *instance) { return add(instance, 1); }

static double free_instance(void *instance) {
  instances_js_free(instance);
  return 0;
}

static void test_state(instances_js *first, instances_js *second) {
  CHECK(add(first, 2) == 4 && add(first, 3) == 10 && add(second, 1) == 2 && square(second, 3) == 9);
  CHECK(gave(registerName(first, "a b"), "a-b 3 3") && gave(registerName(second, "c"), "c 3 3"));
  CHECK(gave(registerName(first, "d"), "a-b,d 4 4"));
  CHECK(relay(first, add_one, second) == 5 + 4 && relay(second, add_one, second) == 2 + 6);
  FAILS(isnan(depth(first, -1)), "Maximum call stack size exceeded");
  FAILS(relay(first, free_instance, first) == 5, "has a call in progress");

  describe_result result = {1, (char *)"stale"};
  FAILS(isnan(square(NULL, 1)), "square: 'instance' is NULL");
  describe(NULL, &result);
  FAILS(isnan(result.x) && !result.label, "'instance' is NULL");
  instances_js_interrupt(NULL);
  instances_js_free(NULL);
}

static void test_handles(instances_js *first) {
  instances_js *second = instances_js_new();
  Counter *mine = Counter_new(first, 1), *zero = Counter_zero(first), *foreign = Counter_new(second, 1);
  CHECK(Counter_get_count(mine) == 6 && Counter_get_count(foreign) == 1);
  CHECK(Counter_merge(zero, mine) == 6 && Counter_merge(foreign, NULL) == 1);
  FAILS(isnan(Counter_merge(mine, foreign)), "'other' is not a live Counter handle");
  FAILS(isnan(Counter_get_count(NULL)), "'self' is NULL");
  Counter_release(NULL);
  Counter_release(mine);
  FAILS(isnan(Counter_get_count(mine)), "'self' is not a live Counter handle");
  instances_js_free(second);
  second = instances_js_new();
  CHECK(Counter_new(second, 2) != foreign);
  FAILS(isnan(Counter_get_count(foreign)), "'self' is not a live Counter handle");
  instances_js_free(second);
}

static void test_heap_limit(instances_js *other) {
  instances_js *limited = instances_js_new();
  instances_js_set_heap_limit(limited, 1 << 20);
  FAILS(isnan(hoard(limited)), "Out of memory");
  CHECK(churn(other, 100) == 99);
  instances_js_free(limited);
}

static void wait_at_barrier(void *barrier) { pthread_barrier_wait(barrier); }

static pthread_barrier_t barrier;

static void *spin_until_interrupted(void *instance) {
  FAILS(isnan(spin(instance, wait_at_barrier, &barrier)), "InterruptError");
  return NULL;
}

static void *churn_own_instance(void *has_succeeded) {
  int count = is_stressed ? 200 : 200000;
  instances_js *instance = instances_js_new();
  *(int *)has_succeeded = churn(instance, count) == count - 1 && gave(registerName(instance, "x"), "x 3 65");
  instances_js_free(instance);
  return NULL;
}

#ifndef _WIN32
static void test_fork(instances_js *busy, instances_js *idle) {
  int status, channel[2];
  double from_child = 0;
  CHECK(getRandom(idle) != getRandom(idle) && pipe(channel) == 0);
  if (fork() == 0) {
    from_child = getRandom(idle);
    FAILS(isnan(add(busy, 1)), "forked");
    _exit(failures + (write(channel[1], &from_child, sizeof from_child) < 0));
  }
  CHECK(read(channel[0], &from_child, sizeof from_child) > 0 && wait(&status) > 0 && status == 0);
  CHECK(from_child >= 0 && from_child != getRandom(idle));
}
#endif

/* While one instance is busy, the others run, and only that one is lost in a forked child. */
static void test_threads(instances_js *busy, instances_js *idle) {
  pthread_t spinner, workers[4];
  int has_succeeded[4];
  pthread_barrier_init(&barrier, NULL, 2);
  pthread_create(&spinner, NULL, spin_until_interrupted, busy);
  pthread_barrier_wait(&barrier);
  instances_js_interrupt(idle);
  for (int i = 0; i < 4; i++) pthread_create(&workers[i], NULL, churn_own_instance, &has_succeeded[i]);
  for (int i = 0; i < 4; i++) CHECK(pthread_join(workers[i], NULL) == 0 && has_succeeded[i]);
#ifndef _WIN32
  test_fork(busy, idle);
#endif
  instances_js_interrupt(busy);
  pthread_join(spinner, NULL);
  CHECK(churn(busy, 10) == 9);
}

static long run_cycles(int count) {
  for (int i = 0; i < count; i++) {
    instances_js *instance = instances_js_new();
    CHECK(churn(instance, 100) == 99 && relay(instance, add_one, instance) == 2 && Counter_new(instance, 0));
    instances_js_free(instance);
  }
  return get_peak_kilobytes();
}

int main(int argc, char **argv) {
  (void)argv;
  is_stressed = argc > 1;
  instances_js_on_error(ignore_error, NULL);
  long kilobytes = run_cycles(10);
  if (!is_stressed) CHECK(run_cycles(1000) - kilobytes < 512);
  instances_js *first = instances_js_new(), *second = instances_js_new();
  test_state(first, second);
  test_handles(first);
  test_heap_limit(second);
  test_threads(first, second);
  instances_js_free(first);
  instances_js_free(second);
  CHECK(!LAST_ERROR());
  return failures;
}
