-- What the specification asks of projects and their documents rather than of their traffic.

requirement "general:base:supported" {
  level = "MUST",
  role = "both",
  since = "2026-07-28",
  statements = { "basic/index#top/1" },
  summary = "Every implementation has the base protocol, versioning and the message patterns.",
  unobservable = "It only sums up the other requirements.",
}

requirement "general:transport:custom-keeps-protocol" {
  level = "MUST",
  role = "both",
  statements = {
    "basic/transports/index#messages/2",
    "basic/transports/index#custom-transports/1",
    "2025-11-25/basic/transports#custom-transports/1",
  },
  summary = "Any transport carries the same messages in the same patterns.",
  unobservable = "It binds the authors of other transports, and mcpspar speaks the standard ones.",
}

requirement "general:transport:custom-documented" {
  level = "SHOULD",
  role = "both",
  statements = {
    "basic/transports/index#custom-transports/2",
    "basic/transports/index#custom-transports/3",
    "basic/transports/stdio#top/5",
    "2025-11-25/basic/transports#custom-transports/2",
  },
  summary = "A custom transport is documented, and on a byte stream it has the framing of stdio.",
  unobservable = "It binds the authors of other transports, and mcpspar speaks the standard ones.",
}

requirement "general:transport:offers-stdio" {
  level = "SHOULD",
  role = "client",
  through = "2025-11-25",
  statements = { "2025-11-25/basic/transports#top/2" },
  summary = "A client has the stdio transport where it can.",
  unobservable = "Whether a client without it could have had it cannot be told.",
}

requirement "general:names:header-safe-advice" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/transports/streamable-http#value-encoding/3" },
  summary = "Names of tools and prompts are only advised to be safe in a header.",
  unobservable = "It is a remark about the advice on names, and asks nothing itself.",
}

requirement "general:deprecated:not-adopted" {
  level = "SHOULD",
  role = "both",
  since = "2026-07-28",
  statements = { "deprecated#top/1", "deprecated#top/2" },
  summary = "New implementations leave deprecated features out, and existing ones move off them.",
  unobservable = "Traffic shows neither an implementation's age nor its plans.",
}

requirement "general:guidelines:consent-and-privacy" {
  level = "SHOULD",
  role = "both",
  statements = { "*/index#implementation-guidelines/1" },
  summary = "Applications ask for consent, protect data and document their risks.",
  unobservable = "It concerns user interfaces and documents.",
}

requirement "general:extensions:fallback-documented" {
  level = "SHOULD",
  role = "both",
  since = "2026-07-28",
  statements = { "basic/versioning#extension-negotiation/3" },
  summary = "An extension says what happens when only one side has it.",
  unobservable = "It concerns an extension's document.",
}
