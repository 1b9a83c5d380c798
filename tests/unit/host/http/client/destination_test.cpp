#include "host/http/client/destination.hpp"

#include <doctest/doctest.h>

namespace foregone::http {
namespace {

Location at(std::string_view url) {
  return or_throw(parse_location(url));
}

TEST_CASE("a URL is taken apart") {
  CHECK(at("HTTPS://Example.test?a=%20#part").authority() == "example.test:443");
  CHECK(at("https://example.test?a=%20#part").target == "/?a=%20");
  CHECK(at("http://[::1]:81/x").authority() == "[::1]:81");
  CHECK(at("http://me:p%40ss@example.test").credentials == "Basic bWU6cEBzcw==");
  for (const auto* bad :
       {"example.test:80", "ftp://a", "http://", "http://a:0", "http://a:70000", "http://a/\r\nX: y"}) {
    CHECK_FALSE(parse_location(bad));
  }
}

TEST_CASE("only this machine is loopback") {
  for (const auto* url : {"http://localhost", "http://127.8.0.1", "http://[::1]"})
    CHECK(at(url).is_loopback());
  for (const auto* url : {"http://127.example.test", "http://128.0.0.1", "http://[::2]"})
    CHECK_FALSE(at(url).is_loopback());
}

TEST_CASE("NO_PROXY names domains, ports, addresses and networks") {
  for (const auto* list :
       {"*", "example.test", "a, .Example.test", "*.example.test", "api.example.test:443"}) {
    CHECK(is_listed(at("https://api.example.test"), list));
  }
  for (const auto* list : {"", ",.", "ample.test", "api.example.test:80", "0.0.0.0/0"}) {
    CHECK_FALSE(is_listed(at("https://api.example.test"), list));
  }
  CHECK(is_listed(at("http://192.0.2.7"), "192.0.2.0/29"));
  CHECK_FALSE(is_listed(at("http://192.0.2.8"), "192.0.2.0/29,2.8"));
  CHECK(is_listed(at("http://[2001:db8::1]"), "2001:db8::/32"));
}

TEST_CASE("no part of a request can add a line to its head") {
  const Destination destination{at("http://example.test")};
  CHECK_THROWS_AS(request_head({.headers = {{"a", "1\r\nb: 2"}}}, destination), ClientError);
  CHECK_THROWS_AS(request_head({.headers = {{"a: 1\nb", "2"}}}, destination), ClientError);
  CHECK_THROWS_AS(request_head({.method = "GET / HTTP/1.1\r\n"}, destination), ClientError);
  CHECK_FALSE(request_head({.headers = {{"Content-Length", "99"}}}, destination).contains("99"));
}

TEST_CASE("the proxy's password goes to the proxy alone") {
  const auto proxy = at("http://me:secret@proxy.test:3128");
  const Destination tunnelled{at("https://example.test/a"), proxy};
  CHECK(tunnel_head(tunnelled).contains(proxy.credentials));
  CHECK_FALSE(request_head({}, tunnelled).contains(proxy.credentials));
  CHECK(request_head({}, {at("http://example.test/a"), proxy})
            .starts_with("GET http://example.test/a HTTP/1.1\r\n"));
}

}  // namespace
}  // namespace foregone::http
