#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace foregone::doctor {

enum class Status : std::uint8_t {
  ok,
  note,  ///< Worth knowing, but nothing is known to be broken.
  problem,
  skipped,
};

struct Finding {
  std::string_view check;
  Status status = Status::ok;
  std::string detail;  ///< What was found and, for a problem, what to do.
};

}  // namespace foregone::doctor
