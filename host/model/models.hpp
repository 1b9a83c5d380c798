#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/async.hpp"
#include "host/base/error.hpp"
#include "host/base/registration.hpp"
#include "host/model/endpoint.hpp"
#include "host/model/request.hpp"

namespace foregone {

/// A request that a provider could not answer.
class ProviderError : public Error {
 public:
  enum class Kind : std::uint8_t {
    refused,    ///< The same request would fail again.
    transient,  ///< Worth another try: a 429, a 5xx, a cut or stalled stream.
    overflow,   ///< The request does not fit the model's context window.
  };
  ProviderError(Kind kind, std::string_view message, std::optional<Duration> retry_after = std::nullopt)
      : Error("{}", message), kind(kind), retry_after(retry_after) {}

  Kind kind;
  std::optional<Duration> retry_after;
};

/// `provider/name`, taken apart.
struct ModelName {
  std::string provider;
  std::string name;
  std::string base_url;  ///< From `--base-url`, if that covers this provider.
};

/// Makes one attempt at a request. Throws `ProviderError`, or `UsageError` for a missing key.
using Provider = std::function<Task<AssistantMessage>(const ModelName&, ModelRequest&)>;

/// The end of `llm/stream`: finds a request's provider, and tries again after transient failures.
class Models {
 public:
  struct Settings {
    std::string model;  ///< The default, from `-m`.
    std::string base_url;
    int retries = 0;
    std::vector<Endpoint> endpoints;
  };
  explicit Models(Settings settings);

  Registration add(std::string name, Provider provider);
  [[nodiscard]] const std::string& default_model() const { return settings_.model; }

  /// Throws `UsageError`, naming the remedy, if `model` is empty, malformed or of an unknown provider.
  [[nodiscard]] ModelName resolve(std::string_view model) const;
  Task<AssistantMessage> complete(ModelRequest& request) const;

  // These need no plugin to be mounted.
  [[nodiscard]] const std::vector<Endpoint>& endpoints() const { return settings_.endpoints; }
  /// That of `provider/name`, with `--base-url` applied. Null if the provider is unknown or, like `script`,
  /// not reached over HTTP.
  [[nodiscard]] const Endpoint* endpoint(std::string_view model) const;

 private:
  [[nodiscard]] std::string base_url_for(const std::string& provider) const;

  Settings settings_;
  std::map<std::string, Provider, std::less<>> providers_;
};

}  // namespace foregone
