#include "host/model/complaint.hpp"

#include <doctest/doctest.h>

namespace foregone {
namespace {

using Kind = ProviderError::Kind;

TEST_CASE("a provider's words are found in each shape of error") {
  for (const auto* body :
       {R"({"error":{"message":"no go"}})", R"([{"error":{"message":"no go"}}])", R"({"error":"no go"})",
        R"({"detail":"no go"})", R"({"error":{"message":"no","metadata":{"raw":"go"}}})",
        "<html><style>a{}</style>\n<h1>no go</h1></html>"}) {
    CHECK(read_complaint(400, body).what() == std::string("no go"));
  }
}

TEST_CASE("an overflow is recognised, and a rate limit is not taken for one") {
  for (const auto* words :
       {"prompt is too long: 9 tokens > 8 maximum", "This model's maximum context length is 8 tokens",
        "Your input exceeds the context window", "the request exceeds the available context size",
        "The input token count (9) exceeds the maximum", "prompt token count of 9 exceeds the limit of 8",
        R"({"error":{"code":"context_length_exceeded"}})"}) {
    CHECK(read_complaint(400, words).kind == Kind::overflow);
    CHECK(read_complaint(200, words).kind == Kind::overflow);
  }
  CHECK(read_complaint(413, "").kind == Kind::overflow);
  CHECK(read_complaint(429, "reduce the length of the messages").kind == Kind::transient);
}

TEST_CASE("only what may pass is tried again") {
  for (const int status : {408, 429, 500, 503, 529})
    CHECK(read_complaint(status, "").kind == Kind::transient);
  for (const int status : {301, 400, 401, 404, 501}) CHECK(read_complaint(status, "").kind == Kind::refused);
  CHECK(read_complaint(429, R"({"error":{"code":"insufficient_quota"}})").kind == Kind::refused);
  CHECK(read_complaint(200, R"({"error":{"type":"overloaded_error"}})").kind == Kind::transient);
  CHECK(read_complaint(200, R"({"error":{"type":"invalid_request_error"}})").kind == Kind::refused);
}

TEST_CASE("Retry-After is read as seconds or as a date") {
  const std::chrono::system_clock::time_point epoch;
  CHECK(read_retry_after("20", epoch) == std::chrono::seconds(20));
  CHECK(read_retry_after("0.5", epoch) == std::chrono::milliseconds(500));
  CHECK(read_retry_after("Thu, 01 Jan 1970 00:01:00 GMT", epoch) == std::chrono::seconds(60));
  for (const auto* header : {"", "soon", "-1", "nan"}) CHECK_FALSE(read_retry_after(header, epoch));
}

}  // namespace
}  // namespace foregone
