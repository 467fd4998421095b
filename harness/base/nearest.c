#include "harness/base/nearest.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

static size_t edit_distance(const char *a, const char *b) {
  size_t width = strlen(b);
  size_t *row = mem_alloc((width + 1) * sizeof *row);
  for (size_t j = 0; j <= width; j++)
    row[j] = j;
  for (; *a; a++) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= width; j++) {
      size_t best = smaller(smaller(row[j], row[j - 1]) + 1, diagonal + (*a != b[j - 1]));
      diagonal = row[j];
      row[j] = best;
    }
  }
  size_t distance = row[width];
  free(row);
  return distance;
}

const char *nearest_name(texts names, const char *name) {
  const char *nearest = "";
  size_t least = SIZE_MAX;
  list_each (other, names) {
    size_t distance = strstr(other, name) ? 0 : edit_distance(name, other);
    if (distance < least) {
      least = distance;
      nearest = other;
    }
  }
  return nearest;
}
