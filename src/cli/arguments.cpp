// The only file that includes CLI11, which is slow to compile.
#include "cli/arguments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <ranges>

#include "base/errors.h"
#include "base/os/wildcards.h"
#include "base/version.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/flag_table.h"
#include "cli/help.h"
#include "io/open/file_names.h"
#include "io/open/read_flags.h"

namespace isolens::cli {
namespace {

void add_flag(CLI::App& app, const CommandFlag& flag, Arguments& arguments) {
  const std::string names = fmt::to_string(fmt::join(flag.names | std::views::reverse, ","));
  const std::string help(flag.help);
  const auto take = [give = flag.take, &arguments](const std::string& text) { give(text, arguments); };
  // Each use of a flag takes exactly the next word, even one that starts with a minus sign.
  CLI::Option* option = flag.form.empty() ? app.add_flag_callback(
                                                   names, [take] { take({}); }, help)
                                                ->disable_flag_override()
                                          : app.add_option_function<std::string>(names, take, help)
                                                ->option_text(std::string(flag.form))
                                                ->type_name("value");
  option->trigger_on_parse()->group(help.empty() ? "" : std::string(flag.group));
}

void add_flags(CLI::App& app, const Command& command, Arguments& arguments) {
  app.set_help_flag("-h,--help", "Show this help.");
  app.set_version_flag("--version", fmt::format("isolens {}", program_version()), "Show the version.");
  for (const CommandFlag& flag : flags_of(command)) add_flag(app, flag, arguments);
}

std::string help_text(CLI::App& app, const Command& command) {
  auto formatter = std::make_shared<CLI::Formatter>();
  formatter->column_width(36);
  formatter->right_column_width(64);
  formatter->long_option_alignment_ratio(6.5F / 36);
  app.formatter(formatter);
  return help_opening(command) + formatter->make_groups(&app, CLI::AppFormatMode::Normal) +
         help_closing(command);
}

[[noreturn]] void reject(const Command& command, std::string_view cause) {
  throw UsageError(fmt::format("{}\nSee '{} --help'.", cause, command.invocation()));
}

void check_inputs(const Command& command, const std::vector<std::string>& inputs) {
  if (inputs.size() < command.min_inputs) {
    reject(command, fmt::format("{} needs an INPUT: a file or a built-in sample", command.name));
  }
  if (std::ranges::any_of(inputs, &std::string::empty)) reject(command, "INPUT is empty");
  if (command.max_inputs == 0 && !inputs.empty())
    reject(command, fmt::format("{} takes no INPUT", command.name));
  if (inputs.size() <= command.max_inputs || path_exists(inputs.front())) return;
  if (command.name.empty()) {
    reject(command, fmt::format("'{}' is not a command, and the window takes one INPUT", inputs[0]));
  }
  reject(command, fmt::format("{} takes one INPUT, or the files of one sequence, but got '{}' and '{}'",
                              command.name, inputs[0], inputs[1]));
}

/// Explains the likeliest slip first.
void check_leftovers(const Command& command, const std::vector<std::string>& leftovers) {
  const auto is_flag = [](const std::string& word) { return word.starts_with('-'); };
  const auto flag = std::ranges::find_if(leftovers, is_flag);
  if (command.name.empty()) {
    const auto late = std::ranges::find_if(leftovers, find_command);
    if (late != leftovers.end()) {
      reject(command, fmt::format("the command '{}' must come before any flag or INPUT", *late));
    }
    check_inputs(command, {leftovers.begin(), flag});
  }
  if (flag != leftovers.end())
    reject(command, fmt::format("'{}' has no flag {}", command.invocation(), *flag));
}

}  // namespace

std::vector<std::string> Arguments::all(std::string_view flag) const {
  std::vector<std::string> values;
  for (auto [use, end] = own.equal_range(flag); use != end; ++use) values.push_back(use->second);
  return values;
}

std::optional<std::string> Arguments::value(std::string_view flag) const {
  if (!has(flag)) return std::nullopt;
  return all(flag).back();
}

std::optional<Arguments> parse_arguments(std::span<const std::string> words) {
  const Command* named = words.empty() ? nullptr : find_command(words.front());
  const Command& command = named != nullptr ? *named : view_command;
  if (named != nullptr) words = words.subspan(1);
  Arguments arguments{.command = &command};

  // Inputs are whatever CLI11 leaves over: its positional lists would give "[a,b]" a meaning.
  CLI::App app;
  app.allow_extras();
  add_flags(app, command, arguments);
  const auto end_of_flags = std::ranges::find(words, "--");
  try {
    app.parse(std::vector<std::string>(std::make_reverse_iterator(end_of_flags), words.rend()));
  } catch (const CLI::CallForHelp&) {
    print_result(help_text(app, command));
    return std::nullopt;
  } catch (const CLI::CallForVersion& version) {
    print_result(fmt::format("{}\n", version.what()));
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    reject(command, error.what());
  }

  arguments.inputs = app.remaining();
  check_leftovers(command, arguments.inputs);
  if (end_of_flags != words.end()) {
    arguments.inputs.insert(arguments.inputs.end(), end_of_flags + 1, words.end());
  }
  arguments.inputs = os::expand_wildcards(arguments.inputs);
  check_inputs(command, arguments.inputs);
  if (arguments.inputs.size() > command.max_inputs) {
    arguments.inputs = {combine_inputs(arguments.inputs, arguments.read_options)};
  }
  if (arguments.backend.device && arguments.backend.kind == BackendChoice::Kind::cpu)
    reject(command, "--device chooses a GPU, so it does not go with --backend cpu");
  check_settings(arguments.settings);
  return arguments;
}

}  // namespace isolens::cli
