// What the user has typed at the prompt, in the home's database, so that it is as private as the sessions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/storage/home.hpp"

namespace foregone::chat {

inline constexpr int kMostHistory = 1000;

/// Oldest first.
std::vector<std::string> load_history(Home& home);
void save_history(Home& home, std::string_view session, std::string_view text);
void erase_history(Home& home, std::string_view session);

}  // namespace foregone::chat
