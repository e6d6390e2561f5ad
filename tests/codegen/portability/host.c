/* Uses only standard C. Every argument is in a block from malloc, which may have a tag. */
#include "check.h"
#include "module.h"

#define LAST_ERROR module_js_error

static const char *translate(const char *word, void *context) { return strcat(strcpy(context, word), word); }

int main(void) {
  double *values = malloc(2 * sizeof *values);
  const char **words = malloc(2 * sizeof *words);
  size_t *length = malloc(sizeof *length);
  values[0] = 7, values[1] = 2;
  words[0] = words[1] = strcpy(malloc(3), "ab");
  module_js_on_error(ignore_error, NULL);

  CHECK(gave(describe(words[0], values, 2), "ab 49 1 1.1"));
  FAILS(describe("", values, 2) == NULL, "no name");
  char **translated = translateAll(words, 2, translate, malloc(8), length);
  CHECK(*length == 2 && gave(translated[0], "abab!") && gave(translated[1], "abab!"));
  free(translated);
  CHECK(checkSystemCalls());
  CHECK(measureDepth(2000) == 2000);
  FAILS(isnan(measureDepth(1e9)), "Maximum call stack");

  module_js_set_heap_limit(4 << 20);
  FAILS(isnan(allocateBuffers(1e5)), "memory"); /* This takes longjmp. */
  CHECK(allocateBuffers(10) == 10);
  return failures;
}
