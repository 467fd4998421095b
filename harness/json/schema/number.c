#include "harness/json/schema/number.h"

#include <openssl/bn.h>
#include <stdlib.h>

#include "harness/base/buf.h"

#define LARGEST_EXPONENT 1000000000000000LL

/* The number is sign * 0.DIGITS * 10^magnitude, and neither end of DIGITS is a zero. */
typedef struct {
  int sign;
  const char *digits; /* the decimal point may be among them */
  int64_t count;
  int64_t magnitude;
} decimal;

static decimal read_decimal(const char *text, budget *work) {
  if (!budget_read(work, text))
    return (decimal){0};
  const char *end = text + strcspn(text, "eE");
  const char *point = text + strcspn(text, ".eE");
  const char *first = text + strspn(text, "-0.");
  if (first == end)
    return (decimal){0};
  long long exponent = *end ? strtoll(end + 1, NULL, 10) : 0;
  if (exponent > LARGEST_EXPONENT || exponent < -LARGEST_EXPONENT) {
    budget_spend(work, SIZE_MAX);
    return (decimal){0};
  }
  while (end[-1] == '0' || end[-1] == '.')
    end--;
  return (decimal){
      .sign = *text == '-' ? -1 : 1,
      .digits = first,
      .count = end - first - (first < point && point < end),
      .magnitude = exponent + (point - first) + (first > point),
  };
}

static char next_digit(decimal *d) {
  d->digits += *d->digits == '.';
  d->count--;
  return *d->digits++;
}

int number_compare(const char *a, const char *b, budget *work) {
  decimal x = read_decimal(a, work);
  decimal y = read_decimal(b, work);
  if (x.sign != y.sign)
    return x.sign - y.sign;
  if (x.magnitude != y.magnitude)
    return x.magnitude < y.magnitude ? -x.sign : x.sign;
  while (x.count && y.count) {
    int difference = next_digit(&x) - next_digit(&y);
    if (difference)
      return difference * x.sign;
  }
  return ((x.count > 0) - (y.count > 0)) * x.sign;
}

bool number_is_integer(const char *text, budget *work) {
  decimal d = read_decimal(text, work);
  return d.magnitude >= d.count;
}

uint64_t number_hash(const char *text, budget *work) {
  decimal d = read_decimal(text, work);
  uint64_t hash = (uint64_t)d.magnitude * 3 + (uint64_t)d.sign;
  while (d.count)
    hash = hash * 131 + (uint64_t)next_digit(&d);
  return hash;
}

static BIGNUM *new_scaled(decimal d, int64_t zeros) {
  buf digits = {0};
  while (d.count)
    buf_putc(&digits, next_digit(&d));
  while (zeros--)
    buf_putc(&digits, '0');
  BIGNUM *number = NULL;
  if (!BN_dec2bn(&number, buf_text(&digits)))
    abort();
  buf_free(&digits);
  return number;
}

bool number_is_multiple(const char *text, const char *divisor, budget *work) {
  decimal x = read_decimal(text, work);
  decimal y = read_decimal(divisor, work);
  int64_t zeros = (x.magnitude - x.count) - (y.magnitude - y.count);
  if (!x.sign || !y.sign || zeros < 0)
    return !x.sign;
  /* A further zero only adds a factor of 2 and of 5, and n digits hold fewer than 4n of either. */
  zeros = zeros < 4 * y.count ? zeros : 4 * y.count;
  size_t length = (size_t)(x.count + y.count + zeros);
  if (!budget_spend(work, 32 + length * length / 256))
    return false;
  BIGNUM *dividend = new_scaled(x, zeros);
  BIGNUM *modulus = new_scaled(y, 0);
  BN_CTX *context = BN_CTX_new();
  if (!context || !BN_mod(dividend, dividend, modulus, context))
    abort();
  bool divides = BN_is_zero(dividend);
  BN_CTX_free(context);
  BN_free(modulus);
  BN_free(dividend);
  return divides;
}
