#include <fenv.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "check.h"
#include "modes.h"

#define LAST_ERROR modes_js_error

static void test_heap_limits(void) {
  for (int which = 0; which < 7; which++) {
    for (size_t limit = 300 << 10; limit < 6 << 20; limit += limit / 4) {
      reset();
      modes_js_set_heap_limit(limit);
      fill(which);
      check_error(LAST_ERROR(), "Out of memory", __LINE__);
      modes_js_set_heap_limit((size_t)1 << 30);
      CHECK(isConsistent());
    }
  }
}

static void test_conversions(void) {
  CHECK(gave(reformat("0.1"), "0.1 0.1 0.100 1e-1"));
  CHECK(gave(reformat("0.3"), "0.3 0.3 0.300 3e-1"));
  CHECK(gave(reformat("-1e-310"), "-1e-310 -1e-310 -1.00e-310 -1e-310"));
  CHECK(gave(convertRadix("zzyzxzzyzxzzyzxzzyzx"), "1.3367207584891191e+31 0.01210121012101210121012101210121021"));
}

int main(void) {
  static const int modes[] = {FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO, FE_TONEAREST};
  modes_js_on_error(ignore_error, NULL);
  test_heap_limits();
  for (int i = 0; i < 4; i++) {
    fesetround(modes[i]);
    test_conversions();
    CHECK(fegetround() == modes[i]);
  }
#ifdef __x86_64__
  _mm_setcsr(_mm_getcsr() | 0x8040); /* Flush-to-zero and denormals-are-zero, as -ffast-math sets. */
  test_conversions();
#endif
  return failures;
}
