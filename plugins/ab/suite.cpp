#include "suite.hpp"

#include <algorithm>
#include <map>

#include "folders.hpp"
#include "host/base/embedded.hpp"
#include "host/base/hash.hpp"
#include "host/base/json.hpp"
#include "host/base/json_text.hpp"
#include "host/config/yaml.hpp"

namespace foregone::ab {
namespace {

constexpr std::int64_t kTurnSeconds = 900;
constexpr std::int64_t kCheckSeconds = 120;

fs::path suite_file(std::string_view name, const fs::path& store) {
  const bool built_in = name == "starter";
  const auto path = built_in ? store / name : fs::path(name);
  if (built_in) unpack_embedded("suites/starter/", path);
  std::error_code absent;
  const auto file = fs::canonical(fs::is_directory(path, absent) ? path / "suite.yml" : path, absent);
  if (absent) {
    throw UsageError("there is no suite {}: name a YAML file, a folder with a suite.yml, or `starter`", name);
  }
  return file;
}

class Reader {
 public:
  Reader(fs::path file, fs::path store)
      : file_(std::move(file)),
        store_(std::move(store)),
        document_(or_throw<UsageError>(
            parse_checked_yaml(or_throw<UsageError>(read_file(file_, kMaxYamlBytes)), file_.string(),
                               Schema(std::string(embedded("schemas/ab-suite.json")))))) {}

  Suite read() {
    const auto fields = or_throw<UsageError>(parse_json_object(document_.json));
    suite_ = {.name = (file_.stem() == "suite" ? file_.parent_path().filename() : file_.stem()).string(),
              .digest = document_.json,
              .needs = texts_at(fields, "needs"),
              .secrets = {file_}};
    for (const auto& task : array_at(fields, "tasks")) {
      suite_.tasks.push_back(read_task(task.as_object(), fmt::format("/tasks/{}", suite_.tasks.size())));
    }
    suite_.digest = sha256(suite_.digest);
    return suite_;
  }

 private:
  SuiteTask read_task(const json::object& fields, const std::string& pointer) {
    SuiteTask task{
        .name = std::string(text_at(fields, "name")),
        .prompt = std::string(text_at(fields, "prompt")),
        .changes = texts_at(fields, "changes"),
        .check = std::string(text_at(fields, "check")),
        .timeout = std::chrono::seconds(integer_at(fields, "timeout").value_or(kTurnSeconds)),
        .check_timeout = std::chrono::seconds(integer_at(fields, "checkTimeout").value_or(kCheckSeconds))};
    if (std::ranges::count(suite_.tasks, task.name, &SuiteTask::name) > 0)
      throw UsageError("{}: two tasks are named {}: rename one", document_.where(pointer), task.name);
    for (const fs::path path : task.changes) {
      if (path.is_absolute() || std::ranges::count(path, "..") > 0 || path.native().contains('*')) {
        throw UsageError("{}: changes takes files and folders inside the task's folder, with no *, not {}",
                         document_.where(pointer + "/changes"), path.string());
      }
    }
    task.folder = copy_of(folder_at(fields, pointer, "folder"));
    if (fields.contains("checkFolder")) {
      suite_.secrets.push_back(folder_at(fields, pointer, "checkFolder"));
      task.check_folder = copy_of(suite_.secrets.back());
    }
    return task;
  }

  [[nodiscard]] fs::path folder_at(const json::object& fields, const std::string& pointer,
                                   std::string_view key) const {
    const auto path = file_.parent_path() / text_at(fields, key);
    if (std::error_code absent; !fs::is_directory(path, absent)) {
      throw UsageError("{}: {} is not a folder; a path starts from the suite's file",
                       document_.where(child_pointer(pointer, key)), path.string());
    }
    return fs::canonical(path);
  }

  fs::path copy_of(const fs::path& folder) {
    const auto [place, is_new] = copies_.emplace(folder, store_ / std::to_string(copies_.size()));
    const auto& copy = place->second;
    if (!is_new) return copy;
    if (is_within(store_, folder))
      throw UsageError("{} holds the temporary folder: name a smaller one", folder.string());
    suite_.digest += folder_digest(folder);
    suite_.sources.push_back(folder);
    lay_over(folder, copy);
    // A worktree's .git leads to the user's own repository, where the agent's commits would land.
    if (!fs::is_directory(fs::symlink_status(copy / ".git"))) fs::remove(copy / ".git");
    return copy;
  }

  fs::path file_;
  fs::path store_;
  YamlDocument document_;
  Suite suite_;
  std::map<fs::path, fs::path> copies_;
};

}  // namespace

Suite load_suite(std::string_view name, const fs::path& store) {
  return Reader(suite_file(name, store), store).read();
}

}  // namespace foregone::ab
