/* What the fuzz targets share. Each checks a property, beside what the sanitizers look for. */
#ifndef MCPSPAR_FUZZ_H
#define MCPSPAR_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/buf.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void fuzz_demand(int holds, const char *property) {
  if (holds)
    return;
  fprintf(stderr, "This does not hold: %s\n", property);
  abort();
}

/* Frees both. */
static inline void fuzz_demand_same(buf *a, buf *b, const char *property) {
  fuzz_demand(a->len == b->len && memcmp(buf_text(a), buf_text(b), a->len) == 0, property);
  buf_free(a);
  buf_free(b);
}

/* Writes down what a reader makes of the bytes, when they come `step` at a time. */
typedef void fuzz_reading(buf *story, const char *bytes, size_t len, size_t step);

static inline int fuzz_splitting(fuzz_reading *read, const uint8_t *data, size_t size) {
  buf whole = {0};
  buf split = {0};
  read(&whole, (const char *)data, size, size);
  read(&split, (const char *)data, size, size % 7 + 1);
  fuzz_demand_same(&whole, &split, "how the bytes are split makes no difference");
  return 0;
}

#endif
