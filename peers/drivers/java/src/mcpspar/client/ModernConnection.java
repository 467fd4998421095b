package mcpspar.client;

import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.client.McpAsyncClient;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpInputHandlerMissingException;
import io.modelcontextprotocol.modern.client.SubscriptionEvent;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpClientTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestCustomizer;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import mcpspar.Sdk;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import tools.jackson.databind.JsonNode;

/** The SDK's client of 2026-07-28. It has no connection: all is in its calls. */
final class ModernConnection extends Connection {
  private static final String LACKING = "sampling, roots and a form's defaults at " + Sdk.MODERN;

  private final Sinks.Empty<Void> closed = Sinks.empty();
  private volatile McpClientTransport transport;
  private volatile McpAsyncClient client;

  ModernConnection(JsonNode settings) {
    super(settings);
  }

  @Override
  Mono<?> obey(JsonNode command, Mono<Void> cancelled) {
    String verb = command.path("command").asString();
    return switch (verb) {
      case "connect" -> connect();
      case "request" ->
          request(command)
              .onErrorResume(this::wasPromised, error -> Protocol.unsupported(LACKING))
              .takeUntilOther(closed.asMono())
              .single();
      case "listen" -> listen(command, cancelled.or(closed.asMono()));
      default -> Protocol.unsupported("the command " + verb + " at " + Sdk.MODERN);
    };
  }

  @Override
  Mono<Void> close() {
    closed.tryEmitEmpty();
    if (transport instanceof StdioMcpClientTransport process) {
      process.close();
    }
    return Mono.empty();
  }

  private Mono<?> connect() {
    JsonNode wanted = settings.path("capabilities");
    if (settings.has("apply_defaults")
        || !wanted.has("elicitation") && (wanted.has("sampling") || wanted.has("roots"))) {
      return Protocol.unsupported(LACKING);
    }
    McpHttpRequestCustomizer headers =
        McpHttpRequestCustomizer.fromSync((request, added, context) -> eachHeader(added::set));
    transport =
        settings.has("url")
            ? HttpClientMcpTransport.builder(settings.path("url").asString())
                .requestCustomizer(headers)
                .build()
            : StdioMcpClientTransport.builder(process()).start();
    McpClient.AsyncBuilder builder =
        McpClient.async(transport)
            .clientInfo(Sdk.convert(IDENTITY, McpSchema.Implementation.class));
    // The SDK declares what it has a handler for, and takes none for sampling or roots.
    if (elicits("form")) {
      builder.formElicitation(
          request -> answer("elicitation/create", request, McpSchema.ElicitResult.class));
    }
    if (elicits("url")) {
      builder.urlElicitation(
          request -> answer("elicitation/create", request, McpSchema.ElicitResult.class));
    }
    client = builder.build();
    return Mono.just(Map.of("revision", Sdk.MODERN));
  }

  /** Whether a call failed for want of a handler that the SDK has no place for. */
  private boolean wasPromised(Throwable error) {
    return error instanceof McpInputHandlerMissingException missing
        && !(missing.inputRequest() instanceof McpSchema.ElicitInputRequest)
        && settings.path("answers").has(missing.inputRequest().method());
  }

  private Mono<?> listen(JsonNode command, Mono<Void> cancelled) {
    McpAsyncClient.ListenSpec spec = client.listen();
    for (Map.Entry<String, JsonNode> wanted : command.path("filter").properties()) {
      if (wanted.getValue().isBoolean() && !wanted.getValue().asBoolean()) {
        continue;
      }
      spec =
          switch (wanted.getKey()) {
            case "toolsListChanged" -> spec.toolsChanged();
            case "promptsListChanged" -> spec.promptsChanged();
            case "resourcesListChanged" -> spec.resourcesChanged();
            case "resourceSubscriptions" ->
                spec.resourceUpdates(Sdk.convert(wanted.getValue(), String[].class));
            default -> spec.filter(wanted.getKey(), wanted.getValue());
          };
    }
    Sinks.One<Object> acknowledged = Sinks.one();
    Sinks.One<String> ended = Sinks.one();
    spec.events()
        .takeUntilOther(cancelled.doOnSuccess(nothing -> ended.tryEmitValue("local")))
        .subscribe(
            event -> {
              if (event instanceof SubscriptionEvent.Subscribed subscribed) {
                acknowledged.tryEmitValue(Map.of("filter", subscribed.honoured()));
              } else {
                reportChange(event);
              }
            },
            error -> {
              acknowledged.tryEmitError(error);
              ended.tryEmitValue("lost");
            },
            () -> {
              acknowledged.tryEmitError(
                  new IllegalStateException("The subscription was not acknowledged"));
              ended.tryEmitValue("graceful");
            });
    return acknowledged
        .asMono()
        .doOnNext(
            result ->
                ended
                    .asMono()
                    .subscribe(
                        how ->
                            Protocol.say(
                                Map.of(
                                    "event",
                                    "subscription-end",
                                    "id",
                                    command.path("id"),
                                    "how",
                                    how))));
  }

  private void reportChange(SubscriptionEvent event) {
    if (event instanceof SubscriptionEvent.ResourceUpdated updated) {
      notified("resources/updated", Map.of("uri", updated.uri()));
    } else if (event instanceof SubscriptionEvent.ToolsListChanged) {
      notified("tools/list_changed", Map.of());
    } else {
      notified(
          event instanceof SubscriptionEvent.PromptsListChanged
              ? "prompts/list_changed"
              : "resources/list_changed",
          Map.of());
    }
  }

  private Mono<?> request(JsonNode command) {
    if (command.has("task")) {
      return Protocol.unsupported("tasks");
    }
    JsonNode params = command.path("params");
    if (params.path("inputResponses").valueStream().anyMatch(answer -> !answer.has("action"))) {
      return Protocol.unsupported(LACKING);
    }
    String method = command.path("method").asString();
    return switch (method) {
      case "server/discover" -> client.discover();
      case "tools/list" ->
          params.has("cursor") ? list(client.tools(), params) : client.listTools().list();
      case "prompts/list" -> list(client.prompts(), params);
      case "resources/list" -> list(client.resources(), params);
      case "resources/templates/list" -> list(client.resourceTemplates(), params);
      case "tools/call" -> callTool(command, Sdk.convert(params, McpSchema.CallToolRequest.class));
      case "prompts/get" ->
          getPrompt(command, Sdk.convert(params, McpSchema.GetPromptRequest.class));
      case "resources/read" ->
          readResource(command, Sdk.convert(params, McpSchema.ReadResourceRequest.class));
      case "completion/complete" -> complete(Sdk.convert(params, McpSchema.CompleteRequest.class));
      default -> Protocol.unsupported("the method " + method);
    };
  }

  /** Gives a call one of its options, if there is a value for it. */
  private static <S, V> S with(S spec, BiFunction<S, V, S> option, V value) {
    return value == null ? spec : option.apply(spec, value);
  }

  private static Function<McpSchema.ProgressParams, Mono<Void>> progress(JsonNode command) {
    return command.path("progress").asBoolean(false)
        ? params ->
            Mono.fromRunnable(
                () ->
                    Protocol.say(
                        Map.of("event", "progress", "id", command.path("id"), "params", params)))
        : null;
  }

  private static boolean isManual(JsonNode command) {
    return command.path("manual").asBoolean(false);
  }

  private static Mono<?> list(McpAsyncClient.ListSpec<?> spec, JsonNode params) {
    return params.has("cursor")
        ? spec.cursor(params.path("cursor").asString()).list()
        : spec.list();
  }

  private Mono<?> callTool(JsonNode command, McpSchema.CallToolRequest request) {
    McpAsyncClient.ToolSpec spec = client.tool(request.name());
    spec = with(spec, McpAsyncClient.ToolSpec::arguments, request.arguments());
    spec = with(spec, McpAsyncClient.ToolSpec::inputResponses, request.inputResponses());
    spec = with(spec, McpAsyncClient.ToolSpec::requestState, request.requestState());
    spec = with(spec, McpAsyncClient.ToolSpec::meta, request.meta());
    spec = with(spec, McpAsyncClient.ToolSpec::progress, progress(command));
    return isManual(command) ? spec.callOnce() : spec.call();
  }

  private Mono<?> getPrompt(JsonNode command, McpSchema.GetPromptRequest request) {
    McpAsyncClient.PromptSpec spec = client.prompt(request.name());
    spec = with(spec, McpAsyncClient.PromptSpec::arguments, request.arguments());
    spec = with(spec, McpAsyncClient.PromptSpec::inputResponses, request.inputResponses());
    spec = with(spec, McpAsyncClient.PromptSpec::requestState, request.requestState());
    spec = with(spec, McpAsyncClient.PromptSpec::progress, progress(command));
    return isManual(command) ? spec.getOnce() : spec.get();
  }

  private Mono<?> readResource(JsonNode command, McpSchema.ReadResourceRequest request) {
    McpAsyncClient.ResourceSpec spec = client.resource(request.uri());
    spec = with(spec, McpAsyncClient.ResourceSpec::inputResponses, request.inputResponses());
    spec = with(spec, McpAsyncClient.ResourceSpec::requestState, request.requestState());
    spec = with(spec, McpAsyncClient.ResourceSpec::progress, progress(command));
    return isManual(command) ? spec.readOnce() : spec.read();
  }

  private Mono<?> complete(McpSchema.CompleteRequest request) {
    McpAsyncClient.CompletionSpec spec =
        client.completion(request.ref(), request.argument().name(), request.argument().value());
    return (request.context() == null ? spec : spec.context(request.context().arguments()))
        .complete();
  }
}
