#include "plugins/fetch/address.hpp"

#include <doctest/doctest.h>

#include "host/base/text.hpp"
#include "plugins/fetch/url.hpp"

namespace foregone::fetch {
namespace {

TEST_CASE("only addresses of the public internet are public, in whichever form") {
  for (const auto address :
       split("0.0.0.0 10.255.255.255 100.100.100.200 127.0.0.1 168.63.129.16 169.254.169.254 172.16.0.0 "
             "172.31.255.255 192.0.0.192 192.168.1.1 198.19.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 "
             "::127.0.0.1 ::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::808:808 "
             "2002:7f00:1:: 2001:0:1::1 2001:db8::1 fd00:ec2::254 fe80::1 fe80::1%1 fec0::1 ff02::1 "
             "0x7f.1 2130706433 0177.0.0.1 localhost",
             ' ')) {
    CHECK_MESSAGE(!is_public(std::string(address)), std::string(address));
  }
  for (const auto address :
       split("9.255.255.255 11.0.0.0 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255 "
             "::ffff:11.0.0.1 64:ff9b::b00:1 2001:200::1 2606:4700::1",
             ' ')) {
    CHECK_MESSAGE(is_public(std::string(address)), std::string(address));
  }
}

TEST_CASE("allowing one private host, port or range allows no other") {
  const auto may = [](std::string host, std::uint16_t port, const std::string& address) {
    return may_connect({.host = std::move(host), .port = port}, address,
                       "localhost:3000,Wiki.Internal,10.1.0.0/16");
  };
  CHECK(may("localhost", 3000, "::1"));
  CHECK(may("wiki.internal", 443, "192.168.0.9"));
  CHECK(may("any.test", 80, "10.1.2.3"));
  CHECK_FALSE(may("localhost", 3001, "127.0.0.1"));
  CHECK_FALSE(may("any.test", 3000, "127.0.0.1"));
  CHECK_FALSE(may("notwiki.internal", 443, "192.168.0.9"));
  CHECK_FALSE(may("10.1.0.0.test", 80, "10.2.0.1"));
}

TEST_CASE("a reference resolves as in a browser, and loses the password") {
  const auto to = [](std::string_view reference) {
    return resolve_url("https://me:pw@a.test/b/c/d?q#f", reference).value_or("none");
  };
  CHECK(to("e") == "https://a.test/b/c/e");
  CHECK(to("../e?x[]=1") == "https://a.test/b/e?x%5B%5D=1");
  CHECK(to("../") == "https://a.test/b/");
  CHECK(to("../../../../e") == "https://a.test/e");
  CHECK(to("/") == "https://a.test/");
  CHECK(to("?p=2") == "https://a.test/b/c/d?p=2");
  CHECK(to("//[::1]:8/é 100%") == "https://[::1]:8/%C3%A9%20100%25");
  CHECK(to("http://b.test") == "http://b.test");
  CHECK(to("http://[") == "none");
}

}  // namespace
}  // namespace foregone::fetch
