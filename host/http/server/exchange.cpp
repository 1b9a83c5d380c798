#include "host/http/server/exchange.hpp"

#include <algorithm>

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone {

std::string_view NamedValues::get(std::string_view name) const {
  const auto found = std::ranges::find(*this, name, &value_type::first);
  return found != end() ? found->second : std::string_view();
}

std::size_t NamedValues::count(std::string_view name) const {
  return std::ranges::count(*this, name, &value_type::first);
}

ServerReply error_reply(int status, std::string_view message) {
  const auto error = JsonObjectText().text("message", valid_utf8(message)).integer("status", status).finish();
  return {.status = status, .body = JsonObjectText().raw("error", error).finish()};
}

ServerReply redirect_reply(std::string location) {
  return {.status = 303, .type = "text/plain", .headers = {{"location", std::move(location)}}};
}

}  // namespace foregone
