/*
 * Calls three large packages from several threads, with errors, interrupts, a full heap and short-lived threads mixed
 * in. It checks every result, and that the second half of the run raises the peak memory by little.
 */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#include "check.h"
#include "packages.h"
#include "peak-memory.h"

#define THREAD_COUNT 4
#define ROUND_COUNT 20 /* Each round has new threads. */
#define CALL_KIND_COUNT 7
#define HEAP_LIMIT_BYTES (32 << 20)
#define INTERRUPT_INTERVAL_NANOSECONDS 2000000
#define MAX_GROWTH_KILOBYTES 2048

static int calls_per_thread;
static atomic_int is_finished, wrong_count, interrupt_count, error_count;

/* Any call may be interrupted. Otherwise it must give `expected`, or an error that has that text. */
static void expect_result(char *result, const char *expected) {
  const char *error = packages_js_error();
  if (error && strstr(error, "InterruptError") && !result) {
    interrupt_count++;
  } else if (error ? result || !strstr(packages_js_error_json(), expected) : !result || strcmp(result, expected) != 0) {
    if (wrong_count++ < 10) printf("expected %s, got %s, error %s\n", expected, result ? result : "", error ? error : "");
  } else if (error) {
    error_count++;
  }
  free(result);
}

static void start_nothing(void *unused) { (void)unused; }

static const char *call_back_in(const char *html, void *buffer) {
  expect_result(divide("1", "8"), "0.125");
  snprintf(buffer, 256, "*%zu*", strlen(html));
  return buffer;
}

static void make_call(int serial) {
  char first[256], second[256], expected[256];
  switch (serial % CALL_KIND_COUNT) {
    case 0:
      sprintf(first, "# Title %d\n\n*é* `%d`", serial, serial);
      sprintf(expected, "<h1>Title %d</h1>\n<p><em>é</em> <code>%d</code></p>\n", serial, serial);
      return expect_result(render(first), expected);
    case 1:
      sprintf(first, "1.%d.3", serial % 2000 + 1);
      sprintf(second, "~1.%d.0", serial % 2000 + serial % 2); /* More ranges than semver's cache holds. */
      if (isInRange(first, second) == serial % 2) return (void)packages_js_error();
      return expect_result(NULL, "InterruptError");
    case 2:
      sprintf(first, "v2.%d.7-beta.1+build", serial);
      sprintf(expected, "2.%d.0", serial + 1);
      return expect_result(getNextMinor(first), expected);
    case 3:
      sprintf(first, "%d", 4 * serial + 1);
      sprintf(expected, "%d.25", serial);
      return expect_result(divide(first, "4"), expected);
    case 4:
      sprintf(first, "not %d", serial);
      sprintf(expected, "Invalid Version: not %d", serial);
      return expect_result(getNextMinor(first), expected);
    case 5:
      sprintf(first, "x%d", serial);
      sprintf(expected, "Invalid argument: x%d", serial);
      return expect_result(divide(first, "1"), expected);
    default:
      return expect_result(renderTwice("text", call_back_in, first), "<p><em>12</em></p>\n");
  }
}

static void *run_worker(void *first_serial) {
  for (int i = 0; i < calls_per_thread; i++) make_call((int)(size_t)first_serial + i);
  runForever(start_nothing, NULL);
  expect_result(NULL, "InterruptError");
  return NULL;
}

static void *interrupt_repeatedly(void *unused) {
  const struct timespec interval = {0, INTERRUPT_INTERVAL_NANOSECONDS};
  for (; !is_finished; nanosleep(&interval, NULL)) packages_js_interrupt();
  return unused;
}

static void run_round(int round) {
  pthread_t workers[THREAD_COUNT], interrupter;
  is_finished = 0;
  pthread_create(&interrupter, NULL, interrupt_repeatedly, NULL);
  for (int i = 0; i < THREAD_COUNT; i++) {
    pthread_create(&workers[i], NULL, run_worker, (void *)(size_t)((round * THREAD_COUNT + i) * calls_per_thread));
  }
  for (int i = 0; i < THREAD_COUNT; i++) pthread_join(workers[i], NULL);
  is_finished = 1;
  pthread_join(interrupter, NULL);
}

static void fill_heap(void) {
  fillHeap();
  expect_result(NULL, "Out of memory");
}

int main(int argc, char **argv) {
  int call_count = argc > 1 ? atoi(argv[1]) : 1000000;
  long halfway_kilobytes = 0;
  calls_per_thread = call_count / (THREAD_COUNT * ROUND_COUNT);
  packages_js_on_error(ignore_error, NULL);
  packages_js_set_heap_limit(HEAP_LIMIT_BYTES);
  for (int i = 0; i < CALL_KIND_COUNT; i++) make_call(i); /* An interrupt of the top-level code would be final. */
  for (int round = 0; round < ROUND_COUNT; round++) {
    if (round == ROUND_COUNT / 2) halfway_kilobytes = get_peak_kilobytes();
    run_round(round);
  }
  long final_kilobytes = get_peak_kilobytes();
  for (int round = 0; round < 3; round++) {
    fill_heap();
    run_round(round);
  }
  printf("%d errors and %d interrupts; peak memory %ld KB halfway and %ld KB at the end\n", error_count, interrupt_count,
         halfway_kilobytes, final_kilobytes);
  CHECK(wrong_count == 0 && error_count > 0 && interrupt_count >= THREAD_COUNT * ROUND_COUNT);
  CHECK(final_kilobytes - halfway_kilobytes < MAX_GROWTH_KILOBYTES);
  return failures;
}
