/* Exact arithmetic on the text of JSON numbers. A number too vast for it overspends the budget. */
#ifndef MCPSPAR_SCHEMA_NUMBER_H
#define MCPSPAR_SCHEMA_NUMBER_H

#include <stdint.h>

#include "harness/json/schema/budget.h"

/* Negative, zero or positive, as strcmp. */
int number_compare(const char *a, const char *b, budget *work);
bool number_is_integer(const char *text, budget *work);
/* `divisor` is above zero. */
bool number_is_multiple(const char *text, const char *divisor, budget *work);
/* Equal for equal numbers, however they are spelt. */
uint64_t number_hash(const char *text, budget *work);

#endif
