// Writes an image of clouds to standard output, as a PGM file, using examples/noise.
#include <stdio.h>
#include <stdlib.h>

#include "noise.h"

enum { WIDTH = 256, HEIGHT = 192, SEED = 7 };

int main(void) {
  static uint8_t pixels[WIDTH * HEIGHT];
  renderClouds(pixels, sizeof pixels, WIDTH, SEED);  // JavaScript writes straight into this array.
  if (noise_js_error()) return EXIT_FAILURE;

  printf("P5\n%d %d\n255\n", WIDTH, HEIGHT);
  return fwrite(pixels, sizeof pixels, 1, stdout) == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
