/* Typed lists of pointers, which grow in an arena. A zeroed list is empty. A copy of a list shares
 * its items, so only one of the two may be added to. */
#ifndef MCPSPAR_LIST_H
#define MCPSPAR_LIST_H

#include <stdbool.h>

#include "harness/base/arena.h"

// NOLINTBEGIN(*-macro-parentheses)
#define LIST(type)                                                                                 \
  struct {                                                                                         \
    type **items;                                                                                  \
    size_t count;                                                                                  \
  }

#define list_each(item, list)                                                                      \
  for (__typeof__(*(list).items) *item##_at = (list).items, item;                                  \
       item##_at && item##_at < (list).items + (list).count && ((item = *item##_at), true);        \
       item##_at++)
// NOLINTEND(*-macro-parentheses)

/* Gives the item back. The expression for it must not add to the same list. */
#define list_add(a, list, ...)                                                                     \
  ((list).items = list_grow(a, (list).items, (list).count++),                                      \
   (list).items[(list).count - 1] = (__VA_ARGS__))

#define list_first(list) ((list).count ? (list).items[0] : NULL)

/* For list_add: `items`, or a copy of them that has room for one more. */
void *list_grow(arena *a, void *items, size_t count);

typedef LIST(void) pointers;
typedef LIST(const char) texts;

/* A list that lasts as long as the enclosing block, and cannot be added to. */
#define TEXTS(...)                                                                                 \
  ((texts){(const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)})

bool texts_has(texts list, const char *text);
bool texts_are(texts list, texts other);

/* Adds those that the list lacks. */
void texts_merge(arena *a, texts *list, texts more);

/* Adds each part of `text`, also an empty one. */
void texts_split(arena *a, texts *list, const char *text, char separator);

void texts_join(buf *out, texts list, const char *separator, const char *last_separator);

#endif
