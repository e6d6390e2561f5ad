/* Linked with --wrap, makes glibc behave as Android's C library does: each block has a tag, which free requires. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define TAG (UINT64_C(0xb4) << 56)

void *__real_malloc(size_t), *__real_realloc(void *, size_t), __real_free(void *);

static void *add_tag(void *block) { return (void *)((uintptr_t)block | TAG); }

static void *remove_tag(void *block) {
  if (block && ((uintptr_t)block & TAG) != TAG) abort();
  return (void *)((uintptr_t)block & ~TAG);
}

void *__wrap_malloc(size_t size) { return add_tag(__real_malloc(size)); }
void *__wrap_calloc(size_t count, size_t size) { return memset(__wrap_malloc(count * size), 0, count * size); }
void *__wrap_realloc(void *block, size_t size) { return add_tag(__real_realloc(remove_tag(block), size)); }
void __wrap_free(void *block) { __real_free(remove_tag(block)); }

int __system_property_get(const char *name, char *value) {
  return strlen(strcpy(value, strcmp(name, "persist.sys.timezone") == 0 ? "UTC" : ""));
}
