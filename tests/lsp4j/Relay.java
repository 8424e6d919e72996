import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.lsp4j.jsonrpc.json.JsonRpcMethod;
import org.eclipse.lsp4j.jsonrpc.json.MessageJsonHandler;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.jsonrpc.messages.RequestMessage;
import org.eclipse.lsp4j.jsonrpc.services.ServiceEndpoints;
import org.eclipse.lsp4j.jsonrpc.validation.ReflectiveMessageValidator;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;

/**
 * Stands between a test and the server, whose command is its arguments. LSP4J decodes, validates and encodes each
 * message on its way, in both directions. If it cannot, or loses a field, this says so and ends with status 1.
 */
public class Relay {
  private static final Map<String, JsonRpcMethod> METHODS = new HashMap<>();

  public static void main(String[] command) throws IOException {
    METHODS.putAll(ServiceEndpoints.getSupportedMethods(LanguageServer.class));
    METHODS.putAll(ServiceEndpoints.getSupportedMethods(LanguageClient.class));
    Process server = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    // The method of each request, by its id. LSP4J needs that to know the type of the answer.
    Map<String, String> askedOfServer = new ConcurrentHashMap<>();
    Map<String, String> askedOfClient = new ConcurrentHashMap<>();
    new Thread(() -> relay(System.in, server.getOutputStream(), askedOfServer, askedOfClient)).start();
    relay(server.getInputStream(), System.out, askedOfClient, askedOfServer);
  }

  private static void relay(InputStream from, OutputStream to, Map<String, String> asked, Map<String, String> answered) {
    MessageJsonHandler lsp4j = new MessageJsonHandler(METHODS);
    lsp4j.setMethodProvider(answered::get);
    InputStream input = new BufferedInputStream(from);
    String text = null;
    try {
      while ((text = readBody(input)) != null) {
        Message message = lsp4j.parseMessage(text);
        new ReflectiveMessageValidator().consume(message);
        if (message instanceof RequestMessage request) {
          asked.put(request.getId(), request.getMethod());
        }
        String encoded = lsp4j.serialize(message);
        requireKept("", JsonParser.parseString(text), JsonParser.parseString(encoded));
        byte[] body = encoded.getBytes(UTF_8);
        to.write(("Content-Length: " + body.length + "\r\n\r\n").getBytes(UTF_8));
        to.write(body);
        to.flush();
      }
    } catch (IOException | RuntimeException fault) {
      System.err.println("LSP4J: " + fault + "\nin " + text);
      System.exit(1);
    }
    System.exit(0);
  }

  /** Null at the end of the stream. */
  private static String readBody(InputStream input) throws IOException {
    StringBuilder header = new StringBuilder();
    while (header.indexOf("\r\n\r\n") < 0) {
      int next = input.read();
      if (next < 0) {
        return null;
      }
      header.append((char) next);
    }
    int length = Integer.parseInt(header.toString().replaceAll("(?s).*Content-Length: (\\d+).*", "$1"));
    return new String(input.readNBytes(length), UTF_8);
  }

  /** LSP4J passes over a field that it does not know, and makes null of a constant that it does not know. */
  private static void requireKept(String path, JsonElement sent, JsonElement kept) {
    if (sent.isJsonNull() || sent.equals(kept)) {
      return;
    }
    if (sent.isJsonObject() && kept != null && kept.isJsonObject()) {
      for (Map.Entry<String, JsonElement> field : sent.getAsJsonObject().entrySet()) {
        requireKept(path + "/" + field.getKey(), field.getValue(), kept.getAsJsonObject().get(field.getKey()));
      }
    } else if (sent.isJsonArray() && kept != null && kept.isJsonArray()) {
      for (int index = 0; index < sent.getAsJsonArray().size(); index++) {
        requireKept(path + "/" + index, sent.getAsJsonArray().get(index), kept.getAsJsonArray().get(index));
      }
    } else if (sent.isJsonObject() && kept != null && kept.isJsonArray() && kept.getAsJsonArray().size() == 1) {
      // Where the protocol allows one location or a list, LSP4J always makes a list.
      requireKept(path, sent, kept.getAsJsonArray().get(0));
    } else {
      throw new IllegalStateException(path + " was " + sent + " and has become " + kept);
    }
  }
}
