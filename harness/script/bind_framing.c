/* The line, event-stream and HTTP readers, for Lua. Each `feed` returns the list of what the bytes
 * completed. */
#include <ctype.h>
#include <string.h>

#include "harness/io/http.h"
#include "harness/io/lines.h"
#include "harness/io/sse.h"
#include "harness/script/bindings.h"

#define READER "framing.reader"

/* One of the three is in use. */
typedef struct {
  line_reader lines;
  sse_reader *sse;
  http_reader *http;
} reader;

static reader *push_reader(lua_State *L) {
  reader *r = lua_newuserdatauv(L, sizeof *r, 0);
  *r = (reader){0};
  luaL_setmetatable(L, READER);
  return r;
}

static void append(lua_State *L) {
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static void feed_lines(lua_State *L, line_reader *lines, const char *bytes, size_t len) {
  line_reader_feed(lines, bytes, len);
  while (line_reader_next(lines, &bytes, &len)) {
    /* Blank lines mean nothing, and no limit counts them, so a flood of them has to be cheap. */
    if (strspn(bytes, " \t\r") >= len)
      continue;
    lua_pushlstring(L, bytes, len);
    append(L);
  }
}

static void feed_sse(lua_State *L, sse_reader *sse, const char *bytes, size_t len) {
  sse_reader_feed(sse, bytes, len);
  for (const sse_event *event; (event = sse_reader_next(sse));) {
    lua_newtable(L);
    if (event->type.len)
      bind_set_bytes(L, "type", event->type.data, event->type.len);
    if (event->has_data)
      bind_set_bytes(L, "data", event->data.data, event->data.len);
    if (event->has_id)
      bind_set_bytes(L, "id", event->id.data, event->id.len);
    if (event->retry.len)
      bind_set_bytes(L, "retry", event->retry.data, event->retry.len);
    append(L);
  }
}

static void append_part(lua_State *L, http_part part, http_span span) {
  static const char *const names[] = {"", "head", "body", "end", "broken"};
  lua_newtable(L);
  bind_set_bytes(L, "part", names[part], strlen(names[part]));
  bind_set_bytes(L, "bytes", span.bytes, part == HTTP_END ? 0 : span.len);
  append(L);
}

/* Chunks that came together make one part, or a flood of tiny ones would outlast a timeout. */
static void feed_http(lua_State *L, http_reader *http, const char *bytes, size_t len) {
  http_reader_feed(http, bytes, len);
  buf *body = bind_scratch(L);
  for (http_part part = HTTP_END; part != HTTP_BROKEN && part != HTTP_NEED_MORE;) {
    http_span span = {0};
    part = http_reader_next(http, &span);
    if (part == HTTP_BODY) {
      buf_add(body, span.bytes, span.len);
      continue;
    }
    if (body->len)
      append_part(L, HTTP_BODY, (http_span){body->data, body->len});
    buf_clear(body);
    if (part != HTTP_NEED_MORE)
      append_part(L, part, span);
  }
}

static int reader_feed(lua_State *L) {
  reader *r = luaL_checkudata(L, 1, READER);
  size_t len = 0;
  const char *bytes = luaL_checklstring(L, 2, &len);
  lua_newtable(L);
  if (r->sse)
    feed_sse(L, r->sse, bytes, len);
  else if (r->http)
    feed_http(L, r->http, bytes, len);
  else
    feed_lines(L, &r->lines, bytes, len);
  return 1;
}

static int reader_held(lua_State *L) {
  reader *r = luaL_checkudata(L, 1, READER);
  size_t held = 0;
  line_reader_rest(&r->lines, &held);
  lua_pushinteger(L, (lua_Integer)(r->sse ? sse_reader_held(r->sse) : held));
  return 1;
}

static int reader_rest(lua_State *L) {
  reader *r = luaL_checkudata(L, 1, READER);
  size_t len = 0;
  const char *rest = line_reader_rest(&r->lines, &len);
  lua_pushlstring(L, rest, len);
  return 1;
}

static int reader_is_midway(lua_State *L) {
  reader *r = luaL_checkudata(L, 1, READER);
  lua_pushboolean(L, r->http && http_reader_is_midway(r->http));
  return 1;
}

static int reader_collect(lua_State *L) {
  reader *r = luaL_checkudata(L, 1, READER);
  line_reader_free(&r->lines);
  sse_reader_free(r->sse);
  http_reader_free(r->http);
  *r = (reader){0};
  return 0;
}

static int framing_lines(lua_State *L) {
  push_reader(L);
  return 1;
}

static int framing_sse(lua_State *L) {
  push_reader(L)->sse = sse_reader_new();
  return 1;
}

static int framing_http(lua_State *L) {
  push_reader(L)->http = http_reader_new(bind_host_of(L)->most_head);
  return 1;
}

static int framing_head(lua_State *L) {
  http_span head = {0};
  head.bytes = luaL_checklstring(L, 1, &head.len);
  http_span start = http_take_line(&head);
  lua_pushlstring(L, start.bytes, start.len);
  lua_newtable(L);
  for (http_span name, value; http_take_header(&head, &name, &value);) {
    lua_createtable(L, 0, 2);
    bind_set_bytes(L, "name", name.bytes, name.len);
    bind_set_bytes(L, "value", value.bytes, value.len);
    append(L);
  }
  return 2;
}

static int framing_add_headers(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  http_span head = {0};
  head.bytes = luaL_checklstring(L, 2, &head.len);
  http_span start = http_take_line(&head);
  for (http_span name, value; http_take_header(&head, &name, &value);) {
    buf *lower = bind_scratch(L);
    buf_add(lower, name.bytes, name.len);
    for (size_t i = 0; i < lower->len; i++)
      lower->data[i] = (char)tolower((unsigned char)lower->data[i]);
    bind_push_scratch(L);
    lua_pushvalue(L, -1);
    bool is_repeated = lua_rawget(L, 1) != LUA_TNIL;
    if (is_repeated)
      lua_pushliteral(L, ", ");
    else
      lua_pop(L, 1);
    lua_pushlstring(L, value.bytes, value.len);
    lua_concat(L, is_repeated ? 3 : 1);
    lua_rawset(L, 1);
  }
  lua_pushlstring(L, start.bytes, start.len);
  return 1;
}

int bind_open_framing(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"feed", reader_feed},           {"held", reader_held},    {"rest", reader_rest},
      {"is_midway", reader_is_midway}, {"__gc", reader_collect}, {NULL, NULL},
  };
  static const luaL_Reg functions[] = {
      {"lines", framing_lines},
      {"sse", framing_sse},
      {"http", framing_http},
      {"head", framing_head},
      {"add_headers", framing_add_headers},
      {NULL, NULL},
  };
  luaL_newmetatable(L, READER);
  luaL_setfuncs(L, methods, 0);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  luaL_newlib(L, functions);
  return 1;
}
