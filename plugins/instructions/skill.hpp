#pragma once

#include <string>
#include <string_view>

#include "host/base/error.hpp"

namespace foregone::instructions {

/// What the system prompt says of a skill, each part on one line.
struct Skill {
  std::string name;
  std::string description;
};

/// Reads the front matter of a SKILL.md. Without a `name`, the skill has that of its folder.
Result<Skill> parse_skill(std::string_view text, std::string_view folder_name);

}  // namespace foregone::instructions
