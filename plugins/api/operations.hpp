// The API's routes are made from schemas/openapi.json, so that the two cannot differ.
#pragma once

#include <fmt/ranges.h>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/json.hpp"
#include "host/http/server/exchange.hpp"

namespace foregone {
class Context;
}

namespace foregone::api {

/// A request whose body fits its operation's schema.
struct Call {
  Exchange& exchange;
  json::object body;

  [[nodiscard]] std::string parameter(std::string_view name) const;
  /// The query's `limit`, or the default.
  [[nodiscard]] std::int64_t limit() const;
  Task<> reply(std::string json, int status = 200);
  /// Replies `{name: [...]}`, with the JSON text that `write` gives for each item.
  Task<> reply_list(std::string_view name, const auto& items, const auto& write) {
    std::vector<std::string> texts;
    for (const auto& item : items) texts.push_back(write(item));
    return reply(fmt::format(R"({{"{}":[{}]}})", name, fmt::join(texts, ",")));
  }
};

/// Handlers by `operationId`.
using Operations = std::map<std::string, std::function<Task<>(Call&)>, std::less<>>;

/// Adds a route for each operation in the document. Throws unless they are exactly `operations`.
void mount_operations(Context& context, Operations operations);

/// Nothing unless `text` is all digits, and fits.
std::optional<std::int64_t> whole_number(std::string_view text);

/// Call it while handling an `Error`: one that is not the request's fault becomes 409.
[[noreturn]] void rethrow_as_conflict(const Error& error);

}  // namespace foregone::api
