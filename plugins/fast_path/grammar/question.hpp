#pragma once

#include <fmt/format.h>
#include <array>
#include <ctime>
#include <initializer_list>
#include <optional>
#include <string>

#include "cursor.hpp"

namespace foregone::fast_path {

struct Answer {
  std::string value;  ///< The bare result, exact.
  std::string text;   ///< The question as it was understood, and the result.
};
using Reply = std::optional<Answer>;

/// A prompt made ready for the matchers: full-width forms and spacing are normalised, one quotation is
/// replaced by `"`, and the words that only ask ("what is", "等于多少") are set aside.
class Question {
 public:
  Question(std::string_view prompt, std::time_t now);

  /// Whether one of the patterns fits all of the question, apart from the words that only ask.
  template <class... Targets>
  bool is(std::initializer_list<Pattern> patterns, Targets&... targets) const {
    return fits(core_, patterns, std::array<Slot, sizeof...(Targets)>{Slot(&targets)...});
  }
  /// Like `is`, but the patterns spell out the opening words too.
  [[nodiscard]] bool says(std::initializer_list<Pattern> patterns) const {
    return fits(start_, patterns, {});
  }

  /// The answer in the question's language.
  template <class... Args>
  [[nodiscard]] Answer answer(std::string value, fmt::string_view english, fmt::string_view chinese,
                              const Args&... args) const {
    return {std::move(value), fmt::vformat(chinese_ ? chinese : english, fmt::make_format_args(args...))};
  }

  /// It says outright that a result is wanted: "calculate", "=", "是多少".
  [[nodiscard]] bool wants_result() const { return wants_result_; }
  /// It wants a result, or is put as a question: it is no mere statement or order.
  [[nodiscard]] bool asks() const { return wants_result_ || asks_; }
  /// It ends in 是什么, which asks what a thing means as often as what it comes to.
  [[nodiscard]] bool may_want_meaning() const { return may_want_meaning_; }
  /// Normalised, in lower case, and without its ending.
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] bool chinese() const { return chinese_; }
  /// What stood between the quotation marks, untouched. A view into the prompt.
  [[nodiscard]] std::string_view quotation() const { return quotation_; }
  [[nodiscard]] std::time_t now() const { return now_; }

 private:
  void normalise(std::string_view part);
  void set_aside_ending();
  void set_aside_opening();
  [[nodiscard]] bool fits(std::size_t from, std::initializer_list<Pattern> patterns,
                          std::span<const Slot> slots) const;

  std::string text_;
  std::string cased_;
  Fingerprint fingerprint_;
  std::string_view quotation_;
  std::size_t start_ = 0;
  std::size_t core_ = 0;
  std::time_t now_;
  bool wants_result_ = false;
  bool asks_ = false;
  bool may_want_meaning_ = false;
  bool chinese_ = false;
};

}  // namespace foregone::fast_path
