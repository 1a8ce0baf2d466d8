// A command line gives what it gave in each release.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <set>

#include "tests/release/compare/differences.h"
#include "tests/release/releases.h"
#include "tests/release/replay/registration.h"
#include "tests/release/replay/sandbox.h"

namespace isolens::test::release {
namespace {

/// The recording was made on the CPU, and a null stands for an empty stdout.
void compare_answers(Json recorded, const std::string& out, const std::string& backend,
                     Differences& differences) {
  if (recorded.contains("backend")) recorded["backend"] = backend;
  if (recorded.contains("cuda") && backend == "cuda") recorded["cuda"] = {{"self_test", "passed"}};
  differences.compare_json("answer", recorded, out.empty() ? Json() : Json::parse(out));
}

void compare_files(const Topic& topic, const Json& step, const Contents& before, const Contents& after,
                   Differences& differences) {
  Words written, removed, expected;
  for (const auto& [name, bytes] : before) {
    if (!after.contains(name)) removed.push_back(name);
  }
  for (const auto& [name, bytes] : after) {
    if (!before.contains(name) || before.at(name) != bytes) written.push_back(name);
  }
  for (const auto& [name, entry] : step["written"].items()) {
    expected.push_back(name);
    if (after.contains(name)) differences.compare_file(name, topic, entry, after.at(name));
  }
  differences.compare_json("files written", expected, written);
  differences.compare_json("files removed", step["removed"], removed);
}

void replay_step(const Topic& topic, const Json& step, const Json& leeway, const Sandbox& sandbox,
                 Contents& contents) {
  const Words arguments = step["arguments"];
  const Outcome outcome = sandbox.run(arguments);
  INFO(fmt::format("in a copy of {}:\nisolens {}\n{}", (topic.release / "inputs").string(),
                   fmt::join(arguments, " "), outcome.err));
  const Contents before = std::exchange(contents, sandbox.contents());
  Differences differences(leeway);
  if (step.contains("or_answer") && outcome.exit_code == 0) {
    compare_answers(step["or_answer"], outcome.out, sandbox.backend(), differences);
  } else {
    REQUIRE(outcome.exit_code == step["exit_code"].get<int>());
    if (step.contains("says")) CHECK(outcome.err.find(step["says"].get<std::string>()) != std::string::npos);
    const bool chooses_backend = std::ranges::count(arguments, "--backend") > 0;
    if (step.contains("answer"))
      compare_answers(step["answer"], outcome.out, chooses_backend ? "cpu" : sandbox.backend(), differences);
    compare_files(topic, step, before, contents, differences);
  }
  INFO(differences.text());
  CHECK(differences.text().empty());
}

void replay(const Topic& topic, const std::string& backend) {
  const Json cases = topic.cases();
  REQUIRE(!cases.empty());
  for (const Json& recorded : cases) {
    DYNAMIC_SECTION(recorded["name"].get<std::string>()) {
      const Sandbox sandbox(topic.release, backend);
      Contents contents = sandbox.contents();
      for (const Json& step : recorded["steps"])
        replay_step(topic, step, recorded["leeway"], sandbox, contents);
    }
  }
}

const bool has_command_tests = register_for_topics("the commands give the same", replay);

/// Each is a command, a space and a word. A line that was refused shows nothing about its flags.
std::set<std::string> words_in_use(const std::filesystem::path& release) {
  std::set<std::string> used;
  for (const Topic& topic : topics_of(release)) {
    for (const Json& recorded : topic.cases()) {
      for (const Json& step : recorded["steps"]) {
        if (step["exit_code"] > 1) continue;
        const Words arguments = step["arguments"];
        for (const std::string& word : arguments) used.insert(command_of(arguments) + " " + word);
        // The sandbox adds this flag to every command that takes it.
        used.insert(command_of(arguments) + " --backend");
      }
    }
  }
  return used;
}

}  // namespace

TEST_CASE("Each release's cases use every flag of each of its commands", "[release]") {
  INFO("the recordings are looked for in " << top_folder()
                                           << "; ISOLENS_RELEASE_DIR may name another folder");
  REQUIRE(!recorded_releases().empty());
  for (const std::filesystem::path& release : recorded_releases()) {
    const std::set<std::string> used = words_in_use(release);
    for (const Json& listed : Json::parse(read_file(release / "flags.json"))) {
      REQUIRE(!listed["flags"].empty());
      for (const std::string flag : listed["flags"]) {
        const std::string wanted = listed["command"].get<std::string>() + " " + flag;
        INFO("no case of " << release.filename() << " has: isolens " << wanted);
        CHECK(used.contains(wanted));
      }
    }
  }
}

}  // namespace isolens::test::release
