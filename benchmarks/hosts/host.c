// host N CALLS: calls run(N) that many times, and prints each call's milliseconds and checksum.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

double run(double);

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1e3 + t.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  for (int i = 0; i < atoi(argv[2]); i++) {
    double start = now(), checksum = run(atof(argv[1]));
    printf("%f %.17g\n", now() - start, checksum);
  }
}
