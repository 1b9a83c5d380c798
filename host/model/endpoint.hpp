#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/async.hpp"
#include "host/base/json.hpp"

namespace foregone {

enum class Wire : std::uint8_t { chat, anthropic, responses };

/// A provider that is reached over HTTP: where it is, and how it is asked.
struct Endpoint {
  using Headers = std::vector<std::pair<std::string, std::string>>;
  enum class KeyUse : std::uint8_t {
    required,
    optional,  ///< Sent if it is set.
    withheld,  ///< `--base-url` names another machine without TLS, where anyone on the way could read it.
  };

  std::string name;
  Wire wire = Wire::chat;
  std::string base_url;
  std::string key_variable;  ///< Empty if it takes no key.
  KeyUse key_use = KeyUse::required;
  Headers extra_headers;
  json::object extra_body;

  std::string effort;  ///< Empty for the model's own default.
  std::optional<std::int64_t> max_output_tokens;
  Duration stall_limit{};

  /// The key to send; empty if there is none.
  [[nodiscard]] std::string_view key() const;
  /// Fails, naming the remedy, if a required key is not set or could not be sent.
  [[nodiscard]] Result<void> check_key() const;
  /// The address of a path such as `/chat/completions`.
  [[nodiscard]] std::string url(std::string_view path) const;
  /// The key, in the form that the wire wants, and the extra headers.
  [[nodiscard]] Headers headers() const;
  /// `text` with the key and the extra headers' values masked.
  [[nodiscard]] std::string without_secrets(std::string text) const;

  /// Points it at `--base-url`. Throws `UsageError` if that is no URL.
  void redirect(std::string url);
};

/// The built-in providers, with those under `providers` in the row `agent` laid over them. Throws
/// `UsageError`.
std::vector<Endpoint> known_endpoints(const json::object& agent_config);

}  // namespace foregone
