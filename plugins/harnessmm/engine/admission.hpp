#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "bank.hpp"

namespace foregone::harnessmm {

/// The names under which obstacles are counted and logged.
namespace reason {
inline constexpr std::string_view kGuardFalse = "guard_false";
inline constexpr std::string_view kUnknown = "required_field_missing";
inline constexpr std::string_view kDependencyMissing = "dependency_missing";
inline constexpr std::string_view kAmbiguous = "ambiguous_eligible";
inline constexpr std::string_view kNativeError = "native_error";
inline constexpr std::string_view kSiblingFailed = "sibling_failed";
inline constexpr std::string_view kStepCap = "step_cap";
inline constexpr std::string_view kUserMessage = "user_message";
inline constexpr std::string_view kResumed = "resumed";
inline constexpr std::string_view kToolMissing = "tool_missing";
inline constexpr std::string_view kInvalidArguments = "invalid_arguments";
inline constexpr std::string_view kSchemaUnchecked = "schema_unchecked";
inline constexpr std::string_view kAuditUnwritable = "audit_unwritable";
inline constexpr std::string_view kInvalidBank = "invalid_bank";
inline constexpr std::string_view kChainTooShort = "chain_too_short";
}  // namespace reason

/// Why an action, or a whole bank, does not run.
struct Obstacle {
  std::string_view reason;
  std::string detail;  ///< In words, for the model and the user. It may quote arguments.
};

/// Checks an action against its tool as that is now.
std::optional<Obstacle> check_live(const Action& action, const Catalogue& tools);

// What `admit` asks of each action. These throw `Error`.
void require_callable(const Action& action, const Catalogue& tools);
void require_literal(const Action& action, const Catalogue& tools);

/// Why a bank is invalid or rejected, if it is.
std::optional<Obstacle> admit(const WrittenBank& written, const ToolCall& root, const Catalogue& tools,
                              const Limits& limits);

}  // namespace foregone::harnessmm
