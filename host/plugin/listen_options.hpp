// The options of the commands that serve HTTP.
#pragma once

#include <cstdint>
#include <limits>

#include "host/http/server/server.hpp"
#include "host/plugin/command.hpp"

namespace foregone {

inline constexpr Option kPortOption{"--port", "The port to listen on; 0 picks a free one"};
inline constexpr Option kBindOption{"--bind", "The IP address to listen on (default: 127.0.0.1)"};

inline ListenOptions listen_options(const Invocation& invocation) {
  return {.port = invocation.integer(kPortOption.name, 0, std::numeric_limits<std::uint16_t>::max()),
          .bind = invocation.value(kBindOption.name)};
}

}  // namespace foregone
