#include "check.h"
#include "values.h"

#define LAST_ERROR values_js_error

static void scalars(void) {
  CHECK(plain(2, 2) == 4 && plain(3, 2) == 1 && isnan(plain(1, 2)) && !LAST_ERROR());
  CHECK(negate(false) && !negate(true));
  CHECK(strict(0) == 1);
  for (int which = 1; which < 4; which++) FAILS(isnan(strict(which)), "strict: the result is not a number");
  CHECK(count() == 40);
  bump();
  CHECK(count() == 41 && gave(VERSION(), "1.2"));
}

static void strings(void) {
  CHECK(gave(greet("Zo\xc3\xab \xf0\x9f\x98\x80"), "Hello, Zo\xc3\xab \xf0\x9f\x98\x80! (6)"));
  CHECK(gave(greet("\xff"), "Hello, \xef\xbf\xbd! (1)"));
  CHECK(gave(fromCode(1), "") && gave(fromCode(0xd800), "\xef\xbf\xbd"));
  FAILS(!greet(NULL), "greet: 'name' is NULL");
  FAILS(!fromCode(0), "NUL character");
  FAILS(!fromCode(-1), "not a string");
}

static void borrowed_arrays(void) {
  static const double constant[] = {1, 2, 3};
  static const float floats[] = {1, 2};
  double data[] = {1, 2, 3, 4};
  scale(data, 3, 2);
  CHECK(data[0] == 2 && data[2] == 6 && data[3] == 4);
  CHECK(dot(constant, 3, data, 3) == 28 && isnan(dot(constant, 3, data, 2)) && dot(NULL, 0, NULL, 0) == 0);
  CHECK(!LAST_ERROR());
  FAILS(isnan(dot(NULL, 1, data, 1)), "'a' is NULL");
  FAILS(isnan(dot(data, (size_t)-1, data, 1)), "'a' is too long");
  CHECK(scribble(floats, 2) == 101 && floats[0] == 1);

  int32_t chain[65] = {0};
  addOne(chain, 64, chain + 1, 64);
  CHECK(chain[64] == 64);

  int8_t a[2] = {0, 0};
  uint8_t b = 0, c = 9;
  int16_t d = 0;
  uint16_t e = 0;
  uint32_t f = 0;
  float g = 0;
  fillEach(a, 1, &b, 1, &c, 1, &d, 1, &e, 1, &f, 1, &g, 1);
  CHECK(a[0] == -1 && a[1] == 0 && b == 255 && c == 0 && d == -1 && e == 65535 && f == 0xffffffff && g == -1.1f);
}

static void returned_arrays(void) {
  static const double given[] = {5, 6};
  size_t length = 99;
  double *list = extended(given, 2, &length);
  CHECK(length == 4 && list[0] == -1 && list[1] == 6 && list[2] == 2 && list[3] == 1);
  free(list);
  uint16_t *some = squares(4, &length);
  CHECK(length == 4 && some[3] == 9);
  free(some);
  uint16_t *none = squares(0, &length);
  CHECK(none && length == 0);
  free(none);
  for (int which = 0; which < 2; which++) {
    length = 99;
    FAILS(!badList(which, &length) && length == 0, "not an array of numbers");
  }
  FAILS(!squares(1, NULL), "'length' is NULL");
}

static void records(void) {
  Marker marker = {true, {1, 2}, "a", false}, result;
  Point point = {10, 20};
  moved(&marker, &point, &result);
  CHECK(!result.visible && result.at.x == 11 && result.at.y == 22 && result.class_);
  CHECK(gave((char *)result.label, "a'"));
  marker.label = NULL;
  moved(&marker, &point, &result);
  FAILS(isnan(result.at.y) && !result.label && !result.class_, "'marker.label' is NULL");
  swapped(&point, &point);
  CHECK(point.x == 20 && point.y == 10);
  point.x = -1;
  swapped(&point, &point);
  FAILS(isnan(point.x), "'y' of the result is not a number");
  swapped(NULL, &point);
  FAILS(isnan(point.x), "'point' is NULL");
}

int main(void) {
  values_js_on_error(ignore_error, NULL);
  scalars();
  strings();
  borrowed_arrays();
  returned_arrays();
  records();
  CHECK(!LAST_ERROR());
  return failures;
}
