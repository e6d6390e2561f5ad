/* The process's peak resident memory. */
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <psapi.h>

static inline long get_peak_kilobytes(void) {
  PROCESS_MEMORY_COUNTERS counters;
  K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return (long)(counters.PeakWorkingSetSize / 1024);
}
#else
#include <sys/resource.h>

static inline long get_peak_kilobytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return usage.ru_maxrss / 1024;
#else
  return usage.ru_maxrss;
#endif
}
#endif
