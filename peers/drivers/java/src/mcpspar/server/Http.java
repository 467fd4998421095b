package mcpspar.server;

import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.transport.HttpServletSseServerTransportProvider;
import io.modelcontextprotocol.server.transport.HttpServletStreamableServerTransportProvider;
import jakarta.servlet.ReadListener;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import mcpspar.Sdk;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.ExpandWar;
import org.apache.catalina.startup.Tomcat;
import tools.jackson.databind.JsonNode;

/** The SDK's servlets in Tomcat. This one hands each request to that of its era. */
final class Http extends HttpServlet {
  private static final long serialVersionUID = 1;

  private final transient HttpServletMcpTransport modern =
      HttpServletMcpTransport.builder(ModernServer.build()).build();
  private final transient HttpServletStreamableServerTransportProvider legacy =
      HttpServletStreamableServerTransportProvider.builder().build();

  @SuppressWarnings("deprecation") // HTTP+SSE is judged too.
  static void serve(int port) throws IOException, LifecycleException {
    Logger.getLogger("").setLevel(Level.WARNING);
    // The legacy server cannot cancel, so slow runs would take all the threads that it has by
    // default.
    System.setProperty("reactor.schedulers.defaultBoundedElasticSize", "500");
    Path scratch = Files.createTempDirectory("mcpspar-tomcat");
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(scratch.toString());
    tomcat.setPort(port);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.getConnector().setThrowOnFailure(true);
    Context context = tomcat.addContext("", null);

    Http endpoint = new Http();
    LegacyServer.start(McpServer.sync(endpoint.legacy));
    mount(context, endpoint, "/mcp");
    var older = HttpServletSseServerTransportProvider.builder().messageEndpoint("/message").build();
    LegacyServer.start(McpServer.sync(older));
    mount(context, older, "/sse", "/message");

    tomcat.start();
    // Nothing is ever written there, and the process is usually killed.
    ExpandWar.delete(scratch.toFile());
    tomcat.getServer().await();
  }

  private static void mount(Context context, Servlet servlet, String... paths) {
    Tomcat.addServlet(context, paths[0], servlet).setAsyncSupported(true);
    for (String path : paths) {
      context.addServletMapping(path, paths[0]);
    }
  }

  /**
   * Goes by the header or the body, so that a request which has only one meets the SDK's modern
   * checks.
   */
  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws ServletException, IOException {
    byte[] body = request.getInputStream().readAllBytes();
    JsonNode message = Main.peek(body);
    String version = request.getHeader("MCP-Protocol-Version");
    boolean hasModernHeader =
        version != null
            && version.compareTo(Sdk.MODERN) >= 0
            && request.getHeader("Mcp-Session-Id") == null;
    boolean isModern = !Main.isHandshake(message) && (Main.hasEnvelope(message) || hasModernHeader);
    (isModern ? modern : legacy)
        .service(
            new HttpServletRequestWrapper(request) {
              private final ServletInputStream again = new Body(body);

              @Override
              public ServletInputStream getInputStream() {
                return again;
              }
            },
            response);
  }

  /** A body that is read a second time. */
  private static final class Body extends ServletInputStream {
    private final ByteArrayInputStream bytes;

    Body(byte[] body) {
      bytes = new ByteArrayInputStream(body);
    }

    @Override
    public int read() {
      return bytes.read();
    }

    @Override
    public boolean isFinished() {
      return bytes.available() == 0;
    }

    @Override
    public boolean isReady() {
      return true;
    }

    @Override
    public void setReadListener(ReadListener listener) {
      throw new UnsupportedOperationException("The SDK's servlets block to read");
    }
  }
}
