#include "cli/manual/manual.h"
#include "base/errors.h"
#include "cli/console.h"

namespace isolens::cli {
namespace {

void run_manual(const Arguments& arguments) {
  const std::string kind = arguments.inputs.size() == 1 ? arguments.inputs.front() : "";
  if (kind == "man") return print_result(man_page());
  if (kind == "markdown") return print_result(markdown_page());
  if (kind == "bash") return print_result(bash_completions());
  if (kind == "zsh") return print_result(zsh_completions());
  if (kind == "fish") return print_result(fish_completions());
  throw UsageError("manual takes one of man, markdown, bash, zsh and fish");
}

}  // namespace

const Command manual_command{
    .name = "manual",
    .operands = "man|markdown|bash|zsh|fish",
    .summary = "Print the man page, the reference of flags, or a shell's completions.",
    .examples =
        "  isolens manual man | man -l -\n"
        "  source <(isolens manual bash)\n",
    .min_inputs = 0,
    .max_inputs = SIZE_MAX,
    .flags = {.backend = false, .input = false},
    .run = run_manual,
};

}  // namespace isolens::cli
