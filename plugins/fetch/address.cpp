#include "address.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <boost/asio/ip/address.hpp>

namespace foregone::fetch {
namespace {

// From IANA's registries of special-purpose addresses. An IPv4 range also covers its mapped IPv6 form.
constexpr std::array kReserved = {
    "0.0.0.0/8",         // this host
    "10.0.0.0/8",        // private
    "100.64.0.0/10",     // carriers, and some clouds' metadata
    "127.0.0.0/8",       // loopback
    "168.63.129.16/32",  // Azure's host services
    "169.254.0.0/16",    // link-local, and most clouds' metadata
    "172.16.0.0/12",     // private
    "192.0.0.0/24",      // protocols
    "192.0.2.0/24",      // documentation
    "192.88.99.0/24",    // 6to4 relays
    "192.168.0.0/16",    // private
    "198.18.0.0/15",     // benchmarks
    "198.51.100.0/24",   // documentation
    "203.0.113.0/24",    // documentation
    "224.0.0.0/3",       // multicast, future use and broadcast
    "2001::/23",         // protocols, Teredo among them
    "2001:db8::/32",     // documentation
    "2002::/16",         // 6to4
    "3fff::/20",         // documentation
};

/// The IPv4 address in the last four bytes of an IPv6 one.
std::string embedded_v4(const std::string& address) {
  const auto bytes = asio::ip::make_address_v6(address).to_bytes();
  return fmt::format("{}", fmt::join(bytes.end() - 4, bytes.end(), "."));
}

}  // namespace

bool is_public(const std::string& address) {
  const auto is_in = [&](std::string_view network) { return http::in_network(address, network); };
  // A network with IPv6 alone reaches all of IPv4 through NAT64.
  if (is_in("64:ff9b::/96")) return is_public(embedded_v4(address));
  return (is_in("0.0.0.0/0") || is_in("2000::/3")) && std::ranges::none_of(kReserved, is_in);
}

bool may_connect(const http::Location& server, const std::string& address, std::string_view allowed) {
  return is_public(address) || http::is_listed(server, allowed) ||
         http::is_listed({.host = address, .port = server.port}, allowed);
}

}  // namespace foregone::fetch
