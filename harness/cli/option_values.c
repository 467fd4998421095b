#include "harness/cli/option_values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/results/gate.h"

enum { LONGEST_TIMEOUT_MS = 3600000 };

bool read_text(arena *a, void *member, const char *text) {
  (void)a;
  *(const char **)member = text;
  return *text;
}

bool read_item(arena *a, void *member, const char *text) {
  list_add(a, *(texts *)member, text);
  return *text;
}

bool read_items(arena *a, void *member, const char *text) {
  texts_split(a, member, text, ',');
  return *text;
}

static bool read_number(arena *a, int64_t *number, const char *text, int64_t least, int64_t most) {
  (void)a;
  char *end = NULL;
  *number = strtoll(text, &end, 10);
  return *text && !*end && *number >= least && *number <= most;
}

bool read_jobs(arena *a, void *member, const char *text) {
  return read_number(a, member, text, 1, 256);
}

bool read_url(arena *a, void *member, const char *text) {
  run_options *run = member;
  if (!run->url)
    return read_text(a, &run->url, text);
  if (!run->urls.count)
    list_add(a, run->urls, run->url);
  return read_item(a, &run->urls, text);
}

bool read_replicas(arena *a, void *member, const char *text) {
  return read_number(a, member, text, 1, 16);
}

bool read_repeat(arena *a, void *member, const char *text) {
  return read_number(a, member, text, 1, 1000);
}

bool read_explore(arena *a, void *member, const char *text) {
  return read_number(a, member, text, 0, 100000);
}

bool read_seed(arena *a, void *member, const char *text) {
  return read_text(a, member, text) && !text[strspn(text, "0123456789")] && strlen(text) <= 20;
}

bool read_version(arena *a, void *member, const char *text) {
  return read_number(a, member, text, 1, 1000000);
}

bool read_port(arena *a, void *member, const char *text) {
  return read_number(a, member, text, 0, 65535);
}

bool read_issuer(arena *a, void *member, const char *text) {
  return read_text(a, member, text) && read_port(a, &(int64_t){0}, text);
}

bool read_timeout(arena *a, void *member, const char *text) {
  (void)a;
  char *unit = NULL;
  double value = strtod(text, &unit);
  value *= !*unit || text_is(unit, "s") ? 1000 : text_is(unit, "m") ? 60000 : text_is(unit, "ms");
  if (!(value >= 1 && value <= LONGEST_TIMEOUT_MS))
    return false;
  *(int64_t *)member = (int64_t)value;
  return true;
}

bool read_shard(arena *a, void *member, const char *text) {
  shard *which = member;
  texts parts = {0};
  texts_split(a, &parts, text, '/');
  return parts.count == 2 &&
         read_number(a, &which->count, parts.items[1], 1, RESULTS_MOST_SHARDS) &&
         read_number(a, &which->index, parts.items[0], 1, which->count);
}

/* Reads one "must=99.5". */
static bool read_threshold(arena *a, gate_rules *rules, const char *text) {
  text += strspn(text, " ");
  for (level l = LEVEL_MUST; l < LEVEL_END; l++) {
    size_t len = strlen(level_names[l]);
    if (strncasecmp(text, level_names[l], len) != 0 || text[len] != '=')
      continue;
    char *end = NULL;
    double percent = strtod(text + len + 1, &end);
    if (end == text + len + 1 || end[strspn(end, " %")] || !(percent >= 0 && percent <= 100))
      return false;
    gate_threshold(a, rules, level_names[l])->hundredths = lround(percent * 100);
    return true;
  }
  return false;
}

bool read_thresholds(arena *a, void *member, const char *text) {
  texts parts = {0};
  bool ok = read_items(a, &parts, text);
  list_each (part, parts)
    ok = ok && read_threshold(a, member, part);
  return ok;
}

static const cJSON *parse(arena *a, const char *text) {
  return json_adopt(a, json_parse(text, strlen(text), NULL));
}

bool read_claims(arena *a, void *member, const char *text) {
  return read_text(a, member, text) && cJSON_IsObject(parse(a, text));
}

bool read_call(arena *a, void *member, const char *text) {
  const char *equals = strchr(text, '=');
  return read_item(a, member, text) && equals != text &&
         (!equals || cJSON_IsObject(parse(a, equals + 1)));
}

bool read_origin(arena *a, void *member, const char *text) {
  return read_item(a, member, text) && cli_url_kind(text) == URL_ORIGIN && !strchr(text, '*');
}

bool read_header(arena *a, void *member, const char *text) {
  return read_item(a, member, text) && text[strcspn(text, ": \t")] == ':' && *text != ':' &&
         !strpbrk(text, "\r\n");
}

bool read_role(arena *a, void *member, const char *text) {
  return read_text(a, member, text) && texts_has(ROLES, text);
}

bool read_transport(arena *a, void *member, const char *text) {
  return read_item(a, member, text) && (text_is(text, "http") || text_is(text, "stdio"));
}

bool read_circumstances(arena *a, void *member, const char *text) {
  return read_text(a, member, text) && texts_has(TEXTS("together", "each", "all", "none"), text);
}

bool read_sample(arena *a, void *member, const char *text) {
  enum { ALL = 1000000 };
  *(int64_t *)member = ALL;
  return text_is(text, "all") || read_number(a, member, text, 1, ALL);
}

bool read_setting(arena *a, void *member, const char *text) {
  const char *equals = strchr(text, '=');
  const cJSON *number = equals ? parse(a, equals + 1) : NULL;
  if (!cJSON_IsRaw(number) || !number || *number->valuestring == '-')
    return false;
  named_texts *settings = member;
  named_text setting = {arena_format(a, "%.*s", (int)(equals - text), text), number->valuestring};
  list_each (earlier, *settings) {
    if (text_is(earlier->name, setting.name)) {
      *earlier = setting;
      return true;
    }
  }
  list_add(a, *settings, ARENA_COPY(a, &setting));
  return true;
}
