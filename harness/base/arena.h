/* Memory that is freed all at once. Options, plans and results share their texts and rows freely,
 * which is safe because one arena outlasts them all. `arena a = {0}` is empty and ready; its owner
 * ends it with arena_free. */
#ifndef MCPSPAR_ARENA_H
#define MCPSPAR_ARENA_H

#include "harness/base/buf.h"

typedef struct {
  struct arena_item *latest;
} arena;

/* Zero-filled. */
__attribute__((returns_nonnull)) void *arena_alloc(arena *a, size_t size);
__attribute__((returns_nonnull)) void *arena_copy(arena *a, const void *bytes, size_t size);
PRINTF_LIKE(2) const char *arena_format(arena *a, const char *format, ...);

/* A copy of the struct that the pointer points to. */
#define ARENA_COPY(a, ...) arena_copy(a, __VA_ARGS__, sizeof *(__VA_ARGS__))

/* Takes over the buffer's text, and leaves it empty. */
const char *arena_take(arena *a, buf *text);

/* Has `release` called on `thing` when the arena is freed. */
void arena_adopt(arena *a, void *thing, void (*release)(void *thing));

void arena_free(arena *a);

#endif
