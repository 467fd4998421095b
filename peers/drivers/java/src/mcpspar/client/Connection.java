package mcpspar.client;

import io.modelcontextprotocol.client.transport.ServerParameters;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import mcpspar.Sdk;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** One client of the SDK, as far as that is the same in both eras. */
abstract class Connection {
  static final Map<String, String> IDENTITY = Map.of("name", "mcpspar-driver", "version", "1");

  final JsonNode settings;

  Connection(JsonNode settings) {
    this.settings = settings;
  }

  /**
   * Carries out any command but cancel and close. The second argument completes when it is
   * cancelled.
   */
  abstract Mono<?> obey(JsonNode command, Mono<Void> cancelled);

  abstract Mono<Void> close();

  ServerParameters process() {
    List<String> argv = settings.path("argv").valueStream().map(JsonNode::asString).toList();
    return ServerParameters.builder(argv.get(0)).args(argv.subList(1, argv.size())).build();
  }

  void eachHeader(BiConsumer<String, String> set) {
    settings.path("headers").forEachEntry((name, value) -> set.accept(name, value.asString()));
  }

  Mono<Void> report(String event, Map<String, ?> members) {
    Map<String, Object> message =
        Sdk.object(Map.of("event", event, "client", settings.path("client")));
    message.putAll(members);
    Protocol.say(message);
    return Mono.empty();
  }

  Mono<Void> notified(String method, Object params) {
    return report("notification", Map.of("method", "notifications/" + method, "params", params));
  }

  /** The application's handler for each method in the answers. */
  <T> Mono<T> answer(String method, Object params, Class<T> type) {
    report("input", Map.of("method", method, "params", params));
    if (settings.path("hold_answers").asBoolean(false)) {
      return Mono.<T>never().doOnCancel(() -> report("answer-cancelled", Map.of("params", params)));
    }
    return Mono.fromSupplier(() -> Sdk.convert(settings.path("answers").path(method), type));
  }

  /** Whether the client is to declare that mode of elicitation. None stands for forms. */
  boolean elicits(String mode) {
    JsonNode declared = settings.path("capabilities").path("elicitation");
    return declared.has(mode) || mode.equals("form") && declared.isObject() && declared.isEmpty();
  }
}
