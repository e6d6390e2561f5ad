// exports.js in C. It is compiled apart from its caller, so that a call is a call.
#include <stddef.h>

static double total;

double c_add(double a, double b) { return a + b; }

double c_accumulate(double amount) { return total += amount; }

double c_dot(const double *a, size_t a_length, const double *b, size_t b_length) {
  (void)b_length;
  double sum = 0;
  for (size_t i = 0; i < a_length; i++) sum += a[i] * b[i];
  return sum;
}
