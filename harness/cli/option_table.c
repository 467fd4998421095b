/* Every option: where its value goes, and what it takes. */
#include "harness/cli/option_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/text.h"
#include "harness/judge/results.h"

#define LONGEST_TIMEOUT_MS 3600000

/* A reader gets the address of its field in the options, and says whether the text will do. */

static cJSON *json_at(void *field) {
  return *(cJSON **)field;
}

static bool read_text(void *field, const char *text) {
  *(const char **)field = text;
  return *text;
}

static bool read_item(void *field, const char *text) {
  json_push_text(json_at(field), text);
  return *text;
}

static void add_each(cJSON *list, const char *names) {
  do {
    size_t len = strcspn(names, ",");
    json_push(list, json_new_string(names, len));
    names += len;
  } while (*names++);
}

static bool read_items(void *field, const char *text) {
  add_each(json_at(field), text);
  return *text;
}

static bool read_number(const char *text, int least, int most, int *number) {
  char *end = NULL;
  long value = strtol(text, &end, 10);
  *number = (int)value;
  return *text && !*end && value >= least && value <= most;
}

static bool read_jobs(void *field, const char *text) {
  return read_number(text, 1, 256, field);
}

static bool read_repeat(void *field, const char *text) {
  return read_number(text, 1, 1000, field);
}

static bool read_version(void *field, const char *text) {
  return read_number(text, 1, 1000000, field);
}

static bool read_port(void *field, const char *text) {
  return read_number(text, 0, 65535, field);
}

static bool read_issuer(void *field, const char *text) {
  return read_text(field, text) && read_port(&(int){0}, text);
}

static bool read_timeout(void *field, const char *text) {
  char *unit = NULL;
  double value = strtod(text, &unit);
  double scale = text_is(unit, "ms") ? 1 : text_is(unit, "m") ? 60000 : 0;
  if (!*unit || text_is(unit, "s"))
    scale = 1000;
  if (!(value * scale >= 1 && value * scale <= LONGEST_TIMEOUT_MS))
    return false;
  *(int64_t *)field = (int64_t)(value * scale);
  return true;
}

static bool read_shard(void *field, const char *text) {
  shard *which = field;
  char *index = text_format("%.*s", (int)strcspn(text, "/"), text);
  const char *slash = strchr(text, '/');
  bool ok = slash && read_number(slash + 1, 1, RESULTS_MOST_SHARDS, &which->count) &&
            read_number(index, 1, which->count, &which->index);
  free(index);
  return ok;
}

/* Reads one "must=99.5" into `levels`, in hundredths. */
static bool read_threshold(const char *text, cJSON *levels) {
  static const char *const names[] = {"MUST", "SHOULD", "POLICY"};
  text += strspn(text, " ");
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    size_t len = strlen(names[i]);
    if (strncasecmp(text, names[i], len) != 0 || text[len] != '=')
      continue;
    char *end = NULL;
    double percent = strtod(text + len + 1, &end);
    if (end == text + len + 1 || end[strspn(end, " %")] || !(percent >= 0 && percent <= 100))
      return false;
    json_set_integer(levels, names[i], lround(percent * 100));
    return true;
  }
  return false;
}

static bool read_thresholds(void *field, const char *text) {
  cJSON *levels = json_object(json_at(field), "min_coverage");
  cJSON *parts = cJSON_CreateArray();
  add_each(parts, text);
  bool ok = true;
  json_each (part, parts)
    ok = ok && read_threshold(part->valuestring, levels);
  cJSON_Delete(parts);
  return ok;
}

static bool is_json_object(const char *text) {
  cJSON *value = json_parse(text, strlen(text), NULL);
  bool ok = cJSON_IsObject(value);
  cJSON_Delete(value);
  return ok;
}

static bool read_claims(void *field, const char *text) {
  return read_text(field, text) && is_json_object(text);
}

static bool read_required(void *field, const char *text) {
  add_each(json_list(json_at(field), "require"), text);
  return *text;
}

static bool read_call(void *field, const char *text) {
  const char *equals = strchr(text, '=');
  return read_item(field, text) && equals != text && (!equals || is_json_object(equals + 1));
}

static bool read_origin(void *field, const char *text) {
  if (!read_item(field, text) || !cli_is_url(text))
    return false;
  const char *host = strchr(text, '/') + 2;
  const char *rest = host + strcspn(host, "/?#@*\\ ");
  return rest != host && (!*rest || text_is(rest, "/"));
}

static bool read_header(void *field, const char *text) {
  return read_item(field, text) && text[strcspn(text, ": \t")] == ':' && *text != ':' &&
         !strpbrk(text, "\r\n");
}

static bool read_role(void *field, const char *text) {
  return read_text(field, text) && (text_is(text, "client") || text_is(text, "server"));
}

static bool read_transport(void *field, const char *text) {
  return read_item(field, text) && (text_is(text, "http") || text_is(text, "stdio"));
}

static bool read_setting(void *field, const char *text) {
  const char *equals = strchr(text, '=');
  cJSON *value = equals ? json_parse(equals + 1, strlen(equals + 1), NULL) : NULL;
  bool ok = equals && cJSON_IsRaw(value) && equals[1] != '-';
  char *name = text_format("%.*s", (int)strcspn(text, "="), text);
  if (value)
    json_set(json_at(field), name, value);
  free(name);
  return ok;
}

#define AT(member) offsetof(options, member)

const option_entry option_table[] = {
    {"url", AT(run.url), read_text, "a URL"},
    {"start", AT(run.start), read_text, "a shell command"},
    {"header", AT(run.headers), read_header, "one line in the form 'Name: value'"},
    {"issuer", AT(run.issuer), read_issuer, "a port from 0 to 65535"},
    {"issuer-key", AT(run.issuer_key), read_text, "a file"},
    {"issuer-claims", AT(run.issuer_claims), read_claims, "a JSON object"},
    {"allow-origin", AT(run.origins), read_origin,
     "an origin with no path, such as https://auth.example.com"},
    {"fixtures", AT(run.fixtures), NULL, NULL},
    {"call", AT(run.calls), read_call, "a tool's NAME, or NAME=JSON with an object"},
    {"set", AT(run.settings), read_setting, "NAME=NUMBER"},
    {"brief", AT(run.brief), NULL, NULL},
    {"official-driver", AT(run.official_driver), NULL, NULL},
    {"role", AT(run.scope.role), read_role, "client or server"},
    {"revision", AT(run.scope.revisions), read_items, "a revision"},
    {"transport", AT(run.scope.transports), read_transport, "http or stdio"},
    {"scenario", AT(run.scope.scenarios), read_item, "a scenario's name, a glob or a file"},
    {"requirement", AT(run.scope.requirements), read_item, "a requirement ID or a glob"},
    {"profile", AT(run.scope.profiles), read_items, "a profile, or all"},
    {"strict", AT(run.scope.strict), NULL, NULL},
    {"baseline", AT(run.baseline), read_text, "a file"},
    {"update-baseline", AT(run.update_baseline), NULL, NULL},
    {"min-coverage", AT(run.rules), read_thresholds,
     "a percentage for must, should or policy, such as must=100,should=80"},
    {"require", AT(run.rules), read_required, "a requirement ID or a glob"},
    {"against", AT(against), read_item, "earlier results"},
    {"shard", AT(run.shard), read_shard, "I/N, with I from 1 to N and N up to 1000"},
    {"include", AT(run.scope.included), read_item, "a file"},
    {"catalogue", AT(run.scope.catalogue), read_version, "a version, such as 1"},
    {"config", AT(config), read_text, "a file"},
    {"name", AT(run.name), read_text, "a name"},
    {"port", AT(port), read_port, "a port from 0 to 65535"},
    {"stdio", AT(stdio), NULL, NULL},
    {"inject", AT(inject), read_text, "a file"},
    {"emit", AT(emit), read_text, "a file"},
    {"keep-secrets", AT(run.keep_secrets), NULL, NULL},
    {"jobs", AT(run.jobs), read_jobs, "a whole number from 1 to 256"},
    {"repeat", AT(run.repeat), read_repeat, "a whole number from 1 to 1000"},
    {"timeout", AT(run.timeout_ms), read_timeout,
     "a duration from 1ms to 60m, such as 500ms, 10s or 2m"},
    {"format", AT(format), read_text, "a format"},
    {"out", AT(run.out), read_text, "a folder"},
    {"verbose", AT(run.verbose), NULL, NULL},
    {"help", AT(help), NULL, NULL},
    {NULL, 0, NULL, NULL},
};

const option_entry *option_find(const char *name) {
  const option_entry *entry = option_table;
  while (entry->name && !text_is(entry->name, name))
    entry++;
  return entry;
}

const char *option_store(options *o, const option_entry *entry, const char *value) {
  void *field = (char *)o + entry->offset;
  if (entry->read)
    return entry->read(field, value) ? NULL : entry->takes;
  *(bool *)field = true;
  return NULL;
}
