/* Looking at eight bytes of a text at once. */
#ifndef MCPSPAR_WORD_H
#define MCPSPAR_WORD_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { WORD_BYTES = sizeof(uint64_t) };

#define IN_EACH_BYTE(byte) (UINT64_MAX / 0xFF * (byte))

static inline uint64_t word_at(const char *bytes) {
  uint64_t word = 0;
  memcpy(&word, bytes, sizeof word);
  return word;
}

/* Whether a byte is below `least`, or beyond ASCII. */
static inline bool word_has_byte_outside(uint64_t word, unsigned char least) {
  return (word | (word - IN_EACH_BYTE(least))) & IN_EACH_BYTE(0x80);
}

#endif
