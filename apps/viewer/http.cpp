#include "http.h"

#include <httplib.h>

#include <random>

#include "page_files.h"
#include "partita/error.h"

namespace partita::viewer {
namespace {

constexpr std::size_t kLargestBody = 64 << 10;
constexpr std::size_t kLargestRequest = kLargestBody + (32 << 10);
// On Windows, SO_REUSEADDR takes a port even from a program that is listening on it.
#ifdef _WIN32
constexpr int kOwnPort = SO_EXCLUSIVEADDRUSE;
#else
constexpr int kOwnPort = SO_REUSEADDR;
#endif

/// httplib would read a line, or a list of headers, of any length.
class RationedStream final : public httplib::Stream {
 public:
  explicit RationedStream(httplib::Stream& stream) : stream_(stream) {}

  ssize_t read(char* bytes, std::size_t size) override {
    if (left_ == 0) return -1;
    const ssize_t count = stream_.read(bytes, std::min(size, left_));
    if (count > 0) left_ -= static_cast<std::size_t>(count);
    return count;
  }

  ssize_t write(const char* bytes, std::size_t size) override { return stream_.write(bytes, size); }
  [[nodiscard]] bool is_readable() const override { return stream_.is_readable(); }
  [[nodiscard]] bool is_writable() const override { return stream_.is_writable(); }
  void get_remote_ip_and_port(std::string& ip, int& port) const override { stream_.get_remote_ip_and_port(ip, port); }
  void get_local_ip_and_port(std::string& ip, int& port) const override { stream_.get_local_ip_and_port(ip, port); }
  [[nodiscard]] socket_t socket() const override { return stream_.socket(); }

 private:
  httplib::Stream& stream_;
  std::size_t left_ = kLargestRequest;
};

/// One request a connection, so the unread body of a refused request is never taken for another.
class RationingServer final : public httplib::Server {
  bool process_and_close_socket(socket_t socket) override {
    const auto simplify = [](httplib::Request& request) {
      // Over loopback, compressing takes far longer than sending.
      request.headers.erase("Accept-Encoding");
      request.ranges.clear();
    };
    const auto answer_once = [&](httplib::Stream& stream) {
      RationedStream rationed(stream);
      bool is_closed = false;
      return process_request(rationed, true, is_closed, simplify);
    };
    const bool is_answered = httplib::detail::process_client_socket(socket, 5, 0, 60, 0, answer_once);
    httplib::detail::close_socket(socket);
    return is_answered;
  }
};

/// 128 bits.
std::string random_token() {
  std::random_device device;
  std::string token;
  while (token.size() < 32) token += "0123456789abcdef"[device() % 16];
  return token;
}

/// Its time does not tell how much of a guess was right.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= static_cast<unsigned char>(text[i] ^ secret[i]);
  return difference == 0;
}

void reply_in_words(httplib::Response& response, int status, const std::string& words) {
  response.status = status;
  response.set_content(words, "text/plain; charset=utf-8");
}

/// A page from elsewhere gives itself away by its Origin or, if it has pointed its own name here, by its Host.
bool is_refused(const httplib::Request& request, httplib::Response& response, int port, const std::string& root) {
  const std::string host = request.get_header_value("Host");
  const std::string suffix = port == 80 ? "" : ":" + std::to_string(port);
  const bool is_foreign = request.get_header_value_count("Host") != 1 ||
                          (host != "127.0.0.1" + suffix && host != "localhost" + suffix) ||
                          (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host);
  if (is_foreign || !starts_with_secret(request.path, root)) {
    reply_in_words(response, 403, "Open the whole address that `partita view` printed.\n");
  } else if (request.has_header("Content-Encoding") || request.has_header("Transfer-Encoding")) {
    reply_in_words(response, 415, "A request must be neither compressed nor chunked.\n");
  } else {
    return false;
  }
  return true;
}

}  // namespace

void serve(int port, const Answer& answer, const std::function<void(const std::string& address)>& on_listening) {
  const std::string root = "/" + random_token() + "/";
  RationingServer server;
  // Browsers open connections that they then leave idle, and each holds a thread.
  server.new_task_queue = [] { return new httplib::ThreadPool(32); };
  server.set_payload_max_length(kLargestBody);
  server.set_tcp_nodelay(true);
  // By default httplib would share a port that another program listens on.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, kOwnPort, reinterpret_cast<const char*>(&yes), sizeof yes);
  });
  server.set_default_headers({{"Content-Security-Policy",
                               "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
                               "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"Referrer-Policy", "same-origin"},
                              {"Cache-Control", "no-store"}});
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    using Verdict = httplib::Server::HandlerResponse;
    return is_refused(request, response, port, root) ? Verdict::Handled : Verdict::Unhandled;
  });
  const auto serve_embedded = [&](const char* name, std::string_view bytes, const char* type) {
    server.Get(root + name, [=](const httplib::Request& /*request*/, httplib::Response& response) {
      response.set_content(bytes.data(), bytes.size(), type);
    });
  };
  serve_embedded("", kPageHtml, "text/html; charset=utf-8");
  serve_embedded("viewer\\.js", kPageScript, "text/javascript; charset=utf-8");
  serve_embedded("viewer\\.css", kPageStyle, "text/css; charset=utf-8");
  server.Post(root + "api/([a-z]{1,16})", [&](const httplib::Request& request, httplib::Response& response) {
    try {
      response.body = answer(request.matches[1], request.body);
      response.set_header("Content-Type", "application/octet-stream");
    } catch (const std::exception& error) {
      reply_in_words(response, 400, error.what());
    }
  });

  const std::string wanted = port == 0 ? "a port" : "port " + std::to_string(port);
  if (port == 0) {
    port = server.bind_to_any_port("127.0.0.1");
  } else if (!server.bind_to_port("127.0.0.1", port)) {
    port = -1;
  }
  if (port < 0) throw Error("cannot listen on " + wanted + " of 127.0.0.1; it may be in use, so try another --port");
  on_listening("http://127.0.0.1:" + std::to_string(port) + root);
  if (!server.listen_after_bind()) throw Error("the viewer's socket has failed");
}

}  // namespace partita::viewer
