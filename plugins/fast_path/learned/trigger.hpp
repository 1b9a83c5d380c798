// Which detectors a prompt concerns, found without compiling the triggers of all the others.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "host/base/error.hpp"

namespace re2 {
class RE2;
}

namespace foregone::fast_path {

/// No longer prompt is shown to a learned detector, or learned from.
inline constexpr std::size_t kLongestLearnedPrompt = 300;

/// An RE2 pattern for a whole prompt, compiled at first use.
class Trigger {
 public:
  explicit Trigger(std::string pattern) : pattern_(std::move(pattern)) {}
  [[nodiscard]] bool matches(std::string_view prompt) const;
  /// Lower-case texts, one a line, of which every prompt that matches holds at least one. Fails if the
  /// pattern is no RE2, or has no such texts.
  [[nodiscard]] Result<std::string> keys() const;

 private:
  std::string pattern_;
  mutable std::shared_ptr<const re2::RE2> compiled_;
};

class KeyIndex {
 public:
  /// `keys` are from `Trigger::keys`.
  void add(std::string_view keys, std::size_t owner);
  /// The owners of the keys in `prompt`, each once, in order.
  [[nodiscard]] std::vector<std::size_t> owners(std::string_view prompt) const;

 private:
  struct Key {
    std::string text;
    std::size_t owner;
  };
  /// Each key stands under one run of three of its bytes: the one that had the fewest keys.
  std::unordered_multimap<std::uint32_t, Key> keys_;
};

}  // namespace foregone::fast_path
