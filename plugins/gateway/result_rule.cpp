#include "result_rule.hpp"

#include <re2/re2.h>
#include <charconv>

#include "host/base/text.hpp"
#include "message.hpp"

namespace foregone::gateway {
namespace {

/// `command` with its quoted text left out, unless it has syntax that changes what a quote means.
std::string without_quotes(std::string_view command) {
  std::string plain(command);
  for (const auto* mark : {"<<", "#", "$(", "${", "$'", "`", "sh ", "eval "}) {
    if (command.contains(mark)) return plain;
  }
  static const RE2 quoted_text(R"re((?s)\\.|'[^']*'|"(?:\\.|[^"\\])*")re");
  RE2::GlobalReplace(&plain, quoted_text, "_");
  return plain;
}

/// Whether `command` prints `text` in so many words.
bool spells_out(std::string_view command, std::string_view text) {
  static const RE2 printer(R"re(\b(?:printf|echo)(?: +(?:-n|['"]?%s['"]?))? +['"]?\z)re");
  const auto at = text.empty() ? std::string_view::npos : command.rfind(text);
  return at != std::string_view::npos && RE2::PartialMatch(std::string(command.substr(0, at)), printer);
}

}  // namespace

Pattern::Pattern(const json::object& owner, std::string_view key) {
  if (!owner.contains(key)) return;
  const std::string source(text_at(owner, key));
  compiled_ = std::make_shared<const RE2>(source, RE2::Quiet);
  if (!compiled_->ok()) {
    throw UsageError("in the row gateway, {} is no regular expression in RE2's syntax: {}", key,
                     compiled_->error());
  }
  if ((key == "exitCode" || key == "stderr") && compiled_->NumberOfCapturingGroups() == 0) {
    throw UsageError("in the row gateway, {} needs a group in parentheses: {}", key, source);
  }
}

bool Pattern::found_in(std::string_view text, std::string_view* group) const {
  if (!compiled_) return false;
  const re2::StringPiece whole(text.data(), text.size());
  if (group == nullptr) return RE2::PartialMatch(whole, *compiled_);
  re2::StringPiece piece;
  if (!RE2::PartialMatch(whole, *compiled_, &piece) || piece.data() == nullptr) return false;
  *group = {piece.data(), piece.size()};
  return true;
}

bool may_mask_failure(std::string_view command) {
  static const RE2 harmless(R"(\|\||&&|[<>]&|&>)");
  auto plain = without_quotes(command);
  RE2::GlobalReplace(&plain, harmless, "_");
  return plain.find_first_of("|&") != std::string::npos;
}

ToolResult unknown_result(const ToolCall& call, std::string text) {
  return {
      .call_id = call.id, .text = std::move(text), .receipt = {.out_truncated = true, .err_truncated = true}};
}

ResultRule::ResultRule(const json::object& rule)
    : command_(text_at(rule, "command")),
      merged_(!command_.empty() && !rule.contains("stderr")),
      refused_(rule, "refused"),
      failed_(rule, "failed"),
      unknown_(rule, "unknown"),
      unknown_command_(rule, "unknownCommand"),
      exit_code_(rule, "exitCode"),
      success_(rule, "success"),
      stderr_(rule, "stderr"),
      empty_(rule, "empty") {}

void ResultRule::read(const ToolCall& call, ToolResult& result) const {
  const std::string_view text = result.text;
  auto& receipt = result.receipt;
  if (refused_.found_in(text)) result.fate = ToolResult::Fate::denied;
  if (result.fate == ToolResult::Fate::denied || failed_.found_in(text)) {
    receipt.error = "the client reported an error";
    return;
  }

  const auto command = command_.empty() ? "" : Fields(call.wire_arguments()).text(command_);
  if (std::string_view digits; exit_code_.found_in(text, &digits)) {
    // A command that spells the marker may have printed it.
    const auto before = text.substr(0, digits.data() - text.data());
    const auto words = trim(before.substr(before.rfind('\n') + 1));
    int code = 0;
    if (!words.empty() && command.contains(words)) return;
    if (std::from_chars(digits.begin(), digits.end(), code).ec != std::errc()) return;
    if (code != 0 || !may_mask_failure(command)) receipt.return_code = code;
  } else if (is_success(command, text)) {
    if (!may_mask_failure(command)) receipt.return_code = 0;
    if (!merged_) read_streams(text, receipt);
  }
}

bool ResultRule::is_success(std::string_view command, std::string_view text) const {
  if (unknown_.found_in(text) || unknown_command_.found_in(command)) return false;
  // A rule asks for a line end to tell output from the client's own words. The command can tell that too.
  return success_.found_in(text) ||
         (spells_out(command, text) && success_.found_in(std::string(text) + '\n'));
}

void ResultRule::read_streams(std::string_view output, Receipt& receipt) const {
  // Either mark may be the command's own output, so only what stands before it is certain.
  if (std::string_view mark; stderr_.found_in(output, &mark)) {
    receipt.out = output.substr(0, mark.data() - output.data());
    return;
  }
  receipt.err_truncated = false;
  receipt.out_truncated = empty_.found_in(output);
  if (!receipt.out_truncated) receipt.out = output;
}

}  // namespace foregone::gateway
