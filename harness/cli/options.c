/* Parsing the options. Which of them go together is each command's concern. */
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/judge/nearest.h"
#include "harness/judge/results.h"

enum { MOST_DEFAULT_JOBS = 8, LONGEST_TIMEOUT_MS = 3600000 };

static const struct option known[] = {
    {"url", required_argument, NULL, 'u'},
    {"start", required_argument, NULL, 'S'},
    {"header", required_argument, NULL, 'H'},
    {"issuer", required_argument, NULL, 'A'},
    {"issuer-key", required_argument, NULL, 'k'},
    {"issuer-claims", required_argument, NULL, 'J'},
    {"allow-origin", required_argument, NULL, 'w'},
    {"fixtures", no_argument, NULL, 'F'},
    {"call", required_argument, NULL, 'L'},
    {"set", required_argument, NULL, 'e'},
    {"brief", no_argument, NULL, 'B'},
    {"official-driver", no_argument, NULL, 'D'},
    {"role", required_argument, NULL, 'l'},
    {"revision", required_argument, NULL, 'R'},
    {"transport", required_argument, NULL, 'T'},
    {"scenario", required_argument, NULL, 's'},
    {"requirement", required_argument, NULL, 'r'},
    {"profile", required_argument, NULL, 'p'},
    {"strict", no_argument, NULL, 'x'},
    {"baseline", required_argument, NULL, 'b'},
    {"update-baseline", no_argument, NULL, 'U'},
    {"min-coverage", required_argument, NULL, 'm'},
    {"require", required_argument, NULL, 'q'},
    {"against", required_argument, NULL, 'a'},
    {"shard", required_argument, NULL, 'd'},
    {"include", required_argument, NULL, 'i'},
    {"catalogue", required_argument, NULL, 'C'},
    {"config", required_argument, NULL, 'c'},
    {"name", required_argument, NULL, 'N'},
    {"port", required_argument, NULL, 'P'},
    {"stdio", no_argument, NULL, 'O'},
    {"inject", required_argument, NULL, 'I'},
    {"emit", required_argument, NULL, 'E'},
    {"keep-secrets", no_argument, NULL, 'K'},
    {"jobs", required_argument, NULL, 'j'},
    {"repeat", required_argument, NULL, 'n'},
    {"timeout", required_argument, NULL, 't'},
    {"format", required_argument, NULL, 'f'},
    {"out", required_argument, NULL, 'o'},
    {"verbose", no_argument, NULL, 'v'},
    {"help", no_argument, NULL, 'h'},
    {NULL, 0, NULL, 0},
};

static bool is_accepted(const char *accepted, const char *name) {
  char *padded = text_format(" %s", accepted);
  char *word = text_format(" %s ", name);
  bool found = strstr(padded, word) != NULL;
  free(padded);
  free(word);
  return found;
}

static const char *read_timeout(const char *text, int64_t *ms) {
  char *unit = NULL;
  double value = strtod(text, &unit);
  double scale = text_is(unit, "ms") ? 1 : text_is(unit, "m") ? 60000 : 0;
  if (!*unit || text_is(unit, "s"))
    scale = 1000;
  if (!(value * scale >= 1 && value * scale <= LONGEST_TIMEOUT_MS))
    return "a duration from 1ms to 60m, such as 500ms, 10s or 2m";
  *ms = (int64_t)(value * scale);
  return NULL;
}

static bool read_number(const char *text, int least, int most, int *number) {
  char *end = NULL;
  long value = strtol(text, &end, 10);
  *number = (int)value;
  return *text && !*end && value >= least && value <= most;
}

static void add_each(cJSON *list, const char *names) {
  do {
    size_t len = strcspn(names, ",");
    json_push(list, json_new_string(names, len));
    names += len;
  } while (*names++);
}

static bool read_shard(const char *text, shard *which) {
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

static bool read_thresholds(const char *text, cJSON *rules) {
  cJSON *levels = json_object(rules, "min_coverage");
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

static bool read_call(const char *text, cJSON *calls) {
  const char *equals = strchr(text, '=');
  json_push_text(calls, text);
  return *text && equals != text && (!equals || is_json_object(equals + 1));
}

static bool is_origin(const char *text) {
  if (!cli_is_url(text))
    return false;
  const char *host = strchr(text, '/') + 2;
  const char *rest = host + strcspn(host, "/?#@*\\ ");
  return rest != host && (!*rest || text_is(rest, "/"));
}

static bool read_setting(const char *text, cJSON *settings) {
  const char *equals = strchr(text, '=');
  cJSON *value = equals ? json_parse(equals + 1, strlen(equals + 1), NULL) : NULL;
  bool ok = equals && cJSON_IsRaw(value) && equals[1] != '-';
  char *name = text_format("%.*s", (int)strcspn(text, "="), text);
  if (value)
    json_set(settings, name, value);
  free(name);
  return ok;
}

/* As store, for the options of protected servers. */
static const char *store_authorizing(run_options *run, int option, const char *value) {
  int port = 0;
  switch (option) {
  case 'A':
    run->issuer = value;
    return read_number(value, 0, 65535, &port) ? NULL : "a port from 0 to 65535";
  case 'k':
    run->issuer_key = value;
    return *value ? NULL : "a file";
  case 'J':
    run->issuer_claims = value;
    return is_json_object(value) ? NULL : "a JSON object";
  case 'w':
    json_push_text(run->origins, value);
    return is_origin(value) ? NULL : "an origin with no path, such as https://auth.example.com";
  default:
    return NULL;
  }
}

/* As store, for the options of serve, proxy, check and replay. */
static const char *store_observing(options *o, int option, const char *value) {
  switch (option) {
  case 'P':
    return read_number(value, 0, 65535, &o->port) ? NULL : "a port from 0 to 65535";
  case 'I':
    o->inject = value;
    return NULL;
  case 'E':
    o->emit = value;
    return NULL;
  default:
    o->stdio |= option == 'O';
    o->run.keep_secrets |= option == 'K';
    return store_authorizing(&o->run, option, value);
  }
}

/* As store, for the options of gates and projects. */
static const char *store_gating(options *o, int option, const char *value) {
  run_options *run = &o->run;
  switch (option) {
  case 'b':
    run->baseline = value;
    return *value ? NULL : "a file";
  case 'm':
    return read_thresholds(value, run->rules)
               ? NULL
               : "a percentage for must, should or policy, such as must=100,should=80";
  case 'q':
    add_each(json_list(run->rules, "require"), value);
    return *value ? NULL : "a requirement ID or a glob";
  case 'a':
    json_push_text(o->against, value);
    return *value ? NULL : "earlier results";
  case 'd':
    return read_shard(value, &run->shard) ? NULL : "I/N, with I from 1 to N and N up to 1000";
  case 'i':
    json_push_text(run->scope.included, value);
    return NULL;
  case 'C':
    return read_number(value, 1, 1000000, &run->scope.catalogue) ? NULL : "a version, such as 1";
  case 'c':
    o->config = value;
    return *value ? NULL : "a file";
  case 'N':
    run->name = value;
    return *value ? NULL : "a name";
  default:
    run->update_baseline |= option == 'U';
    return store_observing(o, option, value);
  }
}

/* Returns what the option takes, if `value` is not that. */
static const char *store(options *o, int option, const char *value) {
  run_options *run = &o->run;
  switch (option) {
  case 'u':
    run->url = value;
    return NULL;
  case 'S':
    run->start = value;
    return NULL;
  case 'H':
    json_push_text(run->headers, value);
    return value[strcspn(value, ": \t")] == ':' && *value != ':' && !strpbrk(value, "\r\n")
               ? NULL
               : "one line in the form 'Name: value'";
  case 'L':
    return read_call(value, run->calls) ? NULL : "a tool's NAME, or NAME=JSON with an object";
  case 'e':
    return read_setting(value, run->settings) ? NULL : "NAME=NUMBER";
  case 'l':
    run->scope.role = value;
    return text_is(value, "client") || text_is(value, "server") ? NULL : "client or server";
  case 'R':
    add_each(run->scope.revisions, value);
    return NULL;
  case 'T':
    json_push_text(run->scope.transports, value);
    return text_is(value, "http") || text_is(value, "stdio") ? NULL : "http or stdio";
  case 's':
    json_push_text(run->scope.scenarios, value);
    return NULL;
  case 'r':
    json_push_text(run->scope.requirements, value);
    return NULL;
  case 'p':
    add_each(run->scope.profiles, value);
    return NULL;
  case 'j':
    return read_number(value, 1, 256, &run->jobs) ? NULL : "a whole number from 1 to 256";
  case 'n':
    return read_number(value, 1, 1000, &run->repeat) ? NULL : "a whole number from 1 to 1000";
  case 't':
    return read_timeout(value, &run->timeout_ms);
  case 'f':
    o->format = value;
    return NULL;
  case 'o':
    run->out = value;
    return *value ? NULL : "a folder";
  default:
    run->fixtures |= option == 'F';
    run->official_driver |= option == 'D';
    run->brief |= option == 'B';
    run->scope.strict |= option == 'x';
    run->verbose |= option == 'v';
    o->help |= option == 'h';
    return store_gating(o, option, value);
  }
}

static const struct option *find_option(const char *name) {
  const struct option *entry = known;
  while (entry->name && !text_is(entry->name, name))
    entry++;
  return entry;
}

const char *options_store(options *o, const char *name, const char *value) {
  return store(o, find_option(name)->val, value);
}

bool options_take_value(const char *word) {
  return strncmp(word, "--", 2) == 0 && find_option(word + 2)->has_arg == required_argument;
}

/* Appends the accepted option that `word` may be a misspelling of. */
static void add_nearest_option(buf *out, const char *word, const char *accepted) {
  cJSON *names = cJSON_CreateArray();
  for (const struct option *entry = known; entry->name; entry++) {
    if (is_accepted(accepted, entry->name))
      json_push_text(names, entry->name);
  }
  char *name = text_format("%.*s", (int)strcspn(word, "="), word);
  buf_printf(out, "; the nearest is --%s", nearest_name(names, NULL, name + strspn(name, "-")));
  free(name);
  cJSON_Delete(names);
}

/* What follows an "=" may be a secret, so it is not repeated. */
static void refuse_option(const options *o, const char *word, bool exists, const char *accepted) {
  buf advice = {0};
  if (!exists && strlen(word) > strlen("--xy"))
    add_nearest_option(&advice, word, accepted);
  cli_usage_error("%s has no option %.*s%s; see \"mcpspar %s --help\"", o->command,
                  (int)strcspn(word, "="), word, buf_text(&advice), o->command);
  buf_free(&advice);
}

static bool read_option(options *o, int option, const char *word, const char *accepted) {
  const struct option *entry = known;
  while (entry->name && entry->val != option)
    entry++;
  if (option == ':') {
    cli_usage_error("%s needs a value", word);
    return false;
  }
  if (!entry->name || (option != 'h' && !is_accepted(accepted, entry->name))) {
    refuse_option(o, word, entry->name != NULL, accepted);
    return false;
  }
  json_push_text(o->given, entry->name);
  const char *wanted = store(o, option, optarg);
  /* A header's value may be a secret, so it is not repeated. */
  if (wanted && option == 'H')
    cli_usage_error("--header takes %s", wanted);
  else if (wanted)
    cli_usage_error("--%s takes %s, not \"%s\"", entry->name, wanted, optarg);
  return !wanted;
}

static void set_defaults(options *o) {
  run_options *run = &o->run;
  long processors = sysconf(_SC_NPROCESSORS_ONLN);
  run->jobs = processors > MOST_DEFAULT_JOBS ? MOST_DEFAULT_JOBS
              : processors > 1               ? (int)processors
                                             : 1;
  run->timeout_ms = RUN_DEFAULT_TIMEOUT_MS;
  run->command = cJSON_CreateArray();
  run->headers = cJSON_CreateArray();
  run->origins = cJSON_CreateArray();
  run->calls = cJSON_CreateArray();
  run->settings = cJSON_CreateObject();
  run->scope.revisions = cJSON_CreateArray();
  run->scope.transports = cJSON_CreateArray();
  run->scope.scenarios = cJSON_CreateArray();
  run->scope.requirements = cJSON_CreateArray();
  run->scope.profiles = cJSON_CreateArray();
  run->scope.included = cJSON_CreateArray();
  run->rules = cJSON_CreateObject();
  o->against = cJSON_CreateArray();
  o->given = cJSON_CreateArray();
  o->operands = cJSON_CreateArray();
  o->format = "text";
}

bool options_parse(options *o, int argc, char **argv, const char *accepted) {
  set_defaults(o);
  for (int i = 1; i < argc; i++) {
    if (!text_is_utf8(argv[i], strlen(argv[i]))) {
      cli_usage_error("an argument is not UTF-8: %s", argv[i]);
      return false;
    }
  }
  /* The leading "-" returns operands in place, so that only what follows "--" is left over. */
  for (int at = 1, option; (option = getopt_long(argc, argv, "-:vhj:", known, NULL)) != -1;
       at = optind) {
    if (option == 1)
      json_push_text(o->operands, optarg);
    else if (!read_option(o, option, argv[at], accepted))
      return false;
  }
  for (int i = optind; i < argc; i++)
    json_push_text(is_accepted(accepted, "--") ? o->run.command : o->operands, argv[i]);
  return true;
}

void options_free(options *o) {
  cJSON_Delete(o->run.command);
  cJSON_Delete(o->run.headers);
  cJSON_Delete(o->run.origins);
  cJSON_Delete(o->run.calls);
  cJSON_Delete(o->run.settings);
  cJSON_Delete(o->run.scope.revisions);
  cJSON_Delete(o->run.scope.transports);
  cJSON_Delete(o->run.scope.scenarios);
  cJSON_Delete(o->run.scope.requirements);
  cJSON_Delete(o->run.scope.profiles);
  cJSON_Delete(o->run.scope.included);
  cJSON_Delete(o->run.rules);
  cJSON_Delete(o->against);
  cJSON_Delete(o->given);
  cJSON_Delete(o->project);
  cJSON_Delete(o->operands);
}
