/* What the hosts have in common. Each prints its failed checks, and exits with their count. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int failures;

#define CHECK(condition) \
  ((condition) ? (void)0 : (void)(failures++, printf("%s:%d: failed: %s\n", __FILE__, __LINE__, #condition)))

/* The call must give its failure value, and leave an error that mentions `text`. Needs LAST_ERROR. */
#define FAILS(condition, text) (CHECK(condition), check_error(LAST_ERROR(), text, __LINE__))

static inline void check_error(const char *error, const char *text, int line) {
  if (error && strstr(error, text)) return;
  failures++;
  printf("line %d: expected an error with \"%s\", got \"%s\"\n", line, text, error ? error : "none");
}

/* Whether a returned string is as expected. Frees it. */
static inline int gave(char *result, const char *expected) {
  int is_same = result && strcmp(result, expected) == 0;
  free(result);
  return is_same;
}

static inline void ignore_error(const char *message, void *context) {
  (void)message;
  (void)context;
}
