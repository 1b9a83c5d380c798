#pragma once

#include <map>
#include <memory>
#include <string>

#include "host/plugin/context.hpp"
#include "host/services/tasks.hpp"
#include "store.hpp"

namespace foregone::tasks {

class Service final : public Tasks {
 public:
  explicit Service(Context& context)
      : host_(context.host()), config_(context.config()), store_(context.host().home()) {}

  // For a caller that runs the task itself. They throw as `start` and `resume` do.
  std::unique_ptr<Journal> create(const TaskOrder& order, Journal::Watcher watcher);
  std::unique_ptr<Journal> reopen(std::string_view id, Journal::Watcher watcher);
  Task<ExitCode> run(Journal& journal);

  std::string start(TaskOrder order) override;
  void resume(std::string_view id) override;
  bool cancel(std::string_view id) override;
  Task<> stop() override;
  void erase(std::string_view id) override;
  std::vector<std::string> list(const fs::path& workspace, std::int64_t limit) override;
  std::optional<std::string> snapshot(std::string_view id) override;
  Task<std::vector<std::string>> events(std::string id, std::int64_t from) override;
  Task<std::optional<std::string>> artifact(std::string id, std::string sha256) override;

 private:
  void check_models();
  Journal::Watcher waker();
  void launch(std::unique_ptr<Journal> journal);
  Task<> run_to_end(std::unique_ptr<Journal> journal);

  Host& host_;
  json::object config_;
  Store store_;
  Wakeup logged_;
  std::map<std::string, std::shared_ptr<TaskGroup>, std::less<>> launched_;
};

}  // namespace foregone::tasks
