/* Looking for many words in one pass over a text, for Lua. */
#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "harness/script/bindings.h"

enum { MOST_WORDS = 64, LONGEST_WORD = 31, TELLING = 3 };

typedef struct {
  uint64_t allowed[TELLING][256]; /* a bit for each word that may have this byte in this place */
  char words[MOST_WORDS][LONGEST_WORD + 1];
  size_t lens[MOST_WORDS];
} word_set;

static int has_any(lua_State *L) {
  const word_set *set = lua_touserdata(L, lua_upvalueindex(1));
  size_t len = 0;
  const char *text = luaL_checklstring(L, 1, &len);
  uint64_t begun = 0, continued = 0;
  bool found = false;
  /* It goes past the end, since a word of less than TELLING bytes may stand there. */
  for (size_t at = 0; at < len + TELLING - 1 && !found; at++) {
    unsigned char byte = at < len ? (unsigned char)text[at] : 0;
    for (uint64_t likely = continued & set->allowed[2][byte]; likely && !found;
         likely &= likely - 1) {
      int word = __builtin_ctzll(likely);
      found = strncasecmp(text + at - 2, set->words[word], set->lens[word]) == 0;
    }
    continued = begun & set->allowed[1][byte];
    begun = set->allowed[0][byte];
  }
  lua_pushboolean(L, found);
  return 1;
}

static int search_for_any(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t count = lua_rawlen(L, 1);
  luaL_argcheck(L, count <= MOST_WORDS, 1, "too many words");
  word_set *set = lua_newuserdatauv(L, sizeof *set, 0);
  memset(set, 0, sizeof *set);
  for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, 1, (lua_Integer)i + 1);
    size_t len = 0;
    const char *word = luaL_checklstring(L, -1, &len);
    luaL_argcheck(L, len > 0 && len <= LONGEST_WORD, 1, "a word is empty or too long");
    memcpy(set->words[i], word, len);
    set->lens[i] = len;
    for (size_t place = 0; place < TELLING; place++) {
      uint64_t *allowed = set->allowed[place];
      for (int byte = 0; place >= len && byte < 256; byte++)
        allowed[byte] |= (uint64_t)1 << i;
      allowed[tolower((unsigned char)set->words[i][place])] |= (uint64_t)1 << i;
      allowed[toupper((unsigned char)set->words[i][place])] |= (uint64_t)1 << i;
    }
  }
  lua_pushcclosure(L, has_any, 1);
  return 1;
}

int bind_open_search(lua_State *L) {
  static const luaL_Reg functions[] = {{"for_any", search_for_any}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
