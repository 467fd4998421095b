#include "harness/json/schema/uri.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Where the parts of a URI begin. The scheme keeps its colon, and the authority its slashes. */
typedef struct {
  const char *scheme, *authority, *path, *query, *end;
} parts;

static parts split(const char *uri) {
  parts p = {.scheme = uri};
  size_t scheme = strcspn(uri, ":/?#");
  p.authority = scheme && uri[scheme] == ':' ? uri + scheme + 1 : uri;
  bool has_authority = strncmp(p.authority, "//", 2) == 0;
  p.path = has_authority ? p.authority + 2 + strcspn(p.authority + 2, "/?#") : p.authority;
  p.query = p.path + strcspn(p.path, "?#");
  p.end = p.query + strcspn(p.query, "#");
  return p;
}

static void add_span(buf *out, const char *from, const char *to) {
  buf_add(out, from, (size_t)(to - from));
}

static void add_without_dots(buf *out, const char *path) {
  size_t root = out->len + (*path == '/');
  for (const char *at = path; *at;) {
    size_t len = strcspn(at, "/");
    size_t whole = len + (at[len] == '/');
    bool is_dots = (len == 1 || len == 2) && strspn(at, ".") == len;
    if (!is_dots)
      buf_add(out, at, whole);
    if (is_dots && len == 2 && out->len > root) {
      do
        out->data[--out->len] = '\0';
      while (out->len > root && out->data[out->len - 1] != '/');
    }
    at += whole;
  }
}

char *uri_resolve(const char *base, const char *reference) {
  parts b = split(base);
  parts r = split(reference);
  buf uri = {0};
  buf path = {0};
  bool is_rooted = r.path > r.scheme;
  if (r.authority == r.scheme)
    add_span(&uri, b.scheme, is_rooted ? b.authority : b.path);
  add_span(&uri, r.scheme, r.path);
  if (!is_rooted && *r.path != '/') {
    const char *kept = b.query;
    while (r.query > r.path && kept > b.path && kept[-1] != '/')
      kept--;
    add_span(&path, b.path, kept);
    if (r.query > r.path && b.query == b.path && b.path > b.authority)
      buf_putc(&path, '/');
  }
  add_span(&path, r.path, r.query);
  add_without_dots(&uri, buf_text(&path));
  const parts *query = r.end == r.scheme ? &b : &r;
  add_span(&uri, query->query, query->end);
  buf_free(&path);
  return buf_take(&uri);
}

void uri_add_fragment(buf *out, const char *reference) {
  const char *hash = strchr(reference, '#');
  for (const char *at = hash ? hash + 1 : ""; *at; at++) {
    char byte = *at;
    if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
      byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
      at += 2;
    }
    buf_puts(out, byte ? (char[]){byte, '\0'} : "\xC0\x80");
  }
}
