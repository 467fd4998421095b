/* Reads RFC 8259 text and nothing more, for whatever builds values from it. */
#ifndef MCPSPAR_JSON_SCAN_H
#define MCPSPAR_JSON_SCAN_H

#include <stdbool.h>

#include "harness/base/buf.h"

enum { JSON_MAX_DEPTH = 4000 };

typedef struct {
  const char *reason; /* static text */
  size_t offset;
  bool too_deep; /* our limit, so the text may well be JSON */
} json_error;

/* The steps of a machine with a stack. All but the last two push a value. */
typedef enum {
  JSON_NULL,
  JSON_FALSE,
  JSON_TRUE,
  JSON_NUMBER, /* as it is written */
  JSON_STRING, /* or a key, without its escapes */
  JSON_ARRAY,  /* for these two, `len` is 0 if it will stay empty */
  JSON_OBJECT,
  JSON_ITEM,   /* moves a value into the array below it; `len` is its position from 1 */
  JSON_MEMBER, /* moves a key and a value into the object below them */
} json_token;

typedef struct {
  /* The bytes are lent, and have no NUL after them. The scan owns nothing, so this may longjmp. */
  void (*hear)(void *context, json_token token, const char *bytes, size_t len);
  void *context;
  buf *scratch; /* in use only for JSON_STRING */
  int most_depth;
} json_listener;

/* `error` may be NULL. */
bool json_scan(const char *text, size_t len, json_listener listener, json_error *error);

#endif
