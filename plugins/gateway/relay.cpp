#include "relay.hpp"

#include "completion.hpp"
#include "host/base/text.hpp"
#include "host/http/client/client.hpp"
#include "host/http/sse.hpp"
#include "host/model/models.hpp"
#include "message.hpp"

namespace foregone::gateway {
namespace {

using Stage = ReplyAssembly::Stage;
constexpr std::size_t kMostWholeBytes = std::size_t{64} << 20U;
constexpr Duration kUsageWait = std::chrono::seconds(1);
constexpr int kBadGateway = 502, kGatewayTimeout = 504;

ServerReply head_of(const http::ClientResponse& response, const Endpoint& endpoint) {
  ServerReply reply{.status = response.status()};
  for (const auto& [name, value] : response.headers()) {
    if (name == "content-type") reply.type = value;
    if (name.starts_with("retry-after") || name.starts_with("x-ratelimit-") || name == "x-request-id" ||
        name == "x-should-retry") {
      reply.headers.emplace_back(name, endpoint.without_secrets(value));
    }
  }
  // Whatever the provider says must not become a page of this origin.
  if (!reply.type.starts_with("application/json")) reply.type = "text/plain";
  return reply;
}

bool reports_error(std::string_view data) {
  return data.contains(R"("error")") && (!is_json_object(data) || !Fields(data).raw("error").empty());
}

/// One streamed reply, from the provider's bytes to the client's.
class StreamRelay {
 public:
  StreamRelay(const Endpoint& endpoint, const Disguise& disguise)
      : endpoint_(endpoint), disguise_(disguise) {}

  Task<> run(http::ClientResponse& response, ServerReply head, Exchange& exchange,
             const std::function<void()>& on_answer) {
    head.type = http::kEventStream;

    head.body = take(co_await read(response));
    opened = true;
    co_await exchange.open_stream(std::move(head));
    on_answer();
    while (!ended_) {
      const auto out = take(co_await read(response));
      co_await exchange.write(out);
    }
    if (done_) response.expect_end();
  }

  ReplyFilter filter;
  bool opened = false;

 private:
  Task<std::string> read(http::ClientResponse& response) const {
    if (filter.stage() == Stage::streaming) co_return co_await response.read();
    try {
      co_return co_await response.read(kUsageWait);
    } catch (const http::ClientError&) {
      co_return "";
    }
  }

  std::string take(std::string_view bytes) {
    auto events = parser_.feed(bytes);
    if (auto last = bytes.empty() ? parser_.finish() : std::nullopt) events.push_back(std::move(*last));
    std::string out;
    try {
      for (const auto& event : events) out += take_event(event);
      if (bytes.empty() && !ended_) out += end();
    } catch (const ProviderError& error) {
      ended_ = true;
      out += http::sse_event(error_reply(kBadGateway, endpoint_.without_secrets(error.what())).body);
    }
    // While calls are held back, a comment tells the client that the reply is alive.
    return out.empty() ? http::kSseComment : out;
  }

  std::string take_event(const http::SseEvent& event) {
    if (ended_) return "";
    // Some servers leave out the blank line between events.
    if (event.data.contains('\n') && !check_json(event.data)) {
      std::string out;
      for (const auto line : lines_of(event.data)) out += take_event({event.name, std::string(line)});
      return out;
    }
    if (event.name == "error" || reports_error(event.data)) {
      ended_ = true;
      return http::sse_event(endpoint_.without_secrets(event.data));
    }
    done_ = trim(event.data) == kDone;
    auto out = disguise_ ? filter.take(event.data) : http::sse_event(event.data);
    return done_ ? out + end() : out;
  }

  std::string end() {
    ended_ = true;
    return disguise_ ? filter.finish(disguise_) + http::sse_event(kDone) : "";
  }

  const Endpoint& endpoint_;
  const Disguise& disguise_;
  http::SseParser parser_;
  bool done_ = false;
  bool ended_ = false;
};

Task<http::ClientResponse> post(const Endpoint& endpoint, std::string body) {
  http::ClientRequest request{.method = "POST",
                              .url = endpoint.url("/chat/completions"),
                              .headers = endpoint.headers(),
                              .body = {body},
                              .silence_limit = endpoint.stall_limit,
                              .repeatable = true};
  co_return co_await http::send(std::move(request));
}

Task<> read_whole(http::ClientResponse& response, const Endpoint& endpoint, const Disguise& disguise,
                  ServerReply& reply) {
  reply.body = co_await response.read_up_to(kMostWholeBytes);
  if (reply.body.size() == kMostWholeBytes) throw Error("the reply is over {} MiB", kMostWholeBytes >> 20U);
  if (reply.status / 100 == 3) throw Error("it redirects, so check the base URL");
  if (reply.status != 200 || !is_json_object(reply.body) || reports_error(reply.body)) {
    reply.body = endpoint.without_secrets(std::move(reply.body));
  } else if (disguise) {
    reply.body = filter_completion(std::move(reply.body), disguise);
  }
}

}  // namespace

Task<Relayed> relay(const Endpoint& endpoint, Errand errand, Exchange& exchange) {
  StreamRelay stream(endpoint, errand.disguise);
  ServerReply reply;
  try {
    auto response = co_await post(endpoint, std::move(errand.body));
    reply = head_of(response, endpoint);
    const auto type = response.header("content-type");
    if (reply.status == 200 && (type.contains(http::kEventStream) ||
                                (errand.streams && !type.contains("json") && !type.contains("html")))) {
      co_await stream.run(response, std::move(reply), exchange, errand.on_answer);
      co_return Relayed{200, stream.filter.written()};
    }
    co_await read_whole(response, endpoint, errand.disguise, reply);
  } catch (const Error& error) {
    if (stream.opened) throw;
    const auto* failure = dynamic_cast<const http::ClientError*>(&error);
    const bool late = failure != nullptr && failure->kind == http::ClientError::Kind::timed_out;
    reply = error_reply(late ? kGatewayTimeout : kBadGateway,
                        endpoint.without_secrets(fmt::format("{}: {}", endpoint.name, error.what())));
  }
  const int status = reply.status;
  errand.on_answer();
  co_await exchange.reply(std::move(reply));
  co_return Relayed{status};
}

}  // namespace foregone::gateway
