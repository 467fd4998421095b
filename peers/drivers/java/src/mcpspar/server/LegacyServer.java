package mcpspar.server;

import static mcpspar.Sdk.convert;
import static mcpspar.server.Fixtures.FIXED;
import static mcpspar.server.Fixtures.saying;
import static mcpspar.server.Fixtures.tool;

import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpServerFeatures;
import io.modelcontextprotocol.server.McpSyncServer;
import io.modelcontextprotocol.server.McpSyncServerExchange;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import mcpspar.Sdk;

/** The fixtures on the SDK's server of the revisions that have a handshake. */
@SuppressWarnings("deprecation") // What later revisions dropped is judged too.
final class LegacyServer {
  private final McpServer.SyncSpecification<?> spec;
  private McpSyncServer server;

  private LegacyServer(McpServer.SyncSpecification<?> spec) {
    this.spec = spec;
  }

  /** Serves on the transport that the specification was made for. */
  static void start(McpServer.SyncSpecification<?> spec) {
    spec.serverInfo(Sdk.NAME, Sdk.version())
        .capabilities(
            McpSchema.ServerCapabilities.builder()
                .tools(true)
                .prompts(true)
                .resources(true, true)
                .logging()
                .completions()
                .build());
    LegacyServer fixtures = new LegacyServer(spec);
    fixtures.addPlain();
    fixtures.addNotifying();
    fixtures.addAsking();
    fixtures.server = spec.build();
  }

  private void add(
      Object listed, BiFunction<McpSyncServerExchange, McpSchema.CallToolRequest, Object> run) {
    spec.toolCall(
        convert(listed, McpSchema.Tool.class),
        (exchange, request) ->
            convert(run.apply(exchange, request), McpSchema.CallToolResult.class));
  }

  private void addPlain() {
    Fixtures.tools()
        .forEach(
            tool ->
                add(
                    tool.listed(),
                    (exchange, request) -> tool.result().apply(request.arguments())));
    for (var prompt : Fixtures.prompts()) {
      spec.prompts(
          new McpServerFeatures.SyncPromptSpecification(
              convert(prompt.listed(), McpSchema.Prompt.class),
              (exchange, request) ->
                  convert(
                      Fixtures.render(prompt, request.arguments(), LegacyServer::invalid),
                      McpSchema.GetPromptResult.class)));
    }
    for (var resource : Fixtures.resources()) {
      spec.resources(
          new McpServerFeatures.SyncResourceSpecification(
              convert(resource.listed(), McpSchema.Resource.class), reading(resource)));
    }
    for (var template : Fixtures.templates()) {
      spec.resourceTemplates(
          new McpServerFeatures.SyncResourceTemplateSpecification(
              convert(template.listed(), McpSchema.ResourceTemplate.class), reading(template)));
    }
    spec.completions(
        new McpServerFeatures.SyncCompletionSpecification(
            new McpSchema.PromptReference("test_prompt_with_arguments"),
            (exchange, request) ->
                convert(
                    Map.of("completion", Map.of("values", List.of("anything"))),
                    McpSchema.CompleteResult.class)));
  }

  private static McpError invalid(String message) {
    return McpError.builder(McpSchema.ErrorCodes.INVALID_PARAMS).message(message).build();
  }

  private static BiFunction<
          McpSyncServerExchange, McpSchema.ReadResourceRequest, McpSchema.ReadResourceResult>
      reading(Fixtures.Fixture<String> resource) {
    return (exchange, request) ->
        convert(resource.result().apply(request.uri()), McpSchema.ReadResourceResult.class);
  }

  private static void reportProgress(
      McpSyncServerExchange exchange, McpSchema.CallToolRequest request, double progress) {
    if (request.progressToken() != null) {
      Object params =
          Map.of("progressToken", request.progressToken(), "progress", progress, "total", 100);
      exchange.progressNotification(convert(params, McpSchema.ProgressNotification.class));
    }
  }

  private void addNotifying() {
    add(
        tool("test_tool_with_progress", "Reports progress"),
        (exchange, request) -> {
          List.of(0, 50, 100).forEach(progress -> reportProgress(exchange, request, progress));
          return saying("Done.");
        });
    add(
        tool("test_tool_with_logging", "Logs three lines, if logs are wanted"),
        (exchange, request) -> {
          for (String stage : List.of("starting", "working", "finishing")) {
            exchange.loggingNotification(
                convert(
                    Map.of("level", "info", "data", stage),
                    McpSchema.LoggingMessageNotification.class));
          }
          return saying("Done.");
        });
    add(
        tool("test_slow_tool", "Runs until it is cancelled", "key"),
        (exchange, request) -> {
          Object key = request.arguments().get("key");
          Fixtures.RUNS.put(key, "running");
          reportProgress(exchange, request, 0);
          try {
            Thread.sleep(30_000);
            Fixtures.RUNS.put(key, "finished");
          } catch (InterruptedException cancelled) {
            Fixtures.RUNS.put(key, "stopped");
          }
          return saying("Done.");
        });
    addTrigger("tool", McpSyncServer::notifyToolsListChanged);
    addTrigger("prompt", McpSyncServer::notifyPromptsListChanged);
    addTrigger("resource", McpSyncServer::notifyResourcesListChanged);
    add(
        tool("test_trigger_resource_update", "Announces an update of a resource", "uri"),
        (exchange, request) -> {
          server.notifyResourcesUpdated(
              convert(request.arguments(), McpSchema.ResourcesUpdatedNotification.class));
          return saying("Announced.");
        });
  }

  private void addTrigger(String list, Consumer<McpSyncServer> announce) {
    add(
        tool("test_trigger_" + list + "_change", "Announces a change"),
        (exchange, request) -> {
          announce.accept(server);
          return saying("Announced.");
        });
  }

  private static Object received(Object answer) {
    return saying("Received " + Sdk.show(answer));
  }

  /**
   * The SDK checks that a kind of input was declared, except for roots. It leaves the modes to the
   * tool.
   */
  private static void require(boolean isDeclared) {
    if (!isDeclared) {
      throw new IllegalStateException("The client lacks a capability");
    }
  }

  private static Object showForm(McpSyncServerExchange exchange, Object params) {
    var declared = exchange.getClientCapabilities().elicitation();
    require(declared != null && (declared.form() != null || declared.url() == null));
    McpSchema.ElicitResult answer =
        exchange.createElicitation(convert(params, McpSchema.ElicitFormRequest.class));
    Fixtures.misfit(Sdk.JSON.valueToTree(params), answer.content())
        .ifPresent(
            why -> {
              throw invalid(why);
            });
    return received(answer);
  }

  private static McpSchema.ElicitUrlRequest newVisit(McpSyncServerExchange exchange) {
    var declared = exchange.getClientCapabilities().elicitation();
    require(declared != null && declared.url() != null);
    Map<String, Object> params = Sdk.object(FIXED.path("visit"));
    params.put("elicitationId", UUID.randomUUID().toString());
    return convert(params, McpSchema.ElicitUrlRequest.class);
  }

  private void addAsking() {
    add(
        tool("test_sampling", "Asks the client for a sample", "prompt"),
        (exchange, request) -> {
          Object params =
              Map.of(
                  "messages",
                  List.of(Fixtures.fromUser((String) request.arguments().get("prompt"))),
                  "maxTokens",
                  100);
          return received(
              exchange.createMessage(convert(params, McpSchema.CreateMessageRequest.class)));
        });
    add(
        tool("test_elicitation", "Asks the user a question", "message"),
        (exchange, request) -> {
          Map<String, Object> params = Sdk.object(FIXED.at("/inputs/user_name/params"));
          params.put("message", request.arguments().get("message"));
          return showForm(exchange, params);
        });
    FIXED
        .path("forms")
        .forEachEntry(
            (name, form) ->
                add(
                    tool(name, "Shows the user a form"),
                    (exchange, request) -> showForm(exchange, form)));
    add(
        tool("test_input_required_result_list_roots", "Asks for the roots"),
        (exchange, request) -> {
          require(exchange.getClientCapabilities().roots() != null);
          return received(exchange.listRoots());
        });
    add(
        tool("test_elicitation_url", "Asks the user to visit a URL"),
        (exchange, request) -> {
          McpSchema.ElicitUrlRequest visit = newVisit(exchange);
          McpSchema.ElicitResult answer = exchange.createElicitation(visit);
          if (answer.action() == McpSchema.ElicitResult.Action.ACCEPT) {
            server.sendElicitationComplete(
                exchange.sessionId(),
                convert(
                    Map.of("elicitationId", visit.elicitationId()),
                    McpSchema.ElicitationCompleteNotification.class));
          }
          return received(answer);
        });
    add(
        tool("test_elicitation_url_required", "Fails until the user has visited a URL"),
        (exchange, request) -> {
          throw McpError.URL_ELICITATION_REQUIRED.apply(List.of(newVisit(exchange)));
        });
  }
}
