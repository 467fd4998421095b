package mcpspar.server;

import io.modelcontextprotocol.json.McpJsonDefaults;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import mcpspar.Sdk;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The fixtures that are the same in both eras, as JSON: the SDK has types of its own for each. */
final class Fixtures {
  static final JsonNode FIXED = Sdk.JSON.readTree(Path.of(System.getenv("MCPSPAR_FIXTURE_DATA")));

  /** The state of each slow run, whichever session or request began it. */
  static final Map<Object, String> RUNS = new ConcurrentHashMap<>();

  /**
   * A tool, a prompt or a resource: how it is listed, and what it gives for its arguments or its
   * URI.
   */
  record Fixture<T>(ObjectNode listed, Function<T, Object> result) {}

  private Fixtures() {}

  /**
   * Lists a tool, whose parameters are all required. Each is a name, and a type after a colon
   * unless it is string.
   */
  static ObjectNode tool(String name, String description, String... parameters) {
    return named(name, description).set("inputSchema", schema(parameters));
  }

  private static ObjectNode named(String name, String description) {
    return Sdk.JSON.createObjectNode().put("name", name).put("description", description);
  }

  private static ObjectNode schema(String... parameters) {
    ObjectNode schema = Sdk.JSON.createObjectNode().put("type", "object");
    for (String parameter : parameters) {
      String[] parts = (parameter + ":string").split(":");
      schema.withObjectProperty("properties").putObject(parts[0]).put("type", parts[1]);
      schema.withArrayProperty("required").add(parts[0]);
    }
    return schema;
  }

  static Map<String, Object> saying(String words) {
    return Map.of("content", List.of(text(words)));
  }

  private static Map<String, Object> text(String words) {
    return Map.of("type", "text", "text", words);
  }

  static Map<String, Object> fromUser(String words) {
    return Map.of("role", "user", "content", text(words));
  }

  private static Object fail(Object unused) {
    throw new IllegalStateException("This fixture always fails");
  }

  static List<Fixture<Map<String, Object>>> tools() {
    List<Fixture<Map<String, Object>>> tools = new ArrayList<>();
    FIXED
        .path("tools")
        .forEachEntry(
            (name, fixed) ->
                tools.add(
                    new Fixture<>(
                        tool(name, fixed.path("description").asString()),
                        given -> fixed.path("result"))));
    // The SDK lists everything on one page.
    for (String name : List.of("test_first_page", "test_last_page")) {
      tools.add(new Fixture<>(tool(name, "Marks an end of the listing"), given -> saying(name)));
    }
    Map<String, Object> link =
        Map.of("type", "resource_link", "uri", "test://static-text", "name", "static-text");
    tools.add(
        new Fixture<>(
            tool("test_resource_link", "Returns a link"),
            given -> Map.of("content", List.of(link))));
    ObjectNode adding = tool("test_structured_content", "Adds two numbers", "a:number", "b:number");
    tools.add(new Fixture<>(adding.set("outputSchema", schema("sum:number")), Fixtures::add));
    ObjectNode rich = tool("json_schema_2020_12_tool", "Has a schema with the keywords of 2020-12");
    tools.add(
        new Fixture<>(
            rich.set("inputSchema", FIXED.path("richSchema")), given -> saying(Sdk.show(given))));
    tools.add(
        new Fixture<>(
            tool(
                "test_schema_validation",
                "Validates a value as the SDK does a tool's arguments",
                "schema:object",
                "value:object"),
            Fixtures::validate));
    tools.add(
        new Fixture<>(
            tool("test_slow_tool_state", "Tells how a run of test_slow_tool is doing", "key"),
            given -> saying(RUNS.getOrDefault(given.get("key"), "unknown"))));
    return tools;
  }

  private static Object add(Map<String, Object> terms) {
    Object sum =
        Map.of(
            "sum",
            ((Number) terms.get("a")).doubleValue() + ((Number) terms.get("b")).doubleValue());
    return Map.of("content", List.of(text(Sdk.show(sum))), "structuredContent", sum);
  }

  private static Object validate(Map<String, Object> trial) {
    var verdict =
        McpJsonDefaults.getSchemaValidator()
            .validate(Sdk.object(trial.get("schema")), trial.get("value"));
    return Map.of(
        "content",
        List.of(text(verdict.valid() ? "Valid." : verdict.errorMessage())),
        "isError",
        !verdict.valid());
  }

  /**
   * The SDK hands on whatever is in a form. Gives the refusal's message if that does not fit what
   * was asked for.
   */
  static Optional<String> misfit(JsonNode form, Map<String, Object> content) {
    if (content == null || !form.has("requestedSchema")) {
      return Optional.empty();
    }
    var verdict =
        McpJsonDefaults.getSchemaValidator()
            .validate(Sdk.object(form.path("requestedSchema")), content);
    return Optional.ofNullable(verdict.errorMessage());
  }

  static ObjectNode prompt(String name, String description, String... arguments) {
    return named(name, description)
        .putPOJO(
            "arguments",
            Arrays.stream(arguments)
                .map(argument -> Map.of("name", argument, "required", true))
                .toList());
  }

  static List<Fixture<Map<String, ?>>> prompts() {
    List<Fixture<Map<String, ?>>> prompts = new ArrayList<>();
    FIXED
        .path("prompts")
        .forEachEntry(
            (name, fixed) ->
                prompts.add(
                    new Fixture<>(
                        prompt(name, fixed.path("description").asString()), given -> fixed)));
    prompts.add(
        new Fixture<>(
            prompt("test_prompt_with_arguments", "Repeats its arguments", "arg1", "arg2"),
            given ->
                Map.of(
                    "messages",
                    List.of(
                        fromUser("arg1=" + given.get("arg1") + ", arg2=" + given.get("arg2"))))));
    prompts.add(
        new Fixture<>(
            prompt("test_prompt_with_embedded_resource", "Embeds a resource", "resourceUri"),
            given -> {
              Object resource =
                  Map.of(
                      "uri",
                      given.get("resourceUri"),
                      "mimeType",
                      "text/plain",
                      "text",
                      "An embedded note.");
              Object embedded =
                  Map.of(
                      "role", "user", "content", Map.of("type", "resource", "resource", resource));
              return Map.of("messages", List.of(embedded, fromUser("Read the resource above.")));
            }));
    prompts.add(new Fixture<>(prompt("test_unrenderable_prompt", "Always fails"), Fixtures::fail));
    return prompts;
  }

  /**
   * Renders a prompt. The SDK leaves a required argument to the handler, which refuses in its era's
   * way.
   */
  static Object render(
      Fixture<Map<String, ?>> prompt,
      Map<String, ?> given,
      Function<String, RuntimeException> refusal) {
    Map<String, ?> arguments = given == null ? Map.of() : given;
    String missing =
        Sdk.JSON
            .valueToTree(prompt.listed())
            .path("arguments")
            .valueStream()
            .map(argument -> argument.path("name").asString())
            .filter(name -> !(arguments.get(name) instanceof String))
            .collect(Collectors.joining(", "));
    if (!missing.isEmpty()) {
      throw refusal.apply("These arguments have to be strings: " + missing);
    }
    return prompt.result().apply(arguments);
  }

  private static Object contents(String uri, JsonNode content) {
    return Map.of("contents", List.of(((ObjectNode) content.deepCopy()).put("uri", uri)));
  }

  static List<Fixture<String>> resources() {
    List<Fixture<String>> resources = new ArrayList<>();
    FIXED
        .path("resources")
        .forEachEntry(
            (name, fixed) -> {
              ObjectNode listed = named(name, "A fixed resource").put("uri", "test://" + name);
              resources.add(
                  new Fixture<>(
                      listed.set("mimeType", fixed.path("mimeType")), uri -> contents(uri, fixed)));
            });
    return resources;
  }

  static List<Fixture<String>> templates() {
    return List.of(
        new Fixture<>(
            named("template", "Repeats its id").put("uriTemplate", "test://template/{id}/data"),
            uri -> {
              String id =
                  URLDecoder.decode(uri.split("/")[3].replace("+", "%2B"), StandardCharsets.UTF_8);
              return contents(
                  uri,
                  Sdk.JSON
                      .createObjectNode()
                      .put("mimeType", "application/json")
                      .put("text", Sdk.show(Map.of("id", id))));
            }),
        new Fixture<>(
            named("unreadable", "Always fails").put("uriTemplate", "test://unreadable/{id}"),
            Fixtures::fail));
  }
}
