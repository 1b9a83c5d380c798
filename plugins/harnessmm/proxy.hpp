#pragma once

#include "host/services/reuse_proxy.hpp"
#include "reuse.hpp"

namespace foregone::harnessmm {

class Proxy final : public ReuseProxy {
 public:
  Proxy(Reuse& reuse, Limits limits) : reuse_(reuse), limits_(limits) {}

  [[nodiscard]] std::vector<std::string_view> tags_in(std::string_view text) const override;
  [[nodiscard]] bool has_then(const Dialogue& dialogue, const ToolCall& call) const override;
  [[nodiscard]] std::optional<Note> conclude(const Dialogue& dialogue,
                                             std::string_view answer) const override;
  void report(Dialogue& dialogue) override;

 private:
  Reuse& reuse_;
  Limits limits_;
};

}  // namespace foregone::harnessmm
