#include "host/model/complaint.hpp"

#include <re2/re2.h>
#include <charconv>
#include <ctime>

#include "host/base/text.hpp"

namespace foregone {
namespace {

using Kind = ProviderError::Kind;

// No two providers agree on a code for these, so their words are all that there is to go by.
constexpr std::string_view kOverflow =
    "context[ _](length|window|size|limit)|(prompt|input) (is )?too long|"
    "maximum (prompt|allowed input) length|"
    "(input|prompt) token count.*exceeds|model token limit|length of the messages|range of input length";
constexpr std::string_view kOutOfCredit = "insufficient[ _](quota|balance|credits)|credit balance";
constexpr std::string_view kBadRequest = "invalid_|authentication|permission|not_found|policy";
constexpr std::string_view kBadKey = "api[ _-]?key";
constexpr std::string_view kUnknownModel =
    R"(model.*not[ _](found|exist)|(unknown|invalid|not a valid|no such|supported api) model|^model:)";

bool mentions(std::string_view text, std::string_view pattern) {
  return RE2::PartialMatch(text, RE2(fmt::format("(?i){}", pattern)));
}

/// The object that describes the error: the body itself, or the one under `error`, perhaps in a list.
const json::object& error_in(const json::value& body) {
  static const json::object none;
  if (body.is_array() && !body.get_array().empty()) return error_in(body.get_array().front());
  if (!body.is_object()) return none;
  const auto& inner = object_at(body.get_object(), "error");
  return inner.empty() ? body.get_object() : inner;
}

std::string words_of(const json::object& error, std::string body) {
  // A router's own message says only that the provider behind it failed.
  const auto upstream = text_at(object_at(error, "metadata"), "raw");
  for (const auto* key : {"message", "error", "detail"}) {
    if (const auto words = text_at(error, key); !words.empty()) {
      return std::string(trim(fmt::format("{} {}", words, upstream)));
    }
  }
  if (error.empty())
    RE2::GlobalReplace(&body, R"((?is)(\s*(<(style|script).*?</(style|script)>|<[^>]*>))+)", " ");
  return std::string(trim(body));
}

Kind kind_of(std::int64_t status, std::string_view codes, std::string_view words) {
  const auto said = fmt::format("{} {}", codes, words);
  if (mentions(said, kOutOfCredit)) return Kind::refused;
  if (status == 429) return Kind::transient;
  if (status == 413 || mentions(said, kOverflow)) return Kind::overflow;
  if (status == 200) return mentions(codes, kBadRequest) ? Kind::refused : Kind::transient;
  return status == 408 || status == 409 || (status >= 500 && status != 501) ? Kind::transient : Kind::refused;
}

std::string key_remedy(const Endpoint& endpoint) {
  if (endpoint.key_variable.empty()) return "give the provider a keyVariable in the configuration";
  if (endpoint.key_use == Endpoint::KeyUse::withheld) {
    return "--base-url sends no key to another machine over plain http, so use https, or name the server "
           "under providers in the configuration";
  }
  return fmt::format("{} {}", endpoint.key().empty() ? "set" : "check the key in", endpoint.key_variable);
}

}  // namespace

ProviderError read_complaint(int status, std::string_view body) {
  const auto text = valid_utf8(body);
  const auto parsed = parse_json(text).value_or(nullptr);
  const auto& error = error_in(parsed);
  const auto words = words_of(error, text);
  const auto code = integer_at(error, "code").value_or(0);
  const auto codes = fmt::format("{} {}", text_at(error, "type"), text_at(error, "code"));
  return {kind_of(status == 200 && code >= 400 && code < 600 ? code : status, codes, words), words};
}

std::string remedy_for(const Endpoint& endpoint, std::string_view model, int status, std::string_view words) {
  if (status >= 300 && status < 400) return "redirects are not followed, so give the final address";
  if (status == 402 || mentions(words, kOutOfCredit)) return "add credit to the account";
  if (status == 429 || status >= 500) return "";
  if (status == 401 || mentions(words, kBadKey)) return key_remedy(endpoint);
  if (status == 407) return "check the user and password in HTTP_PROXY";
  if (mentions(words, kUnknownModel)) return fmt::format("check the model's name, \"{}\"", model);
  if (mentions(words, "max_(output_|completion_)?tokens"))
    return "change maxOutputTokens in the configuration";
  if (mentions(words, "effort|thinking[. ]type")) return "choose another --effort, or leave it out";
  if (status == 404 || status == 405) {
    return fmt::format("check the model's name, \"{}\", and the base URL, which often ends in /v1", model);
  }
  return status == 403 ? key_remedy(endpoint) : "";
}

std::optional<Duration> read_retry_after(std::string_view header, std::chrono::system_clock::time_point now) {
  constexpr double kYear = 365 * 24 * 3600;
  double seconds = -1;
  if (std::tm date{}; strptime(std::string(header).c_str(), "%a, %d %b %Y %T GMT", &date) != nullptr) {
    seconds = std::difftime(timegm(&date), std::chrono::system_clock::to_time_t(now));
  } else {
    std::from_chars(header.begin(), header.end(), seconds);
  }
  if (!(seconds >= 0)) return std::nullopt;
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(std::min(seconds, kYear)));
}

}  // namespace foregone
