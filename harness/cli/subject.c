/* Whether the options name exactly one subject. */
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/cli/cli.h"

bool cli_is_url(const char *text) {
  return strncasecmp(text, "http://", 7) == 0 || strncasecmp(text, "https://", 8) == 0;
}

/* Such as "node server.js", "./server --stdio" or "DEBUG=1", unless a program has that name. */
static bool is_for_a_shell(const char *word) {
  char first = word[strcspn(word, "/ =")];
  return (first == ' ' || first == '=' || strstr(word, " -")) && access(word, F_OK) != 0;
}

static const char *command_mistake(const options *o, const char *role) {
  const cJSON *operand = json_first(o->operands);
  const cJSON *first = operand ? operand : json_first(o->run.command);
  if (!first)
    return NULL;
  if (text_is(role, "server") && cli_is_url(first->valuestring))
    return "a server's URL goes after --url";
  if (operand)
    return "the subject's command goes after \"--\"";
  return is_for_a_shell(first->valuestring) ? "no shell reads what follows \"--\": give the "
                                              "program and each argument as a word of "
                                              "its own, and set variables with env"
                                            : NULL;
}

static const char *url_mistake(const run_options *run) {
  buf url = {0};
  text_add_replaced(&url, run->url, "{port}", "1");
  CURLU *parsed = curl_url();
  CURLUcode code = curl_url_set(parsed, CURLUPART_URL, buf_text(&url), CURLU_DISALLOW_USER);
  curl_url_cleanup(parsed);
  buf_free(&url);
  if (code == CURLUE_USER_NOT_ALLOWED)
    return "--url cannot hold credentials, which would reach the reports; use --header";
  if (code != CURLUE_OK || !cli_is_url(run->url))
    return "--url takes an http:// or https:// URL, such as http://127.0.0.1:3000/mcp";
  return strstr(run->url, "{port}") && !run->start ? "{port} in --url needs --start" : NULL;
}

static const char *issuer_mistake(const run_options *run) {
  bool is_named = run->start && strstr(run->start, "{issuer}");
  if (!run->issuer)
    return is_named || run->issuer_key || run->issuer_claims
               ? "{issuer}, --issuer-key and --issuer-claims need --issuer"
               : NULL;
  json_each (header, run->headers) {
    if (strncasecmp(header->valuestring, "authorization:", strlen("authorization:")) == 0)
      return "--issuer makes the Authorization header, so --header cannot give one";
  }
  return strtol(run->issuer, NULL, 10) || is_named
             ? NULL
             : "--issuer 0 takes any port, so --start has to name it, with {issuer}";
}

bool cli_has_authorizing(const run_options *run) {
  return run->issuer || run->issuer_key || run->issuer_claims || json_first(run->origins);
}

const char *cli_subject_mistake(const options *o, const char *role) {
  const run_options *run = &o->run;
  bool has_command = json_first(run->command) != NULL;
  if (command_mistake(o, role))
    return command_mistake(o, role);
  if (text_is(role, "client"))
    return has_command ? NULL : "name the driver: mcpspar client -- DRIVER...";
  if (has_command && run->url)
    return "name one server: --url is on HTTP, and -- COMMAND... on stdio. To have a server "
           "on HTTP started for a run, use --start";
  if (!has_command && !run->url)
    return "name one server: either --url URL, or -- COMMAND... for stdio";
  if (has_command && (run->start || json_first(run->headers)))
    return "--start and --header go with --url";
  if (has_command && cli_has_authorizing(run))
    return "--issuer and --allow-origin go with --url";
  if (!scope_list_allows(run->scope.transports, has_command ? "stdio" : "http"))
    return "--transport contradicts the way the server is named: --url is http, a command is stdio";
  if (has_command)
    return NULL;
  return url_mistake(run) ? url_mistake(run) : issuer_mistake(run);
}
