/* Structs to JSON and back, by a table of their fields. This is the edge: what comes from a file or
 * from Lua is read into a struct at once, and is JSON again only when it leaves.
 *
 * A member that is absent or of another type is left as it was. A field that is NULL, 0, false or
 * a zeroed list is not written, unless it says otherwise; a list that was read as empty is. Texts
 * stay carried (see json.h). */
#ifndef MCPSPAR_RECORD_H
#define MCPSPAR_RECORD_H

#include <stddef.h>

#include "harness/base/list.h"
#include "harness/json/json.h"

typedef enum {
  FIELD_TEXT,    /* const char * */
  FIELD_NUMBER,  /* const char *, as JSON spells it */
  FIELD_INTEGER, /* int64_t */
  FIELD_FLAG,    /* bool */
  FIELD_PRESENT, /* bool: whether there was such a member. It is never written */
  FIELD_ENUM,    /* by its place in `names`; 0 is absent */
  FIELD_JSON,    /* cJSON *, for what is only passed on */
  FIELD_RECORD,  /* a pointer to a `type` */
  FIELD_STRUCT,  /* a `type` in place */
  FIELD_FLAT,    /* the same, whose members are those of its owner */
  FIELD_TEXTS,   /* lists of the first, the second and the seventh */
  FIELD_NUMBERS,
  FIELD_RECORDS,
  FIELD_MAP, /* an object, as a list of a `type` whose two fields are the key and the value */
} field_kind;

typedef struct record_type record_type;

typedef struct {
  const char *key;
  size_t offset;
  const record_type *type;
  const char *const *names; /* from 1, and ended by NULL */
  bool (*always_if)(const void *record);
  field_kind kind;
  bool always; /* it is written even if it is empty, and as text is never NULL once it is read */
} field;

struct record_type {
  size_t size;
  const field *fields; /* ended by a NULL key */
};

/* Each of these begins a field. The first two tell its kind from the member's type. */
#define FIELD(owner, member) FIELD_AS(owner, member, #member)
#define FIELD_AS(owner, member, name)                                                              \
  .key = (name), .offset = offsetof(owner, member),                                                \
  .kind = _Generic(((owner *)0)->member, const char *: FIELD_TEXT, int64_t: FIELD_INTEGER,          \
                   bool: FIELD_FLAG, cJSON *: FIELD_JSON, texts: FIELD_TEXTS)
#define FIELD_OF(owner, member, its_kind)                                                          \
  .key = #member, .offset = offsetof(owner, member), .kind = (its_kind)

#define RECORD_TYPE(owner, ...)                                                                    \
  {                                                                                                \
    sizeof(owner), (const field[]) {                                                               \
      __VA_ARGS__, {                                                                               \
        0                                                                                          \
      }                                                                                            \
    }                                                                                              \
  }

/* Fills in `record` with copies that live in the arena. */
void record_read(arena *a, const record_type *type, const cJSON *json, void *record);

/* The caller owns the object. */
cJSON *record_write(const record_type *type, const void *record);

/* Adds the fields that `keys` names, or all if it is empty, to `object`, and returns that. */
cJSON *record_write_some(cJSON *object, const record_type *type, const void *record, texts keys);

/* Lets the arena delete the tree, and returns it. */
cJSON *json_adopt(arena *a, cJSON *tree);

#endif
