#include <dlfcn.h>
#include <pthread.h>

#include "check.h"

static long get_mapped_pages(void) {
  long pages = 0;
  FILE *file = fopen("/proc/self/statm", "r");
  CHECK(fscanf(file, "%ld", &pages) == 1);
  fclose(file);
  return pages;
}

static double call(void *library, const char *name, double argument) {
  return ((double (*)(double))dlsym(library, name))(argument);
}

static void *cycle_library(void *unused) {
  void *library = dlopen("./plugin.so", RTLD_NOW);
  CHECK(call(library, "call_step", 1) == 2 && call(library, "keepObjects", 1000) == 1000);
  CHECK(call(library, "measureDepth", 100) == 100); /* Off the main thread, this takes a thread key. */
  dlclose(library);
  return unused;
}

static void cycle_on_thread(void) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, cycle_library, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

static void *kept_library;

static void call_during_exit(void) { CHECK(call(kept_library, "keepObjects", 1) == 2); }

int main(void) {
  pthread_key_t key;
  cycle_on_thread();
  long before = get_mapped_pages();
  for (int i = 0; i < 1100; i++) cycle_on_thread();
  CHECK(get_mapped_pages() - before < 256);
  CHECK(pthread_key_create(&key, NULL) == 0);

  atexit(call_during_exit);
  kept_library = dlopen("./plugin.so", RTLD_NOW);
  CHECK(call(kept_library, "keepObjects", 1) == 1);
  return failures;
}
