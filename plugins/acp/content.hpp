// Between the protocol's content blocks and plain text.
#pragma once

#include <string>
#include <string_view>

#include "host/base/file.hpp"
#include "host/base/json.hpp"

namespace foregone::acp {

/// A prompt as one message: each resource is named where it stands, and embedded ones follow the words.
/// Throws a `Refusal` for a block that is not text, or a prompt that is blank.
std::string prompt_text(const json::array& blocks);

/// `text` as a Markdown code block, which it cannot end early.
std::string fenced(std::string_view text);

json::object text_block(std::string_view text);

/// A `diff` content item for each hunk of a unified diff of `file`.
json::array diff_content(std::string_view diff, const fs::path& file);

}  // namespace foregone::acp
