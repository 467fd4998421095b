/* Seeded choices, the same on every system. `chance c = {seed}` is ready. */
#ifndef MCPSPAR_CHANCE_H
#define MCPSPAR_CHANCE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t state;
} chance;

static inline size_t chance_below(chance *c, size_t bound) {
  c->state = c->state * 6364136223846793005U + 1442695040888963407U;
  return (size_t)(c->state >> 33) % bound;
}

/* One of the given strings. */
#define CHANCE_OF(c, ...)                                                                          \
  ((const char *[]){                                                                               \
      __VA_ARGS__})[chance_below(c, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

#endif
