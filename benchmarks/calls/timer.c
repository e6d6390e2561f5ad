// Prints "name, jsvm's time, C's time" for each kind of call: the best of many short turns, in nanoseconds.
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "exports.h"

double c_add(double a, double b);
double c_accumulate(double amount);
double c_dot(const double *a, size_t a_length, const double *b, size_t b_length);

enum { LONG = 10000000, CALLS = 100000 };

static int turns;
static double *a, *b;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

// Both sides of a comparison run in the same loop, so that its alignment favours neither.
#define COMPARE(name, calls, function, ...)                             \
  do {                                                                  \
    __typeof__(function) *volatile sides[] = {function, c_##function};  \
    double best[] = {INFINITY, INFINITY};                               \
    if (function(__VA_ARGS__) != c_##function(__VA_ARGS__)) abort();    \
    for (int turn = 0; turn < 2 * turns; turn++) {                      \
      __typeof__(function) *side = sides[turn % 2];                     \
      double start = now();                                             \
      for (int call = 0; call < calls; call++) side(__VA_ARGS__);       \
      best[turn % 2] = fmin(best[turn % 2], (now() - start) / calls);   \
    }                                                                   \
    printf("%s\t%f\t%f\n", name, best[0], best[1]);                     \
  } while (0)

static void *compare_with_threads(void *unused) {
  COMPARE("locked export, in a process with threads", CALLS, accumulate, 1);
  return unused;
}

int main(int count, char **arguments) {
  a = malloc(LONG * sizeof *a);
  b = malloc(LONG * sizeof *b);
  if (count != 2 || !a || !b) return EXIT_FAILURE;
  turns = atoi(arguments[1]);
  for (int i = 0; i < LONG; i++) a[i] = i % 7, b[i] = 1.0 / (1 + i % 5);

  COMPARE("pure export", CALLS, add, 1, 2);
  COMPARE("locked export", CALLS, accumulate, 1);
  COMPARE("dot product of 10", CALLS, dot, a, 10, b, 10);
  COMPARE("dot product of 10 million", 1, dot, a, LONG, b, LONG);
  // The C library takes a mutex without atomic instructions until a second thread has been made.
  pthread_t thread;
  return pthread_create(&thread, NULL, compare_with_threads, NULL) || pthread_join(thread, NULL);
}
