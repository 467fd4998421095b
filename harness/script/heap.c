#include "harness/script/heap.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"

enum { GRAIN = 16, CLASSES = 32, SLAB_SIZE = 32 * 1024 };

/* AddressSanitizer sees the bounds only of what comes from malloc. */
#ifdef MCPSPAR_SANITIZE
enum { LARGEST_SMALL = 0 };
#else
enum { LARGEST_SMALL = GRAIN * CLASSES };
#endif

typedef struct link {
  struct link *next;
} link;

/* Small blocks are cut from slabs. Lua says how large a block is, so they need no header. */
struct heap {
  size_t used, limit;
  link *spare[CLASSES + 1]; /* by size in grains */
  link *slabs;
  char *uncut;
  size_t uncut_size;
};

heap *heap_new(void) {
  heap *h = mem_alloc(sizeof *h);
  h->limit = SIZE_MAX;
  return h;
}

void heap_set_limit(heap *h, size_t limit) {
  h->limit = limit;
}

void heap_free(heap *h) {
  for (link *slab = h->slabs, *next = NULL; slab; slab = next) {
    next = slab->next;
    free(slab);
  }
  free(h);
}

static void push(link **list, void *block) {
  ((link *)block)->next = *list;
  *list = block;
}

static bool add_slab(heap *h) {
  char *slab = h->used + SLAB_SIZE <= h->limit ? malloc(SLAB_SIZE) : NULL;
  if (!slab)
    return false;
  push(&h->slabs, slab);
  h->used += SLAB_SIZE;
  h->uncut = slab + GRAIN;
  h->uncut_size = SLAB_SIZE - GRAIN;
  return true;
}

static size_t grains_of(size_t size) {
  return (size + GRAIN - 1) / GRAIN;
}

static void *take_small(heap *h, size_t grains) {
  link *spare = h->spare[grains];
  if (spare) {
    h->spare[grains] = spare->next;
    return spare;
  }
  size_t size = grains * GRAIN;
  if (h->uncut_size < size && !add_slab(h))
    return NULL;
  h->uncut += size;
  h->uncut_size -= size;
  return h->uncut - size;
}

static void *resize_large(heap *h, void *block, size_t old_size, size_t new_size) {
  size_t used = h->used - old_size + new_size;
  void *resized = used <= h->limit || new_size <= old_size ? realloc(block, new_size) : NULL;
  if (resized)
    h->used = used;
  return resized;
}

static void give_back(heap *h, void *block, size_t size) {
  if (size > LARGEST_SMALL) {
    free(block);
    h->used -= size;
  } else if (block) {
    push(&h->spare[grains_of(size)], block);
  }
}

void *heap_allocate(void *context, void *block, size_t old_size, size_t new_size) {
  heap *h = context;
  /* For a new block, Lua passes its type in place of the size. */
  old_size = block ? old_size : 0;
  if (new_size > LARGEST_SMALL && old_size > LARGEST_SMALL)
    return resize_large(h, block, old_size, new_size);
  void *moved = NULL;
  if (new_size) {
    moved = new_size > LARGEST_SMALL ? resize_large(h, NULL, 0, new_size)
                                     : take_small(h, grains_of(new_size));
    if (!moved || !block)
      return moved;
    memcpy(moved, block, old_size < new_size ? old_size : new_size);
  }
  give_back(h, block, old_size);
  return moved;
}
