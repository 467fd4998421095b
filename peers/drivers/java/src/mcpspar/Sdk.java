package mcpspar;

import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Properties;
import tools.jackson.databind.json.JsonMapper;

/** What the driver and the fixture server both use. */
public final class Sdk {
  public static final String NAME = "io.modelcontextprotocol.sdk:mcp";
  public static final String MODERN = "2026-07-28";
  public static final McpJsonMapper MAPPER = McpJsonDefaults.getMapper();
  public static final JsonMapper JSON = JsonMapper.shared();

  private Sdk() {}

  /** The version that is on the class path. */
  public static String version() {
    Properties built = new Properties();
    try (InputStream file =
        Sdk.class.getResourceAsStream(
            "/META-INF/maven/io.modelcontextprotocol.sdk/mcp/pom.properties")) {
      built.load(file);
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    }
    return built.getProperty("version");
  }

  /** Makes an SDK's type of any value that has the same JSON. */
  public static <T> T convert(Object value, Class<T> type) {
    return MAPPER.convertValue(value, type);
  }

  /** Gives a value as a JSON object. */
  public static Map<String, Object> object(Object value) {
    return MAPPER.convertValue(value, new TypeRef<Map<String, Object>>() {});
  }

  /** Gives a value as JSON text. */
  public static String show(Object value) {
    return JSON.writeValueAsString(value);
  }
}
