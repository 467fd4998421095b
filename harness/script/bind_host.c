/* The transcript file, the embedded files and text helpers, for Lua. */
#include <errno.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/script/bindings.h"
#include "harness/script/watchdog.h"

static int host_open_transcript(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  script_host *host = bind_host_of(L);
  transcript_close(host->transcript);
  host->transcript = transcript_open(path);
  return host->transcript ? 0 : luaL_error(L, "cannot write %s: %s", path, strerror(errno));
}

static int host_has_transcript(lua_State *L) {
  lua_pushboolean(L, bind_host_of(L)->transcript != NULL);
  return 1;
}

static int host_append(lua_State *L) {
  script_host *host = bind_host_of(L);
  size_t len = 0;
  const char *bytes = luaL_optlstring(L, 2, NULL, &len);
  if (!host->transcript)
    return 0;
  cJSON *event = cJSON_Duplicate(bind_to_json(L, 1, false), true);
  if (transcript_append(host->transcript, event, bytes, len))
    return 0;
  return luaL_error(L, "cannot write the transcript: %s", strerror(errno));
}

static int host_write_file(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  size_t len = 0;
  const char *bytes = luaL_checklstring(L, 2, &len);
  if (file_replace(path, bytes, len) && (!lua_toboolean(L, 3) || chmod(path, S_IRWXU) == 0))
    return 0;
  return luaL_error(L, "cannot write %s: %s", path, strerror(errno));
}

static int host_files(lua_State *L) {
  size_t len = 0;
  const char *prefix = luaL_checklstring(L, 1, &len);
  lua_newtable(L);
  lua_Integer count = 0;
  for (const embedded_file *file = compiled_files; file->path; file++) {
    if (strncmp(file->path, prefix, len) == 0) {
      lua_pushstring(L, file->path);
      lua_rawseti(L, -2, ++count);
    }
  }
  return 1;
}

static int host_load(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  const embedded_file *file = bind_find_file(path);
  if (!file)
    return luaL_error(L, "no built-in file '%s'", path);
  bind_load_file(L, file);
  lua_pushvalue(L, 2);
  lua_setupvalue(L, -2, 1);
  return 1;
}

static int convert(lua_State *L, void (*add)(buf *, const char *, size_t)) {
  size_t len = 0;
  const char *bytes = luaL_checklstring(L, 1, &len);
  add(bind_scratch(L), bytes, len);
  return bind_push_scratch(L);
}

static int host_printable(lua_State *L) {
  return convert(L, text_add_printable);
}

static int host_base64(lua_State *L) {
  return convert(L, text_add_base64);
}

static int host_unbase64(lua_State *L) {
  size_t len = 0;
  const char *text = luaL_checklstring(L, 1, &len);
  luaL_Buffer out;
  char *space = luaL_buffinitsize(L, &out, len + 1);
  int size = EVP_DecodeBlock((unsigned char *)space, (const unsigned char *)text, (int)len);
  /* OpenSSL counts the padding as bytes. */
  for (size_t end = len; size > 0 && end && len - end < 2 && text[end - 1] == '='; end--)
    size--;
  if (size < 0)
    return 0;
  luaL_pushresultsize(&out, (size_t)size);
  return 1;
}

/* The key is random and is never shown, so a fingerprint is no help in guessing its text. */
static int host_fingerprint(lua_State *L) {
  script_host *host = bind_host_of(L);
  size_t len = 0;
  const char *text = luaL_checklstring(L, 1, &len);
  host->has_key = host->has_key || RAND_bytes(host->key, sizeof host->key) == 1;
  unsigned char digest[EVP_MAX_MD_SIZE];
  if (!host->has_key || !HMAC(EVP_sha256(), host->key, sizeof host->key,
                              (const unsigned char *)text, len, digest, NULL))
    return luaL_error(L, "libcrypto cannot make a fingerprint");
  buf_printf(bind_scratch(L), "%02x%02x%02x%02x", digest[0], digest[1], digest[2], digest[3]);
  return bind_push_scratch(L);
}

static int host_restart_replica(lua_State *L) {
  const script_supervisor *supervisor = &bind_host_of(L)->supervisor;
  lua_Integer replica = luaL_checkinteger(L, 1);
  luaL_argcheck(L, supervisor->restart_replica && replica > 0, 1, "no such replica");
  supervisor->restart_replica(supervisor->context, replica, bind_scratch(L));
  watchdog_note_progress();
  return bind_push_scratch(L);
}

int bind_open_host(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"open_transcript", host_open_transcript},
      {"has_transcript", host_has_transcript},
      {"append", host_append},
      {"fingerprint", host_fingerprint},
      {"write_file", host_write_file},
      {"files", host_files},
      {"load", host_load},
      {"restart_replica", host_restart_replica},
      {"printable", host_printable},
      {"base64", host_base64},
      {"unbase64", host_unbase64},
      {NULL, NULL},
  };
  luaL_newlib(L, functions);
  lua_pushliteral(L, MCPSPAR_VERSION);
  lua_setfield(L, -2, "version");
  return 1;
}
