/* A tool of the build. It writes a C file that holds other files in TABLE, an array of
 * embedded_file:
 *
 *   embed OUTPUT TABLE text|compiled FILE...
 *
 * Compiled Lua loads several times faster than its source, and keeps its line numbers. */
#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OUTPUT = 1, TABLE, FORM, FIRST_FILE };

static int put_bytes(lua_State *L, const void *bytes, size_t len, void *out) {
  (void)L;
  for (const unsigned char *at = bytes; len--; at++) {
    if (*at >= ' ' && *at <= '~' && !strchr("\"\\?", *at))
      fputc(*at, out);
    else
      fprintf(out, "\\%03o", *at);
  }
  return 0;
}

static int put_text(const char *path, FILE *out) {
  FILE *in = fopen(path, "rb");
  if (!in) {
    perror(path);
    return EXIT_FAILURE;
  }
  char block[BUFSIZ];
  for (size_t len; (len = fread(block, 1, sizeof block, in)) > 0;)
    put_bytes(NULL, block, len, out);
  return fclose(in);
}

static int put_compiled(const char *path, FILE *out) {
  lua_State *L = luaL_newstate();
  int status = luaL_loadfilex(L, path, "t");
  if (status == LUA_OK)
    lua_dump(L, put_bytes, out, 0);
  else
    fprintf(stderr, "%s\n", lua_tostring(L, -1));
  lua_close(L);
  return status;
}

int main(int argc, char **argv) {
  FILE *out = argc >= FIRST_FILE ? fopen(argv[OUTPUT], "w") : NULL;
  if (!out)
    return EXIT_FAILURE;
  int failed = 0;
  fputs("#include \"harness/base/embedded.h\"\n", out);
  for (int i = FIRST_FILE; i < argc; i++) {
    fprintf(out, "static const unsigned char file%d[] = \"", i);
    failed |= (strcmp(argv[FORM], "compiled") == 0 ? put_compiled : put_text)(argv[i], out);
    fputs("\";\n", out);
  }
  fprintf(out, "const embedded_file %s[] = {\n", argv[TABLE]);
  for (int i = FIRST_FILE; i < argc; i++)
    fprintf(out, "  {\"%s\", file%d, sizeof file%d - 1},\n", argv[i], i, i);
  fputs("  {NULL, NULL, 0},\n};\n", out);
  return fclose(out) || failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
