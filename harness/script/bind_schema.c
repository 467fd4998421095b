/* The JSON Schema validator in Lua. */
#include "harness/json/schema/schema.h"
#include "harness/script/bindings.h"

#define VALIDATOR "schema.validator"

/* The problem lives here, so that an error while it is being pushed leaks nothing. */
typedef struct {
  schema *schema;
  schema_problem problem;
} validator;

static void set_uncarried(lua_State *L, const char *key, const buf *carried) {
  json_add_uncarried(bind_scratch(L), buf_text(carried));
  bind_push_scratch(L);
  lua_setfield(L, -2, key);
}

static int push_problem(lua_State *L, const schema_problem *problem) {
  lua_createtable(L, 0, 3);
  set_uncarried(L, "pointer", &problem->pointer);
  set_uncarried(L, "words", &problem->words);
  if (problem->observed) {
    bind_push_json(L, problem->observed);
    lua_setfield(L, -2, "observed");
  }
  return 1;
}

static int push_answer(lua_State *L, schema_answer answer, const schema_problem *problem) {
  static const char *const NAMES[] = {
      [SCHEMA_INVALID] = "invalid", [SCHEMA_UNKNOWN] = "unknown", [SCHEMA_VALID] = "valid"};
  lua_pushstring(L, NAMES[answer]);
  return answer == SCHEMA_VALID ? 1 : 1 + push_problem(L, problem);
}

static int compile(lua_State *L) {
  static const char *const DIALECTS[] = {"2020-12", "draft-07", NULL};
  luaL_checkany(L, 1);
  bool is_old = luaL_checkoption(L, 2, DIALECTS[0], DIALECTS);
  const cJSON *source = bind_to_json(L, 1, true);
  validator *v = lua_newuserdatauv(L, sizeof *v, 0);
  *v = (validator){.schema = schema_compile(source, is_old ? SCHEMA_DRAFT_7 : SCHEMA_2020_12)};
  luaL_setmetatable(L, VALIDATOR);
  return 1;
}

static int validate(lua_State *L) {
  validator *v = luaL_checkudata(L, 1, VALIDATOR);
  luaL_checkany(L, 2);
  const cJSON *value = bind_to_json(L, 2, true);
  return push_answer(L, schema_validate(v->schema, value, &v->problem), &v->problem);
}

static int soundness(lua_State *L) {
  const validator *v = luaL_checkudata(L, 1, VALIDATOR);
  const schema_problem *problem = NULL;
  schema_answer answer = schema_soundness(v->schema, &problem);
  return push_answer(L, answer, problem);
}

static int loose_reference(lua_State *L) {
  const validator *v = luaL_checkudata(L, 1, VALIDATOR);
  const schema_problem *problem = schema_loose_reference(v->schema);
  return problem ? push_problem(L, problem) : 0;
}

static int collect(lua_State *L) {
  validator *v = luaL_checkudata(L, 1, VALIDATOR);
  schema_free(v->schema);
  schema_problem_free(&v->problem);
  /* Whatever is asked of it afterwards is an error. */
  lua_pushnil(L);
  lua_setmetatable(L, 1);
  return 0;
}

int bind_open_schema(lua_State *L) {
  static const luaL_Reg methods[] = {{"validate", validate},
                                     {"soundness", soundness},
                                     {"loose_reference", loose_reference},
                                     {NULL, NULL}};
  static const luaL_Reg functions[] = {{"compile", compile}, {NULL, NULL}};
  luaL_newmetatable(L, VALIDATOR);
  luaL_newlib(L, methods);
  lua_setfield(L, -2, "__index");
  lua_pushcfunction(L, collect);
  lua_setfield(L, -2, "__gc");
  lua_pushcfunction(L, collect);
  lua_setfield(L, -2, "__close");
  luaL_newlib(L, functions);
  return 1;
}
