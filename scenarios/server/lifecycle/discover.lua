return scenario {
  title = "A client asks the server what it is",
  added = 1,
  checks = { "lifecycle:discover:answered" },
  run = function(t)
    t:check("lifecycle:discover:answered"):succeeded(t:client():request("server/discover"), "server/discover")
  end,
}
