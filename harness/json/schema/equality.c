#include "harness/json/schema/equality.h"

#include <stdlib.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"
#include "harness/json/schema/number.h"

#define FNV_PRIME 0x100000001B3ULL

cJSON *equality_member(const cJSON *object, const char *name, budget *work) {
  json_each (member, object) {
    if (!budget_read(work, name))
      return NULL;
    if (text_is(member->string, name))
      return member;
  }
  return NULL;
}

bool equality_holds(const cJSON *a, const cJSON *b, budget *work) {
  if (!b || a->type != b->type || !budget_spend(work, 1))
    return false;
  if (cJSON_IsString(a))
    return budget_read(work, a->valuestring) && text_is(a->valuestring, b->valuestring);
  if (cJSON_IsRaw(a))
    return number_compare(a->valuestring, b->valuestring, work) == 0;
  const cJSON *beside = b->child;
  json_each (item, a) {
    if (!beside)
      return false;
    bool is_aligned = cJSON_IsArray(a) || text_is(item->string, beside->string);
    if (!equality_holds(item, is_aligned ? beside : equality_member(b, item->string, work), work))
      return false;
    beside = beside->next;
  }
  return !beside;
}

static uint64_t hash_text(uint64_t hash, const char *text, budget *work) {
  for (const char *at = budget_read(work, text) ? text : ""; *at; at++)
    hash = (hash ^ (unsigned char)*at) * FNV_PRIME;
  return hash;
}

static uint64_t hash_of(const cJSON *value, budget *work) {
  if (cJSON_IsRaw(value))
    return number_hash(value->valuestring, work);
  uint64_t hash = (uint64_t)value->type * FNV_PRIME;
  if (cJSON_IsString(value))
    return hash_text(hash, value->valuestring, work);
  json_each (item, value) {
    if (!budget_spend(work, 1))
      break;
    uint64_t inner = hash_of(item, work);
    hash = cJSON_IsArray(value) ? (hash ^ inner) * FNV_PRIME
                                : hash + hash_text(inner, item->string, work);
  }
  return hash;
}

typedef struct {
  uint64_t hash;
  const cJSON *value;
} hashed;

static int compare_hashes(const void *a, const void *b) {
  uint64_t x = ((const hashed *)a)->hash;
  uint64_t y = ((const hashed *)b)->hash;
  return (x > y) - (x < y);
}

bool equality_has_repeats(const cJSON *array, budget *work) {
  size_t count = (size_t)cJSON_GetArraySize(array);
  if (count < 2 || !budget_spend(work, count))
    return false;
  hashed *items = mem_alloc(count * sizeof *items);
  hashed *next = items;
  json_each (item, array)
    *next++ = (hashed){hash_of(item, work), item};
  qsort(items, count, sizeof *items, compare_hashes);
  bool repeats = false;
  for (size_t i = 0; i < count && !repeats && !work->is_overspent; i++) {
    for (size_t j = i + 1; j < count && items[j].hash == items[i].hash && !repeats; j++)
      repeats = budget_spend(work, 1) && equality_holds(items[i].value, items[j].value, work);
  }
  free(items);
  return repeats;
}
