#include "harness/base/mem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/status.h"

static void *checked(void *block) {
  if (!block) {
    fputs("mcpspar: out of memory\n", stderr);
    _Exit(STATUS_UNJUDGED);
  }
  return block;
}

void *mem_alloc(size_t size) {
  return checked(calloc(1, size ? size : 1));
}

void *mem_resize(void *block, size_t size) {
  return checked(realloc(block, size ? size : 1));
}

char *mem_strdup(const char *text) {
  return checked(strdup(text));
}
