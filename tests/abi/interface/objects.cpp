#include <cstdint>
#include <string>
#include <vector>

#include "check.h"
#include "objects.h"

#define LAST_ERROR objects_js_error

double read_sensor(double channel, double flag) { return channel + flag; }

const char *annotate(const char *text, const Point *at, float *samples, size_t length) {
  static std::string note;
  samples[length - 1] = 7;
  note = text + std::to_string(int(at->x + at->y));
  return note.c_str();
}

static void *const odd_context = reinterpret_cast<void *>(UINT64_C(0xfedcba9876543211));

static double square(double x, void *context) { return context == odd_context ? x * x : NAN; }
static double nested(double x, void *) { return sumOver(square, odd_context, x); }
static double forever(double, void *) { return sumOver(forever, nullptr, 1); }
static void remember(double balance, void *context) { *static_cast<double *>(context) = balance; }

static void callbacks() {
  CHECK(sense(20) == 42 && gave(annotated(), "caf\xc3\xa9" "37"));
  CHECK(sumOver(square, odd_context, 4) == 14 && sumOver(nested, nullptr, 5) == 20);
  FAILS(isnan(sumOver(nullptr, nullptr, 1)), "'f' is NULL");
  auto mirror = [](const Point *point, bool twice, Point *result, void *) { result->x = point->y * (twice + 1); };
  CHECK(mirroredX(mirror, nullptr) == 8);

  int calls = 0;
  save([](void *context) { CHECK(++*static_cast<int *>(context) > 1 || callSaved()); }, &calls);
  FAILS(!callSaved() && calls == 2, "has expired");
}

static void handles() {
  makeCounter_result *first = makeCounter(10), *second = makeCounter(20);
  CHECK(makeCounter_result_call(first, 1) == 11 && makeCounter_result_call(second, 2) == 22);
  makeCounter_result_release(first);
  makeCounter_result *third = makeCounter(30);
  FAILS(isnan(makeCounter_result_call(first, 1)), "not a live makeCounter_result handle");
  CHECK(makeCounter_result_call(second, 2) == 24 && makeCounter_result_call(third, 0) == 30);
  makeCounter_result_release(second);
  makeCounter_result_release(third);
  makeCounter_result_release(nullptr);

  double seen = 0;
  Account *account = Account_new("Ada", remember, &seen);
  Account *same = Account_deposit(account, 5);
  CHECK(seen == 5 && same != account && Account_isSame(account, same));
  CHECK(Account_get_balance(account) == 5 && Account_get_doubled(account) == 10 && Account_get_isOpen(account));
  CHECK(gave(Account_get_name(account), "Ada") && Account_fee(300) == 3 && depositToLast(1) == 6 && seen == 6);
  Account_release(account);
  CHECK(gave(Account_describe(same), "Ada: 6"));
  FAILS(isnan(depositToLast(1)) && seen == 6, "has expired");
  Account_release(same);
  FAILS(isnan(Account_get_balance(nullptr)), "'self' is NULL");
}

static void kept_arrays() {
  for (bool fails : {false, true}) {
    std::vector<int32_t> data = {1, 2, 3, 4};
    keep(data.data(), 3, data.data() + 1, 3, fails);
    CHECK(data[0] == 10 && (LAST_ERROR() != nullptr) == fails);
    data.assign(4, -1);
    CHECK(touchKept() == 10 + 103 + 2 + 4 && data[2] == -1);
  }
  double number = 1.5;
  firstOf_result *reader = firstOf(&number, 1);
  number = 0;
  CHECK(firstOf_result_call(reader) == 1.5);
  firstOf_result_release(reader);
}

int main(int argc, char **) {
  objects_js_on_error(ignore_error, nullptr);
  callbacks();
  handles();
  kept_arrays();
  bool is_stressed = argc > 1;
  if (!is_stressed) FAILS(isnan(forever(0, nullptr)), "Maximum call stack size exceeded");
  CHECK(!LAST_ERROR());
  return failures;
}
