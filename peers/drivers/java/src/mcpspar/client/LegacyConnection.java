package mcpspar.client;

import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.transport.HttpClientSseClientTransport;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.client.transport.customizer.McpSyncHttpClientRequestCustomizer;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import mcpspar.Sdk;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The SDK's client of the revisions that have a handshake. */
@SuppressWarnings("deprecation") // What later revisions dropped is judged too.
final class LegacyConnection extends Connection {
  /** The requests under way, by progress token. The SDK leaves tokens to the application. */
  private final Map<Object, JsonNode> wantingProgress = new ConcurrentHashMap<>();

  private volatile McpAsyncClient client;
  private volatile List<McpSchema.Root> roots = List.of();

  LegacyConnection(JsonNode settings) {
    super(settings);
  }

  @Override
  Mono<?> obey(JsonNode command, Mono<Void> cancelled) {
    String verb = command.path("command").asString();
    return switch (verb) {
      case "connect", "watch" -> connect();
      case "request" ->
          request(command).doOnTerminate(() -> wantingProgress.values().remove(command.path("id")));
      case "roots" -> replaceRoots(command.path("roots"));
      default -> Protocol.unsupported("the command " + verb);
    };
  }

  @Override
  Mono<Void> close() {
    // The server may refuse to end its session.
    return client == null ? Mono.empty() : client.closeGracefully().onErrorComplete();
  }

  private McpClientTransport transport() {
    if (!settings.has("url")) {
      return new StdioClientTransport(process(), Sdk.MAPPER);
    }
    String url = settings.path("url").asString();
    String origin = URI.create(url).resolve("/").toString();
    String path = url.substring(origin.length() - 1);
    McpSyncHttpClientRequestCustomizer headers =
        (request, verb, uri, body, context) -> eachHeader(request::header);
    return settings.has("transport")
        ? HttpClientSseClientTransport.builder(origin)
            .sseEndpoint(path)
            .addHttpRequestCustomizer(headers)
            .build()
        : HttpClientStreamableHttpTransport.builder(origin)
            .endpoint(path)
            .addHttpRequestCustomizer(headers)
            .build();
  }

  private Mono<?> connect() {
    if (!settings.path("mode").asString("").equals("legacy")) {
      return Protocol.unsupported("finding the era out: each has a client of its own");
    }
    roots = rootsOf(settings.path("answers").path("roots/list").path("roots"));
    McpClient.AsyncSpec spec =
        McpClient.async(transport())
            .clientInfo(Sdk.convert(IDENTITY, McpSchema.Implementation.class))
            .roots(roots)
            .applyElicitationDefaults(settings.path("apply_defaults").asBoolean(false))
            // Without this, the SDK checks no result against its tool's outputSchema.
            .enableCallToolSchemaCaching(true)
            .progressConsumer(this::reportProgress)
            .loggingConsumer(line -> notified("message", line));
    if (settings.has("capabilities")) {
      spec.capabilities(
          Sdk.convert(settings.path("capabilities"), McpSchema.ClientCapabilities.class));
    }
    // The SDK wants a handler for all that is declared.
    if (settings.path("capabilities").has("sampling")) {
      spec.sampling(
          request ->
              answer("sampling/createMessage", request, McpSchema.CreateMessageResult.class));
    }
    if (elicits("form")) {
      spec.elicitation(
          request -> answer("elicitation/create", request, McpSchema.ElicitResult.class));
    }
    if (elicits("url")) {
      spec.urlElicitation(
          request -> answer("elicitation/create", request, McpSchema.ElicitResult.class));
    }
    // The SDK tells of a change only by fetching what changed.
    spec.toolsChangeConsumer(all -> refreshed("tools", all.stream().map(McpSchema.Tool::name)));
    spec.promptsChangeConsumer(
        all -> refreshed("prompts", all.stream().map(McpSchema.Prompt::name)));
    spec.resourcesChangeConsumer(all -> notified("resources/list_changed", Map.of()));
    spec.resourcesUpdateConsumer(
        contents ->
            Flux.fromIterable(contents)
                .concatMap(each -> notified("resources/updated", Map.of("uri", each.uri())))
                .then());
    client = spec.build();
    return client
        .initialize()
        .map(
            agreed -> {
              ObjectNode result =
                  Sdk.JSON.createObjectNode().put("revision", agreed.protocolVersion());
              return result
                  .putPOJO("server", agreed.serverInfo())
                  .putPOJO("capabilities", agreed.capabilities());
            });
  }

  private Mono<Void> refreshed(String list, Stream<String> names) {
    notified(list + "/list_changed", Map.of());
    return report("catalogue", Map.of("list", list, "names", names.toList()));
  }

  private Mono<Void> reportProgress(McpSchema.ProgressNotification progress) {
    JsonNode id = wantingProgress.get(progress.progressToken());
    if (id != null) {
      Protocol.say(Map.of("event", "progress", "id", id, "params", progress));
    }
    return Mono.empty();
  }

  private static List<McpSchema.Root> rootsOf(JsonNode listed) {
    return listed.valueStream().map(root -> Sdk.convert(root, McpSchema.Root.class)).toList();
  }

  private Mono<Void> replaceRoots(JsonNode listed) {
    Flux<Void> removing = Flux.fromIterable(roots).concatMap(root -> client.removeRoot(root.uri()));
    roots = rootsOf(listed);
    return removing.thenMany(Flux.fromIterable(roots).concatMap(client::addRoot)).then();
  }

  private Mono<?> request(JsonNode command) {
    if (command.has("task") || command.path("manual").asBoolean(false)) {
      return Protocol.unsupported("tasks");
    }
    ObjectNode params =
        command.path("params").isObject()
            ? command.withObjectProperty("params")
            : Sdk.JSON.createObjectNode();
    if (command.path("progress").asBoolean(false)) {
      String token = "command-" + command.path("id");
      params.withObjectProperty("_meta").put("progressToken", token);
      wantingProgress.put(token, command.path("id"));
    }
    String method = command.path("method").asString();
    String cursor = params.path("cursor").asString(null);
    return switch (method) {
      case "ping" -> client.ping().then();
      case "tools/list" -> cursor == null ? client.listTools() : client.listTools(cursor);
      case "prompts/list" -> cursor == null ? client.listPrompts() : client.listPrompts(cursor);
      case "resources/list" ->
          cursor == null ? client.listResources() : client.listResources(cursor);
      case "resources/templates/list" ->
          cursor == null ? client.listResourceTemplates() : client.listResourceTemplates(cursor);
      case "tools/call" -> call(client::callTool, params, McpSchema.CallToolRequest.class);
      case "prompts/get" -> call(client::getPrompt, params, McpSchema.GetPromptRequest.class);
      case "resources/read" ->
          call(client::readResource, params, McpSchema.ReadResourceRequest.class);
      case "resources/subscribe" ->
          call(client::subscribeResource, params, McpSchema.SubscribeRequest.class);
      case "resources/unsubscribe" ->
          call(client::unsubscribeResource, params, McpSchema.UnsubscribeRequest.class);
      case "completion/complete" ->
          call(client::completeCompletion, params, McpSchema.CompleteRequest.class);
      case "logging/setLevel" ->
          call(client::setLoggingLevel, params.path("level"), McpSchema.LoggingLevel.class);
      default -> Protocol.unsupported("the method " + method);
    };
  }

  private static <T> Mono<?> call(Function<T, Mono<?>> method, JsonNode params, Class<T> type) {
    return method.apply(Sdk.convert(params, type));
  }
}
