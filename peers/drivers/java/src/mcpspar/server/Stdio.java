package mcpspar.server;

import io.modelcontextprotocol.modern.server.transport.StdioMcpTransport;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.function.BiConsumer;
import mcpspar.Sdk;
import tools.jackson.databind.JsonNode;

/** One of the SDK's servers, which starts with the first line that is for it. */
final class Stdio {
  private final BiConsumer<InputStream, OutputStream> start;
  private OutputStream input;

  private Stdio(BiConsumer<InputStream, OutputStream> start) {
    this.start = start;
  }

  /** Hands each line to the server of its era. The process ends when the SDK lets it. */
  static void serve() throws IOException {
    Stdio legacy =
        new Stdio(
            (in, out) ->
                LegacyServer.start(
                    McpServer.sync(new StdioServerTransportProvider(Sdk.MAPPER, in, out))));
    Stdio modern =
        new Stdio(
            (in, out) ->
                new Thread(
                        new StdioMcpTransport(ModernServer.build(), Sdk.MAPPER, in, out).start()
                            ::block)
                    .start());
    for (byte[] line = readLine(); line.length > 0; line = readLine()) {
      JsonNode message = Main.peek(line);
      boolean isLegacy =
          Main.isHandshake(message) || legacy.input != null && !Main.hasEnvelope(message);
      (isLegacy ? legacy : modern).write(line);
    }
    legacy.close();
    modern.close();
  }

  private static byte[] readLine() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = 0; next != '\n' && (next = System.in.read()) >= 0; ) {
      line.write(next);
    }
    return line.toByteArray();
  }

  private void write(byte[] line) throws IOException {
    if (input == null) {
      Pipe pipe = Pipe.open();
      input = Channels.newOutputStream(pipe.sink());
      start.accept(Channels.newInputStream(pipe.source()), new WholeMessages());
    }
    input.write(line);
  }

  private void close() throws IOException {
    if (input != null) {
      input.close();
    }
  }

  /** Keeps the messages of the two servers apart. Each flushes after a message. */
  private static final class WholeMessages extends ByteArrayOutputStream {
    @Override
    public synchronized void flush() {
      System.out.write(buf, 0, count);
      System.out.flush();
      reset();
    }
  }
}
