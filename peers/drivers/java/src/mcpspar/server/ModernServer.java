package mcpspar.server;

import static mcpspar.Sdk.convert;

import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.feature.McpChangeFeed;
import io.modelcontextprotocol.modern.server.feature.McpSyncPrompt;
import io.modelcontextprotocol.modern.server.feature.McpSyncPromptRepository;
import io.modelcontextprotocol.modern.server.feature.McpSyncResource;
import io.modelcontextprotocol.modern.server.feature.McpSyncResourceRepository;
import io.modelcontextprotocol.modern.server.feature.PromptsFeature;
import io.modelcontextprotocol.modern.server.feature.PromptsPage;
import io.modelcontextprotocol.modern.server.feature.ResourceTemplatesPage;
import io.modelcontextprotocol.modern.server.feature.ResourcesFeature;
import io.modelcontextprotocol.modern.server.feature.ResourcesPage;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.util.DefaultMcpUriTemplateManager;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import mcpspar.Sdk;

/**
 * The fixtures on the SDK's server of 2026-07-28, which leaves listing and finding to repositories.
 */
final class ModernServer {
  private ModernServer() {}

  static McpServer build() {
    McpChangeFeed changes = new McpChangeFeed();
    return McpServer.builder()
        .serverInfo(
            convert(
                Map.of("name", Sdk.NAME, "version", Sdk.version()), McpSchema.Implementation.class))
        .feature(ToolsFeature.ofAsync(new ModernTools(changes)))
        .feature(PromptsFeature.ofSync(new Prompts()))
        .feature(ResourcesFeature.ofSync(new Resources()))
        .subscriptions(changes)
        .build();
  }

  static <T> List<T> onePage(String cursor, Stream<T> all) {
    if (cursor != null) {
      throw McpException.invalidParams("No such cursor");
    }
    return all.toList();
  }

  /** Makes a result of its JSON, with what the SDK's builders would add. */
  static <T> T complete(Object json, Class<T> type) {
    Map<String, Object> result = Sdk.object(json);
    result.putAll(Map.of("resultType", "complete", "ttlMs", 0, "cacheScope", "private"));
    return convert(result, type);
  }

  private static final class Prompts implements McpSyncPromptRepository {
    private final Map<String, McpSyncPrompt> prompts = new TreeMap<>();

    Prompts() {
      Fixtures.prompts()
          .forEach(
              prompt ->
                  add(
                      prompt.listed(),
                      (context, request) ->
                          McpSyncResponse.result(
                              complete(
                                  Fixtures.render(
                                      prompt, request.arguments(), McpException::invalidParams),
                                  McpSchema.GetPromptResult.class))));
      Asking asking = Asking.once("user_context", Fixtures.FIXED.at("/inputs/user_context"));
      add(
          Fixtures.prompt("test_input_required_result_prompt", "Asks for input"),
          (context, request) -> {
            McpSchema.InputRequiredResult next =
                asking.next(context, request.inputResponses(), null);
            Object rendered =
                Map.of(
                    "messages",
                    List.of(Fixtures.fromUser("Received " + Sdk.show(request.inputResponses()))));
            return McpSyncResponse.result(
                next != null ? next : complete(rendered, McpSchema.GetPromptResult.class));
          });
    }

    private void add(Object listed, McpSyncPrompt.Handler handler) {
      McpSchema.Prompt prompt = convert(listed, McpSchema.Prompt.class);
      prompts.put(
          prompt.name(),
          McpSyncPrompt.of(prompt, handler)
              .withCompletionHandler(
                  (context, request) ->
                      complete(
                          Map.of("completion", Map.of("values", List.of("anything"))),
                          McpSchema.CompleteResult.class)));
    }

    @Override
    public PromptsPage list(McpRequestContext context, String cursor) {
      return PromptsPage.of(
          onePage(cursor, prompts.values().stream().map(McpSyncPrompt::definition)));
    }

    @Override
    public McpSyncPrompt find(McpRequestContext context, String name) {
      return prompts.get(name);
    }

    @Override
    public boolean supportsCompletion() {
      return true;
    }
  }

  private static final class Resources implements McpSyncResourceRepository {
    private final List<Fixtures.Fixture<String>> fixed = Fixtures.resources();
    private final List<Fixtures.Fixture<String>> templates = Fixtures.templates();

    @Override
    public ResourcesPage list(McpRequestContext context, String cursor) {
      return ResourcesPage.of(
          onePage(
              cursor,
              fixed.stream().map(each -> convert(each.listed(), McpSchema.Resource.class))));
    }

    @Override
    public ResourceTemplatesPage listTemplates(McpRequestContext context, String cursor) {
      return ResourceTemplatesPage.of(
          onePage(
              cursor,
              templates.stream()
                  .map(each -> convert(each.listed(), McpSchema.ResourceTemplate.class))));
    }

    @Override
    public McpSyncResource find(McpRequestContext context, String uri) {
      return Stream.concat(
              fixed.stream().filter(each -> each.listed().path("uri").asString().equals(uri)),
              templates.stream()
                  .filter(
                      each ->
                          new DefaultMcpUriTemplateManager(
                                  each.listed().path("uriTemplate").asString())
                              .matches(uri)))
          .findFirst()
          .map(
              found ->
                  McpSyncResource.of(
                      (reading, request) ->
                          McpSyncResponse.result(
                              complete(
                                  found.result().apply(uri), McpSchema.ReadResourceResult.class))))
          .orElse(null);
    }

    @Override
    public boolean supportsSubscribe() {
      return true;
    }
  }
}
