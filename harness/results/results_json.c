/* The members of results.json, format 1. */
#include "harness/results/results.h"

#define VERDICT(owner) FIELD_OF(owner, verdict, FIELD_ENUM), .names = verdict_names
#define RECORDS(owner, member, its_type) FIELD_OF(owner, member, FIELD_RECORDS), .type = &(its_type)
#define STRUCT(owner, member, its_type) FIELD_OF(owner, member, FIELD_STRUCT), .type = &(its_type)

static bool was_timed(const void *run) {
  return ((const scenario_run *)run)->was_timed;
}

static bool has_tally(const void *row) {
  return ((const requirement_row *)row)->verdict >= VERDICT_PASS;
}

static bool was_run(const void *part) {
  return !((const selection *)part)->skipped;
}

// clang-format off
const record_type event_line_type = RECORD_TYPE(event_line,
    {FIELD(event_line, seq), .always = true},
    {FIELD(event_line, text)}, {FIELD(event_line, from)}, {FIELD(event_line, raw)}, {FIELD(event_line, upstream)});

static const record_type detail_type = RECORD_TYPE(finding_detail,
    {FIELD(finding_detail, expected)}, {FIELD(finding_detail, observed)},
    {FIELD(finding_detail, circumstances)},
    {FIELD_OF(finding_detail, events, FIELD_NUMBERS)},
    {RECORDS(finding_detail, evidence, event_line_type)},
    {FIELD(finding_detail, waiver)});

const record_type finding_type = RECORD_TYPE(finding,
    {FIELD(finding, id), .always = true}, {FIELD(finding, revision), .always = true},
    {VERDICT(finding)},
    {FIELD(finding, met), .always = true}, {FIELD(finding, broken), .always = true},
    {FIELD_OF(finding, detail, FIELD_FLAT), .type = &detail_type},
    {FIELD(finding, output)}, {FIELD(finding, waived)}, {FIELD(finding, if_unrepeated)});

const record_type scenario_run_type = RECORD_TYPE(scenario_run,
    {FIELD(scenario_run, name), .always = true}, {FIELD(scenario_run, role)},
    {FIELD(scenario_run, revision), .always = true}, {FIELD(scenario_run, transport), .always = true},
    {FIELD(scenario_run, title)}, {FIELD(scenario_run, file)},
    {FIELD_AS(scenario_run, case_name, "case")}, {FIELD(scenario_run, checks)},
    {FIELD(scenario_run, attempt)}, {FIELD(scenario_run, shard)},
    {FIELD(scenario_run, first_attempt)}, {FIELD(scenario_run, after)},
    {VERDICT(scenario_run)},
    {FIELD(scenario_run, reason)}, {FIELD(scenario_run, control_failed)},
    {FIELD(scenario_run, waived)}, {FIELD(scenario_run, flaky)},
    {FIELD(scenario_run, duration_ms), .always_if = was_timed},
    {"duration_ms", offsetof(scenario_run, was_timed), .kind = FIELD_PRESENT},
    {FIELD(scenario_run, transcript)}, {FIELD(scenario_run, recording)},
    {FIELD(scenario_run, rerun)}, {FIELD(scenario_run, output)},
    {RECORDS(scenario_run, traffic, event_line_type)},
    {RECORDS(scenario_run, findings, finding_type)});

const record_type example_type = RECORD_TYPE(example,
    {FIELD(example, scenario)}, {FIELD(example, transport)}, {FIELD(example, transcript)},
    {FIELD(example, rerun)}, {FIELD(example, output)},
    {FIELD_OF(example, detail, FIELD_FLAT), .type = &detail_type});

const record_type requirement_row_type = RECORD_TYPE(requirement_row,
    {FIELD(requirement_row, id), .always = true}, {FIELD(requirement_row, role), .always = true},
    {FIELD(requirement_row, revision), .always = true},
    {FIELD_OF(requirement_row, level, FIELD_ENUM), .names = level_names},
    {FIELD(requirement_row, profile)}, {FIELD(requirement_row, summary)},
    {FIELD(requirement_row, passive)}, {FIELD(requirement_row, unobservable)},
    {FIELD(requirement_row, link)},
    {VERDICT(requirement_row)},
    {FIELD(requirement_row, reason)}, {FIELD(requirement_row, deferred)},
    {FIELD(requirement_row, met), .always_if = has_tally},
    {FIELD(requirement_row, broken), .always_if = has_tally},
    {FIELD(requirement_row, waived)}, {FIELD(requirement_row, reported_with)},
    {FIELD_OF(requirement_row, advice, FIELD_FLAT), .type = &advice_type},
    {FIELD_OF(requirement_row, example, FIELD_RECORD), .type = &example_type});

const record_type remark_type = RECORD_TYPE(remark,
    {FIELD(remark, message), .always = true}, {FIELD(remark, output)}, {FIELD(remark, kind)},
    {FIELD(remark, steps)}, {FIELD(remark, rerun)});

static const record_type waived_requirement_type = RECORD_TYPE(requirement,
    {FIELD(requirement, id), .always = true}, {FIELD(requirement, passive), .always = true},
    {FIELD_AS(requirement, on.roles, "roles")}, {FIELD_AS(requirement, on.revisions, "revisions")},
    {FIELD_AS(requirement, on.transports, "transports")});

const record_type baseline_entry_type = RECORD_TYPE(baseline_entry,
    {FIELD(baseline_entry, id), .always = true}, {FIELD(baseline_entry, where), .always = true},
    {FIELD(baseline_entry, line)}, {FIELD(baseline_entry, last_line)},
    {FIELD(baseline_entry, reason)}, {FIELD(baseline_entry, expires)},
    {FIELD(baseline_entry, scenario)}, {FIELD(baseline_entry, role)},
    {FIELD(baseline_entry, revision)}, {FIELD(baseline_entry, transport)},
    {FIELD(baseline_entry, flaky)}, {FIELD(baseline_entry, official)}, {FIELD(baseline_entry, partial)},
    {FIELD(baseline_entry, scenarios)},
    {RECORDS(baseline_entry, requirements, waived_requirement_type)});

const record_type selection_type = RECORD_TYPE(selection,
    {FIELD(selection, role)}, {FIELD(selection, transports)}, {FIELD(selection, requirements)},
    {FIELD(selection, revisions_left_out)}, {FIELD(selection, skipped)},
    {RECORDS(selection, left_out, scenario_run_type), .always_if = was_run});

static const record_type threshold_type = RECORD_TYPE(threshold,
    {FIELD(threshold, level)}, {FIELD(threshold, hundredths)});

static const record_type rules_type = RECORD_TYPE(gate_rules,
    {FIELD_OF(gate_rules, min_coverage, FIELD_MAP), .type = &threshold_type},
    {FIELD(gate_rules, require)},
    {FIELD_OF(gate_rules, tests, FIELD_RECORD), .type = &own_tests_type},
    {RECORDS(gate_rules, against, requirement_row_type)},
    {FIELD(gate_rules, no_breaking_changes)}, {RECORDS(gate_rules, offers, offer_type)});

const record_type blocker_type = RECORD_TYPE(blocker,
    {FIELD(blocker, kind)}, {FIELD(blocker, id)}, {FIELD(blocker, role)}, {FIELD(blocker, revision)},
    {FIELD(blocker, message)}, {FIELD(blocker, advice)});

static const record_type gate_type = RECORD_TYPE(gate_outcome,
    {STRUCT(gate_outcome, rules, rules_type), .always = true},
    {RECORDS(gate_outcome, blockers, blocker_type), .always = true},
    {FIELD_OF(gate_outcome, own_tests, FIELD_RECORD), .type = &tested_requirements_type},
    {FIELD(gate_outcome, passed), .always = true});

static const record_type shard_type = RECORD_TYPE(shard,
    {FIELD(shard, index)}, {FIELD(shard, count)}, {FIELD(shard, plan), .always = true});

static const record_type release_type = RECORD_TYPE(release,
    {FIELD(release, name)}, {FIELD(release, version)});

#define COUNT(verdict, name) {FIELD_AS(verdict_counts, of[verdict], name), .always = true}
static const record_type counts_type = RECORD_TYPE(verdict_counts,
    COUNT(VERDICT_NOT_APPLICABLE, "not-applicable"), COUNT(VERDICT_NOT_EXERCISED, "not-exercised"),
    COUNT(VERDICT_PASS, "pass"), COUNT(VERDICT_ERROR, "error"),
    COUNT(VERDICT_WARN, "warn"), COUNT(VERDICT_FAIL, "fail"));

static const record_type totals_type = RECORD_TYPE(totals,
    {STRUCT(totals, requirements, counts_type)}, {STRUCT(totals, scenarios, counts_type)});

static const record_type level_type = RECORD_TYPE(level_coverage,
    {FIELD(level_coverage, judged), .always = true}, {FIELD(level_coverage, applicable), .always = true});

#define LEVEL(name) {#name, offsetof(coverage, of[LEVEL_##name]), &level_type, .kind = FIELD_STRUCT}
const record_type coverage_type = RECORD_TYPE(coverage, LEVEL(MUST), LEVEL(SHOULD), LEVEL(POLICY));

const record_type results_type = RECORD_TYPE(results,
    {FIELD(results, format)},
    {STRUCT(results, tool, release_type)},
    {STRUCT(results, catalogue, release_type)},
    {FIELD(results, started)}, {FIELD(results, duration_ms), .always = true},
    {FIELD(results, role), .always = true}, {FIELD(results, profiles), .always = true},
    {FIELD(results, strict), .always = true}, {FIELD(results, filtered), .always = true},
    {FIELD(results, complete), .always = true}, {FIELD(results, interrupted)},
    {FIELD(results, exit_status), .always = true},
    {STRUCT(results, counts, totals_type)},
    {STRUCT(results, coverage, coverage_type)},
    {FIELD_OF(results, shard, FIELD_RECORD), .type = &shard_type},
    {FIELD_OF(results, gate, FIELD_RECORD), .type = &gate_type},
    {STRUCT(results, subject, subject_type), .always = true},
    {RECORDS(results, problems, remark_type), .always = true},
    {RECORDS(results, notices, remark_type), .always = true},
    {RECORDS(results, stale, baseline_entry_type), .always = true},
    {RECORDS(results, requirements, requirement_row_type), .always = true},
    {RECORDS(results, scenarios, scenario_run_type), .always = true},
    {RECORDS(results, matrix, cell_type)},
    {RECORDS(results, baseline, baseline_entry_type)},
    {RECORDS(results, selections, selection_type)});
// clang-format on
