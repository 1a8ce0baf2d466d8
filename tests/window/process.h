#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace isolens::test {

/// Polls. It gives up only after far longer than a busy machine needs.
bool eventually(const std::function<bool()>& condition);

/// A child that ends with this object, or with the test's process at the latest.
class Process {
 public:
  /// `variables` are set over the test's own. Standard output and error are appended to `log`.
  Process(std::vector<std::string> command, const std::map<std::string, std::string>& variables,
          const std::filesystem::path& folder, const std::filesystem::path& log);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Nothing while it runs; 128 plus the signal if one ended it.
  std::optional<int> exit_code();
  /// What is sent to it meanwhile reaches it all at once, as in a slow frame.
  void while_paused(const std::function<void()>& action) const;
  /// How many times its threads have been put on or off a core.
  long context_switches() const;
  long main_thread_switches() const;

 private:
  int id_ = -1;
  std::optional<int> exit_code_;
};

/// Looks in PATH.
std::optional<std::filesystem::path> find_program(const std::string& name);

}  // namespace isolens::test
