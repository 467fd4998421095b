#include "harness/run/job.h"

#include <string.h>

#include "harness/run/plan.h"
#include "harness/script/script.h"

static bool listens(const void *j) {
  return !((const job *)j)->options.stdio;
}

// clang-format off
const record_type issuer_type = RECORD_TYPE(trusted_issuer,
    {FIELD(trusted_issuer, url)}, {FIELD(trusted_issuer, key)}, {FIELD(trusted_issuer, claims)});

#define OPTION(member) FIELD_AS(job, options.member, #member)
#define SCOPE(member) FIELD_AS(job, options.scope.member, #member)

static const record_type shrinking_type = RECORD_TYPE(shrinking,
    {FIELD(shrinking, id)}, {FIELD(shrinking, error)}, {FIELD(shrinking, tries)},
    {FIELD(shrinking, keeps_subject)}, {FIELD(shrinking, source)}, {FIELD(shrinking, steps)},
    {FIELD(shrinking, broken)}, {FIELD(shrinking, fails)}, {FIELD(shrinking, is_steady)});

static const record_type job_type = RECORD_TYPE(job,
    {FIELD_AS(job, kind, "job")},
    {SCOPE(role)}, {SCOPE(catalogue)}, {FIELD_AS(job, options.scope.revisions, "chosen_revisions")},
    {OPTION(circumstances)}, {OPTION(sample)}, {OPTION(is_in_full)},
    {SCOPE(transports), .always = true}, {SCOPE(profiles), .always = true},
    {OPTION(command), .always = true}, {OPTION(headers), .always = true},
    {OPTION(origins), .always = true}, {OPTION(calls), .always = true}, {OPTION(excluded), .always = true},
    {OPTION(program)}, {OPTION(url)}, {OPTION(fixtures)}, {OPTION(official_driver)},
    {OPTION(mcp_config)}, {OPTION(mcp_server)}, {OPTION(tools)}, {OPTION(own_tools)}, {OPTION(call_read_only)},
    {OPTION(secrets)}, {FIELD(job, entries)}, {FIELD(job, lacks_variables)},
    {OPTION(host)}, {FIELD(job, scratch)}, {OPTION(urls)}, {FIELD(job, is_alone)},
    {OPTION(timeout_ms)}, {OPTION(out)}, {OPTION(format)}, {OPTION(verbose)}, {OPTION(keep_secrets)},
    {OPTION(port), .always_if = listens}, {OPTION(inject)}, {OPTION(keep_content)},
    {"settings", offsetof(job, options.settings), &setting_type, .kind = FIELD_MAP, .always = true},
    {FIELD(job, files), .always = true}, {FIELD(job, startup_ms)}, {FIELD(job, revisions)},
    {FIELD(job, fresh_process)}, {FIELD(job, hung)}, {FIELD(job, recordings)}, {FIELD(job, processes)},
    {FIELD(job, scenario_file)},
    {FIELD(job, texts)}, {FIELD(job, transcript)}, {OPTION(start)},
    {FIELD_OF(job, issuer, FIELD_RECORD), .type = &issuer_type},
    {FIELD_OF(job, shrinking, FIELD_RECORD), .type = &shrinking_type},
    {FIELD_OF(job, subject, FIELD_RECORD), .type = &subject_type},
    {FIELD_OF(job, client, FIELD_RECORD), .type = &subject_type}, {FIELD(job, driver)},
    {FIELD_OF(job, run, FIELD_RECORD), .type = &scenario_run_type});

static const record_type stop_type = RECORD_TYPE(scenario_stop,
    {FIELD_OF(scenario_stop, verdict, FIELD_ENUM), .names = verdict_names},
    {FIELD(scenario_stop, reason)}, {FIELD(scenario_stop, control_failed)});

const record_type second_attempt_type = RECORD_TYPE(second_attempt,
    {FIELD(second_attempt, broken), .always = true}, {FIELD(second_attempt, has_culprit)});

static const record_type report_type = RECORD_TYPE(run_report,
    {FIELD_OF(run_report, seen, FIELD_FLAT), .type = &scenario_run_type},
    {FIELD(run_report, error)},
    {FIELD_OF(run_report, repeated, FIELD_RECORD), .type = &second_attempt_type},
    {FIELD_OF(run_report, stop, FIELD_RECORD), .type = &stop_type});

static const record_type waits_type = RECORD_TYPE(waits,
    {FIELD(waits, answered)}, {FIELD(waits, timed_out)}, {FIELD(waits, hung)});

static const record_type listed_type = RECORD_TYPE(listed_server,
    {FIELD(listed_server, url)}, {FIELD(listed_server, command)}, {FIELD(listed_server, headers)},
    {FIELD(listed_server, secrets)});

static const record_type answer_type = RECORD_TYPE(answer,
    {FIELD_OF(answer, report, FIELD_FLAT), .type = &report_type},
    {FIELD(answer, mistake)}, {FIELD(answer, subject_lost)}, {FIELD(answer, reused_after)},
    {FIELD(answer, header)}, {FIELD(answer, claims)},
    {FIELD(answer, profiles)}, {FIELD(answer, notices)}, {FIELD(answer, problems)}, {FIELD(answer, source)},
    {FIELD(answer, texts)}, {FIELD(answer, own_tools)},
    {FIELD_OF(answer, listed, FIELD_STRUCT), .type = &listed_type},
    {FIELD_OF(answer, shrinking, FIELD_RECORD), .type = &shrinking_type},
    {FIELD_OF(answer, subject, FIELD_RECORD), .type = &subject_type},
    {FIELD_OF(answer, waits, FIELD_STRUCT), .type = &waits_type},
    {FIELD_OF(answer, cells, FIELD_RECORDS), .type = &cell_type},
    {FIELD_OF(answer, runs, FIELD_RECORDS), .type = &answer_type});
// clang-format on

job job_new(arena *a, const run_options *options, const char *kind) {
  job j = {.kind = kind,
           .options = *options,
           .files = plan_user_files(a, &options->scope),
           .startup_ms = options->timeout_ms * STARTUP_TIMEOUTS};
  j.options.scope.role = options->scope.role ? options->scope.role : "both";
  return j;
}

cJSON *job_write(const job *j) {
  return record_write(&job_type, j);
}

answer *job_read_answer(arena *a, cJSON *reply) {
  answer *read = arena_alloc(a, sizeof *read);
  record_read(a, &answer_type, reply, read);
  cJSON_Delete(reply);
  return read;
}

cJSON *job_call(event_loop *loop, const job *j) {
  cJSON *input = job_write(j);
  cJSON *reply = script_call(loop, SCRIPT_MAIN, input);
  cJSON_Delete(input);
  return reply;
}

cJSON *job_prepared_description(const job *j) {
  const char *text = j->options.description;
  return j->files.count || j->options.scope.catalogue || j->options.own_tools
             ? NULL
             : json_parse(text, strlen(text), NULL);
}
