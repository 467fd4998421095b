#include "harness/script/heap.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"

enum { GRAIN = 16, CLASSES = 32, WORD_BITS = 64, SLAB_WORDS = 32 };
enum { SLAB_SIZE = SLAB_WORDS * WORD_BITS * GRAIN, REGION_SIZE = 32 * SLAB_SIZE };

/* AddressSanitizer sees the bounds only of what comes from malloc. */
#ifdef MCPSPAR_SANITIZE
enum { LARGEST_SMALL = 0 };
#else
enum { LARGEST_SMALL = GRAIN * CLASSES };
#endif

/* Holds small blocks of one size, and is aligned to its own. Lua says how large a block is, so
 * blocks need no header. */
typedef struct slab {
  uint64_t spare[SLAB_WORDS]; /* a bit for each grain at which a spare block begins */
  struct slab *next;          /* the next of that size with spare blocks */
  bool is_listed;
  struct slab *earlier_region; /* in the first slab of a region */
} slab;

/* Blocks are given out in the order of their addresses, which the processor can foresee. From a
 * list of free blocks, nearly each one would miss its cache. */
typedef struct {
  uint64_t spare; /* the word that is being used up */
  slab *current;
  size_t word; /* its place there */
  slab *listed;
} size_class;

struct heap {
  size_t used, limit;
  size_class classes[CLASSES + 1]; /* by size in grains */
  slab *region;                    /* the latest */
  size_t region_used;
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
  for (slab *region = h->region, *earlier = NULL; region; region = earlier) {
    earlier = region->earlier_region;
    free(region);
  }
  free(h);
}

static bool add_region(heap *h) {
  slab *region = aligned_alloc(SLAB_SIZE, REGION_SIZE);
  if (!region)
    return false;
  region->earlier_region = h->region;
  h->region = region;
  h->region_used = 0;
  return true;
}

static void mark_spare(slab *s, size_t grain) {
  s->spare[grain / WORD_BITS] |= (uint64_t)1 << grain % WORD_BITS;
}

static size_t grains_of(size_t size) {
  return (size + GRAIN - 1) / GRAIN;
}

static slab *new_slab(heap *h, size_t grains) {
  bool has_room = h->region && h->region_used < REGION_SIZE;
  if (h->used + SLAB_SIZE > h->limit || !(has_room || add_region(h)))
    return NULL;
  slab *s = (slab *)(void *)((char *)h->region + h->region_used);
  h->region_used += SLAB_SIZE;
  h->used += SLAB_SIZE;
  memset(s, 0, offsetof(slab, earlier_region));
  for (size_t grain = grains_of(sizeof *s); grain + grains <= SLAB_SIZE / GRAIN; grain += grains)
    mark_spare(s, grain);
  return s;
}

static bool take_word(heap *h, size_t grains) {
  size_class *c = &h->classes[grains];
  if (!c->current || ++c->word == SLAB_WORDS) {
    c->current = c->listed ? c->listed : new_slab(h, grains);
    if (!c->current)
      return false;
    c->listed = c->current->next;
    c->current->is_listed = false;
    c->word = 0;
  }
  c->spare = c->current->spare[c->word];
  c->current->spare[c->word] = 0;
  return true;
}

static void *take_small(heap *h, size_t grains) {
  size_class *c = &h->classes[grains];
  while (!c->spare) {
    if (!take_word(h, grains))
      return NULL;
  }
  size_t grain = c->word * WORD_BITS + (size_t)__builtin_ctzll(c->spare);
  c->spare &= c->spare - 1;
  return (char *)c->current + grain * GRAIN;
}

static void give_back_small(size_class *c, char *block) {
  size_t offset = (uintptr_t)block % SLAB_SIZE;
  slab *s = (slab *)(void *)(block - offset);
  mark_spare(s, offset / GRAIN);
  if (!s->is_listed) {
    s->is_listed = true;
    s->next = c->listed;
    c->listed = s;
  }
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
    give_back_small(&h->classes[grains_of(size)], block);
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
