#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/app.h"
#include "base/errors.h"
#include "base/os/fed_program.h"
#include "base/os/graphics_driver.h"
#include "base/version.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "gui/window/diagnosis.h"
#include "kernels/shared/maths/elementary.h"
#include "render/self_test.h"

namespace isolens::cli {
namespace {

struct BallTest {
  /// It is empty if the test passed.
  std::string fault;
  std::vector<SurfaceMeasures> measures;
};

bool is_near(double value, double expected) {
  // The facets and the pixels of so small a ball are off by less than this share.
  constexpr double tolerance = 0.02;
  return std::abs(value - expected) <= tolerance * expected;
}

/// A ball's area gives its radius, from which its volume and its silhouette follow.
std::string fault_in_ball(const Scene& scene, const SurfaceMeasures& ball, const Image& picture) {
  const double radius = std::sqrt(ball.area / (4 * kernels::pi));
  if (ball.pieces != 1 || !is_near(ball.volume.value_or(0), ball.area * radius / 3))
    return "a ball's mesh is not a ball";
  const double pixels_per_unit =
      scene.height / (2 * place_camera(scene.camera(), bounding_sphere(scene)).half_extent);
  double covered = 0;
  for (const Colour& pixel : picture.pixels) covered += pixel.alpha / 255.0;
  return is_near(covered, ball.area / 4 * pixels_per_unit * pixels_per_unit)
             ? ""
             : "a ball's picture has the wrong size";
}

BallTest measure_ball(const std::shared_ptr<kernels::Backend>& backend) {
  Progress progress;
  Scene scene = app::open({.input = "sphere:48"}, progress).scene;
  app::edit(scene, {{"size", {"161x120"}}, {"background", {"transparent"}}, {"orthographic", {true}}});
  BallTest test;
  try {
    app::Engine engine(backend);
    test.measures = engine.record(scene).measures;
    test.fault = fault_in_ball(scene, test.measures.front(), engine.render(scene).image);
  } catch (const kernels::BackendError& error) {
    test.fault = error.what();
  }
  return test;
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

struct Findings {
  OpenedBackend cpu, cuda;
  std::string cpu_fault, cuda_fault;
  std::string driver, driver_cuda;
  gui::DisplayDiagnosis display;
  std::string ffmpeg;
};

Findings examine(BackendChoice choice) {
  Findings findings{.driver = os::nvidia_driver_version(),
                    .ffmpeg = os::find_program("ffmpeg").value_or("").string()};
  if (choice.kind == BackendChoice::Kind::cpu) {
    findings.cuda.why_not_cuda = "--backend cpu was given";
  } else {
    findings.cuda = open_backend(choice);
    if (findings.cuda.backend->name() != "cuda") findings.cuda.backend.reset();
    findings.driver_cuda = gui::cuda_version_of_driver();
  }
  choice.kind = BackendChoice::Kind::cpu;
  findings.cpu = open_backend(choice);

  const BallTest on_cpu = measure_ball(findings.cpu.backend);
  findings.cpu_fault = on_cpu.fault;
  if (findings.cuda.backend) {
    const BallTest on_gpu = measure_ball(findings.cuda.backend);
    findings.cuda_fault = on_gpu.fault.empty() ? fault_of_backend(findings.cuda.backend) : on_gpu.fault;
    if (findings.cuda_fault.empty() && on_gpu.measures != on_cpu.measures)
      findings.cuda_fault = "it does not measure exactly what the CPU measures";
  }
  findings.display = gui::diagnose_display(findings.cuda.backend.get());
  return findings;
}

Json backend_json(const OpenedBackend& opened, const std::string& fault) {
  if (!opened.backend)
    return {{"device", nullptr}, {"self_test", "skipped"}, {"problem", opened.why_not_cuda}};
  return {{"device", opened.backend->device()},
          {"self_test", fault.empty() ? "passed" : "failed"},
          {"problem", or_null(fault)}};
}

Json doctor_json(const Findings& findings) {
  const gui::DisplayDiagnosis& display = findings.display;
  return {
      {"version", program_version()},
      {"renderer", renderer_version},
      {"cpu", backend_json(findings.cpu, findings.cpu_fault)},
      {"cuda", backend_json(findings.cuda, findings.cuda_fault)},
      {"driver", {{"version", or_null(findings.driver)}, {"cuda", or_null(findings.driver_cuda)}}},
      {"opengl",
       {{"device", or_null(display.device)},
        {"version", or_null(display.version)},
        {"problem", or_null(display.why_no_window)}}},
      {"interop", {{"works", display.why_no_interop.empty()}, {"problem", or_null(display.why_no_interop)}}},
      {"ffmpeg", or_null(findings.ffmpeg)}};
}

std::string doctor_text(const Findings& findings) {
  const gui::DisplayDiagnosis& display = findings.display;
  const auto outcome = [](const std::string& fault) { return fault.empty() ? "passed" : "FAILED: " + fault; };
  std::string driver = findings.driver.empty() ? "" : "NVIDIA " + findings.driver;
  if (!findings.driver_cuda.empty())
    driver += (driver.empty() ? "for CUDA " : ", for CUDA ") + findings.driver_cuda;
  const bool has_gpu = findings.cuda.backend != nullptr;
  return labelled("Version", fmt::format("isolens {}, renderer {}", program_version(), renderer_version)) +
         labelled("CPU", findings.cpu.backend->device()) +
         labelled("GPU", has_gpu ? findings.cuda.backend->device() : "none: " + findings.cuda.why_not_cuda) +
         labelled("Driver", driver.empty() ? "none" : driver) +
         labelled("OpenGL", display.why_no_window.empty() ? display.version + " on " + display.device
                                                          : "none: " + display.why_no_window) +
         labelled("Interop", display.why_no_interop.empty() ? "works" : "no: " + display.why_no_interop) +
         labelled("Video", findings.ffmpeg.empty() ? "no: ffmpeg is not on the PATH" : findings.ffmpeg) +
         labelled("CPU self-test", outcome(findings.cpu_fault)) +
         labelled("CUDA self-test", has_gpu ? outcome(findings.cuda_fault) : "skipped");
}

void run_doctor(const Arguments& arguments) {
  const Findings findings = examine(arguments.backend);
  if (arguments.json) {
    print_json(doctor_json(findings));
  } else {
    print_result(doctor_text(findings));
  }
  if (!findings.cpu_fault.empty() || !findings.cuda_fault.empty())
    throw Error(ExitCode::comparison_failed, "a self-test failed");
}

}  // namespace

const Command doctor_command{
    .name = "doctor",
    .summary = "Report on the GPU, its driver, OpenGL and interop, and test each back end.",
    .examples =
        "  isolens doctor\n"
        "  isolens doctor --backend cuda --json\n",
    .min_inputs = 0,
    .max_inputs = 0,
    .flags = {.json = true, .input = false},
    .run = run_doctor,
};

}  // namespace isolens::cli
