#include "connection.hpp"

#include <fcntl.h>
#include <re2/re2.h>
#include <unistd.h>

#include "host/base/json_text.hpp"
#include "host/base/log.hpp"
#include "host/base/registration.hpp"
#include "host/base/text.hpp"
#include "host/process/line_reader.hpp"

namespace foregone::acp {
namespace {

constexpr std::size_t kMaxLineMebibytes = 16;
constexpr std::size_t kMaxLineBytes = kMaxLineMebibytes << 20U;
constexpr std::size_t kLongestError = 2000;

/// Moves `standard` to a descriptor that no child inherits, and puts `stand_in` in its place.
Fd take_over(int standard, int stand_in) {
  Fd taken(::fcntl(standard, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (!taken || ::dup2(stand_in, standard) < 0) throw Error("cannot take stdin and stdout: {}", errno_text());
  return taken;
}

JsonObjectText message() {
  return JsonObjectText().text("jsonrpc", "2.0");
}

/// The id of a request that cannot be read whole, if it stands first, so that its sender gets an answer.
std::string leading_id(std::string_view line) {
  static const RE2 pattern(R"(^\{(?:"jsonrpc": ?"2\.0", ?)?"id": ?(0|[1-9]\d{0,17}|"[\w-]*"), ?"method")");
  std::string id = "null";
  RE2::PartialMatch(line, pattern, &id);
  return id;
}

}  // namespace

std::string_view required_text(const json::object& params, std::string_view key) {
  const auto text = text_at(params, key);
  if (text.empty()) throw Refusal(Code::invalid_params, "{} must be a string that is not empty", key);
  return text;
}

const json::array& required_array(const json::object& params, std::string_view key) {
  const auto* value = params.if_contains(key);
  if (value == nullptr || !value->is_array()) throw Refusal(Code::invalid_params, "{} must be an array", key);
  return value->get_array();
}

Connection::Connection()
    : in_(take_over(STDIN_FILENO, Fd(::open("/dev/null", O_RDONLY | O_CLOEXEC)).get())),
      out_(take_over(STDOUT_FILENO, STDERR_FILENO)) {}

Task<> Connection::serve(Handler handler) {
  handler_ = std::move(handler);
  tasks_.spawn(read_messages());
  co_await tasks_.join();
}

Task<> Connection::read_messages() {
  LineReader lines(in_.get(), kMaxLineBytes);
  while (const auto line = co_await lines.next()) {
    receive(*line);
    // Each message starts before the next is read, so a cancellation finds the prompt that came before it.
    co_await yield_now();
  }
  tasks_.cancel();
}

void Connection::receive(std::string_view line) {
  if (line.size() > kMaxLineBytes) {
    return refuse(leading_id(line), Code::invalid_request,
                  fmt::format("the message is over {} MiB: name a large file instead of embedding it",
                              kMaxLineMebibytes));
  }
  line = trim(without_bom(line));
  if (line.empty()) return;
  auto parsed = parse_json(line);
  if (!parsed) return refuse(leading_id(line), Code::parse_error, parsed.error());
  auto* fields = parsed->if_object();
  if (fields == nullptr) return refuse("null", Code::invalid_request, "a message must be one JSON object");

  if (!fields->contains("method") && (fields->contains("result") || fields->contains("error"))) {
    const auto awaited = responses_.find(integer_at(*fields, "id").value_or(0));
    if (awaited != responses_.end()) awaited->second = std::move(*fields);
    return responded_.notify();
  }
  std::optional<std::string> id;
  if (const auto text = json_member(line, "id")) id = *text;
  std::string method(text_at(*fields, "method"));
  if (method.empty() || text_at(*fields, "jsonrpc") != "2.0") {
    return refuse(id.value_or("null"), Code::invalid_request,
                  R"(a request needs "jsonrpc":"2.0" and a method)");
  }
  tasks_.spawn(answer(std::move(id), std::move(method), object_at(*fields, "params")));
}

Task<> Connection::answer(std::optional<std::string> id, std::string method, json::object params) {
  try {
    const auto result = co_await handler_(method, std::move(params));
    if (id) send(message().raw("id", *id).raw("result", result).finish());
  } catch (const std::exception& error) {
    const auto* refusal = dynamic_cast<const Refusal*>(&error);
    const auto otherwise = is_cancellation(error) ? Code::cancelled : Code::internal_error;
    if (id) refuse(*id, refusal != nullptr ? refusal->code : otherwise, error.what());
    log::info("{}: {}", method, error.what());
  }
}

void Connection::notify(std::string_view method, std::string_view params) {
  send(message().text("method", method).raw("params", params).finish());
}

Task<std::optional<json::object>> Connection::request(std::string method, std::string params) {
  const auto id = ++last_id_;
  const auto& response = responses_[id];
  const Registration forget([this, id] { responses_.erase(id); });
  send(message().integer("id", id).text("method", method).raw("params", params).finish());
  while (!response) co_await responded_.wait();
  if (!response->contains("result")) co_return std::nullopt;
  co_return object_at(*response, "result");
}

void Connection::refuse(std::string_view id, Code code, std::string_view why) {
  JsonObjectText error;
  error.integer("code", static_cast<std::int64_t>(code)).text("message", one_line(why, kLongestError));
  send(message().raw("id", id).raw("error", error.finish()).finish());
}

// An editor that reads slowly holds up all of its sessions, and so nothing piles up here.
void Connection::send(std::string_view text) {
  if (!write_all(out_.get(), valid_utf8(text) + '\n')) tasks_.cancel();
}

}  // namespace foregone::acp
