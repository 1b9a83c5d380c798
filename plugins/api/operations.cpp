#include "operations.hpp"

#include <algorithm>
#include <cctype>

#include "host/base/embedded.hpp"
#include "host/base/json_text.hpp"
#include "host/base/number.hpp"
#include "host/base/text.hpp"
#include "host/http/server/server.hpp"
#include "host/plugin/context.hpp"
#include "host/schema/schema.hpp"

namespace foregone::api {
namespace {

constexpr std::size_t kMaxBodyBytes = std::size_t{8} << 20U;
constexpr std::int64_t kDefaultListed = 100;
constexpr std::int64_t kMostListed = 10'000;

struct Operation {
  Operations::mapped_type handle;
  std::optional<Schema> body;

  Task<> operator()(Exchange& exchange) const {
    Call call{exchange, body ? checked(std::exchange(exchange.request().body, {})) : json::object()};
    co_await handle(call);
  }

  [[nodiscard]] json::object checked(std::string_view bytes) const {
    auto text = trim(without_bom(bytes));
    if (text.empty()) text = "{}";
    const auto verdict = body->check(text);
    if (!verdict.valid()) throw UsageError("the body does not fit /api/openapi.json: {}", verdict.reason);
    return or_throw<UsageError>(parse_json_object(text));
  }
};

std::optional<Schema> body_schema(std::string_view operation) {
  for (const auto* key : {"requestBody", "content", "application/json", "schema"})
    operation = raw_member(operation, key);
  return operation.empty() ? std::nullopt : std::optional(Schema(std::string(operation)));
}

}  // namespace

std::string Call::parameter(std::string_view name) const {
  return std::string(exchange.request().parameters.get(name));
}

std::int64_t Call::limit() const {
  const auto given = exchange.request().query.get("limit");
  const auto number = given.empty() ? kDefaultListed : whole_number(given).value_or(0);
  if (number < 1 || number > kMostListed) throw UsageError("limit must be from 1 to {}", kMostListed);
  return number;
}

Task<> Call::reply(std::string json, int status) {
  return exchange.reply({.status = status, .body = std::move(json)});
}

void mount_operations(Context& context, Operations operations) {
  auto& server = context.host().get<HttpServer>();
  const auto paths = raw_member(embedded("schemas/openapi.json"), "paths");
  for (const auto& [path, methods] : json_members(paths)) {
    for (auto [method, described] : json_members(methods)) {
      const auto id = json_string_value(raw_member(described, "operationId"));
      if (!id) continue;
      auto handler = operations.extract(*id);
      if (!handler) throw Error("the operation {} has no handler", *id);
      std::ranges::transform(method, method.begin(), ::toupper);
      const Operation operation{std::move(handler.mapped()), body_schema(described)};
      context.keep(server.add({.method = method,
                               .path = path,
                               .body_limit = method == "POST" ? kMaxBodyBytes : 0,
                               .handle = operation}));
    }
  }
  if (!operations.empty()) throw Error("the operation {} is not described", operations.begin()->first);
}

std::optional<std::int64_t> whole_number(std::string_view text) {
  const auto number = parse_number<std::int64_t>(text);
  return number >= 0 ? number : std::nullopt;
}

void rethrow_as_conflict(const Error& error) {
  if (dynamic_cast<const UsageError*>(&error) != nullptr) throw;
  throw RequestRefused(409, error.what());
}

}  // namespace foregone::api
