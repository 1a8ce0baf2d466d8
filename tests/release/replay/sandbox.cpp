#include "tests/release/replay/sandbox.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <set>

#include "tests/release/compare/recordings.h"
#include "tests/release/releases.h"

namespace isolens::test::release {
namespace {

namespace fs = std::filesystem;

fs::path program() {
  if (const char* other = std::getenv("ISOLENS_TEST_PROGRAM")) return fs::absolute(other);
  return fs::read_symlink("/proc/self/exe").parent_path() / "isolens";
}

int spawn(Words words, const fs::path& out, const fs::path& err) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t child = 0;
  const int error = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  REQUIRE(error == 0);

  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

Sandbox::Sandbox(const fs::path& release, std::string backend) : backend_(std::move(backend)) {
  fs::copy(release / "inputs", work(), fs::copy_options::recursive);
  fs::create_directory(home_ / "state");
  fs::copy(release / "window" / "state", home_ / "state" / "isolens");
}

Outcome Sandbox::run(const Words& arguments) const {
  const std::string home = home_.path().string();
  const char* path = std::getenv("PATH");
  // With no WAYLAND_DISPLAY, a client still tries the default socket in XDG_RUNTIME_DIR.
  Words words{"env",
              "--chdir=" + work().string(),
              "--unset=DISPLAY",
              "--unset=WAYLAND_DISPLAY",
              "HOME=" + home,
              "XDG_RUNTIME_DIR=" + home,
              "XDG_STATE_HOME=" + home + "/state",
              "PATH=" + (top_folder() / "tools").string() + ":" + (path != nullptr ? path : "/usr/bin:/bin"),
              program().string()};
  // The back end comes first, so that a case's own choice overrules it.
  const std::string command = command_of(arguments);
  if (!command.empty()) words.push_back(command);
  if (command != "manual") words.insert(words.end(), {"--backend", backend_});
  words.insert(words.end(), arguments.begin() + (command.empty() ? 0 : 1), arguments.end());

  // Writing over a file makes some file systems wait for the disk.
  for (const char* name : {"out", "err"}) fs::remove(home_ / name);
  const int exit_code = spawn(words, home_ / "out", home_ / "err");
  return {exit_code, home_.read("out"), home_.read("err")};
}

Contents Sandbox::contents() const {
  const std::string top = work().string();
  Contents contents;
  for (const auto& entry : fs::recursive_directory_iterator(top)) {
    if (entry.is_regular_file()) contents[entry.path().string().substr(top.size() + 1)] = read_file(entry);
  }
  return contents;
}

std::string command_of(const Words& arguments) {
  static const std::set<std::string> commands{"info", "mesh",  "render", "test",
                                              "fit",  "bench", "doctor", "manual"};
  return !arguments.empty() && commands.contains(arguments.front()) ? arguments.front() : "";
}

}  // namespace isolens::test::release
