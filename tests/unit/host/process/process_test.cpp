#include "host/process/process.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <csignal>

namespace foregone {
namespace {

Task<std::string> read_to_end(int fd) {
  std::string all;
  for (auto part = co_await read_some(fd); !part.empty(); part = co_await read_some(fd)) all += part;
  co_return all;
}

Exit exit_of(std::string command) {
  const Process child({.argv = {"sh", "-c", std::move(command)}});
  return block_on(child.wait());
}

TEST_CASE("a process's exit code is told apart from a signal") {
  CHECK(exit_of("exit 9").code == 9);
  CHECK_FALSE(exit_of("exit 9").signal);
  CHECK(exit_of("kill -9 $$").signal == SIGKILL);
  CHECK_FALSE(exit_of("kill -9 $$").code);
}

TEST_CASE("a process does not inherit an ignored signal") {
  const auto before = std::signal(SIGPIPE, SIG_IGN);
  CHECK(exit_of("kill -PIPE $$").signal == SIGPIPE);
  (void)std::signal(SIGPIPE, before);
}

TEST_CASE("a process gets its folder, environment and descriptors, and nothing else") {
  const Fd stray(::fcntl(1, F_DUPFD, 50));
  auto output = Pipe::from_child();
  const Process child({.argv = {"sh", "-c", "echo $PWD $ONLY $HOME; test -e /dev/fd/50 && echo stray"},
                       .environment = {"ONLY=this"},
                       .folder = "/usr",
                       .descriptors = {-1, output.theirs.get()}});
  output.theirs = {};
  CHECK(block_on(read_to_end(output.ours.get())) == "/usr this\n");
}

TEST_CASE("a process can be sent more than a pipe holds") {
  auto input = Pipe::to_child();
  auto output = Pipe::from_child();
  const Process child({.argv = {"wc", "-c"}, .descriptors = {input.theirs.get(), output.theirs.get()}});
  input.theirs = {};
  output.theirs = {};
  const std::string bytes(1000000, 'x');
  CHECK(block_on(write_fully(input.ours.get(), bytes)));
  input.ours = {};
  CHECK(block_on(read_to_end(output.ours.get())) == "1000000\n");
}

TEST_CASE("a process's whole group dies with it") {
  auto output = Pipe::from_child();
  {
    const Process child({.argv = {"sh", "-c", "sleep 600 &"}, .descriptors = {-1, output.theirs.get()}});
    output.theirs = {};
    CHECK(block_on(child.wait()).code == 0);
  }
  CHECK(block_on(read_to_end(output.ours.get())).empty());
}

TEST_CASE("a process that cannot start is an error that names its program") {
  CHECK_THROWS_WITH(Process({.argv = {"no-such-program"}}),
                    doctest::Contains("cannot start no-such-program"));
}

}  // namespace
}  // namespace foregone
