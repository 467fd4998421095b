/* HTTP's content codings gzip and deflate, for Lua, where libcurl has not undone them. */
#include <zlib.h>

#include "harness/script/bindings.h"

#define INFLATER "inflate.inflater"

enum { ANY_HEADER = MAX_WBITS + 32, BLOCK = 65536 };

static int inflater_feed(lua_State *L) {
  z_stream *z = luaL_checkudata(L, 1, INFLATER);
  size_t len = 0;
  z->next_in = (Bytef *)luaL_checklstring(L, 2, &len);
  z->avail_in = (uInt)len;
  double most = luaL_checknumber(L, 3);
  buf *out = bind_scratch(L);
  Bytef block[BLOCK];
  do {
    z->next_out = block;
    z->avail_out = sizeof block;
    int status = inflate(z, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      lua_pushnil(L);
      lua_pushstring(L, z->msg ? z->msg : zError(status));
      return 2;
    }
    buf_add(out, block, sizeof block - z->avail_out);
    /* gzip allows one member after another. */
    if (status == Z_STREAM_END)
      inflateReset(z);
  } while ((z->avail_in || !z->avail_out) && (double)out->len <= most);
  return bind_push_scratch(L);
}

static int inflater_collect(lua_State *L) {
  inflateEnd(luaL_checkudata(L, 1, INFLATER));
  return 0;
}

static int inflate_new(lua_State *L) {
  z_stream *z = lua_newuserdatauv(L, sizeof *z, 0);
  *z = (z_stream){0};
  luaL_setmetatable(L, INFLATER);
  return inflateInit2(z, ANY_HEADER) == Z_OK ? 1 : luaL_error(L, "zlib cannot start");
}

int bind_open_inflate(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"feed", inflater_feed}, {"__gc", inflater_collect}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"new", inflate_new}, {NULL, NULL}};
  luaL_newmetatable(L, INFLATER);
  luaL_setfuncs(L, methods, 0);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  luaL_newlib(L, functions);
  return 1;
}
