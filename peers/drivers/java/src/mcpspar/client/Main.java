package mcpspar.client;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mcpspar.Sdk;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.JsonNode;

/** The driver of the Java SDK, which has one client for each era. See docs/drivers.md. */
public final class Main {
  private static final String REVISIONS = "2026-07-28 2025-11-25 2025-06-18 2025-03-26 2024-11-05";
  private static final String FEATURES =
      "mode-pin mode-legacy connect-timeout http-sse listen watch cancel input-auto input-manual"
          + " input-events held-answers elicitation elicitation-url elicitation-defaults sampling"
          + " roots roots-change";

  private final Map<String, Connection> connections = new HashMap<>();
  private final Map<Long, Sinks.Empty<Void>> cancellations = new HashMap<>();

  private Main() {}

  /** Obeys commands until the input ends. */
  public static void main(String[] arguments) throws IOException {
    Protocol.say(
        Map.of(
            "protocol",
            1,
            "name",
            Sdk.NAME,
            "version",
            Sdk.version(),
            "revisions",
            REVISIONS.split(" "),
            "transports",
            List.of("http", "stdio"),
            "features",
            FEATURES.split(" ")));
    Main driver = new Main();
    BufferedReader input =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    input.lines().map(Sdk.JSON::readTree).forEach(driver::obey);
    System.exit(0);
  }

  private void obey(JsonNode command) {
    long id = command.path("id").asLong();
    Mono<Object> work = accept(command).cast(Object.class).defaultIfEmpty(Map.of());
    if (command.has("timeout_ms")) {
      work = work.timeout(Duration.ofMillis(command.path("timeout_ms").asLong()));
    }
    // Some of the SDK's calls block, to start or to end a process.
    work.subscribeOn(Schedulers.boundedElastic())
        .subscribe(
            result -> Protocol.say(Map.of("id", id, "result", result)),
            error -> Protocol.fail(id, error));
  }

  /** Does what has to happen in the order of the commands, and returns the rest. */
  private Mono<?> accept(JsonNode command) {
    String verb = command.path("command").asString();
    String client = command.path("client").asString("");
    if (verb.equals("connect") || verb.equals("watch")) {
      boolean isModern = command.path("mode").asString("").equals(Sdk.MODERN);
      connections.put(
          client, isModern ? new ModernConnection(command) : new LegacyConnection(command));
    }
    Connection connection =
        verb.equals("close") ? connections.remove(client) : connections.get(client);
    if (connection == null) {
      return verb.equals("close") ? Mono.empty() : Protocol.unsupported("the command " + verb);
    } else if (verb.equals("close")) {
      return Mono.defer(connection::close);
    } else if (verb.equals("cancel")) {
      cancellations.getOrDefault(command.path("target").asLong(), Sinks.empty()).tryEmitEmpty();
      return Mono.empty();
    }
    Sinks.Empty<Void> cancellation = Sinks.empty();
    cancellations.put(command.path("id").asLong(), cancellation);
    // To end its subscription to a call is how an application cancels it.
    Mono<Object> cancelled =
        cancellation.asMono().then(Mono.error(new IllegalStateException("Cancelled")));
    // It comes first, so that it is heard while the SDK is still sending the request.
    return Mono.firstWithSignal(
        cancelled, Mono.defer(() -> connection.obey(command, cancellation.asMono())));
  }
}
