#include "harness/base/lookup.h"

#include "harness/base/text.h"

typedef struct group {
  texts key;
  pointers things;
  struct group *next;
} group;

struct lookup {
  arena *arena;
  size_t size, count;
  group **buckets;
};

lookup *lookup_new(arena *a, size_t expected) {
  return ARENA_COPY(
      a, &(lookup){a, expected + 1, 0, arena_alloc(a, (expected + 1) * sizeof(group *))});
}

/* FNV-1a. */
static size_t bucket_of(const lookup *l, texts key) {
  uint32_t hash = 2166136261U;
  list_each (text, key) {
    for (const char *at = text_or_empty(text); *at; at++)
      hash = (hash ^ (unsigned char)*at) * 16777619U;
  }
  return hash % l->size;
}

static group *find(const lookup *l, texts key) {
  group *g = l->buckets[bucket_of(l, key)];
  while (g && !texts_are(g->key, key))
    g = g->next;
  return g;
}

static group *insert(lookup *l, group *g) {
  group **bucket = &l->buckets[bucket_of(l, g->key)];
  g->next = *bucket;
  return *bucket = g;
}

static void grow(lookup *l) {
  lookup old = *l;
  l->size = 2 * old.size + 1;
  l->buckets = arena_alloc(l->arena, l->size * sizeof(group *));
  for (size_t i = 0; i < old.size; i++) {
    for (group *g = old.buckets[i], *next; g; g = next) {
      next = g->next;
      insert(l, g);
    }
  }
}

bool lookup_add(lookup *l, texts key, const void *thing) {
  group *g = find(l, key);
  if (!g) {
    if (++l->count > l->size)
      grow(l);
    key.items = arena_copy(l->arena, key.items, key.count * sizeof(char *));
    g = insert(l, ARENA_COPY(l->arena, &(group){.key = key}));
  }
  list_add(l->arena, g->things, (void *)thing);
  return g->things.count == 1;
}

pointers lookup_all(const lookup *l, texts key) {
  const group *g = find(l, key);
  return g ? g->things : (pointers){0};
}

void *lookup_first(const lookup *l, texts key) {
  pointers things = lookup_all(l, key);
  return list_first(things);
}
