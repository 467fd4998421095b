#include "harness/json/record.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

static void delete_tree(void *tree) {
  cJSON_Delete(tree);
}

cJSON *json_adopt(arena *a, cJSON *tree) {
  arena_adopt(a, tree, delete_tree);
  return tree;
}

static field_kind item_kind(field_kind list) {
  return list == FIELD_TEXTS ? FIELD_TEXT : list == FIELD_NUMBERS ? FIELD_NUMBER : FIELD_RECORD;
}

static void *copy_text(arena *a, const char *text) {
  return arena_copy(a, text, strlen(text) + 1);
}

/* For the kinds that are one pointer. NULL if the value is of another type. */
static void *read_pointer(arena *a, field_kind kind, const record_type *type, const cJSON *value) {
  if (kind == FIELD_JSON)
    return json_adopt(a, cJSON_Duplicate(value, true));
  if (kind != FIELD_RECORD)
    return (kind == FIELD_TEXT ? cJSON_IsString(value) : cJSON_IsRaw(value))
               ? copy_text(a, value->valuestring)
               : NULL;
  void *record = arena_alloc(a, type->size);
  record_read(a, type, value, record);
  return record;
}

static void read_field(arena *a, const field *f, const cJSON *value, char *record);

static void *read_pair(arena *a, const record_type *type, const cJSON *member) {
  char *pair = arena_alloc(a, type->size);
  *(const char **)(pair + type->fields[0].offset) = copy_text(a, member->string);
  read_field(a, &type->fields[1], member, pair);
  return pair;
}

static void read_list(arena *a, const field *f, const cJSON *value, void *place) {
  if (!(f->kind == FIELD_MAP ? cJSON_IsObject(value) : cJSON_IsArray(value)))
    return;
  /* An empty list that has items is told from one that is absent. */
  pointers list = {.items = value->child ? NULL : list_grow(a, NULL, 0)};
  json_each (item, value) {
    void *read = f->kind == FIELD_MAP ? read_pair(a, f->type, item)
                                      : read_pointer(a, item_kind(f->kind), f->type, item);
    if (read)
      list_add(a, list, read);
  }
  memcpy(place, &list, sizeof list);
}

static void read_field(arena *a, const field *f, const cJSON *value, char *record) {
  void *place = record + f->offset;
  if (f->kind == FIELD_STRUCT || f->kind == FIELD_FLAT) {
    record_read(a, f->type, value, place);
  } else if (f->kind >= FIELD_TEXTS) {
    read_list(a, f, value, place);
  } else if (f->kind == FIELD_INTEGER) {
    if (cJSON_IsRaw(value))
      *(int64_t *)place = strtoll(value->valuestring, NULL, 10);
  } else if (f->kind == FIELD_FLAG) {
    if (cJSON_IsBool(value))
      *(bool *)place = cJSON_IsTrue(value);
  } else if (f->kind == FIELD_PRESENT) {
    *(bool *)place = value != NULL;
  } else if (f->kind == FIELD_ENUM) {
    for (int i = 1; f->names[i]; i++)
      *(int *)place = text_is(f->names[i], cJSON_GetStringValue(value)) ? i : *(int *)place;
  } else {
    const void *read = value ? read_pointer(a, f->kind, f->type, value) : NULL;
    read = !read && f->always && f->kind == FIELD_TEXT ? "" : read;
    if (read)
      memcpy(place, &read, sizeof read);
  }
}

void record_read(arena *a, const record_type *type, const cJSON *json, void *record) {
  json = cJSON_IsObject(json) ? json : NULL;
  for (const field *f = type->fields; f->key; f++)
    read_field(a, f, f->kind == FIELD_FLAT ? json : json_get(json, f->key), record);
}

/* A text may be carried already, or be any bytes that a subject wrote. */
static cJSON *write_text(const char *text) {
  buf bytes = {0};
  json_add_uncarried(&bytes, text_or_empty(text));
  cJSON *value = json_new_string(buf_text(&bytes), bytes.len);
  buf_free(&bytes);
  return value;
}

static cJSON *write_pointer(field_kind kind, const record_type *type, const void *pointer) {
  return kind == FIELD_TEXT     ? write_text(pointer)
         : kind == FIELD_NUMBER ? cJSON_CreateRaw(pointer)
         : kind == FIELD_JSON   ? cJSON_Duplicate(pointer, true)
                                : record_write(type, pointer);
}

static cJSON *write_field(const field *f, const char *record, bool always);

static cJSON *write_list(const field *f, pointers list) {
  cJSON *json = f->kind == FIELD_MAP ? cJSON_CreateObject() : cJSON_CreateArray();
  list_each (item, list) {
    if (f->kind == FIELD_MAP)
      cJSON_AddItemToObject(json, *(const char **)((char *)item + f->type->fields[0].offset),
                            write_field(&f->type->fields[1], item, true));
    else
      json_push(json, write_pointer(item_kind(f->kind), f->type, item));
  }
  return json;
}

/* NULL if the field is left out. */
static cJSON *write_field(const field *f, const char *record, bool always) {
  const void *place = record + f->offset;
  if (f->kind == FIELD_INTEGER)
    return always || *(const int64_t *)place ? json_new_integer(*(const int64_t *)place) : NULL;
  if (f->kind == FIELD_FLAG)
    return always || *(const bool *)place ? cJSON_CreateBool(*(const bool *)place) : NULL;
  if (f->kind == FIELD_ENUM)
    return *(const int *)place ? write_text(f->names[*(const int *)place]) : NULL;
  if (f->kind == FIELD_STRUCT) {
    cJSON *object = record_write(f->type, place);
    if (always || object->child)
      return object;
    cJSON_Delete(object);
    return NULL;
  }
  pointers list = {0}; /* begins with a pointer, so it can hold a single one too */
  memcpy(&list, place, f->kind >= FIELD_TEXTS ? sizeof list : sizeof(void *));
  if (!list.items && !always)
    return NULL;
  return f->kind >= FIELD_TEXTS ? write_list(f, list) : write_pointer(f->kind, f->type, list.items);
}

cJSON *record_write_some(cJSON *object, const record_type *type, const void *record, texts keys) {
  for (const field *f = type->fields; f->key; f++) {
    if (f->kind == FIELD_FLAT) {
      record_write_some(object, f->type, (const char *)record + f->offset, keys);
    } else if (f->kind != FIELD_PRESENT && (!keys.count || texts_has(keys, f->key))) {
      cJSON *value = write_field(f, record, f->always || (f->always_if && f->always_if(record)));
      if (value)
        cJSON_AddItemToObjectCS(object, f->key, value);
    }
  }
  return object;
}

cJSON *record_write(const record_type *type, const void *record) {
  return record_write_some(cJSON_CreateObject(), type, record, (texts){0});
}
