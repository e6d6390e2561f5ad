// Triangulates a square with a square hole, using examples/earcut.
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <vector>

#include "triangles.h"

int main() {
  const std::vector<double> xy = {0, 0, 10, 0, 10, 10, 0, 10, 2, 2, 8, 2, 8, 8, 2, 8};
  const std::vector<uint32_t> holes = {4};

  size_t count;
  const std::unique_ptr<uint32_t[], void (*)(void *)> vertices(
      triangulate(xy.data(), xy.size(), holes.data(), holes.size(), &count), std::free);
  if (!vertices) return EXIT_FAILURE;  // The error has gone to stderr.

  double area = 0;
  for (size_t i = 0; i < count; i += 3) {
    const double *a = &xy[2 * vertices[i]], *b = &xy[2 * vertices[i + 1]], *c = &xy[2 * vertices[i + 2]];
    area += std::abs((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])) / 2;
  }
  std::cout << count / 3 << " triangles cover an area of " << area << "\n";
}
