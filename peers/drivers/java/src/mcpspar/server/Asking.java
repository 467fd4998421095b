package mcpspar.server;

import static mcpspar.server.Fixtures.FIXED;

import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.InputResponses;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import mcpspar.Sdk;
import tools.jackson.databind.JsonNode;

/**
 * A fixture that asks for the inputs of each round in turn. The SDK seals its state, and ties that
 * to the request.
 */
record Asking(
    List<Map<String, JsonNode>> rounds,
    boolean hasState,
    boolean isSingleUse,
    boolean isOnlyDeclared) {
  private static final Set<String> SPENT = ConcurrentHashMap.newKeySet();
  private static final Map<String, Class<?>> ANSWERS =
      Map.of(
          "elicitation/create",
          McpSchema.ElicitResult.class,
          "sampling/createMessage",
          McpSchema.CreateMessageResult.class,
          "roots/list",
          McpSchema.ListRootsResult.class);

  static Asking once(String key, JsonNode input) {
    return new Asking(List.of(Map.of(key, input)), false, false, false);
  }

  /** The tools, by name. */
  static Map<String, Asking> all() {
    Map<String, Asking> all = new HashMap<>();
    FIXED
        .path("asking")
        .forEachEntry(
            (name, fixed) -> {
              List<Map<String, JsonNode>> rounds = new ArrayList<>();
              for (JsonNode keys : fixed.path("rounds")) {
                Map<String, JsonNode> inputs = new TreeMap<>();
                keys.forEach(
                    key -> inputs.put(key.asString(), FIXED.path("inputs").path(key.asString())));
                rounds.add(inputs);
              }
              all.put(
                  name,
                  new Asking(
                      rounds,
                      fixed.has("hasState"),
                      fixed.has("singleUse"),
                      fixed.has("onlyDeclared")));
            });
    JsonNode visit =
        Sdk.JSON
            .createObjectNode()
            .put("method", "elicitation/create")
            .set("params", FIXED.path("visit"));
    all.put("test_elicitation_url", once("visit", visit));
    return all;
  }

  /** The final text, which repeats the answers. */
  static String repeat(Map<String, Object> responses) {
    JsonNode answers = Sdk.JSON.valueToTree(responses);
    return "Hello, "
        + answers.at("/user_name/content/name").asString("stranger")
        + "! state-ok "
        + answers;
  }

  /** Gives what to ask for next, or null once all is answered. */
  McpSchema.InputRequiredResult next(
      McpRequestContext context, Map<String, Object> responses, String state) {
    if (isSingleUse && state != null && !SPENT.add(state)) {
      throw McpException.invalidParams("The requestState has been used");
    }
    int round = hasState && state != null ? Integer.parseInt(state.split(" ")[0]) : 0;
    boolean isAnswered = true;
    for (var asked : inputs(context, round).entrySet()) {
      Object answer =
          InputResponses.get(
              responses, asked.getKey(), ANSWERS.get(asked.getValue().method()), Sdk.MAPPER);
      if (answer instanceof McpSchema.ElicitResult form) {
        Fixtures.misfit(rounds.get(round).get(asked.getKey()).path("params"), form.content())
            .ifPresent(
                why -> {
                  throw McpException.invalidParams(why);
                });
      }
      isAnswered &= answer != null;
    }
    if (isAnswered && (!hasState || state != null)) {
      round++;
    }
    if (round == rounds.size()) {
      return null;
    }
    return new McpSchema.InputRequiredResult(
        inputs(context, round),
        hasState ? round + " " + UUID.randomUUID() : null,
        "input_required",
        null);
  }

  private Map<String, McpSchema.InputRequest> inputs(McpRequestContext context, int round) {
    Map<String, McpSchema.InputRequest> inputs = new TreeMap<>();
    Map<String, Object> missing = new HashMap<>();
    rounds
        .get(round)
        .forEach(
            (key, input) -> {
              Map<String, Object> lacking = lacking(context.clientCapabilities(), input);
              missing.putAll(lacking);
              if (lacking.isEmpty()) {
                inputs.put(key, Sdk.convert(input, McpSchema.InputRequest.class));
              }
            });
    if (!isOnlyDeclared && !missing.isEmpty()) {
      throw McpException.missingClientCapability(
          Sdk.convert(missing, McpSchema.ClientCapabilities.class));
    }
    return inputs;
  }

  private static Map<String, Object> lacking(
      McpSchema.ClientCapabilities declared, JsonNode input) {
    String kind = input.path("method").asString().split("/")[0];
    boolean isVisit = input.path("params").has("url");
    boolean isDeclared =
        switch (kind) {
          case "roots" -> declared.supportsRoots();
          case "sampling" -> declared.supportsSampling();
          default ->
              isVisit ? declared.supportsElicitationUrl() : declared.supportsElicitationForm();
        };
    return isDeclared ? Map.of() : Map.of(kind, isVisit ? Map.of("url", Map.of()) : Map.of());
  }
}
