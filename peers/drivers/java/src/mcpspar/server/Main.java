package mcpspar.server;

import io.modelcontextprotocol.modern.McpSchema;
import mcpspar.Sdk;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The fixture server of the Java SDK. That has one server for each era, and each message goes to
 * one of them.
 */
public final class Main {
  private Main() {}

  /** Takes --stdio, or --port and a number. */
  public static void main(String[] arguments) throws Exception {
    String line = String.join(" ", arguments);
    if (line.equals("--stdio")) {
      Stdio.serve();
    } else if (line.matches("--port \\d{1,5}") && Integer.parseInt(arguments[1]) <= 65535) {
      Http.serve(Integer.parseInt(arguments[1]));
    } else {
      System.err.println("usage: server --stdio | --port N");
      System.exit(2);
    }
  }

  /** What is wrong with a message is for the SDK to say. */
  static JsonNode peek(byte[] message) {
    try {
      return Sdk.JSON.readTree(message);
    } catch (JacksonException malformed) {
      return Sdk.JSON.missingNode();
    }
  }

  static boolean isHandshake(JsonNode message) {
    return "initialize".equals(message.path("method").stringValue(null));
  }

  static boolean hasEnvelope(JsonNode message) {
    return message.path("params").path("_meta").has(McpSchema.MetaKeys.PROTOCOL_VERSION);
  }
}
