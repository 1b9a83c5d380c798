#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/json_text.hpp"

namespace foregone::harnessmm {

/// One object in a bank, read strictly. Whatever does not fit throws an `Error` whose words are for the
/// model.
class Fields {
 public:
  /// `object` is well-formed JSON that outlives this; `what` names it, such as "an entry".
  Fields(std::string_view what, std::string_view object, std::initializer_list<std::string_view> known);

  /// A null member counts as absent: some models fill every field that they know of.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view key) const;
  [[nodiscard]] std::string_view raw(std::string_view key) const;
  [[nodiscard]] std::string text(std::string_view key) const;
  [[nodiscard]] std::string_view object(std::string_view key) const;
  /// Empty if it is absent.
  [[nodiscard]] std::vector<std::string_view> list(std::string_view key) const;

 private:
  std::string_view what_;
  std::vector<JsonMember> members_;
};

}  // namespace foregone::harnessmm
