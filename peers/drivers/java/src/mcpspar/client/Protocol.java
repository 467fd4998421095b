package mcpspar.client;

import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.spec.McpError;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import mcpspar.Sdk;
import reactor.core.publisher.Mono;

/** The driver protocol's output. */
final class Protocol {
  private static final PrintStream OUTPUT =
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);

  /** The SDK cannot do what the command asks. */
  private static final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unsupported(String what) {
      super(what);
    }
  }

  private Protocol() {}

  static void say(Map<String, ?> message) {
    OUTPUT.println(Sdk.show(message));
  }

  static <T> Mono<T> unsupported(String what) {
    return Mono.error(new Unsupported(what));
  }

  /** Says what the application would learn of a failure. */
  static void fail(long id, Throwable error) {
    if (error instanceof Unsupported) {
      say(Map.of("id", id, "unsupported", error.getMessage()));
    } else if (error instanceof McpException refusal) {
      say(Map.of("id", id, "error", refusal.error()));
    } else if (error instanceof McpError refusal) {
      say(Map.of("id", id, "error", refusal.getJsonRpcError()));
    } else {
      say(Map.of("id", id, "error", Map.of("message", McpError.aggregateExceptionMessages(error))));
    }
  }
}
