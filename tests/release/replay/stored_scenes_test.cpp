// Every scene file and PNG that a release wrote in its recorded cases opens whole.
#include <catch2/catch_test_macros.hpp>

#include "tests/release/compare/differences.h"
#include "tests/release/replay/registration.h"
#include "tests/release/replay/sandbox.h"

namespace isolens::test::release {
namespace {

namespace fs = std::filesystem;

struct StoredScene {
  /// From the working directory. It lies in the folder where it was written, since its paths start there.
  fs::path place;
  /// Its entry in the recorded step.
  Json written;
  /// That of the PNG which shows it, or null if none was saved.
  Json picture;
};

/// By the name of the copy.
std::map<std::string, StoredScene> stored_scenes(const Topic& topic) {
  std::map<std::string, StoredScene> scenes;
  for (const Json& recorded : topic.cases()) {
    for (const Json& step : recorded["steps"]) {
      for (const auto& [name, written] : step["written"].items()) {
        if (!written.contains("is_series")) continue;
        const fs::path copy = topic.copy_of(written).filename();
        const std::string picture = fs::path(name).replace_extension(".png").string();
        scenes[copy.string()] = {fs::path(name).replace_filename(copy), written,
                                 step["written"].value(picture, Json())};
      }
    }
  }
  return scenes;
}

void check_written_again(const Topic& topic, const StoredScene& scene, const Sandbox& sandbox) {
  const bool is_png = scene.place.extension() == ".png";
  const fs::path png = fs::path(scene.place).concat(".again.png");
  const fs::path json = fs::path(scene.place).concat(".again.json");
  const Outcome outcome = sandbox.run({"render", scene.place, "-o", png, "--save-scene", json});
  INFO("isolens render " << topic.copy_of(scene.written).string() << "\n" << outcome.err);
  CHECK(outcome.exit_code == 0);
  if (outcome.exit_code != 0) return;
  CHECK(outcome.err.find("has changed") == std::string::npos);

  Differences differences;
  const std::string stored = read_file(topic.copy_of(scene.written));
  const Picture today = decode_png(read_file(sandbox.work() / png));
  if (!scene.picture.is_null())
    differences.compare_pixels("the picture", decode_png(read_file(topic.copy_of(scene.picture))), today);
  const Json& is_series = scene.written["is_series"];
  if (is_png) {
    differences.compare_scenes("its scene", decode_png(stored).scene, today.scene, is_series);
  } else {
    differences.compare_scenes("its scene", stored, read_file(sandbox.work() / json), is_series);
  }
  INFO(differences.text());
  CHECK(differences.text().empty());
}

/// They go through one run of the program, so each must also survive what the one before left in its caches.
void check_baselines_pass(Words baselines, const Sandbox& sandbox) {
  const size_t count = baselines.size();
  baselines.insert(baselines.begin(), {"test", "--json"});
  const Outcome outcome = sandbox.run(baselines);
  INFO(outcome.err);
  CHECK(outcome.exit_code == 0);
  const Json results = Json::parse(outcome.out).at("results");
  CHECK(results.size() == count);
  for (const Json& result : results) {
    INFO("isolens test: " << result.dump());
    CHECK(result["status"] == "passed");
    // In particular, the stored hashes and measures still match.
    for (const std::string change : result["changes"]) CHECK(change.starts_with("the renderer's version"));
  }
}

void reopen(const Topic& topic, const std::string& backend) {
  const Sandbox sandbox(topic.release, backend);
  Words baselines;
  for (const auto& [name, scene] : stored_scenes(topic)) {
    fs::create_directories((sandbox.work() / scene.place).parent_path());
    fs::copy_file(topic.copy_of(scene.written), sandbox.work() / scene.place);
    check_written_again(topic, scene, sandbox);
    if (name.ends_with(".png")) baselines.push_back(scene.place);
  }
  if (!baselines.empty()) check_baselines_pass(baselines, sandbox);
}

const bool has_scene_tests = register_for_topics(
    "the stored scenes open whole", reopen, [](const Topic& topic) { return !stored_scenes(topic).empty(); });

}  // namespace
}  // namespace isolens::test::release
