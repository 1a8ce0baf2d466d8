#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/support/scratch_folder.h"

namespace isolens::test::release {

using Words = std::vector<std::string>;
/// Each file's bytes, by its path from the working directory.
using Contents = std::map<std::string, std::string>;

struct Outcome {
  /// 128 plus the signal, if one ended the program.
  int exit_code = 0;
  std::string out;
  std::string err;
};

/// A copy of a release's inputs and state files, among which today's program runs with no display.
class Sandbox {
 public:
  Sandbox(const std::filesystem::path& release, std::string backend);

  /// Runs the isolens beside the tests, or the one that ISOLENS_TEST_PROGRAM names.
  Outcome run(const Words& arguments) const;

  const std::string& backend() const { return backend_; }
  std::filesystem::path work() const { return home_ / "work"; }
  Contents contents() const;

 private:
  ScratchFolder home_;
  std::string backend_;
};

/// The command that the arguments start with. It is empty for the window.
std::string command_of(const Words& arguments);

}  // namespace isolens::test::release
