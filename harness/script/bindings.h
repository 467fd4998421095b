/* The native modules that Lua can require. harness/script/types/ documents each for Lua. */
#ifndef MCPSPAR_BINDINGS_H
#define MCPSPAR_BINDINGS_H

#include <lauxlib.h>
#include <lua.h>

#include "harness/base/arena.h"
#include "harness/base/embedded.h"
#include "harness/io/loop.h"
#include "harness/json/json.h"
#include "harness/script/heap.h"
#include "harness/script/script.h"
#include "harness/script/transcript.h"

/* What one state owns outside Lua. A Lua error unwinds past C code, so whatever a binding needs to
 * hold while it calls Lua is kept here, and freed with the state. */
typedef struct {
  event_loop *loop;             /* lent */
  script_supervisor supervisor; /* all NULL outside a worker */
  transcript *transcript;
  arena tree; /* of the latest bind_to_json */
  buf scratch;
  const void *array_mark, *number_mark, *null; /* the identities of two metatables and json.null */
  heap *heap;
  size_t most_memory;
  size_t most_head; /* of the HTTP that it reads */
  bool has_key;
  unsigned char key[32];
} script_host;

/* The project's Lua files, in the order of their paths and ended by a NULL path. */
extern const embedded_file compiled_files[];

/* NULL if there is no such file. */
const embedded_file *bind_find_file(const char *path);
/* Pushes the file's function and returns 1. */
int bind_load_file(lua_State *L, const embedded_file *file);

static inline script_host *bind_host_of(lua_State *L) {
  return *(script_host **)lua_getextraspace(L);
}

/* The state's scratch buffer, emptied. */
buf *bind_scratch(lua_State *L);
/* Pushes the scratch buffer as a string and returns 1. */
int bind_push_scratch(lua_State *L);
/* Sets a field of the table on top of the stack. */
void bind_set_bytes(lua_State *L, const char *key, const char *bytes, size_t len);

typedef enum {
  BIND_NOT_JSON,
  BIND_NULL,
  BIND_BOOLEAN,
  BIND_NUMBER,
  BIND_STRING,
  BIND_ARRAY,
  BIND_OBJECT
} bind_type;

/* An unmarked table is an array if it has a first item. */
bind_type bind_type_of(lua_State *L, int index);
/* These two make the table on top of the stack an array, or a number with the given text. */
void bind_mark_array(lua_State *L);
void bind_mark_number(lua_State *L, const char *text, size_t len);
void bind_push_null(lua_State *L);

enum { BIND_FLOAT_TEXT = 32, BIND_EXACT_DIGITS = 15 };
/* The shortest text that gives the float back, and is no integer. */
void bind_format_float(char text[BIND_FLOAT_TEXT], double value);

void bind_push_json(lua_State *L, const cJSON *value);
/* Pushes the value of a JSON text, or returns false with something else on the stack. */
bool bind_push_parsed(lua_State *L, const char *text, size_t len, int most_depth,
                      json_error *error);
/* The tree is lent until the next call, and while the value stays on the stack. Text that is not
 * UTF-8 raises an error if `exact`, and is escaped otherwise. */
const cJSON *bind_to_json(lua_State *L, int index, bool exact);

int bind_open_bounds(lua_State *L);
int bind_open_json(lua_State *L);
int bind_open_io(lua_State *L);
int bind_open_framing(lua_State *L);
int bind_open_host(lua_State *L);
int bind_open_values(lua_State *L);
int bind_open_schema(lua_State *L);
int bind_open_crypto(lua_State *L);
int bind_open_inflate(lua_State *L);
int bind_open_url(lua_State *L);
int bind_open_search(lua_State *L);
int bind_open_fork(lua_State *L);

#endif
