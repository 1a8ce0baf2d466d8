#include "tests/cli/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "io/decode/byte_order.h"
#include "io/writers/npy_header.h"

namespace isolens::test {
namespace {

namespace fs = std::filesystem;

int spawn(Words words, const fs::path& out, const fs::path& err) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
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

Outcome Sandbox::run(const Words& arguments, const Words& variables, const std::string& stdout_path) const {
  // With no WAYLAND_DISPLAY, a client still tries the default socket in XDG_RUNTIME_DIR.
  Words words{"env", "--chdir=" + path().string(), "--unset=DISPLAY", "--unset=WAYLAND_DISPLAY"};
  for (const char* folder : {"HOME=", "XDG_CONFIG_HOME=", "XDG_STATE_HOME=", "XDG_RUNTIME_DIR="}) {
    words.push_back(folder + home_.path().string());
  }
  words.insert(words.end(), variables.begin(), variables.end());
  // Found beside the tests, so that both can be packed and run elsewhere.
  const char* const other_program = std::getenv("ISOLENS_TEST_PROGRAM");
  words.push_back(other_program != nullptr ? fs::absolute(other_program)
                                           : fs::read_symlink("/proc/self/exe").parent_path() / "isolens");
  words.insert(words.end(), arguments.begin(), arguments.end());

  const bool captures = stdout_path.empty();
  const int exit_code = spawn(words, captures ? home_ / "out" : fs::path(stdout_path), home_ / "err");
  return {exit_code, captures ? home_.read("out") : "", home_.read("err")};
}

nlohmann::json Sandbox::run_json(Words arguments) const {
  arguments.insert(arguments.begin() + 1, "--json");
  const Outcome outcome = run(arguments);
  CAPTURE(arguments, outcome.out, outcome.err);
  REQUIRE(outcome.exit_code == 0);
  nlohmann::json object = nlohmann::json::parse(outcome.out);
  REQUIRE(object.is_object());
  return object;
}

nlohmann::json Sandbox::render_scene(Words arguments, const std::string& size) const {
  arguments.insert(arguments.begin(), "render");
  arguments.insert(arguments.end(), {"--size", size, "-o", "a.png", "--save-scene", "a.json"});
  const Outcome outcome = run(arguments);
  CAPTURE(arguments, outcome.err);
  REQUIRE(outcome.exit_code == 0);
  return nlohmann::json::parse(read("a.json"));
}

Words Sandbox::files() const {
  Words names;
  for (const fs::path& entry : fs::directory_iterator(path())) names.push_back(entry.filename().string());
  std::ranges::sort(names);
  return names;
}

std::string spike_nrrd() {
  std::string text =
      "NRRD0004\ntype: short\ndimension: 3\nsizes: 4 5 6\nencoding: ascii\nspace: left-posterior-superior\n"
      "space directions: (1,0,0) (0,2,0) (0,0,3)\nspace origin: (10,20,30)\n"
      "space units: \"mm\" \"mm\" \"mm\"\n\n";
  for (int voxel = 0; voxel < 4 * 5 * 6; ++voxel) text += voxel == 1 + 4 * (2 + 5 * 3) ? "0\n" : "-1000\n";
  return text;
}

std::string ramp_npy() {
  std::string bytes = npy_header("|u1", "2, 6, 5, 4");
  for (int voxel = 0; voxel < 2 * 120; ++voxel) bytes += static_cast<char>(voxel % 4 + 100 * (voxel / 120));
  return bytes;
}

std::string ball_npy(const std::function<double(double, int, int)>& value_at, int frames) {
  std::string bytes = npy_header("<f8", std::to_string(frames) + ", 24, 24, 24");
  for (int voxel = 0; voxel < frames * 24 * 24 * 24; ++voxel) {
    const int x = voxel % 24;
    const int y = voxel / 24 % 24;
    const int z = voxel / (24 * 24) % 24;
    append_number(bytes, value_at(std::hypot(x - 11.0, y - 12.0, z - 10.5), x, voxel / (24 * 24 * 24)));
  }
  return bytes;
}

}  // namespace isolens::test
