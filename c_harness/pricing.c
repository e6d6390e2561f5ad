// Prices three orders, one of which fails, using examples/pricing.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pricing.h"

double tax_rate(const char *country) {
  if (strcmp(country, "DE") == 0) return 0.19;
  if (strcmp(country, "JP") == 0) return 0.10;
  return -1;
}

static void show_error(const char *message, void *stream) { fprintf(stream, "refused: %s\n", message); }

int main(void) {
  const Order orders[] = {
      {.unitCents = 250, .quantity = 120, .country = "DE"},
      {.unitCents = 999, .quantity = 1, .country = "AQ"},
      {.unitCents = 999, .quantity = 2, .isMember = true, .country = "JP"},
  };
  pricing_js_on_error(show_error, stdout);
  for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
    Quote result;
    quote(&orders[i], &result);
    if (pricing_js_error()) continue;
    printf("%.2f + %.2f tax (offer: %s)\n", result.netCents / 100, result.taxCents / 100, result.offer);
    Quote_free(&result);
  }
  return EXIT_SUCCESS;
}
