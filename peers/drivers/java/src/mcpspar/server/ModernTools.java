package mcpspar.server;

import static mcpspar.Sdk.convert;
import static mcpspar.server.Fixtures.FIXED;
import static mcpspar.server.Fixtures.saying;
import static mcpspar.server.Fixtures.tool;

import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.feature.McpAsyncTool;
import io.modelcontextprotocol.modern.server.feature.McpAsyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.McpChangeFeed;
import io.modelcontextprotocol.modern.server.feature.ServerChange;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import mcpspar.Sdk;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The fixture tools on the SDK's server of 2026-07-28. */
final class ModernTools implements McpAsyncToolRepository {
  private final Map<String, McpAsyncTool> tools = new TreeMap<>();

  ModernTools(McpChangeFeed changes) {
    Fixtures.tools().forEach(tool -> addPlain(tool.listed(), tool.result()));
    FIXED
        .path("mirrored")
        .forEachEntry(
            (name, schema) ->
                addPlain(
                    tool(name, "Has arguments that are mirrored in headers")
                        .set("inputSchema", schema),
                    given ->
                        saying(
                            given.containsKey("region")
                                ? "region=" + given.get("region")
                                : Sdk.show(given))));
    addStreaming();
    addTrigger(
        changes,
        tool("test_trigger_tool_change", "Announces a change"),
        given -> new ServerChange.ToolsListChanged());
    addTrigger(
        changes,
        tool("test_trigger_prompt_change", "Announces a change"),
        given -> new ServerChange.PromptsListChanged());
    addTrigger(
        changes,
        tool("test_trigger_resource_change", "Announces a change"),
        given -> new ServerChange.ResourcesListChanged());
    addTrigger(
        changes,
        tool("test_trigger_resource_update", "Announces an update of a resource", "uri"),
        given -> new ServerChange.ResourceUpdated((String) given.get("uri")));
    Asking.all()
        .forEach(
            (name, asking) ->
                add(
                    tool(name, "Asks for input"),
                    (context, request) -> {
                      McpSchema.InputRequiredResult next =
                          asking.next(context, request.inputResponses(), request.requestState());
                      return McpAsyncResponse.result(
                          next != null
                              ? next
                              : result(saying(Asking.repeat(request.inputResponses()))));
                    }));
  }

  @Override
  public Mono<ToolsPage> list(McpRequestContext context, String cursor) {
    return Mono.fromSupplier(
        () ->
            ToolsPage.of(
                ModernServer.onePage(
                    cursor, tools.values().stream().map(McpAsyncTool::definition))));
  }

  @Override
  public Mono<McpAsyncTool> find(McpRequestContext context, String name) {
    return Mono.justOrEmpty(tools.get(name));
  }

  private static McpSchema.CallToolOutcome result(Object json) {
    return ModernServer.complete(json, McpSchema.CallToolResult.class);
  }

  private void add(
      Object listed,
      BiFunction<
              McpRequestContext,
              McpSchema.CallToolRequest,
              McpAsyncResponse<McpSchema.CallToolOutcome>>
          run) {
    McpSchema.Tool tool = convert(listed, McpSchema.Tool.class);
    tools.put(
        tool.name(),
        McpAsyncTool.of(
            tool, (context, request) -> Mono.fromSupplier(() -> run.apply(context, request))));
  }

  private void addPlain(Object listed, Function<Map<String, Object>, Object> run) {
    add(
        listed,
        (context, request) ->
            McpAsyncResponse.result(
                result(run.apply(request.arguments() == null ? Map.of() : request.arguments()))));
  }

  private void addTrigger(
      McpChangeFeed changes, Object listed, Function<Map<String, Object>, ServerChange> change) {
    addPlain(
        listed,
        given -> {
          changes.broadcast(change.apply(given));
          return saying("Announced.");
        });
  }

  private void addStreaming() {
    add(
        tool("test_tool_with_progress", "Reports progress"),
        (context, request) ->
            McpAsyncResponse.streaming(
                notifier ->
                    Flux.fromIterable(List.of(0, 50, 100))
                        .concatMap(progress -> notifier.progress(progress, 100.0, null))
                        .then(Mono.just(result(saying("Done."))))));
    add(
        tool("test_slow_tool", "Runs until it is cancelled", "key"),
        (context, request) ->
            McpAsyncResponse.streaming(
                notifier -> {
                  Object key = request.arguments().get("key");
                  Fixtures.RUNS.put(key, "running");
                  // A servlet learns that its connection was closed only when it writes.
                  return Flux.interval(Duration.ZERO, Duration.ofMillis(300))
                      .take(100)
                      .concatMap(tick -> notifier.progress(tick, 100.0, null))
                      .doOnComplete(() -> Fixtures.RUNS.put(key, "finished"))
                      .doOnCancel(() -> Fixtures.RUNS.replace(key, "running", "stopped"))
                      .then(Mono.just(result(saying("Done."))));
                }));
  }
}
