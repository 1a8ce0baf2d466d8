// Help, and each way of failing with its exit code.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <iterator>
#include <sstream>

#include "scene/fields/settings.h"
#include "tests/cli/program.h"

namespace isolens::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

Words split(const std::string& line) {
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

void check_failure(const Outcome& outcome, int exit_code, const std::string& message) {
  CHECK(outcome.exit_code == exit_code);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, StartsWith("isolens: ") && ContainsSubstring(message));
}

TEST_CASE_METHOD(Sandbox, "the version is the project's", "[cli]") {
  const Outcome outcome = run({"--version"});
  CHECK(outcome.exit_code == 0);
  CHECK(outcome.out == "isolens " ISOLENS_VERSION "\n");
}

TEST_CASE_METHOD(Sandbox, "each command's help has examples and its scene flags", "[cli]") {
  const std::string command = GENERATE("", "info", "mesh", "render", "bench");
  const Outcome outcome = run(split(command + " --help"));
  CHECK(outcome.exit_code == 0);
  CHECK_THAT(outcome.out, ContainsSubstring("EXAMPLES:\n  isolens" + (command.empty() ? "" : " " + command)));
  for (const SceneField& field : scene_fields()) {
    CAPTURE(command, field.name);
    if (command == "info" && field.name == "coordinates") continue;
    const bool is_offered =
        field.is_flag && command != "info" && (command != "mesh" || field.scope == FieldScope::mesh);
    // What follows the name tells --level from --levels.
    const auto lists = [&](const char* end) {
      return outcome.out.find("  --" + std::string(field.name) + end) != std::string::npos;
    };
    CHECK((lists(" ") || lists(",")) == is_offered);
  }
}

TEST_CASE_METHOD(Sandbox, "wrong usage gives exit code 2 before anything is read", "[cli]") {
  const auto [line, message] = GENERATE(table<std::string, std::string>({
      {"info", "needs an INPUT"},
      {"info a.nii b.nii", "'a.nii' and 'b.nii'"},
      {"rendr a.nii", "'rendr' is not a command"},
      {"rendr a.nii -o a.png", "'rendr' is not a command"},
      {"--backend cpu info a.nii", "must come before any flag"},
      {"--json info a.nii", "must come before any flag"},
      {"mesh a.nii --levle 3", "no flag --levle"},
      {"mesh a.nii --level", "value missing"},
      {"mesh a.nii --level 1,5", "'1,5'"},
      {"mesh a.nii --level nan", "finite"},
      {"mesh a.nii --cap=false", "cap"},
      {"mesh a.nii -o a.xyz", "a.xyz"},
      {"mesh a.nii --backend gpu", "auto|cuda|cpu"},
      {"mesh a.nii --threads 0", "--threads"},
      {"render a.nii", "-o FILE.png"},
      {"render a.nii -o a.nii", ".png"},
      {"render a.nii -o a.png --size 0x10", "--size"},
      {"render a.nii -o a.png --background mauve", "'mauve'"},
      {"bench a.nii --stage paint", "extract"},
      {"bench a.nii --repeats -1", "--repeats"},
      {"a.nii --present fast", "auto|interop|copy"},
  }));
  CAPTURE(line);
  check_failure(run(split(line)), 2, message);
  CHECK(files().empty());
}

TEST_CASE_METHOD(Sandbox, "a flag that does not suit the volume gives exit code 2", "[cli]") {
  write("ramp.npy", ramp_npy());
  check_failure(run(split("mesh ramp.npy --frame 2")), 2, "from 0 to 1");
}

TEST_CASE_METHOD(Sandbox, "an unreadable input gives exit code 3 and spares the earlier output", "[cli]") {
  write("cut.npy", ramp_npy().substr(0, 200));
  write("letter.nii", "Dear reader, this is no volume.");
  write("out.png", "earlier");
  write("out.ply", "earlier");
  const Words before = files();
  const std::string input = GENERATE("missing.nii", "cut.npy", "letter.nii");
  for (const char* command : {"info --json", "mesh -o out.ply", "render -o out.png", "bench --json"}) {
    CAPTURE(command, input);
    check_failure(run(split(command + (" " + input))), 3, "cannot read " + input + ": ");
  }
  check_failure(run({input}), 3, "cannot read " + input + ": ");
  CHECK(files() == before);
  CHECK(read("out.png") == "earlier");
  CHECK(read("out.ply") == "earlier");
}

TEST_CASE_METHOD(Sandbox, "cuda fails with exit code 4 where auto falls back", "[cli]") {
  const Words no_gpu{"CUDA_VISIBLE_DEVICES="};
  check_failure(run(split("render sphere:8 -o a.png --backend cuda --json"), no_gpu), 4, "CUDA");
  check_failure(run(split("mesh missing.nii --backend cuda"), no_gpu), 4, "CUDA");
  CHECK(files().empty());
  CHECK_THAT(run(split("mesh sphere:8 --json"), no_gpu).out, ContainsSubstring(R"("backend":"cpu")"));
}

TEST_CASE_METHOD(Sandbox, "an output that cannot be written gives exit code 5", "[cli]") {
  check_failure(run(split("mesh sphere:8 --json -o /dev/null/a.ply")), 5, "cannot write /dev/null/a.ply");
  std::filesystem::create_directory(path() / "folder.png");
  check_failure(run(split("render sphere:8 --size 9x7 --json -o folder.png")), 5, "cannot write folder.png");
  check_failure(run(split("info sphere:8 --json"), {}, "/dev/full"), 5, "standard output");
  CHECK(files() == Words{"folder.png"});
}

}  // namespace
}  // namespace isolens::test
