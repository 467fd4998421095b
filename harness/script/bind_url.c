/* libcurl's URL parser, for Lua. */
#include <curl/curl.h>
#include <string.h>

#include "harness/script/bindings.h"

static const struct {
  const char *name;
  CURLUPart part;
} parts[] = {
    {"scheme", CURLUPART_SCHEME}, {"user", CURLUPART_USER}, {"host", CURLUPART_HOST},
    {"port", CURLUPART_PORT},     {"path", CURLUPART_PATH}, {"query", CURLUPART_QUERY},
};
enum { PART_COUNT = sizeof parts / sizeof *parts };

static bool set(CURLU *url, const char *text, size_t len, unsigned flags) {
  return strlen(text) == len &&
         curl_url_set(url, CURLUPART_URL, text, flags | CURLU_NON_SUPPORT_SCHEME) == CURLUE_OK;
}

static int url_parse(lua_State *L) {
  size_t len = 0;
  size_t base_len = 0;
  const char *text = luaL_checklstring(L, 1, &len);
  const char *base = luaL_optlstring(L, 2, NULL, &base_len);
  CURLU *url = curl_url();
  bool ok = base ? set(url, base, base_len, 0) && set(url, text, len, 0)
                 : set(url, text, len, CURLU_PATH_AS_IS);
  /* Lua may raise an error, so the parts are copied and libcurl's memory is freed first. */
  buf *found = bind_scratch(L);
  bool is_present[PART_COUNT] = {0};
  for (size_t i = 0; ok && i < PART_COUNT; i++) {
    char *part = NULL;
    is_present[i] = curl_url_get(url, parts[i].part, &part, CURLU_NO_DEFAULT_PORT) == CURLUE_OK;
    if (is_present[i])
      buf_add(found, part, strlen(part) + 1);
    curl_free(part);
  }
  curl_url_cleanup(url);
  if (!ok)
    return 0;
  lua_newtable(L);
  const char *part = buf_text(found);
  for (size_t i = 0; i < PART_COUNT; i++) {
    if (is_present[i]) {
      bind_set_bytes(L, parts[i].name, part, strlen(part));
      part += strlen(part) + 1;
    }
  }
  return 1;
}

int bind_open_url(lua_State *L) {
  static const luaL_Reg functions[] = {{"parse", url_parse}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
