// Prints rows as timer.c does, for orders.ts compiled with --instances. Times are elapsed, as two threads take part.
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "orders.h"

enum { ITEM_COUNT = 1000, CALLS = 200 };

static Item items[ITEM_COUNT];
static const Order order = {0.25, items, ITEM_COUNT};
static char skus[ITEM_COUNT][16], json[ITEM_COUNT * 64];

static double read_clock(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

static void *pass_records(void *instance) {
  for (int call = 0; call < CALLS; call++) priceRecords(instance, &order);
  return NULL;
}

int main(int count, char **arguments) {
  char *end = json + sprintf(json, "{\"discount\":0.25,\"items\":[");
  for (int i = 0; i < ITEM_COUNT; i++) {
    sprintf(skus[i], "SKU-%05d", i);
    items[i] = (Item){skus[i], 100 + i, 1 + i % 5};
    end += sprintf(end, "{\"sku\":\"%s\",\"cents\":%d,\"quantity\":%d},", skus[i], 100 + i, 1 + i % 5);
  }
  sprintf(end - 1, "]}");
  orders_ts *first = orders_ts_new(), *second = orders_ts_new();
  if (count != 2 || priceRecords(first, &order) != priceJson(second, json)) return EXIT_FAILURE;

  double as_records = INFINITY, as_json = INFINITY, in_parallel = INFINITY;
  for (int turn = atoi(arguments[1]); turn > 0; turn--) {
    double start = read_clock();
    pass_records(first);
    as_records = fmin(as_records, (read_clock() - start) / CALLS);

    start = read_clock();
    for (int call = 0; call < CALLS / 10; call++) priceJson(first, json);
    as_json = fmin(as_json, (read_clock() - start) / (CALLS / 10));

    pthread_t thread;
    start = read_clock();
    if (pthread_create(&thread, NULL, pass_records, second)) return EXIT_FAILURE;
    pass_records(first);
    pthread_join(thread, NULL);
    in_parallel = fmin(in_parallel, (read_clock() - start) / (2 * CALLS));
  }
  printf("1,000 records, beside JSON\t%f\t%f\n", as_records, as_json);
  printf("two instances on two threads, beside one\t%f\t%f\n", in_parallel, as_records);
}
