-- What a client passes on to its application, beyond what the specification demands.

advice "message:members:reach-application" {
  harm = "wrong-data",
  matters = "The application does not get something that the server said, or gets something else.",
  mend = "Give your types each member that the revision defines, and pass the values on as they came.",
}

requirement "message:members:reach-application" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "client",
  page = "basic/index#schema",
  summary = "Each member of a result or a notification reaches the application as it was sent.",
  reading = "Nothing says what an application is shown, so this only warns. A client may leave out what is empty, "
    .. "false or zero, what the revision does not define, icons, cache hints and the message's own _meta.",
}

advice "subscriptions:changes:none-lost" {
  harm = "wrong-data",
  matters = "The application keeps an old list or resource, or misses a log message.",
  mend = "Pass on each notification of an open subscription or a session, and do not filter updates by their URI.",
}

requirement "subscriptions:changes:none-lost" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "client",
  page = "server/resources#subscriptions",
  summary = "An application that is told of one change is told of each: of every list, of a part of a resource, "
    .. "of the same again, and after another subscription has ended.",
  reading = "The same holds for log messages from the level notice up. Each comes only once the last was told, so "
    .. "a client may still merge a burst.",
}
