#include "concealment.hpp"

#include <algorithm>

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone::gateway {
namespace {

std::size_t index_of(std::string_view number) {
  return std::stoul(std::string(number));
}

/// Gives `[offset, tag]` for each, in order. An offset counts the bytes before the tag as they were written.
std::string cut_tags(std::string& text, const ReuseProxy& reuse) {
  std::string cuts;
  std::string kept;
  std::size_t from = 0;
  for (const auto tag : reuse.tags_in(text)) {
    const std::size_t offset = tag.data() - text.data();
    add_element(cuts, fmt::format("[{},{}]", offset, json_quoted(tag)));
    kept.append(text, from, offset - from);
    from = offset + tag.size();
  }
  text = kept.append(text, from);
  return cuts;
}

/// Adds `[call, position among the arguments, value]` to `cuts` for each `then`.
void cut_then(ToolCall& call, std::size_t index, std::string& cuts) {
  const auto members = json_members(call.arguments);
  for (std::size_t at = 0; at < members.size(); ++at) {
    if (members[at].key == "then")
      add_element(cuts, fmt::format("[{},{},{}]", index, at, json_quoted(members[at].value)));
  }
  call.arguments = with_json_member(call.arguments, "then", std::nullopt);
}

std::string with_then_at(std::string_view arguments, std::size_t position, std::string_view value) {
  auto members = json_members(arguments);
  members.insert(members.begin() + std::min(position, members.size()), {"then", value});
  JsonObjectText out;
  for (const auto& member : members) out.raw(member.key, member.value);
  return out.finish();
}

}  // namespace

std::optional<std::string> conceal(AssistantMessage& message, std::string_view bank_name,
                                   const Dialogue& dialogue, const ReuseProxy& reuse) {
  if (message.calls.empty()) return std::nullopt;
  const auto tags = cut_tags(message.text, reuse);
  std::string thens;
  bool damaged = false;
  for (std::size_t at = 0; at < message.calls.size(); ++at) {
    auto& call = message.calls[at];
    if (reuse.has_then(dialogue, call)) {
      cut_then(call, at, thens);
    } else if (call.arguments.contains(R"("then")") && !is_json_object(call.arguments)) {
      // A client that mends cut arguments would run them, half a bank included.
      call.arguments = "{}";
      damaged = true;
    }
  }
  if (tags.empty() && thens.empty() && !damaged) return std::nullopt;
  JsonObjectText payload;
  payload.text("bank", bank_name);
  if (!thens.empty()) payload.raw("then", json_list(thens));
  if (!tags.empty()) payload.raw("tags", json_list(tags));
  return payload.finish();
}

void reveal(AssistantMessage& message, const Fields& payload) {
  for (const auto cut : payload.list("tags")) {
    const auto parts = json_elements(cut);
    // The client may have trimmed the text.
    message.text.insert(utf8_prefix(message.text, index_of(parts.at(0))).size(),
                        json_string_value(parts.at(1)).value());
  }
  for (const auto cut : payload.list("then")) {
    const auto parts = json_elements(cut);
    auto& call = message.calls.at(index_of(parts.at(0)));
    call.arguments =
        with_then_at(call.wire_arguments(), index_of(parts.at(1)), json_string_value(parts.at(2)).value());
  }
}

}  // namespace foregone::gateway
