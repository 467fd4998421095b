-- Replicas of one server behind a balancer (docs/replicas.md). peers/client/balancer.lua checks those that
-- are about a single request, beneath every scenario.
local STATELESS = "basic/index#statelessness"
local CONTROL = "A refusal counts only if the replica that gave out the state then serves the same request."

---@param id string
---@param fields table
local function of_replicas(id, fields)
  local is_policy = fields.level == "POLICY"
  requirement(id)(values.merge({
    role = "server",
    transport = "http",
    since = "2026-07-28",
    needs = { "replicas" },
    added = 3,
    profile = is_policy and "replicas" or nil,
    by_default = is_policy and 3 or nil,
  }, fields))
end

of_replicas("replicas:request:any-replica", {
  level = "MUST",
  page = STATELESS,
  summary = "A request that one replica serves is served by another, which has seen no discovery or listing before it.",
  reading = "A refusal counts if it is repeated, and the replica that saw the earlier requests then serves it.",
})

of_replicas("replicas:cursor:carries-over", {
  level = "SHOULD",
  page = STATELESS,
  summary = "A cursor from one replica gives the next page on another.",
  reading = "The first page again, or an empty one, is a refusal. " .. CONTROL,
})

of_replicas("replicas:input-round:carries-over", {
  level = "SHOULD",
  page = STATELESS,
  summary = "A retry, with the requestState from one replica, is taken up by another.",
  reading = "A tool's error, or the same questions again, is a refusal. " .. CONTROL,
})

of_replicas("replicas:task:carries-over", {
  level = "POLICY",
  warns = true,
  page = "sep-2663#streamable-http-routing-headers",
  summary = "A task can be polled on any replica, so the balancer need not route by its Mcp-Name header.",
  reading = "The extension allows that routing, so this only warns. " .. CONTROL,
})

of_replicas("replicas:listings:agree", {
  level = "MUST",
  page = "server/tools#capabilities",
  summary = "Each replica lists the same tools, prompts, resources and templates.",
  reading = "Behind a balancer, the connection decides the replica, and a listing may not vary by that. "
    .. "A difference counts only if each replica then repeats its own listing.",
})

of_replicas("replicas:listings:same-order", {
  level = "SHOULD",
  page = "server/tools#capabilities",
  needs = { "replicas", "tools" },
  summary = "Each replica lists the tools in the same order.",
})

of_replicas("replicas:offer:same", {
  level = "POLICY",
  since = "2024-11-05",
  page = "basic/index",
  summary = "Each replica declares the same revisions and capabilities, and gives a legacy session the same listings.",
  reading = "A client acts on what one replica declared, whichever it reaches next.",
})

of_replicas("replicas:changes:reach-all", {
  level = "POLICY",
  warns = true,
  page = "basic/patterns/subscriptions",
  needs = { "replicas", "resources.subscribe" },
  summary = "A change that is made on one replica is announced to the subscriptions on the others.",
  reading = "The specification says nothing of how replicas learn of a change, so this only warns.",
})

of_replicas("replicas:restart:serves-at-once", {
  level = "MUST",
  page = STATELESS,
  needs = { "restart" },
  summary = "After a restart, a replica serves requests without a new discovery or listing.",
  reading = "A refusal counts if it is repeated, and the request is served once those have been made.",
})

of_replicas("replicas:restart:keeps-state", {
  level = "SHOULD",
  page = STATELESS,
  needs = { "restart" },
  summary = "A cursor or a requestState is still good after its replica has been restarted.",
  reading = "A refusal counts only if the restarted replica takes a new one of its own.",
})

of_replicas("replicas:restart:keeps-task", {
  level = "POLICY",
  warns = true,
  page = "sep-2663#streamable-http-routing-headers",
  needs = { "restart" },
  summary = "A task can still be polled after its replica has been restarted.",
  reading = "The extension lets one instance hold a task, so this only warns. A task that has failed is still there.",
})
