#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <csignal>
#include <cstdlib>

int main(int argc, char** argv) {
  // Property tests are seeded. Set RC_PARAMS="seed=N max_success=M" to explore further.
  ::setenv("RC_PARAMS", "seed=1", 0);
  (void)std::signal(SIGPIPE, SIG_IGN);
  return doctest::Context(argc, argv).run();
}
