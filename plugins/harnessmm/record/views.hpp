// The bounded JSON that the panel shows, made once when something is recorded.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "events.hpp"

namespace foregone::harnessmm {

std::string_view form_name(Form form);
std::string describe_root(const Standing& standing, const Catalogue& tools);

struct BankView {
  bool open = false;
  std::size_t pending = 0;  ///< The actions that it can still reach.
  std::string json;
};

BankView bank_view(const Standing& standing, const Catalogue& tools, const Recorded& recorded);

/// An event's own members in the panel's `events`, and a certificate's in its `certificates`.
std::string event_view(const ReuseEvent& event);
std::string certificate_view(const ReuseEvent& event);

}  // namespace foregone::harnessmm
