// A bank, and the two forms in which one is written.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "guard.hpp"
#include "host/base/error.hpp"
#include "host/tools/tool_registry.hpp"

namespace foregone::harnessmm {

/// An action's index in its bank, or `kRoot`.
using Node = int;
inline constexpr Node kRoot = -1;

struct Action {
  std::string id;
  Node after = kRoot;  ///< The call whose receipt `guard` describes.
  Guard guard;
  std::vector<Node> dependencies;
  std::string tool;                ///< `say` for a closing answer.
  std::string arguments;           ///< As written, less white space. `{"text":…}` for a closing answer.
  std::optional<std::string> say;  ///< The closing answer.
  // In the `then` form only.
  Guard expectation;    ///< Of its own receipt, whether or not an action follows.
  std::string pointer;  ///< The JSON Pointer of its entry.

  [[nodiscard]] bool is_else() const { return !guard.negated.empty(); }
};

/// A tree of actions under a root call. A parent stands before its children.
struct Bank {
  std::vector<Action> actions;

  [[nodiscard]] std::string_view id_of(Node node) const;
  [[nodiscard]] std::optional<Node> find(std::string_view id) const;
  [[nodiscard]] std::vector<Node> successors(Node node) const;
  [[nodiscard]] std::size_t count_below(Node node) const;
  [[nodiscard]] std::size_t longest_chain(Node from = kRoot) const;
};

struct Limits {
  std::size_t actions = 0;
  std::size_t steps = 0;  ///< Substitutions in a row.
  std::size_t shortest_tag_chain = 0;
  std::size_t bytes = std::size_t{64} << 10U;
};

/// The tools as they are now.
struct Catalogue {
  std::function<std::shared_ptr<const LiveTool>(std::string_view name)> find;
  std::shared_ptr<const LiveTool> shell;  ///< Null if there is none.
};

/// What `parse_then` throws for one of its entries.
class EntryError : public Error {
 public:
  EntryError(std::string pointer, std::string_view why) : Error("{}", why), pointer(std::move(pointer)) {}
  std::string pointer;
};

// These read the shape of a bank from compact, well-formed JSON, and throw `Error`. `admit` does the rest.
Bank parse_then(std::string_view list, const Tool* shell);
Bank parse_tag(std::string_view object);

/// What stands in each `<CHISEL_PLAN>` tag of `text` that is outside code and reasoning.
std::vector<std::string_view> find_tags(std::string_view text);

/// Whether a tool's schema has an argument `then` of its own, which is then never a bank.
bool has_own_then(std::string_view parameters);

/// The `then` of a call, as JSON text; nothing if it has none, or that is the tool's own.
std::optional<std::string_view> then_of(std::string_view arguments, const Tool* tool);

enum class Form : std::uint8_t { then, tag };

/// A bank as a message holds it.
struct WrittenBank {
  Form form = Form::then;
  std::size_t root = 0;  ///< Which of the message's calls.
  std::string text;
  Result<Bank> bank;
};

/// Nothing if the message has no bank, or an empty one.
std::optional<WrittenBank> read_bank(const AssistantMessage& message, const Catalogue& tools,
                                     std::size_t bytes);

}  // namespace foregone::harnessmm
