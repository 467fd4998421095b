/* Whether the options name exactly one subject. */
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/run/driverless.h"

static bool has_part(CURLU *url, CURLUPart part, const char *trivial) {
  char *text = NULL;
  bool has = curl_url_get(url, part, &text, 0) == CURLUE_OK && !(trivial && text_is(text, trivial));
  curl_free(text);
  return has;
}

url_kind cli_url_kind(const char *text) {
  CURLU *url = curl_url();
  CURLUcode code = curl_url_set(url, CURLUPART_URL, text, CURLU_DISALLOW_USER);
  url_kind kind = code == CURLUE_USER_NOT_ALLOWED ? URL_WITH_USER : URL_INVALID;
  if (code == CURLUE_OK &&
      !(has_part(url, CURLUPART_SCHEME, "http") && has_part(url, CURLUPART_SCHEME, "https")))
    kind = has_part(url, CURLUPART_PATH, "/") || has_part(url, CURLUPART_QUERY, NULL) ||
                   has_part(url, CURLUPART_FRAGMENT, NULL)
               ? URL_WITH_PATH
               : URL_ORIGIN;
  curl_url_cleanup(url);
  return kind;
}

/* Such as "node server.js", "./server --stdio" or "DEBUG=1", unless a program has that name. */
static bool is_for_a_shell(const char *word) {
  char first = word[strcspn(word, "/ =")];
  return (first == ' ' || first == '=' || strstr(word, " -")) && access(word, F_OK) != 0;
}

static const char *command_mistake(const options *o, const char *role) {
  const char *operand = list_first(o->operands);
  const char *first = operand ? operand : list_first(o->run.command);
  if (!first)
    return NULL;
  if (!text_is(role, "client") &&
      (strncasecmp(first, "http://", 7) == 0 || strncasecmp(first, "https://", 8) == 0))
    return "a server's URL goes after --url";
  if (operand)
    return "the subject's command goes after \"--\"";
  return is_for_a_shell(first) ? "no shell reads what follows \"--\": give the "
                                 "program and each argument as a word of "
                                 "its own, and set variables with env"
                               : NULL;
}

static const char *url_mistake(const run_options *run, const char *given) {
  buf url = {0};
  text_add_replaced(&url, given, "{port}", "1");
  url_kind kind = cli_url_kind(buf_text(&url));
  buf_free(&url);
  if (kind == URL_WITH_USER)
    return "--url cannot hold credentials, which would reach the reports; use --header";
  if (kind == URL_INVALID)
    return "--url takes an http:// or https:// URL, such as http://127.0.0.1:3000/mcp";
  return strstr(given, "{port}") && !run->start ? "{port} in --url needs --start" : NULL;
}

static const char *replicas_mistake(const options *o) {
  const run_options *run = &o->run;
  if (run->urls.count && o->command->id & (COMMAND_PROXY | COMMAND_REPLAY))
    return "this command takes one --url";
  if (run->urls.count && run->replicas)
    return "name the replicas in one way: with several --url, or with one and --replicas";
  if (run->replicas && !(run->start && strstr(run->start, "{port}") && strstr(run->url, "{port}")))
    return "--replicas needs --start, and {port} both there and in --url";
  for (size_t i = 0; i < run->urls.count; i++) {
    const char *url = run->urls.items[i];
    if (strstr(url, "{port}"))
      return "{port} goes with one --url, and --replicas says how many to start";
    if (texts_has((texts){run->urls.items, i}, url))
      return "each replica needs a --url of its own: one server would agree with itself";
    if (url_mistake(run, url))
      return url_mistake(run, url);
  }
  return NULL;
}

static const char *issuer_mistake(const run_options *run) {
  bool is_named = run->start && strstr(run->start, "{issuer}");
  if (!run->issuer)
    return is_named || run->issuer_key || run->issuer_claims
               ? "{issuer}, --issuer-key and --issuer-claims need --issuer"
               : NULL;
  list_each (header, run->headers) {
    if (strncasecmp(header, "authorization:", strlen("authorization:")) == 0)
      return "--issuer makes the Authorization header, so --header cannot give one";
  }
  return strtol(run->issuer, NULL, 10) || is_named
             ? NULL
             : "--issuer 0 takes any port, so --start has to name it, with {issuer}";
}

static const char *client_mistake(const options *o) {
  const run_options *run = &o->run;
  bool has_http = driverless_takes(run, "http");
  bool has_stdio = driverless_takes(run, "stdio");
  if (run->host + run->official_driver + run->check_driver > 1)
    return "choose one of --host, --official-driver and --check-driver";
  if (option_was_typed(o, "port") && (run->command.count || !run->host))
    return "--port is for --host with no command";
  if (!run->host && (has_http || has_stdio))
    return "{url}, {command} and {config} need --host";
  if (!run->host)
    return run->command.count ? NULL
                              : "name the driver, as in mcpspar client -- DRIVER..., or a program "
                                "that has none, as in mcpspar client --host -- ./app {url}";
  if (run->command.count && !has_http && !has_stdio)
    return "the program has to be told of the server: put {url}, {command} or {config} in its "
           "arguments, or in env NAME=...";
  has_http = has_http || !run->command.count;
  return (has_http && scope_list_allows(run->scope.transports, "http")) ||
                 (has_stdio && scope_list_allows(run->scope.transports, "stdio"))
             ? NULL
             : "--transport contradicts the way the server is named: {url} is http, {command} is "
               "stdio, and {config} is either";
}

static bool command_has(const run_options *run, const char *placeholder) {
  list_each (word, run->command) {
    if (strstr(word, placeholder))
      return true;
  }
  return run->start && strstr(run->start, placeholder);
}

static const char *gateway_mistake(const run_options *run) {
  if (run->url ? !run->start || run->urls.count || run->command.count : !run->command.count)
    return "name one gateway: either --url URL --start COMMAND, or -- COMMAND... for stdio";
  if (command_has(run, "{upstream}") == command_has(run, "{upstream_command}"))
    return "the gateway has to be told of the server behind it: put either {upstream}, which is "
           "its URL, or {upstream_command}, which is it on stdio, in the command";
  return NULL;
}

const char *cli_subject_mistake(const options *o, const char *role) {
  const run_options *run = &o->run;
  bool has_command = run->command.count > 0;
  if (option_was_typed(o, "seed") && !run->explore && !o->config)
    return "--seed goes with --explore N";
  if (command_mistake(o, role))
    return command_mistake(o, role);
  if (text_is(role, "client"))
    return client_mistake(o);
  if (text_is(role, "gateway") && gateway_mistake(run))
    return gateway_mistake(run);
  if (has_command && run->url)
    return "name one server: --url is on HTTP, and -- COMMAND... on stdio. To have a server "
           "on HTTP started for a run, use --start";
  if (!has_command && !run->url)
    return "name one server: either --url URL, or -- COMMAND... for stdio";
  if (has_command && (run->start || run->headers.count))
    return "--start and --header go with --url";
  if (has_command && run->replicas)
    return "--replicas goes with --url and --start";
  if (has_command && (run->issuer || run->issuer_key || run->issuer_claims || run->origins.count))
    return "--issuer and --allow-origin go with --url";
  if (!scope_list_allows(run->scope.transports, has_command ? "stdio" : "http"))
    return "--transport contradicts the way the server is named: --url is http, a command is stdio";
  if (has_command)
    return NULL;
  const char *mistake = replicas_mistake(o);
  mistake = mistake ? mistake : url_mistake(run, run->url);
  return mistake ? mistake : issuer_mistake(run);
}
