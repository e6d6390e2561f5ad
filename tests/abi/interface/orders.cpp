#include <atomic>
#include <chrono>
#include <string>
#include <thread>

#include "check.h"
#include "orders.h"

#define LAST_ERROR orders_js_error

static void test_nested_data() {
  const char *tags[] = {"x", nullptr};
  Item items[] = {{"a", 250, true, tags, 1}, {"b", 1LL << 60, false, nullptr, 0}};
  Order order = {Tier_gold, items, 2, false, 0, "{\"a\": 7}"};
  CHECK(price(&order) == (1LL << 60) + 250 && priceLater(&order) == price(&order));
  CHECK(gave(listKeys(&order), "tier,items,notes 7"));
  CHECK(!tryNotify(nullptr, nullptr) && tryNotify([](void *) {}, nullptr));

  order.notes = "{";
  FAILS(price(&order) == 0, "'order.notes' is not valid JSON");
  const std::string nested(1 << 22, '[');
  order.notes = nested.c_str();
  FAILS(price(&order) == 0, "RangeError");
  order.notes = nullptr;
  items[0].tags_length = 2;
  FAILS(price(&order) == 0, "'order.items[].tags[]' is NULL");
  items[0].tags_length = 1;

  items[1].cents = -1;
  FAILS(price(&order) == 0, "orders.js:18: PricingError");
  CHECK(std::string(orders_js_error_json()) ==
        R"({"name":"PricingError","message":"a \"negative\"\nprice","code":"E_PRICE",)"
        R"("details":{"sku":"b","retry":false},"stack":"PricingError: a \u0022negative\u0022\u000aprice)"
        R"(\u000a    at checkItem (orders.js:18)\u000a    at sumItems (orders.js:24))"
        R"x(\u000a    at price (orders.js:35)"})x");

  Order bad;
  FAILS((makeBadOrder(0, &bad), !bad.items && !bad.notes), "an element of 'tags' of an element of 'items' of the result");
  FAILS((makeBadOrder(1, &bad), bad.items_length == 0), "out of the range of int64_t");
  CHECK(strstr(orders_js_error_json(), R"({"name":"TypeError","message":")"));
  Order_free(&bad);
  Order_free(nullptr);

  Tree leaves[] = {{"left", nullptr, 0}, {"right", nullptr, 0}}, tree = {"root", leaves, 2};
  mirror(&tree, &tree);
  CHECK(tree.children_length == 2 && std::string(tree.children[0].name) == "right");
  Tree_free(&tree);
  Tree cycle = {"cycle", &cycle, 1};
  FAILS((mirror(&cycle, &tree), !tree.name), "Maximum call stack size exceeded");
  CHECK(!strstr(orders_js_error_json(), "stack.js"));

  // A tree that is deeper than any recursion could free.
  for (int depth = 0; depth < 300000; depth++) {
    Tree *children = static_cast<Tree *>(calloc(3, sizeof(Tree)));
    children[depth % 3] = tree;
    tree = {strdup("node"), children, 3};
  }
  Tree_free(&tree);
  CHECK(!tree.name && !tree.children && tree.children_length == 0);
}

// An interrupt before the call starts has no effect, so it is repeated.
static void expect_interrupt(double (*function)(double), double argument) {
  std::atomic<bool> has_returned(false);
  std::thread timer([&] {
    for (; !has_returned; orders_js_interrupt()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  });
  FAILS(isnan(function(argument)), "InterruptError");
  has_returned = true;
  timer.join();
}

static void test_interrupts() {
  expect_interrupt(spinStateless, -1);
  expect_interrupt(spinStateless, 500);
  for (int which = 0; which < 10; which++) expect_interrupt(spinLocked, which);
  CHECK(spinLocked(-1) == 0 && spinStateless(3) == 3);
  FAILS(!tryNotify([](void *) { orders_js_interrupt(); }, nullptr), "InterruptError");
}

int main() {
  CHECK(!orders_js_error_json());
  orders_js_on_error(ignore_error, nullptr);
  test_nested_data();
  test_interrupts();
  return failures;
}
