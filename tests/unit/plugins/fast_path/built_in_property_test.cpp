#include "plugins/fast_path/built_in.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "host/base/text.hpp"
#include "value_of.hpp"

namespace foregone::fast_path {
namespace {

/// An expression tree, written with only the brackets that it needs and worked out in machine fractions.
struct Sum {
  std::string text;
  int binding = 3;
  std::int64_t top = 0;
  std::int64_t bottom = 1;  ///< 0 after a division by zero.
};

Sum random_sum(int depth) {
  if (depth == 0 || *rc::gen::inRange(0, 5) == 0) {
    const auto tenths = *rc::gen::resize(100, rc::gen::inRange(-30, 31));
    const auto text =
        fmt::format("{}{}.{}", tenths < 0 ? "-" : "", std::abs(tenths) / 10, std::abs(tenths) % 10);
    return {text, 3, tenths, 10};
  }
  const auto a = random_sum(depth - 1);
  const auto b = random_sum(depth - 1);
  const char sign = *rc::gen::element('+', '-', '*', '/');
  Sum sum{.binding = sign == '+' || sign == '-' ? 1 : 2};
  sum.text = fmt::format("{} {} {}", a.binding < sum.binding ? '(' + a.text + ')' : a.text, sign,
                         b.binding <= sum.binding ? '(' + b.text + ')' : b.text);
  sum.top = sign == '*'   ? a.top * b.top
            : sign == '/' ? a.top * b.bottom
                          : a.top * b.bottom + (sign == '+' ? 1 : -1) * b.top * a.bottom;
  sum.bottom = b.bottom == 0 ? 0 : a.bottom * (sign == '/' ? b.top : b.bottom);
  return sum;
}

TEST_CASE("arithmetic agrees with an independent calculation") {
  CHECK(rc::check([] {
    for (int round = 0; round < 10; ++round) {
      const auto sum = random_sum(3);
      if (sum.binding == 3) continue;
      auto value = value_of("What is " + sum.text + "?");
      RC_LOG() << sum.text << " gives " << value << '\n';
      RC_ASSERT((sum.bottom == 0) == (value == "declined"));
      if (sum.bottom == 0) continue;
      const auto mark = value.find_first_of("./");
      __int128 bottom = 1;
      if (mark != value.npos && value[mark] == '/') {
        bottom = std::stoll(value.substr(mark + 1));
        value.resize(mark);
      }
      __int128 top = 0;
      for (std::size_t at = 0; at < value.size(); ++at) {
        if (value[at] >= '0') top = top * 10 + (value[at] - '0');
        if (mark != value.npos && at > mark) bottom *= 10;
      }
      const bool equal = (value.front() == '-' ? -top : top) * sum.bottom == bottom * sum.top;
      RC_ASSERT(equal);
    }
  }));
}

TEST_CASE("no jumble of the grammar's own words upsets a matcher") {
  const auto words =
      split("what is,(,),-,^,%,/,!,0,7,1.5,2024-02-29,\",of,in,to,base,km,root,的,次方,万,几,\xff, ", ',');
  CHECK(rc::check([&] {
    std::string prompt;
    for (const auto word : *rc::gen::resize(8, rc::gen::container<std::vector<std::size_t>>(rc::gen::resize(
                                                   100, rc::gen::inRange<std::size_t>(0, words.size())))))
      prompt += words[word];
    RC_ASSERT(!value_of(prompt).empty());
  }));
}

}  // namespace
}  // namespace foregone::fast_path
