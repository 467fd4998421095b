/* From JSON text and trees to Lua values. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "harness/script/bindings.h"

enum { USUAL_MEMBERS = 4 };

/* Whether printing the float again gives the number that the text stands for. */
static bool survives_as_float(const char *text, double value) {
  size_t digits = 0;
  for (const char *at = text + strspn(text, "-0."); *at && *at != 'e' && *at != 'E'; at++)
    digits += *at != '.';
  if (digits <= BIND_EXACT_DIGITS)
    return true;
  char again[BIND_FLOAT_TEXT];
  bind_format_float(again, value);
  return strcmp(again, text) == 0;
}

static void push_number(lua_State *L, const char *text) {
  errno = 0;
  if (!strpbrk(text, ".eE")) {
    long long value = strtoll(text, NULL, 10);
    if (errno == 0) {
      lua_pushinteger(L, value);
      return;
    }
  } else {
    double value = strtod(text, NULL);
    if (errno == 0 && survives_as_float(text, value)) {
      lua_pushnumber(L, value);
      return;
    }
  }
  lua_createtable(L, 0, 1);
  bind_mark_number(L, text, strlen(text));
}

static void push_string(lua_State *L, const char *carried) {
  if (!strchr(carried, '\xC0')) {
    lua_pushstring(L, carried);
    return;
  }
  json_add_uncarried(bind_scratch(L), carried);
  bind_push_scratch(L);
}

void bind_push_json(lua_State *L, const cJSON *value) {
  luaL_checkstack(L, 4, "JSON is nested too deeply");
  if (cJSON_IsString(value)) {
    push_string(L, value->valuestring);
  } else if (cJSON_IsRaw(value)) {
    push_number(L, value->valuestring);
  } else if (cJSON_IsBool(value)) {
    lua_pushboolean(L, cJSON_IsTrue(value));
  } else if (cJSON_IsObject(value)) {
    lua_newtable(L);
    json_each (member, value) {
      push_string(L, member->string);
      bind_push_json(L, member);
      lua_rawset(L, -3);
    }
  } else if (cJSON_IsArray(value)) {
    lua_newtable(L);
    bind_mark_array(L);
    lua_Integer position = 0;
    json_each (item, value) {
      bind_push_json(L, item);
      lua_rawseti(L, -2, ++position);
    }
  } else {
    bind_push_null(L);
  }
}

static void build(void *context, json_token token, const char *bytes, size_t len) {
  lua_State *L = context;
  switch (token) {
  case JSON_STRING:
    lua_pushlstring(L, bytes, len);
    break;
  case JSON_NUMBER: {
    buf *ended = bind_scratch(L);
    buf_add(ended, bytes, len);
    push_number(L, ended->data);
    break;
  }
  case JSON_OBJECT:
    luaL_checkstack(L, 6, "JSON is nested too deeply");
    lua_createtable(L, 0, len ? USUAL_MEMBERS : 0);
    break;
  case JSON_ARRAY:
    luaL_checkstack(L, 6, "JSON is nested too deeply");
    lua_createtable(L, (int)len, 0);
    bind_mark_array(L);
    break;
  case JSON_MEMBER:
    lua_rawset(L, -3);
    break;
  case JSON_ITEM:
    lua_rawseti(L, -2, (lua_Integer)len);
    break;
  case JSON_NULL:
    bind_push_null(L);
    break;
  default:
    lua_pushboolean(L, token == JSON_TRUE);
  }
}

bool bind_push_parsed(lua_State *L, const char *text, size_t len, int most_depth,
                      json_error *error) {
  return json_scan(text, len, (json_listener){build, L, bind_scratch(L), most_depth}, error);
}
