#include "host/base/file.hpp"

#include <doctest/doctest.h>

using namespace foregone;

TEST_CASE("a new file overwrites nothing, not even through a dangling link") {
  const ScratchFolder folder;
  const auto file = folder.path() / "file";
  REQUIRE(create_file(file, "first"));
  CHECK(create_file(file, "second").error().contains("exists already"));
  CHECK(read_file(file, 100) == "first");

  fs::create_symlink("target", folder.path() / "link");
  CHECK_FALSE(create_file(folder.path() / "link", "bytes"));
  CHECK_FALSE(fs::exists(folder.path() / "target"));
}

TEST_CASE("a scratch folder goes even if a read-only folder was left in it") {
  fs::path path;
  {
    const ScratchFolder folder;
    path = folder.path();
    fs::create_directories(path / "locked/inner");
    fs::permissions(path / "locked", fs::perms::owner_read | fs::perms::owner_exec);
  }
  CHECK_FALSE(fs::exists(path));
}
