/* The rows of a list, found by some of their members. The caller ends an index with row_index_free,
 * and the rows are lent to it. */
#ifndef MCPSPAR_ROW_INDEX_H
#define MCPSPAR_ROW_INDEX_H

#include "harness/json/json.h"

typedef struct row_entry {
  cJSON *row;
  const struct row_entry *next; /* the next in the list that agrees in those members */
  char *key;
  size_t place;
} row_entry;

typedef struct {
  const char *const *members;
  row_entry *entries;
  size_t count;
} row_index;

/* `members` is NULL-ended and static, and names strings or flags. */
row_index row_index_by(const cJSON *rows, const char *const *members);

/* By what tells apart requirements, or scenario runs other than the attempts of one. */
row_index row_index_of(const cJSON *rows);
void row_index_free(row_index *index);

/* The first entry that agrees with `like`, or NULL. */
const row_entry *row_index_find(const row_index *index, const cJSON *like);

/* That entry's row, or NULL. */
cJSON *row_index_first(const row_index *index, const cJSON *like);

#endif
