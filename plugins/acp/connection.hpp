// JSON-RPC 2.0 with the editor, one message a line.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "host/base/async.hpp"
#include "host/base/file.hpp"
#include "host/base/json.hpp"

namespace foregone::acp {

enum class Code : std::int32_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  cancelled = -32800,
  not_found = -32002,
};

/// An error response.
class Refusal : public Error {
 public:
  template <class... Args>
  Refusal(Code code, fmt::format_string<Args...> format, Args&&... args)
      : Error(format, std::forward<Args>(args)...), code(code) {}
  Code code;
};

/// The string `key` of `params`. Throws a `Refusal` if it is absent or empty.
std::string_view required_text(const json::object& params, std::string_view key);
const json::array& required_array(const json::object& params, std::string_view key);

/// Takes stdin and stdout for itself: whatever else in the process then prints, prints on stderr.
class Connection {
 public:
  /// Gives the result as JSON text. What it throws is the error response.
  using Handler = std::function<Task<std::string>(std::string method, json::object params)>;

  Connection();

  /// Hands each request and notification to `handler`, side by side, until the editor hangs up. Then it
  /// cancels those that are left, and waits for them.
  Task<> serve(Handler handler);

  void notify(std::string_view method, std::string_view params);
  /// The editor's result; nothing if it answers with an error.
  Task<std::optional<json::object>> request(std::string method, std::string params);

 private:
  Task<> read_messages();
  void receive(std::string_view line);
  Task<> answer(std::optional<std::string> id, std::string method, json::object params);
  void refuse(std::string_view id, Code code, std::string_view why);
  void send(std::string_view text);

  Fd in_;
  Fd out_;
  Handler handler_;
  TaskGroup tasks_;
  std::int64_t last_id_ = 0;
  std::map<std::int64_t, std::optional<json::object>> responses_;  ///< Empty while one is awaited.
  Wakeup responded_;
};

}  // namespace foregone::acp
