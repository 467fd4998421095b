#include "harness/cli/config.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/cli/option_table.h"
#include "harness/judge/yaml_tree.h"
#include "harness/run/matrix.h"

#define DEFAULT_PATH "mcpspar.yml"

enum { MANY = 1, PATH = 2, FLAG = 4 };

typedef struct {
  const char *key, *option;
  int form;
} setting;

static const setting settings[] = {
    {"catalogue", "catalogue", 0},
    {"include", "include", MANY | PATH},
    {"profiles", "profile", MANY},
    {"revisions", "revision", MANY},
    {"strict", "strict", FLAG},
    {"baseline", "baseline", PATH},
    {"min-coverage", "min-coverage", MANY},
    {"require", "require", MANY},
    {"against", "against", MANY | PATH},
    {"set", "set", MANY},
    {"name", "name", 0},
    {"timeout", "timeout", 0},
    {"jobs", "jobs", 0},
    {"repeat", "repeat", 0},
    {"out", "out", PATH},
    {"subjects", NULL, 0},
    {NULL, NULL, 0},
};

static const setting subject_settings[] = {
    {"role", "role", 0},
    {"command", NULL, 0},
    {"url", "url", 0},
    {"start", "start", 0},
    {"headers", NULL, 0},
    {"fixtures", "fixtures", FLAG},
    {"call", "call", MANY},
    {"official-driver", "official-driver", FLAG},
    {"issuer", "issuer", 0},
    {"issuer-key", "issuer-key", PATH},
    {"issuer-claims", "issuer-claims", 0},
    {"allow-origin", "allow-origin", MANY},
    {NULL, NULL, 0},
};

static bool check_keys(const yaml_source *in, const cJSON *mapping, const char *owner,
                       const setting *table) {
  const char *keys[sizeof settings / sizeof *settings] = {0};
  for (size_t i = 0; table[i].key; i++)
    keys[i] = table[i].key;
  if (!cJSON_IsObject(mapping) && !cJSON_IsNull(mapping))
    return yaml_tree_refuse(in, mapping, "%s is a mapping of keys to values", owner);
  return yaml_tree_check_keys(in, mapping, owner, keys);
}

static bool store(const yaml_source *in, options *o, const setting *s, const cJSON *node,
                  const char *value) {
  const char *wanted = option_store(o, option_find(s->option), value);
  return !wanted ||
         yaml_tree_refuse(in, node, "\"%s\" takes %s, not \"%s\"", s->key, wanted, value);
}

static bool store_matches(const yaml_source *in, options *o, const setting *s, const cJSON *node) {
  glob_t found = {0};
  bool ok = glob(node->valuestring, 0, NULL, &found) == 0 ||
            yaml_tree_refuse(in, node, "no file matches \"%s\"", node->valuestring);
  for (size_t i = 0; ok && i < found.gl_pathc; i++)
    ok = store(in, o, s, node, found.gl_pathv[i]);
  globfree(&found);
  return ok;
}

/* The tree keeps the text, which the options borrow. */
static void rewrite(cJSON *node, char *text) {
  cJSON_SetValuestring(node, text);
  free(text);
}

static bool store_flag(const yaml_source *in, options *o, const setting *s, const cJSON *node) {
  static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
  for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
    if (strcasecmp(node->valuestring, words[i]) == 0)
      return i % 2 == 0 || store(in, o, s, node, "");
  }
  return yaml_tree_refuse(in, node, "\"%s\" takes true or false, not \"%s\"", s->key,
                          node->valuestring);
}

static bool store_value(const yaml_source *in, options *o, const setting *s, cJSON *node) {
  if (!cJSON_IsString(node))
    return yaml_tree_refuse(in, node, "\"%s\" takes %s", s->key,
                            s->form & MANY ? "a value or a list of them" : "one value");
  if (s->form & FLAG)
    return store_flag(in, o, s, node);
  const char *slash = strrchr(in->path, '/');
  if (s->form & PATH && slash && *node->valuestring != '/')
    rewrite(node, text_format("%.*s/%s", (int)(slash - in->path), in->path, node->valuestring));
  return text_is(s->key, "include") ? store_matches(in, o, s, node)
                                    : store(in, o, s, node, node->valuestring);
}

static bool store_setting(const yaml_source *in, options *o, const setting *s, cJSON *node) {
  bool is_levels = cJSON_IsObject(node) && text_is(s->key, "min-coverage");
  bool is_pairs = is_levels || (cJSON_IsObject(node) && text_is(s->key, "set"));
  if (is_levels && !yaml_tree_check_keys(in, node, "min-coverage",
                                         (const char *[]){"must", "should", "policy", NULL}))
    return false;
  if (!is_pairs && !(s->form & MANY && (cJSON_IsArray(node) || cJSON_IsNull(node))))
    return store_value(in, o, s, node);
  json_each (item, node) {
    if (is_pairs && cJSON_IsString(item))
      rewrite(item, text_format("%s=%s", item->string, item->valuestring));
    if (!store_value(in, o, s, item))
      return false;
  }
  return true;
}

static bool store_settings(const yaml_source *in, options *o, const setting *table,
                           const cJSON *mapping, const char *left_out) {
  for (const setting *s = table; s->key; s++) {
    cJSON *node = json_get(mapping, s->key);
    if (node && s->option && !json_has_text(o->given, s->option) && !text_is(s->key, left_out) &&
        !store_setting(in, o, s, node))
      return false;
  }
  return true;
}

static bool read_command(const yaml_source *in, const cJSON *node, cJSON *command) {
  /* One piece of text is for the shell, as it is in a CI system's file. */
  if (cJSON_IsString(node)) {
    json_push_text(command, "sh");
    json_push_text(command, "-c");
    json_push_text(command, node->valuestring);
  }
  json_each (word, node) {
    if (!cJSON_IsArray(node) || !cJSON_IsString(word))
      return yaml_tree_refuse(in, word, "\"command\" takes a shell command or a list of words");
    json_push_text(command, word->valuestring);
  }
  return true;
}

/* A secret belongs in the environment, not in a file that is committed. */
static bool add_expanded(const yaml_source *in, const cJSON *node, bool secrets, buf *out) {
  const char *text = node->valuestring;
  for (const char *at; secrets && (at = strstr(text, "${")) && strchr(at, '}');) {
    char *name = text_format("%.*s", (int)strcspn(at + 2, "}"), at + 2);
    const char *value = getenv(name);
    bool ok = value || yaml_tree_refuse(in, node, "the environment has no variable %s", name);
    free(name);
    if (!ok)
      return false;
    buf_printf(out, "%.*s%s", (int)(at - text), text, value);
    text = strchr(at, '}') + 1;
  }
  buf_puts(out, text);
  return true;
}

static bool read_headers(const yaml_source *in, const cJSON *node, bool secrets, options *subject) {
  static const char form[] = "\"headers\" maps each name to one line of text";
  if (node && !cJSON_IsObject(node))
    return yaml_tree_refuse(in, node, "%s", form);
  bool ok = true;
  for (const cJSON *header = json_first(node); ok && header; header = header->next) {
    buf line = {0};
    buf_printf(&line, "%s: ", header->string);
    if (cJSON_IsString(header) && !add_expanded(in, header, secrets, &line))
      ok = false;
    else if (!cJSON_IsString(header) ||
             option_store(subject, option_find("header"), buf_text(&line)))
      ok = yaml_tree_refuse(in, header, "%s", form);
    buf_free(&line);
  }
  return ok;
}

static bool check_subject(const yaml_source *in, const cJSON *member, const options *subject) {
  static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
  const run_options *run = &subject->run;
  const char *name = member->string;
  if (!*name || name[strspn(name, plain)])
    return yaml_tree_refuse(in, member, "a subject's name has only letters, digits, - and _");
  if (!run->scope.role)
    return yaml_tree_refuse(in, member, "%s needs \"role: client\" or \"role: server\"", name);
  bool is_client = text_is(run->scope.role, "client");
  int kinds = json_get(member, "official-driver") != NULL;
  if (is_client && (!json_first(run->command) || cJSON_GetArraySize(member) > 2 + kinds))
    return yaml_tree_refuse(in, member, "%s is a client, so it has a \"command\" and no more",
                            name);
  if (!is_client && kinds)
    return yaml_tree_refuse(in, member, "%s is a server, so it has no driver", name);
  if (!json_first(run->command) == !run->url)
    return yaml_tree_refuse(in, member, "%s needs either a \"url\" or a \"command\"", name);
  /* The command line's filters and operands are no fault of the file. */
  options alone = *subject;
  alone.operands = alone.run.scope.transports = NULL;
  const char *mistake = cli_subject_mistake(&alone, run->scope.role);
  return !mistake || yaml_tree_refuse(in, member, "%s", mistake);
}

static bool tell(buf *error) {
  bool ok = !error->len;
  if (!ok)
    cli_usage_error("%s", buf_text(error));
  buf_free(error);
  return ok;
}

bool config_subject(const options *o, const cJSON *member, bool secrets, options *subject) {
  buf error = {0};
  const yaml_source *in = &(yaml_source){o->config, &error};
  *subject = *o;
  subject->run.scope.role = subject->run.url = subject->run.start = NULL;
  subject->run.command = cJSON_CreateArray();
  subject->run.headers = cJSON_CreateArray();
  subject->run.issuer = subject->run.issuer_key = subject->run.issuer_claims = NULL;
  subject->run.origins = cJSON_CreateArray();
  subject->run.calls = cJSON_CreateArray();
  subject->given = NULL;
  if (check_keys(in, member, "a subject", subject_settings) &&
      store_settings(in, subject, subject_settings, member, "") &&
      read_command(in, json_get(member, "command"), subject->run.command) &&
      read_headers(in, json_get(member, "headers"), secrets, subject))
    check_subject(in, member, subject);
  return tell(&error);
}

const char *config_transport(const cJSON *member) {
  if (json_text_is(member, "role", "client"))
    return NULL;
  return json_get(member, "url") ? "http" : "stdio";
}

void config_release(options *subject) {
  cJSON_Delete(subject->run.command);
  cJSON_Delete(subject->run.headers);
  cJSON_Delete(subject->run.origins);
  cJSON_Delete(subject->run.calls);
}

static void check_in_catalogue(const yaml_source *in, const options *o, const catalogue *c,
                               const char *key, const scope *s) {
  buf cause = {0};
  const cJSON *node = json_get(o->project, key);
  if (node && !in->error->len && !matrix_check_scope(s, c, &cause))
    yaml_tree_refuse(in, node, "%s", buf_text(&cause));
  buf_free(&cause);
}

/* A run would refuse these too, but could not name the line. */
static bool check_names(const options *o) {
  const scope *s = &o->run.scope;
  run_options unfiltered = o->run;
  unfiltered.scope = (scope){.included = s->included};
  catalogue *c = cli_load_catalogue(&unfiltered);
  if (!c)
    return false;
  buf error = {0};
  const yaml_source *in = &(yaml_source){o->config, &error};
  if (!json_has_text(o->given, "catalogue"))
    check_in_catalogue(in, o, c, "catalogue", &(scope){.catalogue = s->catalogue});
  if (!json_has_text(o->given, "profile"))
    check_in_catalogue(in, o, c, "profiles", &(scope){.profiles = s->profiles});
  if (!json_has_text(o->given, "revision"))
    check_in_catalogue(in, o, c, "revisions", &(scope){.revisions = s->revisions});
  if (!json_has_text(o->given, "require"))
    check_in_catalogue(in, o, c, "require",
                       &(scope){.requirements = json_get(o->run.rules, "require")});
  catalogue_free(c);
  return tell(&error);
}

bool config_exists(const options *o) {
  return o->config || access(DEFAULT_PATH, F_OK) == 0;
}

bool config_read(options *o, bool plays) {
  o->config = o->config ? o->config : DEFAULT_PATH;
  buf error = {0};
  const yaml_source *in = &(yaml_source){o->config, &error};
  o->project = yaml_tree_load(in, "project's file");
  const cJSON *subjects = json_get(o->project, "subjects");
  if (o->project && check_keys(in, o->project, "a project", settings) &&
      store_settings(in, o, settings, o->project, plays ? "" : "out") && subjects &&
      !cJSON_IsObject(subjects))
    yaml_tree_refuse(in, subjects, "\"subjects\" maps a name of your choosing to each subject");
  bool ok = tell(&error);
  for (const cJSON *member = json_first(subjects); ok && member; member = member->next) {
    options subject;
    ok = config_subject(o, member, false, &subject);
    config_release(&subject);
  }
  return ok && check_names(o);
}
