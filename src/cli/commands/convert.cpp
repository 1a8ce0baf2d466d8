#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/backend_flags.h"
#include "app/files.h"
#include "base/os/interrupts.h"
#include "cli/check_paths.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/descriptions.h"
#include "cli/job.h"
#include "cli/progress_line.h"

namespace isolens::cli {
namespace {

constexpr size_t usual_memory = size_t{1} << 30;

constexpr auto convert_flags = std::to_array<Flag>({
    {"memory-limit", "SIZE",
     "About the most voxels that are held at once: bytes, or with K, M or G; 1G by default."},
});

WrittenStore write_store(const Scene& scene, const std::string& path, size_t most_bytes) {
  Progress progress;
  // A folder cannot be removed from a signal's handler, so the work is stopped first.
  const os::CancelledOnInterrupt interruptible(progress);
  const ProgressLine line("Writing", progress);
  return app::save_store(scene, path, most_bytes, progress);
}

void run_convert(const Arguments& given) {
  if (!given.output) throw UsageError("convert needs -o OUT.ome.zarr");
  const std::string path = (std::filesystem::path(*given.output) / "").parent_path().string();
  check_extension("--output", path, ".zarr");
  BackendChoice limit{.memory_limit = usual_memory};
  if (const auto text = given.value("memory-limit")) app::set_backend_flag(limit, "memory-limit", *text);
  // With a resolution, any file that can be is read in parts.
  Arguments arguments = given;
  arguments.read_options.emplace("resolution", "0");
  Progress progress;
  const Scene scene = load_scene(arguments.inputs.front(), arguments, progress);
  const WrittenStore store = write_store(scene, path, limit.memory_limit);
  for (const std::string& warning : store.warnings) print_note("warning: " + warning);
  if (arguments.json)
    return print_json(
        {{"path", path}, {"resolutions", sizes_json(store.resolutions)}, {"bytes", store.bytes}});
  print_result(labelled("Resolutions", sizes_text(store.resolutions)) +
               labelled("Coarser voxels", store.holds_labels
                                              ? "the commonest label"
                                              : "means; for a label map, give --values labels") +
               labelled("Bytes", with_commas(store.bytes)) + labelled("Saved", path));
}

}  // namespace

const Command convert_command{
    .name = "convert",
    .operands = "INPUT -o OUT.ome.zarr",
    .summary = "Write a volume as an OME-Zarr pyramid, which opens at once at any size.",
    .examples =
        "  isolens convert slices/ --spacing 0.5,0.5,2 --units um -o brain.ome.zarr\n"
        "  isolens convert scan.raw --dims 4096x4096x3000 --type uint16 -o scan.ome.zarr\n",
    .output_help = "The store to write. An earlier store of that name is replaced.",
    .flags = {.json = true, .backend = false},
    .own_flags = convert_flags,
    .run = run_convert,
};

}  // namespace isolens::cli
