// The input is a prompt.
#include <ctime>
#include <string>

#include "fuzzer.hpp"
#include "host/base/text.hpp"
#include "plugins/fast_path/built_in.hpp"

namespace foregone::fuzz {

void try_input(std::string_view input) {
  using fast_path::match_built_in;
  constexpr std::time_t kNow = 1'804'680'000;
  const auto prompt = valid_utf8(input);
  const auto found = match_built_in(prompt, kNow);
  if (!found) return;
  require(is_utf8(found->value) && is_utf8(found->answer) && !found->answer.empty(), "an answer is UTF-8");
  const auto trimmed = match_built_in(trim(prompt), kNow);
  require(trimmed && trimmed->value == found->value, "white space around a prompt changes nothing");
  require(!match_built_in(prompt + " and fix the build", kNow) &&
              !match_built_in("Fix the build. " + prompt, kNow),
          "a prompt that asks for more goes to the model");
}

}  // namespace foregone::fuzz
