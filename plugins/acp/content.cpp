#include "content.hpp"

#include <algorithm>
#include <boost/url/parse.hpp>

#include "connection.hpp"
#include "host/base/text.hpp"

namespace foregone::acp {
namespace {

/// A local file by the path that the tools take, with the fragment that names its lines. Else the URI.
std::string resource_name(const json::object& resource) {
  const auto uri = required_text(resource, "uri");
  const auto url = boost::urls::parse_uri(uri);
  if (!url || url->scheme() != "file" || !url->encoded_host().empty()) return std::string(uri);
  return url->path() + (url->has_fragment() ? "#" + url->fragment() : "");
}

struct Hunk {
  bool creates = false;
  std::string before;
  std::string after;
};

std::vector<Hunk> hunks_of(std::string_view diff) {
  std::vector<Hunk> hunks;
  char last = '@';
  for (const auto line : split(diff, '\n')) {
    if (line.starts_with("@@")) hunks.push_back({.creates = line.starts_with("@@ -0,0 ")});
    if (hunks.empty() || line.empty()) continue;
    // A line that starts with a backslash says that the one before it has no line end.
    const bool unended = line.front() == '\\';
    const char sign = unended ? last : line.front();
    const auto add = [&](std::string& side) {
      unended ? side.pop_back() : side.append(line.substr(1)).push_back('\n');
    };
    if (sign == ' ' || sign == '-') add(hunks.back().before);
    if (sign == ' ' || sign == '+') add(hunks.back().after);
    last = line.front();
  }
  return hunks;
}

}  // namespace

std::string prompt_text(const json::array& blocks) {
  std::string words;
  std::string attachments;
  const auto mention = [&](std::string_view name) {
    words += fmt::format("{}`{}`", words.empty() || words.ends_with(' ') ? "" : " ", name);
  };
  bool after_text = false;
  for (const auto& element : blocks) {
    if (!element.is_object())
      throw Refusal(Code::invalid_params, "a prompt must be a list of content blocks");
    const auto& block = element.get_object();
    const auto type = required_text(block, "type");
    if (type == "text") {
      words.append(after_text ? "\n" : "").append(text_at(block, "text"));
    } else if (type == "resource_link") {
      mention(resource_name(block));
    } else if (type == "resource") {
      const auto& resource = object_at(block, "resource");
      const auto name = resource_name(resource);
      mention(name);
      if (resource.contains("text"))
        attachments += fmt::format("\n\n{}:\n{}", name, fenced(text_at(resource, "text")));
    } else {
      throw Refusal(Code::invalid_params, "a prompt takes text, resource_link and resource blocks, not {}",
                    type);
    }
    after_text = type == "text";
  }
  if (trim(words).empty()) throw Refusal(Code::invalid_params, "the prompt is empty: say what to do");
  return std::string(trim(words)) + attachments;
}

std::string fenced(std::string_view text) {
  std::size_t longest = 2;
  std::size_t run = 0;
  for (const char byte : text) {
    run = byte == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return fmt::format("{0}\n{1}{2}{0}", std::string(longest + 1, '`'), text, text.ends_with('\n') ? "" : "\n");
}

json::object text_block(std::string_view text) {
  return {{"type", "text"}, {"text", text}};
}

json::array diff_content(std::string_view diff, const fs::path& file) {
  json::array content;
  for (const auto& hunk : hunks_of(diff)) {
    json::object item{{"type", "diff"}, {"path", file.string()}, {"newText", hunk.after}};
    if (!hunk.creates) item["oldText"] = hunk.before;
    content.emplace_back(std::move(item));
  }
  return content;
}

}  // namespace foregone::acp
