-- Advice on the replicas of one server.

advice "replicas" {
  harm = "outage",
}

advice "replicas:request replicas:restart:serves-at-once" {
  matters = "Calls fail whenever they reach an instance that the client has not used before.",
  mend = "Serve each request from what it carries, and set nothing up in server/discover or in a listing.",
}

advice "replicas:cursor replicas:input-round replicas:restart:keeps-state" {
  matters = "Listings and calls with input break off when their next request reaches another process.",
  mend = "Put all that is needed into the cursor or the state. Sign it with a key from the configuration, and "
    .. "not with one that each process makes.",
}

advice "replicas:task replicas:restart:keeps-task" {
  matters = "A task is lost to its caller when a poll reaches another process.",
  mend = "Keep tasks in a store that all instances share, and that outlives them.",
}

advice "replicas:listings replicas:offer" {
  harm = "wrong-data",
  matters = "What a user is offered depends on the instance that answered, and a call may reach one without it.",
  mend = "Run one build and configuration everywhere, and keep what can change in a shared store.",
}

advice "replicas:listings:same-order" {
  harm = "waste",
  matters = "The model's prompt differs with the instance that answered, so its cache misses and calls cost more.",
  mend = "Sort the tools by name.",
}

advice "replicas:changes" {
  harm = "wrong-data",
  matters = "Clients whose subscription is on another instance go on with the old list or content.",
  mend = "Publish changes on a bus that every instance listens to.",
}
