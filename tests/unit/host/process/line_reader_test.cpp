#include "host/process/line_reader.hpp"

#include <doctest/doctest.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/base/file.hpp"

namespace foregone {
namespace {

using Lines = std::vector<std::string>;

Lines lines_in(std::string_view bytes, std::size_t limit) {
  const Fd file(::memfd_create("lines", 0));
  or_throw(write_all(file.get(), bytes));
  ::lseek(file.get(), 0, SEEK_SET);
  LineReader reader(file.get(), limit);
  Lines lines;
  while (auto line = block_on(reader.next())) lines.push_back(line->size() > limit ? "too long" : *line);
  return lines;
}

TEST_CASE("a line reader gives blank lines, and a last line that has no end") {
  CHECK(lines_in("a\n\nb", 10) == Lines{"a", "", "b"});
  CHECK(lines_in("", 10).empty());
}

TEST_CASE("a line reader reports a line that is too long once, wherever the reads fall") {
  for (const std::size_t length : {11, 65533, 65534, 65535, 200'000}) {
    const std::string line(length, 'x');
    CHECK(lines_in("a\n" + line + "\nb\n", 10) == Lines{"a", "too long", "b"});
    CHECK(lines_in("a\n" + line + "\nb\n", length) == Lines{"a", line, "b"});
  }
}

}  // namespace
}  // namespace foregone
