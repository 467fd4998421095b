-- JSON-RPC batches, which only 2025-03-26 has. At any other revision an array is a malformed message.

requirement "jsonrpc:batch:received" {
  level = "MUST",
  role = "both",
  since = "2025-03-26",
  through = "2025-03-26",
  page = "basic/index#batching",
  summary = "Each message of a batch is dealt with as if it had come alone.",
  reading = "The responses may come together or one by one, in any order.",
}

requirement "jsonrpc:batch:well-formed" {
  level = "MUST",
  role = "client",
  since = "2025-03-26",
  through = "2025-03-26",
  page = "basic/lifecycle#initialization",
  summary = "A batch never holds initialize, and does not mix responses with requests or notifications.",
  on_message = function(check, message)
    if message.method == "initialize" then
      check:that(not message.batch, "initialize by itself", "in a batch")
    elseif message.batch then
      local first = message.batch[1]
      check
        :cite(first)
        :that((first.method == nil) == (message.method == nil), "only responses, or none", "a mixture")
    end
  end,
}

requirement "jsonrpc:batch:refused-since-removed" {
  level = "POLICY",
  profile = "robustness",
  role = "server",
  since = "2025-06-18",
  page = "2025-06-18/changelog#major-changes",
  summary = "A server does not serve a batch in a revision that has none.",
  reading = "The specification forbids sending one, and does not say what the receiver does.",
}
