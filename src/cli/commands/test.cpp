#include <chrono>
#include <nlohmann/json.hpp>

#include "base/os/files.h"
#include "cli/check_paths.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/image_tests/find_inputs.h"
#include "cli/image_tests/reports.h"
#include "cli/image_tests/tolerance_flags.h"
#include "cli/job.h"
#include "io/formats/png/read_image.h"
#include "io/open/open_volume.h"
#include "io/scene/build_scene.h"
#include "io/scene/open_scene.h"
#include "io/scene/scene_file.h"
#include "io/writers/png.h"

namespace isolens::cli {
namespace {

namespace fs = std::filesystem;

constexpr auto test_flags = with_tolerance_flags(std::to_array<Flag>({
    {"update", "", "Replace each baseline that is not as it would be made now."},
    {"volume", "FILE",
     "Use this input in place of each scene's volume. Repeat it for a scene's further volumes."},
    {"data-dir", "DIR", "Look for each scene's volume in this folder, and only there."},
    {"output-dir", "DIR", "Put a failure's actual and difference images here, and not beside the baseline."},
    {"junit", "FILE.xml", "Write a JUnit report."},
    {"html", "FILE.html", "Write a report that shows each failure's pictures side by side."},
}));

class Tester {
 public:
  explicit Tester(const Arguments& arguments)
      : arguments_(arguments),
        tolerances_(parse_tolerances(arguments)),
        opened_(open_backend(arguments.backend)),
        engine_(opened_.backend) {}

  std::string_view backend_name() const { return opened_.backend->name(); }

  app::Verdict test(const fs::path& file) {
    const auto start = std::chrono::steady_clock::now();
    app::Verdict verdict{.baseline = file};
    const auto fail = [&](ExitCode exit_code, const std::string& cause) {
      verdict.status = app::Verdict::Status::error;
      verdict.exit_code = exit_code;
      verdict.problems.insert(verdict.problems.begin(), cause);
    };
    try {
      check(verdict);
    } catch (const Error& error) {
      fail(error.exit_code(), error.what());
    } catch (const kernels::BackendError& error) {
      fail(ExitCode::backend_unavailable, error.what());
    }
    verdict.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return verdict;
  }

  /// Throws UsageError if a report would replace a baseline, or a file that a scene has read.
  void check_reports() const {
    if (refusal_) std::rethrow_exception(refusal_);
  }

 private:
  void note_reports_over_inputs(const Scene& scene, const fs::path& baseline) {
    try {
      for (const std::string flag : {"junit", "html"}) {
        const auto path = arguments_.value(flag);
        if (!path) continue;
        check_differs("--" + flag, *path, baseline.string(), "baseline");
        app::check_output(scene, *path);
      }
    } catch (const UsageError&) {
      refusal_ = std::current_exception();
    }
  }

  StoredVolume substituted(StoredVolume volume, size_t index) const {
    const std::vector<std::string> substitutes = arguments_.all("volume");
    if (index < substitutes.size()) {
      volume.source = substitutes[index];
    } else if (const auto folder = arguments_.value("data-dir"); folder && !volume.is_sample) {
      volume.source = find_in_folder(volume.source, *folder).string();
    }
    if (index == 0) {
      for (const auto& [flag, text] : arguments_.read_options) volume.options[flag] = text;
    }
    return volume;
  }

  /// Baselines that follow one another mostly share their volumes, so the last scene's are kept.
  Scene load(const StoredScene& stored) {
    std::vector<std::shared_ptr<const Volume>> volumes;
    loaded_.resize(stored.record.volumes.size());
    for (size_t i = 0; i < loaded_.size(); ++i) {
      const StoredVolume wanted = substituted(stored.record.volumes[i], i);
      if (!arguments_.allows_network && i >= arguments_.all("volume").size())
        require_local("the baseline", {&wanted, 1});
      std::shared_ptr<const Volume>& loaded = loaded_[i];
      if (!loaded || loaded->source != wanted.source || loaded->read_options != wanted.options) {
        loaded = {};
        Progress progress;
        loaded = open_volume(wanted.source, progress, wanted.options);
        note_warnings(*loaded);
      }
      volumes.push_back(loaded);
    }
    Scene scene = build_scene(stored, std::move(volumes));
    app::edit(scene, arguments_.settings);
    if (arguments_.fits_view) app::fit_view(engine_, scene, arguments_.settings);
    return scene;
  }

  void check(app::Verdict& verdict) {
    const fs::path file = verdict.baseline;
    const app::Baseline baseline{file, read_png(file), read_stored_scene(file)};
    if (!baseline.scene) throw InputError(file.string(), "it holds no scene to render again");
    const Scene scene = load(*baseline.scene);
    note_reports_over_inputs(scene, file);
    const SceneRecord record = engine_.record(scene);
    const Image actual = engine_.render(scene).image;
    verdict = app::compare(baseline, actual, scene, with_hashes_like(record, scene, baseline.scene->record),
                           tolerances_);

    const auto folder = arguments_.value("output-dir");
    const fs::path place = folder ? *folder / plain_parts(file) : file;
    const fs::path actual_file = app::with_suffix(place, app::actual_suffix);
    const fs::path difference_file = app::with_suffix(place, app::difference_suffix);
    std::vector<fs::path> outputs{actual_file, difference_file};
    if (arguments_.has("update")) outputs.push_back(file);
    app::check_outputs(scene, outputs);
    const auto save = [&](const fs::path& path) {
      write_png(path, actual, scene_json(scene, record, path.parent_path()));
    };
    if (arguments_.has("update") && !(verdict.problems.empty() && verdict.changes.empty())) {
      save(file);
      verdict.status = app::Verdict::Status::updated;
      verdict.exit_code = ExitCode::success;
    }
    if (verdict.status != app::Verdict::Status::failed) {
      // An earlier failure's pictures would now mislead.
      std::error_code ignored;
      for (const fs::path& stale : {actual_file, difference_file}) fs::remove(stale, ignored);
      return;
    }
    save(actual_file);
    verdict.actual = actual_file;
    write_png(difference_file, app::difference_image(baseline.image, actual, tolerances_.steps));
    verdict.difference = difference_file;
  }

  const Arguments& arguments_;
  app::Tolerances tolerances_;
  OpenedBackend opened_;
  app::Engine engine_;
  std::vector<std::shared_ptr<const Volume>> loaded_;
  std::exception_ptr refusal_;
};

void print_as_json(const std::vector<app::Verdict>& verdicts, std::string_view backend) {
  using enum app::Verdict::Status;
  Json object{{"passed", count_with(verdicts, passed)},
              {"failed", count_with(verdicts, failed)},
              {"updated", count_with(verdicts, updated)},
              {"errors", count_with(verdicts, error)},
              {"backend", backend}};
  for (const app::Verdict& verdict : verdicts) object["results"].push_back(verdict_json(verdict));
  print_json(object);
}

void run_test(const Arguments& arguments) {
  if (arguments.inputs.empty())
    throw UsageError("test needs a PATH: a PNG that isolens saved, or a folder of them");
  // `--html baselines/*.png` must not replace a baseline.
  if (const auto path = arguments.value("junit")) check_extension("--junit", *path, ".xml");
  if (const auto path = arguments.value("html")) check_extension("--html", *path, ".html .htm");
  Tester tester(arguments);
  std::vector<app::Verdict> verdicts;
  for (const fs::path& file : find_baselines(arguments.inputs)) {
    verdicts.push_back(tester.test(file));
    if (!arguments.json) print_result(verdict_text(verdicts.back()));
  }
  tester.check_reports();
  if (const auto path = arguments.value("junit")) os::write_file(*path, junit_report(verdicts));
  if (const auto path = arguments.value("html")) os::write_file(*path, html_report(verdicts));
  if (arguments.json) {
    print_as_json(verdicts, tester.backend_name());
  } else {
    print_result(summary_text(verdicts) + "\n");
  }
  // Any error outranks a changed picture.
  const app::Verdict& worst = *std::ranges::max_element(verdicts, {}, &app::Verdict::exit_code);
  if (worst.status == app::Verdict::Status::error) throw Error(worst.exit_code, worst.problems.front());
  if (worst.status == app::Verdict::Status::failed) {
    throw Error(worst.exit_code, "a comparison failed; if the change is right, --update accepts it");
  }
}

}  // namespace

const Command test_command{
    .name = "test",
    .operands = "PATH...",
    .summary = "Render again the scene in each PNG, or in each PNG of a folder, and compare.",
    .examples =
        "  isolens test baselines/\n"
        "  isolens test baselines/ --data-dir build/output --junit report.xml --html report.html\n"
        "  isolens test flame.png --volume run7/density.nrrd --pixels-tolerance 0.5% --area-tolerance 1%\n"
        "  isolens test baselines/ --update\n",
    .min_inputs = 0,
    .max_inputs = SIZE_MAX,
    .flags = {.json = true, .surface = true, .picture = true, .more_volumes = false},
    .own_flags = test_flags,
    .run = run_test,
};

}  // namespace isolens::cli
