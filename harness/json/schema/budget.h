/* The work that is left. Once it is overspent, functions may return anything, since the answer as a
 * whole will be "unknown". */
#ifndef MCPSPAR_SCHEMA_BUDGET_H
#define MCPSPAR_SCHEMA_BUDGET_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum { BUDGET_BYTES_PER_STEP = 16 };

typedef struct {
  size_t left;
  bool is_overspent;
} budget;

/* False once it is overspent. */
static inline bool budget_spend(budget *b, size_t steps) {
  b->is_overspent = b->is_overspent || steps > b->left;
  b->left = b->is_overspent ? 0 : b->left - steps;
  return !b->is_overspent;
}

/* Pays for reading `text` once. */
static inline bool budget_read(budget *b, const char *text) {
  return !b->is_overspent && budget_spend(b, 1 + strlen(text) / BUDGET_BYTES_PER_STEP);
}

#endif
