#include "host/model/endpoint.hpp"

#include <algorithm>

#include "host/base/file.hpp"
#include "host/base/text.hpp"
#include "host/http/client/destination.hpp"

namespace foregone {
namespace {

/// Anything shorter is a stand-in such as `none`, and masking it would garble ordinary words.
constexpr std::size_t kShortestSecret = 8;

std::vector<Endpoint> built_in_endpoints() {
  return {
      {"anthropic", Wire::anthropic, "https://api.anthropic.com", "ANTHROPIC_API_KEY"},
      {"deepseek", Wire::chat, "https://api.deepseek.com", "DEEPSEEK_API_KEY"},
      {"gemini", Wire::chat, "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"},
      {"ollama", Wire::chat, "http://localhost:11434/v1", "OLLAMA_API_KEY", Endpoint::KeyUse::optional},
      {"openai", Wire::responses, "https://api.openai.com/v1", "OPENAI_API_KEY"},
      {"openrouter", Wire::chat, "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
  };
}

void configure(Endpoint& endpoint, const json::object& row) {
  if (const auto wire = text_at(row, "wire"); !wire.empty()) {
    endpoint.wire = wire == "anthropic"   ? Wire::anthropic
                    : wire == "responses" ? Wire::responses
                                          : Wire::chat;
  }
  if (row.contains("baseUrl")) endpoint.base_url = text_at(row, "baseUrl");
  if (const auto location = http::parse_location(endpoint.base_url); !location) {
    throw UsageError("the baseUrl of the provider {} in the configuration is {}", endpoint.name,
                     endpoint.base_url.empty() ? "missing" : location.error());
  }
  if (row.contains("keyVariable")) {
    endpoint.key_variable = text_at(row, "keyVariable");
    endpoint.key_use = Endpoint::KeyUse::required;
  }
  const auto& headers = object_at(row, "headers");
  for (const auto& header : headers)
    endpoint.extra_headers.emplace_back(header.key(), text_at(headers, header.key()));
  endpoint.extra_body = object_at(row, "body");
}

}  // namespace

std::string_view Endpoint::key() const {
  return key_use == KeyUse::withheld ? "" : trim(environment(key_variable.c_str()));
}

Result<void> Endpoint::check_key() const {
  if (key().empty() && key_use == KeyUse::required && !key_variable.empty()) {
    return failure("{0} is not set: export your {1} key as {0}, or choose another model with -m",
                   key_variable, name);
  }
  if (std::ranges::any_of(key(), [](unsigned char c) { return c < ' ' || c > '~'; })) {
    return failure("{} has a line end or another character that no key has: set it again", key_variable);
  }
  return {};
}

std::string Endpoint::url(std::string_view path) const {
  const auto query = std::min(base_url.find('?'), base_url.size());
  auto base = std::string_view(base_url).substr(0, query);
  while (base.ends_with('/')) base.remove_suffix(1);
  // People paste the whole address, or give Anthropic's with the /v1 that other providers need.
  if (base.ends_with(path)) base.remove_suffix(path.size());
  if (base.ends_with("/v1") && path.starts_with("/v1/")) base.remove_suffix(3);
  return fmt::format("{}{}{}", base, path, base_url.substr(query));
}

Endpoint::Headers Endpoint::headers() const {
  Headers all = extra_headers;
  const auto add = [&](std::string_view header, std::string value) {
    const auto is_same = [&](const auto& other) { return ascii_lower(other.first) == header; };
    if (std::ranges::none_of(all, is_same)) all.emplace_back(header, std::move(value));
  };
  add("content-type", "application/json");
  if (wire == Wire::anthropic) add("anthropic-version", "2023-06-01");
  if (key().empty()) return all;
  if (wire == Wire::anthropic) {
    add("x-api-key", std::string(key()));
  } else {
    add("authorization", fmt::format("Bearer {}", key()));
  }
  return all;
}

std::string Endpoint::without_secrets(std::string text) const {
  const auto mask = [&](std::string_view secret) {
    if (secret.size() < kShortestSecret) return;
    for (auto at = text.find(secret); at != std::string::npos; at = text.find(secret, at + 1)) {
      text.replace(at, secret.size(), "***");
    }
  };
  mask(key());
  for (const auto& [header, value] : extra_headers) mask(split(value, ' ').back());
  return text;
}

void Endpoint::redirect(std::string url) {
  const auto location = http::parse_location(url);
  if (!location) throw UsageError("--base-url is {}", location.error());
  base_url = std::move(url);
  key_use = location->tls || location->is_loopback() ? KeyUse::optional : KeyUse::withheld;
  // What other servers mean by "OpenAI-compatible" is Chat Completions.
  if (name == "openai") wire = Wire::chat;
}

std::vector<Endpoint> known_endpoints(const json::object& agent_config) {
  auto endpoints = built_in_endpoints();
  for (const auto& element : array_at(agent_config, "providers")) {
    const auto& row = element.as_object();
    const auto name = ascii_lower(text_at(row, "name"));
    const auto known = std::ranges::find(endpoints, name, &Endpoint::name);
    configure(known != endpoints.end() ? *known : endpoints.emplace_back(Endpoint{.name = name}), row);
  }
  for (auto& endpoint : endpoints) {
    endpoint.effort = text_at(agent_config, "effort");
    endpoint.max_output_tokens = integer_at(agent_config, "maxOutputTokens");
    endpoint.stall_limit = std::chrono::seconds(integer_at(agent_config, "stallSeconds").value_or(0));
  }
  return endpoints;
}

}  // namespace foregone
