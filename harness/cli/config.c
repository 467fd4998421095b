#include "harness/cli/config.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/cli/own_tools.h"
#include "harness/run/plan.h"

/* One option that is being read. */
typedef struct {
  const yaml_source *in;
  options *to;
  const cli_option *opt;
  bool secrets;
} setting;

static bool is_key_of(const cli_option *opt, bool of_subject) {
  return opt->key && of_subject == ((opt->form & OPTION_SUBJECT) != 0);
}

static bool check_keys(arena *a, const yaml_source *in, const cJSON *mapping, bool of_subject) {
  const char *owner = of_subject ? "a subject" : "a project";
  if (!cJSON_IsObject(mapping) && !cJSON_IsNull(mapping))
    return yaml_tree_refuse(in, mapping, "%s is a mapping of keys to values", owner);
  const cJSON *misplaced = of_subject ? own_tools_find(mapping) : NULL;
  if (misplaced)
    return yaml_tree_refuse(in, misplaced,
                            "\"%s\" is for every subject, so it goes beside \"subjects\"",
                            misplaced->string);
  texts keys = {0};
  list_add(a, keys, of_subject ? "command" : "subjects");
  texts_merge(a, &keys, of_subject ? (texts){0} : OWN_TOOLS_KEYS);
  for (const cli_option *opt = option_table; opt->name; opt++) {
    if (is_key_of(opt, of_subject))
      list_add(a, keys, opt->key);
  }
  return yaml_tree_check_keys(in, mapping, owner, keys);
}

/* A secret belongs in the environment, not in a file that is committed. Replaces each variable that
 * begins with `opening`. NULL if one is not set. */
static const char *expand(const setting *s, const cJSON *node, const char *opening) {
  arena *a = s->to->arena;
  const char *done = "";
  const char *text = node->valuestring;
  for (const char *at; (at = strstr(text, opening)) && strchr(at, '}');
       text = strchr(at, '}') + 1) {
    const char *start = at + strlen(strstr(at, "${env:") == at ? "${env:" : "${");
    const char *name = arena_format(a, "%.*s", (int)strcspn(start, "}"), start);
    /* Until the subject is run, any value of the right form will do. */
    bool is_url = at == node->valuestring && text_is(node->string, "url");
    const char *value = s->secrets ? getenv(name) : is_url ? "http://127.0.0.1" : "0";
    if (!value) {
      yaml_tree_refuse(s->in, node, "the environment has no variable %s", name);
      return NULL;
    }
    if (s->secrets && *value != '/')
      list_add(a, s->to->run.secrets, value);
    done = arena_format(a, "%s%.*s%s", done, (int)(at - text), text, value);
  }
  return arena_format(a, "%s%s", done, text);
}

static bool store(const setting *s, const cJSON *node, const char *value) {
  return option_store(s->to, s->opt, value) ||
         yaml_tree_refuse(s->in, node, "\"%s\" takes %s, not \"%s\"", s->opt->key, s->opt->takes,
                          strstr(node->valuestring, "${env:") ? node->valuestring : value);
}

static bool store_matches(const setting *s, const cJSON *node, const char *pattern) {
  glob_t found = {0};
  bool ok = glob(pattern, 0, NULL, &found) == 0 ||
            yaml_tree_refuse(s->in, node, "no file matches \"%s\"", pattern);
  for (size_t i = 0; ok && i < found.gl_pathc; i++)
    ok = store(s, node, arena_format(s->to->arena, "%s", found.gl_pathv[i]));
  globfree(&found);
  return ok;
}

static bool store_flag(const setting *s, const cJSON *node) {
  static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
  for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
    if (strcasecmp(node->valuestring, words[i]) == 0)
      return i % 2 == 0 || store(s, node, "");
  }
  return yaml_tree_refuse(s->in, node, "\"%s\" takes true or false, not \"%s\"", s->opt->key,
                          node->valuestring);
}

/* `name` is the key of a pair, or NULL. */
static bool store_value(const setting *s, const cJSON *node, const char *name) {
  unsigned form = s->opt->form;
  if (!cJSON_IsString(node))
    return yaml_tree_refuse(s->in, node, "\"%s\" takes %s", s->opt->key,
                            form & OPTION_MANY ? "a value or a list of them" : "one value");
  if (!s->opt->read)
    return store_flag(s, node);
  const char *value = form & OPTION_SUBJECT ? expand(s, node, "${env:") : node->valuestring;
  if (!value)
    return false;
  value = name ? arena_format(s->to->arena, "%s=%s", name, value) : value;
  const char *slash = strrchr(s->in->path, '/');
  if (form & OPTION_PATH && slash && *value != '/')
    value = arena_format(s->to->arena, "%.*s/%s", (int)(slash - s->in->path), s->in->path, value);
  return form & OPTION_GLOB ? store_matches(s, node, value) : store(s, node, value);
}

/* The messages do not repeat a value. */
static bool store_headers(const setting *s, const cJSON *node) {
  const cJSON *wrong = cJSON_IsObject(node) ? NULL : node;
  for (const cJSON *header = node->child; header && !wrong; header = header->next) {
    const char *value = cJSON_IsString(header) ? expand(s, header, "${") : "";
    if (!value)
      return false;
    if (!cJSON_IsString(header) ||
        !option_store(s->to, s->opt, arena_format(s->to->arena, "%s: %s", header->string, value)))
      wrong = header;
  }
  return !wrong ||
         yaml_tree_refuse(s->in, wrong, "\"%s\" maps each name to one line of text", s->opt->key);
}

static bool store_setting(const setting *s, const cJSON *node) {
  unsigned form = s->opt->form;
  bool is_pairs = form & OPTION_PAIRS && cJSON_IsObject(node);
  if (form & OPTION_HEADER)
    return store_headers(s, node);
  if (!is_pairs && !(form & OPTION_MANY && (cJSON_IsArray(node) || cJSON_IsNull(node))))
    return store_value(s, node, NULL);
  json_each (item, node) {
    if (!store_value(s, item, is_pairs ? item->string : NULL))
      return false;
  }
  return true;
}

static bool store_settings(setting s, const cJSON *mapping, bool of_subject, const char *left_out) {
  if (!check_keys(s.to->arena, s.in, mapping, of_subject))
    return false;
  for (s.opt = option_table; s.opt->name; s.opt++) {
    const cJSON *node = is_key_of(s.opt, of_subject) ? json_get(mapping, s.opt->key) : NULL;
    if (node && (of_subject || !option_was_typed(s.to, s.opt->name)) &&
        !text_is(s.opt->key, left_out) && !store_setting(&s, node))
      return false;
  }
  return true;
}

static bool add_word(const setting *s, const cJSON *word) {
  return list_add(s->to->arena, s->to->run.command, expand(s, word, "${env:")) != NULL;
}

static bool read_command(const setting *s, const cJSON *node) {
  /* One piece of text is for the shell, as it is in a CI system's file. */
  if (cJSON_IsString(node)) {
    texts_split(s->to->arena, &s->to->run.command, "sh -c", ' ');
    return add_word(s, node);
  }
  json_each (word, node) {
    if (!cJSON_IsArray(node) || !cJSON_IsString(word))
      return yaml_tree_refuse(s->in, word, "\"command\" takes a shell command or a list of words");
    if (!add_word(s, word))
      return false;
  }
  return true;
}

/* Without `secrets`, no variable has to be set. */
static bool take_listed_server(options *o, bool secrets, buf *error) {
  run_options *run = &o->run;
  if (!run->mcp_config && !run->mcp_server)
    return true;
  if (!run->mcp_config || run->url || run->command.count) {
    buf_puts(error, run->mcp_config
                        ? "--mcp-config names the server, so it goes with no URL and no command"
                        : "--mcp-server needs --mcp-config FILE, the file that has it");
    return false;
  }
  job j = job_new(o->arena, run, "server.mcp_config");
  j.lacks_variables = !secrets;
  const answer *found = job_read_answer(o->arena, job_call(NULL, &j));
  buf_puts(error, found->report.error);
  run->url = found->listed.url;
  run->command = found->listed.command;
  run->headers = found->listed.headers;
  texts_merge(o->arena, &run->secrets, found->listed.secrets);
  return !found->report.error;
}

bool config_take_listed_server(options *o) {
  buf error = {0};
  take_listed_server(o, true, &error);
  return cli_no_error(&error);
}

/* Whether each of the subject's keys is an option of the command for its role. */
static bool has_only_keys_of(const cJSON *node, command_set role) {
  for (const cli_option *opt = option_table; opt->name; opt++) {
    if (is_key_of(opt, true) && !(opt->commands & role) && !text_is(opt->key, "role") &&
        json_get(node, opt->key))
      return false;
  }
  return true;
}

static bool check_subject(const yaml_source *in, const cJSON *node, options own) {
  static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
  const run_options *run = &own.run;
  const char *name = node->string;
  if (!*name || name[strspn(name, plain)])
    return yaml_tree_refuse(in, node, "a subject's name has only letters, digits, - and _");
  if (!run->scope.role)
    return yaml_tree_refuse(
        in, node, "%s needs \"role: client\", \"role: server\" or \"role: gateway\"", name);
  bool is_client = text_is(run->scope.role, "client");
  if (is_client && (!run->command.count || !has_only_keys_of(node, COMMAND_CLIENT)))
    return yaml_tree_refuse(in, node, "%s is a client, so it has a \"command\" and no more", name);
  if (is_gateway(run) && !has_only_keys_of(node, COMMAND_GATEWAY))
    return yaml_tree_refuse(
        in, node,
        "%s is a gateway, so it has only a \"command\", or a \"url\", \"start\" and \"headers\"",
        name);
  if (!is_client && !has_only_keys_of(node, COMMAND_SERVER))
    return yaml_tree_refuse(in, node, "%s is a server, so it has no driver", name);
  if (!run->command.count == !run->url)
    return yaml_tree_refuse(in, node, "%s needs either a \"url\" or a \"command\"", name);
  /* The command line's filters and operands are no fault of the file. */
  own.operands = own.run.scope.transports = (texts){0};
  const char *mistake = cli_subject_mistake(&own, run->scope.role);
  return !mistake || yaml_tree_refuse(in, node, "%s", mistake);
}

bool config_subject(const options *o, const project_subject *member, bool secrets, options *own) {
  buf error = {0};
  const yaml_source *in = &(yaml_source){o->config, &error};
  *own = *o;
  own->given = (given_options){0};
  list_each (given, o->given)
    list_add(o->arena, own->given, given);
  own->run.scope.role = own->run.url = own->run.start = NULL;
  own->run.urls = (texts){0};
  own->run.replicas = 0;
  own->run.issuer = own->run.issuer_key = own->run.issuer_claims = NULL;
  own->run.command = own->run.headers = own->run.origins = own->run.calls = own->run.excluded =
      own->run.lacks = (texts){0};
  own->run.mcp_config = own->run.mcp_server = NULL;
  own->run.secrets = (texts){0};
  setting s = {in, own, .secrets = secrets};
  buf cause = {0};
  if (store_settings(s, member->node, true, "") &&
      read_command(&s, json_get(member->node, "command")) &&
      take_listed_server(own, secrets, &cause))
    check_subject(in, member->node, *own);
  else if (cause.len)
    yaml_tree_refuse(in, member->node, "%s", arena_take(o->arena, &cause));
  return cli_no_error(&error);
}

static bool read_subjects(options *o, const cJSON *subjects) {
  json_each (node, subjects) {
    project_subject member = {.name = node->string, .node = node};
    options own;
    if (!config_subject(o, &member, false, &own))
      return false;
    member.role = own.run.scope.role;
    member.transport = text_is(member.role, "client") ? NULL : own.run.url ? "http" : "stdio";
    list_add(o->arena, o->subjects, ARENA_COPY(o->arena, &member));
  }
  return true;
}

/* A run would refuse these too, but could not name the line. */
static bool check_names(const options *o, const cJSON *project) {
  const scope *s = &o->run.scope;
  run_options unfiltered = o->run;
  unfiltered.scope = (scope){.included = s->included};
  const catalogue *c = cli_load_catalogue(o->arena, &unfiltered);
  const struct {
    const char *option;
    scope scope;
  } parts[] = {{"catalogue", {.catalogue = s->catalogue}},
               {"profile", {.profiles = s->profiles}},
               {"revision", {.revisions = s->revisions}},
               {"require", {.requirements = o->run.rules.require}}};
  buf error = {0};
  for (size_t i = 0; c && !error.len && i < sizeof parts / sizeof *parts; i++) {
    buf cause = {0};
    const cJSON *node = json_get(project, option_find(parts[i].option)->key);
    if (node && !option_was_typed(o, parts[i].option) &&
        !plan_check_scope(&parts[i].scope, c, &cause))
      yaml_tree_refuse(&(yaml_source){o->config, &error}, node, "%s", arena_take(o->arena, &cause));
  }
  return cli_no_error(&error) && c;
}

bool config_check_operands(const options *o) {
  texts names = {0};
  list_each (member, o->subjects)
    list_add(o->arena, names, member->name);
  buf error = {0};
  list_each (name, o->operands) {
    if (!texts_has(names, name) && !error.len) {
      buf_printf(&error, "%s has no subject \"%s\"%s", o->config, name,
                 names.count ? "; there are " : "");
      texts_join(&error, names, ", ", ", ");
    }
  }
  return cli_no_error(&error);
}

bool config_read_tools(options *o) {
  buf error = {0};
  const yaml_source *in = &(yaml_source){o->run.tools, &error};
  const cJSON *file = json_adopt(o->arena, yaml_tree_load(in, "file of tests and stand-ins"));
  if (file && !own_tools_find(file))
    buf_printf(&error, "%s has neither \"tests\" nor \"stand-ins\"", in->path);
  else if (file && check_keys(o->arena, in, file, false))
    own_tools_read(o, in, file);
  return cli_no_error(&error);
}

/* A rerun command then names the project's file with --tools. */
static bool read_own_tools(options *o, const cJSON *project) {
  if (option_was_typed(o, "tools") || !(option_find("tools")->commands & o->command->id))
    return true;
  const cJSON *own = own_tools_find(project);
  buf error = {0};
  if (own && o->run.tools)
    yaml_tree_refuse(&(yaml_source){o->config, &error}, own,
                     "\"%s\" belongs in %s, which \"tools\" names", own->string, o->run.tools);
  else if (own)
    option_store(o, option_find("tools"), o->config);
  return cli_no_error(&error) && (!o->run.tools || config_read_tools(o));
}

bool config_exists(const options *o) {
  return o->config || access(CONFIG_PATH, F_OK) == 0;
}

bool config_read(options *o, bool plays) {
  o->config = o->config ? o->config : CONFIG_PATH;
  buf error = {0};
  const yaml_source *in = &(yaml_source){o->config, &error};
  const cJSON *project = json_adopt(o->arena, yaml_tree_load(in, "project's file"));
  const cJSON *subjects = json_get(project, "subjects");
  if (project && store_settings((setting){.in = in, .to = o}, project, false, plays ? "" : "out") &&
      subjects && !cJSON_IsObject(subjects))
    yaml_tree_refuse(in, subjects, "\"subjects\" maps a name of your choosing to each subject");
  return cli_no_error(&error) && read_own_tools(o, project) && read_subjects(o, subjects) &&
         check_names(o, project);
}
