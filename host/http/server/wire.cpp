#include "host/http/server/wire.hpp"

#include <array>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/url/parse.hpp>
#include <limits>

#include "host/base/text.hpp"

namespace foregone {
namespace {

namespace http = boost::beast::http;

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kProtectiveHeaders{{
    {"cache-control", "no-store"},
    {"content-security-policy", "default-src 'none'; base-uri 'none'; frame-ancestors 'none'"},
    {"cross-origin-resource-policy", "same-origin"},
    {"referrer-policy", "same-origin"},
    {"x-content-type-options", "nosniff"},
}};

RequestRefused head_too_large() {
  return {431, fmt::format("the request's head is larger than the limit of {} bytes", kMaxRequestHead)};
}

RequestRefused body_too_large(std::size_t limit) {
  return {413, fmt::format("the request's body is larger than this path's limit of {} bytes", limit)};
}

void read_target(std::string_view target, ServerRequest& request) {
  const auto url = boost::urls::parse_origin_form(target);
  if (!url) throw RequestRefused(400, "the request's target is not a well-formed path and query");
  request.path = std::string(url->encoded_path());
  for (const auto& pair : url->params()) {
    request.query.emplace_back(valid_utf8(pair.key), valid_utf8(pair.value));
  }
}

}  // namespace

struct RequestParser::Beast : http::request_parser<http::string_body> {};

RequestParser::RequestParser() : beast_(std::make_unique<Beast>()) {
  beast_->header_limit(kMaxRequestHead);
  // The limit depends on the route, which only the whole head tells.
  beast_->body_limit(std::numeric_limits<std::uint64_t>::max());
}

RequestParser::~RequestParser() = default;

std::size_t RequestParser::consume(std::string& input) {
  if (input.empty()) return 0;
  boost::system::error_code error;
  const auto used = beast_->put(asio::buffer(input), error);
  input.erase(0, used);
  if (error == http::error::header_limit) throw head_too_large();
  if (error == http::error::body_limit) throw body_too_large(body_limit_);
  if (error && error != http::error::need_more) {
    throw RequestRefused(400, fmt::format("the request is not well-formed HTTP: {}", error.message()));
  }
  // Beast sets no limit on a chunk's head or on trailers, which it leaves here until they are whole.
  if (error && input.size() > kMaxRequestHead) throw head_too_large();
  return used;
}

bool RequestParser::read_head(std::string& input) {
  head_bytes_ += consume(input);
  if (head_bytes_ > kMaxRequestHead) throw head_too_large();
  if (!beast_->is_header_done()) return false;
  const auto& message = beast_->get();
  request_.method = std::string(message.method_string());
  for (const auto& field : message) {
    request_.headers.emplace_back(ascii_lower(field.name_string()), field.value());
  }
  // A proxy in front might find the end of such a body elsewhere than Beast does.
  if (request_.headers.count("transfer-encoding") > 0 && !beast_->chunked()) {
    throw RequestRefused(400, "the only Transfer-Encoding that is understood is chunked");
  }
  read_target(message.target(), request_);
  head_accepted_ = true;
  return true;
}

void RequestParser::limit_body(std::size_t bytes) {
  if (beast_->content_length().value_or(0) > bytes) throw body_too_large(bytes);
  body_limit_ = bytes;
  beast_->body_limit(bytes);
  beast_->eager(true);
}

bool RequestParser::read_body(std::string& input) {
  if (!done()) consume(input);
  if (done()) request_.body = std::move(beast_->get().body());
  return done();
}

bool RequestParser::done() const {
  return beast_->is_done();
}

bool RequestParser::keep_alive() const {
  return head_accepted_ && done() && modern() && beast_->keep_alive();
}

bool RequestParser::modern() const {
  return beast_->get().version() >= 11;
}

std::string reply_head(const ServerReply& reply, Framing framing, bool keep_alive) {
  const std::string_view reason = http::obsolete_reason(http::int_to_status(reply.status));
  auto head = fmt::format("HTTP/1.1 {} {}\r\n", reply.status, reason);
  const auto add = [&](std::string_view name, std::string_view value) {
    if (value.find_first_of("\r\n") != std::string_view::npos) {
      throw Error("the reply's header {} holds a line end", name);
    }
    head.append(name).append(": ").append(value).append("\r\n");
  };
  add("content-type", reply.type);
  for (const auto& [name, value] : reply.headers) add(name, value);
  for (const auto& [name, value] : kProtectiveHeaders) {
    if (reply.headers.count(name) == 0) add(name, value);
  }
  if (framing == Framing::length) add("content-length", std::to_string(reply.body.size()));
  if (framing == Framing::chunks) add("transfer-encoding", "chunked");
  if (!keep_alive) add("connection", "close");
  return head + "\r\n";
}

}  // namespace foregone
