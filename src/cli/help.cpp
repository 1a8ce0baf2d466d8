#include "cli/help.h"

#include <fmt/format.h>

#include "cli/benchmarks/benchmark.h"
#include "io/open/formats.h"
#include "io/samples/samples.h"

namespace isolens::cli {
namespace {

std::string row(std::string_view term, std::string_view meaning) {
  return fmt::format("  {:<14} {}\n", term, meaning);
}

}  // namespace

std::string inputs_help() {
  std::string text = "\nINPUT is a folder of slices, or a volume file, or several as one sequence:\n";
  for (const Format& format : volume_formats()) {
    if (!format.extensions.empty()) text += row(format.name, format.extensions);
  }
  text += "or a Zarr or OME-Zarr store, as a folder or a URL;\n";
  text += "or a scene file, or a PNG that holds a scene, whose values the flags override;\n";
  text += "or a built-in sample, whose size may follow, as in sphere:128:\n";
  for (const SampleInfo& sample : built_in_samples()) text += row(sample.name, sample.description);
  return text;
}

std::string help_opening(const Command& command) {
  std::string text =
      fmt::format("{}\n\nUsage: {} {} [FLAGS]\n", command.summary, command.invocation(), command.operands);
  if (command.name.empty()) {
    text += "       isolens COMMAND ...\n\nCOMMANDS, each with its own --help:\n";
    for (const Command* named : named_commands()) text += row(named->name, named->summary);
  }
  return command.operands.find("INPUT") == std::string_view::npos ? text : text + inputs_help();
}

std::string help_closing(const Command& command) {
  std::string text;
  if (command.flags.surface) text += fmt::format("\n{}\n", switches_help);
  if (&command == &bench_command) {
    text += "\nSTAGES:\n";
    for (const std::string_view stage : benchmark_stages()) text += fmt::format("  {}\n", stage);
  }
  return text + fmt::format("\nEXAMPLES:\n{}", command.examples);
}

}  // namespace isolens::cli
