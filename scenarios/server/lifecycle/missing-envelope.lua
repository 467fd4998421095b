local probes = require("scenarios.lib.probes")

return scenario {
  title = "A request lacks part of the envelope that the one before it had",
  added = 1,
  checks = { "lifecycle:envelope:missing-refused" },
  cases = {
    ["no-meta"] = { meta = false, unversioned = true },
    ["no-version"] = { meta = { [META.protocol_version] = false }, unversioned = true },
    ["no-capabilities"] = { meta = { [META.client_capabilities] = false } },
    ["null-capabilities"] = { added = 2, meta = { [META.client_capabilities] = json.null } },
  },
  official = { "server-stateless" },
  run = function(t, case)
    local codes = {
      protocol.INVALID_PARAMS,
      case.unversioned and t.transport == "http" and protocol.HEADER_MISMATCH or nil,
    }
    local may_pass_for_legacy = case.unversioned and t.transport == "stdio" and t:has("dual-era")

    probes.each(t, function(client, request, control)
      local refusal = client:request(request.method, request.params, { meta = case.meta })

      local is_modern_answer = values.get(refusal.result, "resultType")
        or values.get(refusal.error, "code") == codes[1]
      if may_pass_for_legacy and not is_modern_answer then
        t:skip("the dual-era server took a request without a version for a legacy one, as it may on stdio")
      end
      probes.refused(
        t:check("lifecycle:envelope:missing-refused", control),
        refusal,
        400,
        table.unpack(codes)
      )
    end)
  end,
}
