#include "host/model/http_provider.hpp"

#include "host/base/log.hpp"
#include "host/base/text.hpp"
#include "host/http/client/client.hpp"
#include "host/http/sse.hpp"
#include "host/model/complaint.hpp"

namespace foregone {
namespace {

using Kind = ProviderError::Kind;
using Stage = ReplyAssembly::Stage;
using Clock = std::chrono::steady_clock;

constexpr Duration kUsageWait = std::chrono::seconds(1);
constexpr Duration kComplaintWait = std::chrono::seconds(5);
constexpr std::size_t kMaxStreamBytes = std::size_t{256} << 20U;
constexpr std::size_t kMaxPlainBytes = std::size_t{4} << 20U;
constexpr std::size_t kMaxComplaintBytes = std::size_t{64} << 10U;
constexpr std::size_t kQuotedBytes = 400;

/// Feeds a response's body to an assembly, and shows the words as they come.
class ReplyReader {
 public:
  ReplyReader(ReplyAssembly& assembly, const ModelRequest& request)
      : assembly_(assembly), request_(request) {}

  Task<> read(http::ClientResponse& response, Duration stall_limit) {
    try {
      while (assembly_.stage() != Stage::closed) {
        // Counted from the last word of the reply, so that pings cannot hold a stalled stream open.
        const auto patience = assembly_.stage() == Stage::finished ? kUsageWait : stall_limit;
        const auto left = last_word_ + patience - Clock::now();
        if (left <= Duration::zero()) break;
        const auto bytes = co_await response.read(left);
        if (bytes.empty()) co_return end();
        feed(bytes);
      }
    } catch (const http::ClientError& error) {
      if (assembly_.stage() == Stage::streaming && error.kind != http::ClientError::Kind::timed_out) throw;
    }
    if (assembly_.stage() == Stage::closed) response.expect_end();
    if (assembly_.stage() == Stage::streaming) {
      throw ProviderError(Kind::transient, "the reply stalled: raise stallSeconds if the model needs longer");
    }
  }

 private:
  void feed(std::string_view bytes) {
    received_ += bytes.size();
    if (received_ > kMaxStreamBytes)
      throw ProviderError(Kind::refused, fmt::format("the reply is over {} MiB", kMaxStreamBytes >> 20U));
    for (const auto& event : parser_.feed(bytes)) take(event);
    if (!is_stream_ && plain_.size() < kMaxPlainBytes) plain_ += bytes;
  }

  void take(const http::SseEvent& event) {
    is_stream_ = true;
    if (event.name == "error") throw read_complaint(200, event.data);
    if (!assembly_.take(event.data)) return;
    const auto& reply = assembly_.so_far();
    show<ReasoningDelta>(reply.reasoning, reasoning_shown_);
    show<TextDelta>(reply.text, text_shown_);
    last_word_ = Clock::now();
  }

  template <class Delta>
  void show(std::string_view text, std::size_t& shown) const {
    if (text.size() > shown) request_.emit(Delta{text.substr(shown)});
    shown = text.size();
  }

  void end() {
    if (const auto last = parser_.finish()) take(*last);
    const auto body = trim(without_bom(plain_));
    if (is_stream_ || body.empty() || body.starts_with(':')) return;
    if (received_ > kMaxPlainBytes)
      throw ProviderError(Kind::refused,
                          fmt::format("the reply is over {} MiB, and no stream", kMaxPlainBytes >> 20U));
    // Some servers answer in one piece although they were asked to stream.
    if (body.starts_with('{')) take({.data = std::string(body)});
    if (assembly_.stage() != Stage::streaming) return;
    throw ProviderError(Kind::refused, fmt::format("this is no model's reply, so check the base URL: {}",
                                                   read_complaint(200, body).what()));
  }

  ReplyAssembly& assembly_;
  const ModelRequest& request_;
  http::SseParser parser_;
  bool is_stream_ = false;
  std::string plain_;  ///< The body, until it proves to be a stream.
  std::size_t received_ = 0;
  std::size_t text_shown_ = 0;
  std::size_t reasoning_shown_ = 0;
  Clock::time_point last_word_ = Clock::now();
};

class HttpProvider {
 public:
  HttpProvider(const Endpoint& endpoint, const WireFormat& format) : endpoint_(endpoint), format_(format) {}

  Task<AssistantMessage> answer(const ModelName& model, ModelRequest& request) {
    or_throw<UsageError>(endpoint_.check_key());
    try {
      auto response = co_await post(model, request);
      reached_ = true;
      if (response.status() != 200) throw co_await refusal(response, model);
      co_return co_await read_reply(response, request);
    } catch (const http::ClientError& error) {
      throw explained(error);
    }
  }

 private:
  Task<http::ClientResponse> post(const ModelName& model, const ModelRequest& request) const {
    const auto body = format_.encode({endpoint_, model.name, request.conversation, request.dialogue.id()});
    http::ClientRequest post{.method = "POST",
                             .url = endpoint_.url(format_.path),
                             .headers = endpoint_.headers(),
                             .body = body.parts(),
                             .silence_limit = endpoint_.stall_limit,
                             .repeatable = true};
    log::debug("asking {}/{}, with {}", model.provider, model.name,
               counted(request.conversation.messages().size(), "message"));
    co_return co_await http::send(std::move(post));
  }

  Task<AssistantMessage> read_reply(http::ClientResponse& response, const ModelRequest& request) const {
    const auto assembly = format_.begin_reply();
    try {
      ReplyReader reader(*assembly, request);
      co_await reader.read(response, endpoint_.stall_limit);
      co_return assembly->finish([&](std::string_view id) { return request.conversation.has_call(id); });
    } catch (const ProviderError& error) {
      throw ProviderError(error.kind, fmt::format("{}: {}", endpoint_.name, quoted(error)));
    }
  }

  Task<ProviderError> refusal(http::ClientResponse& response, const ModelName& model) const {
    const int status = response.status();
    std::string body;
    try {
      body = (co_await within(kComplaintWait, response.read_up_to(kMaxComplaintBytes))).value_or("");
    } catch (const http::ClientError& error) {
      body = error.what();
    }
    const auto complaint = read_complaint(status, body);
    auto message = fmt::format("{} answered {}", endpoint_.name, status);
    if (const auto words = quoted(complaint); !words.empty()) message += fmt::format(" ({})", words);
    if (const auto remedy = remedy_for(endpoint_, model.name, status, complaint.what()); !remedy.empty()) {
      message += ": " + remedy;
    }
    co_return ProviderError(
        complaint.kind, message,
        read_retry_after(response.header("retry-after"), std::chrono::system_clock::now()));
  }

  [[nodiscard]] ProviderError explained(const http::ClientError& error) const {
    using Cause = http::ClientError::Kind;
    const auto message = fmt::format("{}: {}", endpoint_.name, error.what());
    if (error.kind == Cause::broken || error.kind == Cause::timed_out) return {Kind::transient, message};
    if (error.kind != Cause::unreachable) return {Kind::refused, message};
    // A server that has answered before is likely to be back. One that never has is more likely a mistake.
    return {reached_ ? Kind::transient : Kind::refused,
            message + ": check the address and the network, and that the server is running"};
  }

  [[nodiscard]] std::string quoted(const ProviderError& error) const {
    return one_line(endpoint_.without_secrets(error.what()), kQuotedBytes);
  }

  const Endpoint& endpoint_;
  WireFormat format_;
  bool reached_ = false;
};

}  // namespace

Registration add_http_providers(Models& models, const WireFormat& format) {
  const auto added = std::make_shared<std::vector<Registration>>();
  for (const auto& endpoint : models.endpoints()) {
    if (endpoint.wire != format.wire) continue;
    const auto provider = std::make_shared<HttpProvider>(endpoint, format);
    added->push_back(models.add(endpoint.name, std::bind_front(&HttpProvider::answer, provider)));
  }
  return Registration([added] { added->clear(); });
}

}  // namespace foregone
