// Prices three orders in parallel, using examples/checkout, which is compiled with --instances. One of them fails.
#include <future>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "checkout.h"

static std::string describe_order(Tier tier, std::vector<LineItem> items, double coupon) {
  // Each thread has its own instance, so no call waits for another.
  thread_local const std::unique_ptr<checkout_ts, void (*)(checkout_ts *)> pricer(checkout_ts_new(), checkout_ts_free);
  const Order order = {tier, items.data(), items.size(), coupon > 0, coupon};
  Receipt receipt;
  priceOrder(pricer.get(), &order, &receipt);
  if (checkout_ts_error()) return checkout_ts_error_json();  // Each thread has its own last error.
  std::string text = std::to_string(static_cast<long>(receipt.totalCents));
  for (size_t i = 0; i < receipt.discounts_length; i++) text += std::string(", ") + receipt.discounts[i];
  Receipt_free(&receipt);
  return text;
}

int main() {
  using Items = std::vector<LineItem>;
  checkout_ts_on_error([](const char *, void *) {}, nullptr);  // Otherwise errors also go to stderr.
  std::future<std::string> results[] = {
      std::async(std::launch::async, describe_order, Tier_standard, Items{{"pen", 250, 4}}, 0),
      std::async(std::launch::async, describe_order, Tier_gold, Items{{"pen", 250, 4}, {"ink", 1000, 1}}, 0.5),
      std::async(std::launch::async, describe_order, Tier_gold, Items{{"ink", 1000, 0}}, 0),
  };
  for (auto &result : results) std::cout << result.get() << "\n";
}
