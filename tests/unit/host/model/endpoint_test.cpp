#include "host/model/endpoint.hpp"

#include <doctest/doctest.h>

#include "host/model/models.hpp"

namespace foregone {
namespace {

TEST_CASE("a base URL may be written in any of the usual ways") {
  for (const auto* base : {"http://a", "http://a/", "http://a/v1/", "http://a/v1/messages"}) {
    CHECK(Endpoint{.base_url = base}.url("/v1/messages") == "http://a/v1/messages");
  }
  CHECK(Endpoint{.base_url = "http://a/v1/?version=2"}.url("/responses") ==
        "http://a/v1/responses?version=2");
}

TEST_CASE("--base-url covers the chosen model's provider and no other") {
  const Models models(
      {.model = "OpenAI/a", .base_url = "http://localhost:1", .endpoints = known_endpoints({})});
  CHECK(models.endpoint("openai/b")->base_url == "http://localhost:1");
  CHECK(models.endpoint("openai/b")->wire == Wire::chat);
  CHECK(models.endpoint("deepseek/b")->base_url == "https://api.deepseek.com");
  CHECK(models.endpoint("script/b") == nullptr);
}

TEST_CASE("--base-url sends no key in the clear to another machine") {
  Endpoint endpoint{.key_variable = "PATH"};
  endpoint.redirect("http://example.test");
  CHECK(endpoint.key().empty());
  for (const auto* url : {"https://example.test", "http://127.0.0.1"}) {
    endpoint.redirect(url);
    CHECK_FALSE(endpoint.key().empty());
  }
}

}  // namespace
}  // namespace foregone
